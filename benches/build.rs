//! Links FFTW into only the targets that call it, so that `gpu-ratios` runs on machines without it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for library in ["fftw3_threads", "fftw3", "fftw3f_threads", "fftw3f"] {
        println!("cargo::rustc-link-arg-bin=ratios=-l{library}");
        println!("cargo::rustc-link-arg-benches=-l{library}");
        println!("cargo::rustc-link-arg-tests=-l{library}");
    }
}

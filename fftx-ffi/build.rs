//! Compiles the C++ half of the bridge.

fn main() {
    cxx_build::bridge("src/bridge.rs").include("../include").std("c++17").compile("fftx_bridge");
    for file in ["src/bridge.rs", "../include/fftx.h", "../include/fftx/sink.hpp"] {
        println!("cargo::rerun-if-changed={file}");
    }
}

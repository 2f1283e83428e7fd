//! The generated headers in `include/` are those of this source. `FFTX_BLESS=1` rewrites them.

use std::path::Path;

fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn compare(header: &str, generated: &str) {
    let path = crate_folder().join("../include").join(header);
    if std::env::var_os("FFTX_BLESS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).unwrap() == generated;
    assert!(is_current, "include/{header} is stale: run `FFTX_BLESS=1 cargo test -p fftx-ffi`");
}

#[test]
fn the_c_header_is_current() {
    let config = cbindgen::Config::from_file(crate_folder().join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(crate_folder().join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    // Strings have a type of their own in Rust, whose name in C ends with the star.
    compare("fftx.h", &String::from_utf8(header).unwrap().replace("const char * ", "const char *"));
}

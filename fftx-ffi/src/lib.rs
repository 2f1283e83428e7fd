//! The library for other languages: the C ABI of `include/fftx.h`.
//!
//! It only forwards. `calls` holds each operation once, on plain data and opaque handles, and `c` gives it its C
//! signature. Nothing here is for Rust callers, so the structs that hold pointers are made only by foreign code, which
//! vouches for them as the header asks.

#![allow(clippy::enum_variant_names, reason = "C has one namespace for all variants")]

mod array;
mod c;
mod calls;
mod constants;
mod failure;
mod grid;
mod source;

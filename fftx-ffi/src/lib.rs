//! The library for other languages: the C ABI of `include/fftx.h`, and the cxx bridge under `include/fftx.hpp`.
//!
//! Both only forward. `calls` holds each operation once, on plain data and opaque handles; `c` gives it its C
//! signature, and `bridge` declares it to C++. Nothing here is for Rust callers, so the structs that hold pointers are
//! made only by foreign code, which vouches for them as the C header asks.
//!
//! # Linking
//! The product is the archive `libfftx_ffi.a`, which holds the C++ half of the bridge too. It calls `stdc++`,
//! `pthread`, `dl` and `m`. Callers need `include/`, which holds all that they use of cxx's headers, and these symbols:
//!
//! | Symbols | Mangled as |
//! |---|---|
//! | the C ABI | `fftx_*` |
//! | `fftx::bridge::*` | `_ZN4fftx*`, `_ZNK4fftx*` |
//! | `rust::Box<fftx::bridge::*>::drop` | `_ZN4rust10cxxbridge13BoxIN4fftx*` |
//! | `rust::sliceInit`, which every copy of cxx defines alike, so it should be made weak | `_ZN4rust10cxxbridge19sliceInit*` |

#![allow(clippy::enum_variant_names, reason = "C has one namespace for all variants")]

mod array;
/// cbindgen:ignore
mod bridge;
mod c;
mod calls;
mod constants;
mod failure;
mod grid;
mod source;
mod traps;

//! Each operation once, in terms that both C and C++ can pass. None panics.

pub mod builder;
pub mod compiled;
pub mod context;
pub mod files;
pub mod plan;
pub mod poisson;
pub mod port;

use std::borrow::Cow;

/// A name as the caller spelt it, which need not be UTF-8.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

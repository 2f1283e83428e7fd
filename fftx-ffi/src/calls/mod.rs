//! Each operation once, in terms that both C and C++ can pass. None panics.

pub mod builder;
pub mod compiled;
pub mod context;
pub mod files;
pub mod plan;
pub mod poisson;
pub mod port;

use crate::failure::c_string;
use std::borrow::Cow;
use std::ffi::{CString, c_char};

/// A text for the caller.
pub struct Message(pub CString);

impl Message {
    pub fn text(&self) -> *const c_char {
        self.0.as_ptr()
    }
}

fn message(text: impl ToString) -> Box<Message> {
    Box::new(Message(c_string(text.to_string())))
}

/// A name as the caller spelt it, which need not be UTF-8.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

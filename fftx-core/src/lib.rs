//! What a user specifies: boxes, and plans that form a typed graph. [`mod@reference`] gives each plan its meaning.

pub mod builder;
pub mod element;
pub mod error;
pub mod file;
pub mod function;
pub mod geometry;
pub mod graph;
pub mod kind;
pub mod layout;
pub mod memory;
pub mod plan;
pub mod reference;
pub mod roots;
pub mod stencil;
pub mod untyped;

pub use error::{Error, Result};
pub use num_complex::{Complex32, Complex64};

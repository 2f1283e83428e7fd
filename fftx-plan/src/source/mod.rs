//! Kernel IR as source code of the C family.

mod block;
pub mod c;
pub mod cuda;

pub use block::{Text, real_type};

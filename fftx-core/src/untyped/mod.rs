//! Plans and graphs whose ranks and element types are values, for callers that learn them at run time.
//!
//! The functions of [`crate::plan`] and [`crate::builder`] are shells over these, and say what each one means.

mod builder;
mod plan;
mod source;

pub use builder::{Builder, Leaf, ValueId};
pub use plan::{Kernel, chain, check_ends, convolve, dft, extract, kernel, resample, zero_embed};
pub(crate) use source::Sampled;
pub use source::Source;

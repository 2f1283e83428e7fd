//! Box-based FFT plans, compiled to fused and pruned code.
//!
//! Build a [`Plan`] from [`plan_dft`], [`kernel`], [`zero_embed_box`], [`extract_box`], [`convolve`] and
//! [`chain`]; [`compile`] it with a [`Context`]; and [run](Compiled::run) it on ndarray views.

mod arrays;
mod backend;
mod compiled;
mod context;
mod explain;
mod generator;
pub mod selftest;

pub use arrays::DeviceArray;
pub use compiled::{Compiled, compile};
pub use context::{Context, Device};
pub use explain::{Explanation, explain};
pub use fftx_core::builder::{GraphBuilder, Operand, Value};
pub use fftx_core::element::{Number, Precision, Scalar};
pub use fftx_core::geometry::{GridBox, Point, normalization};
pub use fftx_core::graph::Graph;
pub use fftx_core::kind::Kind;
pub use fftx_core::plan::{
    Plan, chain, convolve, extract_box, extract_strided, kernel, plan_dft, resample, zero_embed_box,
};
pub use fftx_core::stencil::{Parity, Stencil};
pub use fftx_core::{Complex32, Complex64, Error, Result, memory, reference};
pub use fftx_cpu::{MAX_THREADS, Route};
pub use fftx_cuda::Stream;
pub use fftx_plan::kernel::counts::Counts;
pub use ndarray;

/// The names that most programs need.
pub mod prelude {
    pub use crate::{Compiled, Complex32, Complex64, Context, GridBox, Kind, Parity, Plan, Point, Stencil};
    pub use crate::{Graph, GraphBuilder, Value, extract_strided, resample};
    pub use crate::{chain, compile, convolve, extract_box, kernel, normalization, plan_dft, zero_embed_box};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../docs/conventions.md")]
mod conventions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/gpu.md")]
mod gpu {}

//! Box-based FFT plans, compiled to fused and pruned code.
//!
//! Build a [`Plan`] from [`plan_dft`], [`kernel`], [`zero_embed_box`], [`extract_box`], [`convolve`] and
//! [`chain`]; [`compile`] it with a [`Context`]; and [run](Compiled::run) it on ndarray views. For more inputs or
//! outputs, make a [`Graph`] with a [`GraphBuilder`], pass it to [`compile_graph`], and give its arrays by name in a
//! [`Call`]. [`export_spl`] and [`import_spl`] pass plans by name, and [`codegen()`] prints one as standalone source.

mod arrays;
mod backend;
mod call;
mod codegen;
mod compiled;
mod compiled_graph;
mod context;
mod destination;
mod explain;
mod export;
mod foreign;
mod generator;
mod programs;
mod raw;
mod recent;
pub mod selftest;
mod signature;
mod staging;

pub use call::{Call, Located};
pub use codegen::{CodeOptions, Language, Order, SourceCode, codegen};
pub use compiled::{Compiled, compile};
pub use compiled_graph::{CompiledGraph, compile_graph};
pub use context::{Context, Device};
pub use destination::Destination;
pub use explain::{Explanation, explain, explain_graph};
pub use export::{export_spl, forget_spl, import_library, import_spl, import_spl_graph, save_spl, write_spl};
pub use fftx_core::builder::{GraphBuilder, Operand, Value};
pub use fftx_core::element::{Element, Number, Precision, Scalar};
pub use fftx_core::file::{PlanFile, PlanName, load as load_spl, read as read_spl};
pub use fftx_core::function::Function;
pub use fftx_core::geometry::{Domain, GridBox, MAX_RANK, Point, normalization, tuple};
pub use fftx_core::graph::{Field, Graph, MAX_NAME};
pub use fftx_core::kind::Kind;
pub use fftx_core::plan::{
    Plan, chain, convolve, extract_box, extract_strided, kernel, plan_dft, resample, zero_embed_box,
};
pub use fftx_core::stencil::{Parity, Stencil};
pub use fftx_core::{Complex32, Complex64, Error, Result, memory, reference, untyped};
pub use fftx_cpu::{MAX_THREADS, Route};
pub use fftx_cuda::Stream;
pub use fftx_plan::kernel::counts::Counts;
pub use foreign::ForeignArray;
pub use ndarray;
pub use raw::RawArray;

/// The names that most programs need.
pub mod prelude {
    pub use crate::{Compiled, Complex32, Complex64, Context, GridBox, Kind, Parity, Plan, Point, Stencil};
    pub use crate::{CompiledGraph, Graph, GraphBuilder, Value, compile_graph, extract_strided, resample};
    pub use crate::{chain, compile, convolve, extract_box, kernel, normalization, plan_dft, zero_embed_box};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../docs/conventions.md")]
mod conventions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/graphs.md")]
mod graphs {}

#[cfg(doctest)]
#[doc = include_str!("../docs/gpu.md")]
mod gpu {}

#[cfg(doctest)]
#[doc = include_str!("../docs/export.md")]
mod export_page {}

//! The compiler's levels, each run by its own evaluator, and the CUDA source under emulation.

mod cuda;
mod levels;
mod lowering;
mod rules;

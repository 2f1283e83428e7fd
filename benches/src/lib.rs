//! Benchmarks of fftx beside the code that a user would otherwise write, on the same data in one process.
//!
//! ```sh
//! cargo run --release -p fftx-benches --bin ratios      # beside FFTW, as a table
//! cargo run --release -p fftx-benches --bin ratios -- --suite 3d --precision f64,f32
//! cargo bench -p fftx-benches                           # the same contenders, under criterion
//! cargo run --release -p fftx-benches --bin gpu-ratios  # beside cuFFT, as a table
//! ```

pub mod batch;
pub mod case;
pub mod cpu;
mod generated;
pub mod gpu;
pub mod report;
pub mod selection;
pub mod suite;
mod timing;
pub mod transform;

/// A result whose error is only ever printed.
pub type Result<T, Error = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, Error>;

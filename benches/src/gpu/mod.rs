//! fftx beside solvers written on cuFFT, with the data on the device. CUDA is loaded at run time.

pub mod arrangement;
mod contest;
mod convolution;
mod cufft;
mod device;
pub mod schedule;
mod transform;

pub use contest::Outcome;
pub use convolution::measure;
pub use device::{Gpu, compile_kernels};
pub use transform::measure_transform;

/// The convolutions that are timed when no case is named.
pub const DEFAULT_CASES: [&str; 8] = ["hockney130", "32", "64", "100", "128", "256", "512", "41x56x47"];

/// The plain transforms that are timed with them.
pub const DEFAULT_TRANSFORMS: [[&str; 5]; 3] = [
    ["dft:64^3", "dft:100^3", "dft:128^3", "dft:256^3", "dft:96x120x250"],
    ["rdft:64^3", "rdft:100^3", "rdft:128^3", "rdft:256^3", "rdft:96x120x250"],
    ["irdft:64^3", "irdft:100^3", "irdft:128^3", "irdft:256^3", "irdft:96x120x250"],
];

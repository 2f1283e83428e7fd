//! The CPU back end: kernel IR to x86-64 machine code or to C, and its execution on threads.

mod code;
mod library;
mod route;
mod run;
mod threads;
mod workspaces;
mod x86;

pub use code::Code;
pub use route::Route;
pub use run::Executable;
pub use threads::{MAX_THREADS, default_threads};
pub use workspaces::Workspaces;

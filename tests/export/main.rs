//! Offline code and imports, with the compilers that users have.

#[path = "../library/alone.rs"]
mod alone;
mod build;
mod c;
mod cuda;
mod graphs;
mod import;

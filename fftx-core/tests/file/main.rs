//! The plan file, as users save, edit and damage it.

mod refusals;
mod round_trips;
mod sample;

use fftx_core::file;
use fftx_core::graph::Graph;

/// A file that release 0.1 wrote from [`sample::graph`]. It is never written again: every release must open it.
const VERSION_1: &str = include_str!("version1.spl");

fn text(graph: &Graph) -> String {
    let mut bytes = Vec::new();
    file::write(graph, &"sample".parse().unwrap(), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

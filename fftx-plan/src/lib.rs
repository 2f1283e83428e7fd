//! The compiler of fftx. Each folder is one level, and [`lower`] is the pipeline.
//!
//! | Level | Module | Made by |
//! |---|---|---|
//! | Nonterminals | [`problem`] | [`promote`] |
//! | Fused steps of one axis | [`network`] | [`network::break_down`] |
//! | Rule trees | [`rules`] | [`choose`] |
//! | SPL | [`spl`] | [`rules::Expander`] |
//! | Σ-SPL | [`sigma`] | [`sigma::merge_loops`] |
//! | Kernel IR | [`kernel`] | [`kernel::stage`], [`kernel::straighten`] |
//! | C and CUDA | [`source`] | |

pub mod affine;
pub mod choose;
pub mod kernel;
pub mod network;
pub mod problem;
pub mod promote;
pub mod rules;
pub mod sigma;
pub mod source;
pub mod spl;
pub mod symbol;
pub mod table;
pub mod target;

use choose::Chooser;
use fftx_core::Result;
use fftx_core::layout::Arrays;
use problem::Network;

/// Every level of one program.
#[derive(Debug)]
pub struct Lowered {
    /// The network, with the lengths of its convolutions chosen. Programs for other layouts start from it, and so
    /// share its symbols.
    pub network: Network,
    /// The rule trees and formulas.
    pub formulas: Vec<network::Fused>,
    /// Their loops.
    pub nests: Vec<sigma::Nest>,
    /// Their kernel IR.
    pub program: kernel::Verified,
}

/// Compiles `network` for inputs and outputs with the layouts `arrays`.
pub fn lower(network: &Network, arrays: &Arrays, chooser: Chooser) -> Result<Lowered> {
    let levels = |chooser: &mut Chooser| {
        let formulas = network::break_down(network, arrays, chooser);
        let nests: Vec<_> = formulas.iter().flat_map(network::Fused::nests).collect();
        let mut program = kernel::stage(&nests, chooser.target());
        kernel::straighten(&mut program);
        (formulas, nests, program)
    };
    let (formulas, nests, mut program) = chooser.best_width(levels, |levels| &levels.2);
    kernel::plan_traffic(&mut program);
    Ok(Lowered {
        network: network::embedded(network, &formulas),
        formulas,
        nests,
        program: kernel::verify(program)?,
    })
}

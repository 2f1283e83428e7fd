//! The host's side of a program, with no call to the driver: which kernels run, in what order, on what memory.

use fftx_core::{Error, Result};
use fftx_plan::affine::volume;
use fftx_plan::kernel::Verified;
use fftx_plan::kernel::arena::Arena;
use fftx_plan::source::cuda::{self, Launch};
use fftx_plan::spl::view::Memory;
use fftx_plan::target::SLABS_IN_FLIGHT;
use std::ops::Range;

/// A GPU's program as kernels.
#[derive(Debug)]
pub struct Schedule {
    /// The program.
    pub program: Verified,
    /// The source of each kernel, and how to start it, in order.
    pub kernels: Vec<(String, Launch)>,
    /// The size of the scratch.
    pub scratch_bytes: usize,
    scratch: Arena,
}

/// The memory of one run, by device addresses.
#[derive(Clone, Copy, Debug)]
pub struct Addresses<'a> {
    /// The lowest addresses of the inputs.
    pub inputs: &'a [usize],
    /// The lowest addresses of the outputs.
    pub outputs: &'a [usize],
    /// The scratch.
    pub scratch: usize,
    /// The program's tables, in order.
    pub tables: &'a [usize],
}

impl Schedule {
    /// Prints the kernels of `program`.
    pub fn new(program: Verified) -> Result<Self> {
        let (scratch, kernels) = (program.scratch(), cuda::kernels(&program));
        if let Some(blocks) =
            program.passes.iter().map(|pass| volume(&pass.tasks)).find(|&blocks| blocks > i32::MAX as usize)
        {
            return Err(Error::Invalid(format!(
                "the plan needs {blocks} blocks in one launch, but CUDA allows 2^31 − 1"
            )));
        }
        Ok(Self {
            scratch_bytes: scratch.len.saturating_mul(program.target.precision.bytes()),
            program,
            kernels,
            scratch,
        })
    }

    /// The launches, in phases. A phase starts when the one before has ended. Within it the launches of one track
    /// run in order, and different tracks may overlap.
    pub fn phases(&self, addresses: Addresses<'_>) -> Vec<Vec<Call>> {
        let call = |slab: usize, kernel: usize| {
            let track = slab % SLABS_IN_FLIGHT;
            let address = |&buffer: &usize| match self.program.buffers[buffer].memory {
                Memory::Input(number) => addresses.inputs[number],
                Memory::Output(number) => addresses.outputs[number],
                Memory::Table(_) => addresses.tables[self.program.table_number(buffer)],
                _ => {
                    addresses.scratch
                        + (self.scratch.starts[buffer] + track * self.scratch.pitches[buffer])
                            * self.program.target.precision.bytes()
                }
            };
            Call {
                kernel,
                track,
                addresses: self.kernels[kernel].1.arguments.iter().map(address).collect(),
                slab: slab as u32,
            }
        };
        let phase = |(passes, slabs): (Range<usize>, usize)| {
            (0..slabs).flat_map(|slab| passes.clone().map(move |kernel| call(slab, kernel))).collect()
        };
        self.program.phases().map(phase).collect()
    }
}

/// One launch.
#[derive(Clone, Debug)]
pub struct Call {
    /// The number of the kernel.
    pub kernel: usize,
    /// Which of the slabs in flight it belongs to.
    pub track: usize,
    /// Its arguments, but for the last.
    pub addresses: Vec<usize>,
    /// Its last argument.
    pub slab: u32,
}

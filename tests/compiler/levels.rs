//! Each level means what the graph means, for every target and whichever rules are chosen.

use crate::lowering::trials;
use fftx_plan::Lowered;
use fftx_plan::affine::Scope;
use fftx_plan::network::Application;
use fftx_plan::spl::arithmetic::Numbers;
use fftx_plan::spl::interpret;
use fftx_plan::target::Processor;

fn processor(seed: u64) -> Processor {
    let narrow = Processor::Simd { vector_bytes: 16, registers: 32 };
    // With so little shared memory and cache, even small problems take several launches and slabs.
    [
        Processor::AVX512,
        Processor::AVX2,
        narrow,
        Processor::Simt { shared_bytes: 48 << 10, cache_bytes: 8 << 10 },
        Processor::Simt { shared_bytes: 768, cache_bytes: 2 << 10 },
    ][seed as usize % 5]
}

/// Interprets the formulas of `lowered`.
pub fn apply_formulas(lowered: &Lowered, numbers: &mut Numbers) {
    for fused in &lowered.formulas {
        Scope::default().for_each(&fused.tiles, &mut |scope| {
            for Application { formula, ends: [from, to], .. } in &fused.applications {
                interpret::run(numbers, scope, formula, (&from.0, &from.1), &to.0);
            }
        });
    }
}

#[test]
fn the_formula_is_the_plan() {
    trials(0..400, 600, processor, |lowered, numbers| apply_formulas(&lowered, numbers));
}

#[test]
fn the_merged_loops_are_the_plan() {
    trials(400..800, 600, processor, |lowered, numbers| {
        lowered.nests.iter().for_each(|nest| nest.evaluate(numbers, &mut Scope::default()))
    });
}

#[test]
fn the_kernel_ir_is_the_plan() {
    trials(800..1600, 2000, processor, |lowered, numbers| lowered.program.evaluate(numbers));
}

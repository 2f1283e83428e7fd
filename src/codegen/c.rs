//! Standalone C: the passes of the C route, and a small runtime around them.

use super::unit::Unit;
use crate::Result;
use fftx_plan::affine::volume;
use fftx_plan::kernel::Verified;
use fftx_plan::source::{Text, c};
use fftx_plan::spl::view::Memory;
use itertools::Itertools;

/// The header and the source.
pub fn files(unit: &Unit<'_>, program: &Verified) -> Result<[String; 2]> {
    let real = program.target.precision.bytes();
    let values = [
        ("PASSES", c::private_source(program)),
        ("SHARED_REALS", program.scratch().len.to_string()),
        ("LOCAL_REALS", (fftx_cpu::worker_bytes(program) / real).to_string()),
        ("USEFUL_THREADS", fftx_cpu::useful_threads(program).to_string()),
        ("WORK", work(unit, program)),
    ];
    let processor = format!("vectors of {} bits", 8 * real * program.target.width());
    Ok([
        unit.header(processor, include_str!("templates/functions.h")),
        unit.source(&unit.fill(include_str!("templates/runtime.c"), &values))?,
    ])
}

/// The function that each thread runs. The tasks are those of the program, so their results do not depend on how
/// they are dealt out.
fn work(unit: &Unit<'_>, program: &Verified) -> String {
    let (mut text, scratch) = (Text::default(), program.scratch());
    text.line("static void work(const void *const *inputs, void *const *outputs, real *tables, real *shared, real *local) {");
    text.line("(void)inputs, (void)tables, (void)shared, (void)local;");
    for (number, pass) in program.passes.iter().enumerate() {
        let local = program.local(pass);
        let address = |at: usize| match program.buffers[at].memory {
            Memory::Input(number) => format!("(real *)inputs[{number}]"),
            Memory::Output(number) => format!("(real *)outputs[{number}]"),
            Memory::Scratch(_) => format!("shared + {}", scratch.starts[at]),
            Memory::Local(_) => format!("local + {}", local.starts[at]),
            Memory::Table(_) => {
                let start = unit.table_start(program.table_number(at));
                format!("tables + {}", start / program.target.precision.bytes())
            }
        };
        let buffers = pass.buffers().into_keys().map(|at| format!("[{at}] = {}", address(at))).join(", ");
        let digit =
            |at: usize| format!("task / {} % {}", volume(&pass.tasks[at + 1..]), pass.tasks[at].extent);
        let digits =
            if pass.tasks.is_empty() { "0".into() } else { (0..pass.tasks.len()).map(digit).join(", ") };
        text.line("{");
        text.line(format!("real *const buffers[] = {{{buffers}}};"));
        text.line("SHARED_LOOP");
        text.line(format!("for (int64_t task = 0; task < {}; task++) {{", volume(&pass.tasks)));
        text.line(format!("{}(buffers, (const int64_t[]){{{digits}}});", c::function_name(number)));
        text.line("}");
        text.line("}");
    }
    text.line("}");
    text.source
}

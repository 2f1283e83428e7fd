//! Standalone CUDA: the kernels of the CUDA back end, and its launches as tables for a small runtime.

use super::interface::prefix;
use super::unit::Unit;
use crate::Result;
use fftx_cuda::{Addresses, Call, Schedule};
use fftx_plan::spl::view::Memory;
use itertools::Itertools;

/// The header and the source.
pub fn files(unit: &Unit<'_>, schedule: &Schedule) -> Result<[String; 2]> {
    let Schedule { program, kernels, .. } = schedule;
    // Each kernel has types of its own, and two plans in one program have kernels of the same name.
    let namespace = |name: &str| format!("{}_{}", prefix(unit.name), name.replace('_', ""));
    let mut sources = kernels.iter().map(|(source, launch)| {
        format!("namespace {} {{\n{}}}\n", namespace(&launch.name), source.replacen("extern \"C\" ", "", 1))
    });
    let mut launches = kernels.iter().map(|(_, launch)| {
        let function = format!("(const void *){}::{}", namespace(&launch.name), launch.name);
        let (blocks, threads, arguments) = (launch.blocks, launch.threads, launch.arguments.len());
        format!("  {{{function}, {blocks}, {threads}, {}, {arguments}}},", launch.shared_bytes)
    });

    // With these addresses, an argument is the number of an array or an offset.
    let numbers = (0..unit.interface.arrays().count()).collect_vec();
    let tables = (0..unit.tables.len()).map(|number| unit.table_start(number)).collect_vec();
    let phases =
        schedule.phases(Addresses { inputs: &numbers, outputs: &numbers, scratch: 0, tables: &tables });
    let (mut arguments, mut calls, mut first) = (Vec::new(), Vec::new(), 0);
    for phase in &phases {
        for Call { kernel, track, addresses, slab } in phase {
            calls.push(format!("  {{{kernel}, {track}, {slab}, {}, {first}}},", *kernel > phase[0].kernel));
            let argument = |(&buffer, at): (&usize, &usize)| match program.buffers[buffer].memory {
                Memory::Input(_) => format!(" {{INPUT, {at}}},"),
                Memory::Output(_) => format!(" {{OUTPUT, {at}}},"),
                Memory::Table(_) => format!(" {{TABLES, {at}}},"),
                Memory::Scratch(_) | Memory::Local(_) => format!(" {{SCRATCH, {at}}},"),
            };
            arguments.push(format!(
                " {}",
                kernels[*kernel].1.arguments.iter().zip(addresses).map(argument).join("")
            ));
            first += addresses.len();
        }
    }
    let tracks = |phase: &Vec<Call>| phase.iter().map(|call| call.track + 1).max().unwrap_or(1);
    let values = [
        ("KERNELS", sources.join("\n")),
        ("SCRATCH_BYTES", schedule.scratch_bytes.to_string()),
        ("TRACKS", phases.iter().map(tracks).max().unwrap_or(1).to_string()),
        (
            "MOST_ARGUMENTS",
            kernels.iter().map(|kernel| kernel.1.arguments.len()).max().unwrap_or(1).to_string(),
        ),
        ("LAUNCHES", launches.join("\n")),
        ("ARGUMENTS", arguments.join("\n")),
        ("CALLS", calls.join("\n")),
        ("PHASES", phases.iter().map(|phase| format!("{{{}, {}}}", phase.len(), tracks(phase))).join(", ")),
    ];
    let shared = kernels.iter().map(|kernel| kernel.1.shared_bytes).max().unwrap_or(0);
    let processor = format!("a GPU with {} KiB of shared memory for a block", shared.div_ceil(1 << 10));
    Ok([
        unit.header(processor, include_str!("templates/functions.cuh")),
        unit.source(&unit.fill(include_str!("templates/runtime.cu"), &values))?,
    ])
}

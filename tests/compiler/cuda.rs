//! The checks of the CUDA back end that need no GPU.
#![cfg(target_os = "linux")]

use crate::lowering::{Lowering, trials};
use fftx_core::element::{Element, Precision};
use fftx_core::memory::Reals;
use fftx_core::stencil::Parity;
use fftx_cuda::{Addresses, Schedule, nvrtc};
use fftx_plan::Lowered;
use fftx_plan::choose::Chooser;
use fftx_plan::problem::{Band, Network, Problem, Toeplitz, Window};
use fftx_plan::spl::arithmetic::Numbers;
use fftx_plan::spl::view::Memory;
use fftx_plan::target::{Processor, SLABS_IN_FLIGHT};
use std::process::Command;

/// So small that even short pencils take several launches, and small grids several slabs.
const TINY: Processor = Processor::Simt { shared_bytes: 1536, cache_bytes: 8 << 10 };

/// Builds the kernels of `schedule` for the CPU, each in a namespace of its own.
fn emulated(schedule: &Schedule) -> libloading::Library {
    let folder = tempfile::tempdir().unwrap();
    let (source, library) = (folder.path().join("kernels.cpp"), folder.path().join("kernels.so"));
    let kernels = schedule.kernels.iter().map(|(source, launch)| {
        let name = &launch.name;
        format!(
            "namespace in_{name} {{\n{}\nENTRY({name})\n}}\n",
            source.replace("extern __shared__ double2 shared[];", "")
        )
    });
    std::fs::write(&source, include_str!("emulation.hpp").to_owned() + &kernels.collect::<String>()).unwrap();
    let flags = [
        "-std=c++17",
        "-shared",
        "-fPIC",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-unknown-pragmas",
        "-Wno-unused-variable",
    ];
    let checks = ["-fsanitize=alignment,signed-integer-overflow", "-fsanitize-undefined-trap-on-error"];
    let output = Command::new("c++")
        .args(flags)
        .args(checks)
        .arg("-o")
        .args([&library, &source])
        .output()
        .expect("a C++ compiler");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // SAFETY: the library was just built from our source.
    unsafe { libloading::Library::new(&library) }.unwrap()
}

fn emulate(lowered: Lowered, numbers: &mut Numbers) {
    let schedule = Schedule::new(lowered.program).unwrap();
    let library = emulated(&schedule);
    let is_single = schedule.program.target.precision == Precision::Single;
    let [inputs, outputs] = [Memory::Input, Memory::Output].map(|side| {
        (0..).map(side).take_while(|memory| numbers.memory.contains_key(memory)).collect::<Vec<_>>()
    });
    let mut copy = |memory: &Memory, len: usize| {
        let mut values = Reals::copy_of("an array", numbers.array(memory, len)).unwrap();
        for at in (0..values.len()).filter(|_| is_single) {
            bytemuck::cast_slice_mut(&mut values)[at] = values[at] as f32;
        }
        values
    };
    let tables = schedule.program.buffers.iter().filter(|buffer| matches!(buffer.memory, Memory::Table(_)));
    let tables: Vec<Reals> = tables.map(|buffer| copy(&buffer.memory, buffer.len)).collect();
    let mut arrays =
        [&inputs, &outputs].map(|side| side.iter().map(|memory| copy(memory, 0)).collect::<Vec<_>>());
    let starts = arrays
        .each_mut()
        .map(|side| side.iter_mut().map(|array| array.as_mut_ptr() as usize).collect::<Vec<_>>());
    let mut scratch = copy(&Memory::Scratch(0), schedule.program.scratch().len);
    let addresses = Addresses {
        inputs: &starts[0],
        outputs: &starts[1],
        scratch: scratch.as_mut_ptr() as usize,
        tables: &tables.iter().map(|table| table.as_ptr() as usize).collect::<Vec<_>>(),
    };
    // Tracks may overlap in any way, so they run here in an order that is far from the order of their launches.
    let mut phases = schedule.phases(addresses);
    phases
        .iter_mut()
        .for_each(|phase| phase.sort_by_key(|call| (call.slab as usize / SLABS_IN_FLIGHT, call.kernel)));
    for call in phases.concat() {
        let launch = &schedule.kernels[call.kernel].1;
        let Processor::Simt { shared_bytes, .. } = schedule.program.target.processor else { unreachable!() };
        assert!(launch.shared_bytes <= shared_bytes && launch.threads <= 1024, "{launch:?}");
        // SAFETY: `ENTRY` defines this name with this signature, and the arrays fit the verified program.
        let is_sound = unsafe {
            let run = library
                .get::<unsafe extern "C" fn(*const usize, u32, u32, u32, usize) -> bool>(format!(
                    "run_{}",
                    launch.name
                ))
                .unwrap();
            run(
                call.addresses.as_ptr(),
                call.slab,
                launch.blocks as u32,
                launch.threads as u32,
                launch.shared_bytes,
            )
        };
        assert!(is_sound, "{launch:?}");
    }
    for (memory, result) in outputs.iter().zip(&arrays[1]) {
        for (at, slot) in numbers.array(memory, 0).iter_mut().enumerate() {
            *slot = if is_single { bytemuck::cast_slice::<f64, f32>(result)[at].into() } else { result[at] };
        }
    }
}

#[test]
fn the_cuda_source_runs_under_emulation() {
    trials(0..48, 3000, |seed| [Processor::H100, TINY][seed as usize % 2], emulate);
}

#[test]
fn slabs_in_flight_do_not_share_scratch() {
    let grid = fftx::GridBox::from_extents([6, 24, 8]);
    let stencil =
        fftx::Stencil::sampled([Parity::Even; 3], |d| 0.1 / (1 + d[0] + 2 * d[1] + 3 * d[2]) as f64);
    let execute = |lowered: Lowered, numbers: &mut Numbers| {
        assert!(
            lowered.program.passes.iter().any(|pass| pass.slabs > SLABS_IN_FLIGHT),
            "{}",
            *lowered.program
        );
        emulate(lowered, numbers);
    };
    let lowering = Lowering {
        processor: Processor::Simt { shared_bytes: 48 << 10, cache_bytes: 20 << 10 },
        seed: None,
        execute,
    };
    assert!(
        fftx::selftest::check(&lowering, fftx::convolve(&stencil, grid, grid).unwrap().graph(), 1)
            .unwrap()
            .passed()
    );
}

#[test]
fn nvrtc_compiles_the_kernels_of_random_plans() {
    trials(
        100..116,
        3000,
        |_| Processor::H100,
        |lowered, numbers| {
            lowered.program.evaluate(numbers);
            for ((source, _), architecture) in Schedule::new(lowered.program)
                .unwrap()
                .kernels
                .iter()
                .flat_map(|kernel| [(kernel, 80), (kernel, 90)])
            {
                assert!(nvrtc::compile(source, architecture).unwrap().image.starts_with(b"\x7fELF"));
            }
        },
    );
}

fn hockney(inputs: usize, output: Window) -> Schedule {
    let axes = vec![Band { inputs, output, period: None, parity: Parity::Even }; 3];
    let problem = Problem::Toeplitz(Toeplitz {
        axes,
        batch: Default::default(),
        elements: [Element::Real; 2],
        symbol: Element::Real,
    });
    let network = Network::of(&problem);
    Schedule::new(
        fftx_plan::lower(
            &network,
            &network.dense(),
            Chooser::new(Processor::H100.computing(Precision::Double)),
        )
        .unwrap()
        .program,
    )
    .unwrap()
}

#[test]
fn the_kernels_of_the_benchmark_do_not_spill() {
    let cases = [128, 256, 512]
        .map(|n| (n, Window::first(n)))
        .into_iter()
        .chain([(33, Window { start: -31, len: 96 })]);
    for (source, launch) in cases.flat_map(|(inputs, output)| hockney(inputs, output).kernels) {
        let log = nvrtc::compile(&source, 90).unwrap().log;
        assert!(log.contains(" 0 bytes spill stores, 0 bytes spill loads"), "{launch:?}: {log}");
    }
}

#[test]
fn offsets_have_64_bits_only_where_they_need_them() {
    let is_wide = |n: usize| {
        hockney(n, Window::first(n))
            .kernels
            .iter()
            .any(|(source, _)| source.contains("typedef long long offset;"))
    };
    assert!(!is_wide(512) && is_wide(1024));
}

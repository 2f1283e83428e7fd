//! Files that must give the graph that was saved.

use crate::{VERSION_1, text};
use fastrand::Rng;
use fftx_core::builder::GraphBuilder;
use fftx_core::geometry::GridBox;
use fftx_core::graph::Graph;
use fftx_core::kind::Kind;
use fftx_core::plan::{convolve, plan_dft, resample};
use fftx_core::stencil::{Parity, Stencil};
use fftx_core::{Complex64, file};
use serde_json::Value;

/// Any finite number, with every exponent as likely as any other.
fn number(random: &mut Rng) -> f64 {
    let special = [0.0, -0.0, 1.0, f64::MAX, f64::MIN_POSITIVE, 5e-324, 1e23];
    let drawn = f64::from_bits(random.u64(..));
    if drawn.is_finite() && random.u8(..4) > 0 { drawn } else { special[random.usize(..special.len())] }
}

fn random_graph<const D: usize>(random: &mut Rng) -> Graph {
    let lo = [(); D].map(|()| random.i64(-(1 << 47)..1 << 47) >> random.u8(..48));
    let grid = GridBox::new(lo, lo.map(|lo| lo + random.i64(1..4)));
    let name = |random: &mut Rng, at: usize| format!("{}{at}\"\\\n\0", random.char(..));
    let builder = GraphBuilder::<D>::new();
    let mut values = vec![builder.input::<Complex64>(&name(random, 0), grid)];
    for at in 1..random.usize(2..20) {
        let [a, b] = [(); 2].map(|()| values[random.usize(..values.len())]);
        let parity = [(); D].map(|()| [Parity::Even, Parity::Odd, Parity::None][random.usize(..3)]);
        let value = number(random);
        values.push(match random.u8(..8) {
            0 => a * builder.table(grid, |_| Complex64::new(number(random), number(random))),
            1 => a / builder.axis_table(grid, random.usize(..D), |_| number(random)),
            2 => a.exp() - Complex64::new(value, number(random)),
            3 => a.re().if_positive(b, builder.scalar::<f64>(&name(random, at))),
            4 => {
                let kinds = [(); D].map(|()| Kind::ALL[random.usize(..11)]);
                a.apply(&plan_dft::<D, Complex64, Complex64>(kinds, grid, grid, grid).unwrap())
            }
            5 => a.apply(&resample::<D, Complex64>(grid, grid, [(); D].map(|()| number(random))).unwrap()),
            6 => {
                a.apply(&convolve(&Stencil::sampled(parity, |_| Complex64::from(value)), grid, grid).unwrap())
            }
            _ => {
                let stencil = Stencil::<D, Complex64>::separable(parity, 2, |_, _, _| value);
                a.apply(&convolve(&stencil, grid, grid).unwrap())
            }
        });
    }
    for at in 0..random.usize(1..4) {
        builder.output(&name(random, at), values[random.usize(..values.len())]);
    }
    let graph = builder.finish().unwrap();
    if random.bool() { graph.single() } else { graph }
}

#[test]
fn random_graphs_come_back_bit_for_bit() {
    for seed in 0..400 {
        let draw = [random_graph::<1>, random_graph::<2>, random_graph::<3>, random_graph::<4>][seed % 4];
        let graph = draw(&mut Rng::with_seed(seed as u64));
        let loaded = file::read(text(&graph).as_bytes()).unwrap().graph;
        assert_eq!(format!("{loaded:?}"), format!("{graph:?}"), "seed {seed}");
        assert_eq!(text(&loaded), text(&graph), "seed {seed}");
    }
}

#[test]
fn a_table_of_many_pieces_comes_back_from_a_file_and_from_a_stream() {
    let (builder, mut random) = (GraphBuilder::<1>::new(), Rng::with_seed(1));
    builder.output("table", builder.table(GridBox::from_extents([100_001]), |_| number(&mut random)));
    let (saved, path) = (text(&builder.finish().unwrap()), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&path, &saved).unwrap();
    for loaded in [file::load(&path), file::read(saved.as_bytes())] {
        assert!(text(&loaded.unwrap().graph) == saved);
    }
}

#[test]
fn what_editors_and_tools_do_changes_nothing() {
    let sorted: Value = serde_json::from_str(VERSION_1).unwrap();
    let marked = format!("\u{feff}{VERSION_1}");
    let saves = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        VERSION_1.replace('\n', "\r\n").replace("  ", "\t").into_bytes(),
        VERSION_1.replace(".0]", "]").replace(".0,", ",").into_bytes(),
        VERSION_1.replace('ρ', r"\u03c1").replace('/', r"\/").into_bytes(),
        serde_json::to_vec(&sorted).unwrap(),
        serde_json::to_vec_pretty(&sorted).unwrap(),
    ];
    for (number, bytes) in saves.iter().enumerate() {
        assert_ne!(bytes, VERSION_1.as_bytes());
        assert_eq!(text(&file::read(&bytes[..]).unwrap().graph), VERSION_1, "save {number}");
    }
}

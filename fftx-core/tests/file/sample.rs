//! A graph with every kind of node, transform, function and parity.

use crate::{VERSION_1, text};
use fftx_core::builder::GraphBuilder;
use fftx_core::geometry::{GridBox, Point};
use fftx_core::graph::Graph;
use fftx_core::kind::Kind;
use fftx_core::plan::{convolve, extract_strided, plan_dft, resample, zero_embed_box};
use fftx_core::stencil::{Parity, Stencil};
use fftx_core::{Complex64, Result, file, reference};

pub fn graph() -> Result<Graph> {
    let (small, whole) = (GridBox::new([-1, 2], [0, 4]), GridBox::new([-1, 2], [2, 5]));
    let (half, builder) = (whole.half_spectrum(1), GraphBuilder::<2>::new());
    let field = builder.input::<f64>("ρ", small).apply(&zero_embed_box::<2, f64>(small, whole)?);
    let gain = builder.scalar::<Complex64>("gain");

    let symbol = builder.table(half, |k| Complex64::new(1.0 / (3 + k[0]) as f64, k[1] as f64 / 8.0));
    let spectrum = field.apply(&plan_dft::<2, f64, Complex64>([Kind::Dft; 2], whole, half, whole)?);
    let spectrum = (spectrum * symbol - gain).conj() / Complex64::new(0.1, -2.0);
    builder.output(
        "filtered",
        spectrum.apply(&plan_dft::<2, Complex64, f64>([Kind::Idft; 2], half, whole, whole)?),
    );

    let (re, im) = (spectrum.re(), spectrum.im());
    builder.output("pointwise", re.if_positive(re.sqrt() + re.ln(), im.sin() * im.cos().exp()).to_complex());

    use Kind::*;
    let pairs = [[Dct1, Dst1], [Dct2, Dst2], [Dct3, Dst4], [Dct4, Dst3], [Hartley, Walsh]];
    let mut real = field;
    for kinds in pairs {
        real = real.apply(&plan_dft::<2, f64, f64>(kinds, whole, whole, whole)?);
    }
    let block = GridBox::new([-1, 2], [0, 5]);
    let lapped =
        plan_dft::<2, f64, f64>([Mdct, Identity], whole, block, whole)?.then(plan_dft::<2, f64, f64>(
            [Imdct, Identity],
            block,
            whole,
            whole,
        )?)?;
    builder.output("real", real.apply(&lapped).apply(&extract_strided::<2, f64>(whole, whole, [2, 3])?));

    let dense = Stencil::sampled([Parity::Odd, Parity::None], |d: Point<2>| (d[0] + 3 * d[1]) as f64 / 7.0);
    let products = Stencil::<2, f64>::separable([Parity::Even; 2], 2, |axis, term, d| {
        1.0 / (1 + axis + term + d as usize) as f64
    });
    let smooth = convolve(&products, whole, whole)?;
    let blurred = field.apply(&smooth).apply(&smooth).apply(&convolve(&dense, whole, small)?);
    builder.output("blurred", blurred.apply(&resample::<2, f64>(small, whole, [0.25, -1.0])?));
    builder.finish()
}

#[test]
fn a_file_of_version_1_gives_the_known_results() {
    let file::PlanFile { name, graph } = file::parse(VERSION_1.as_bytes()).unwrap();
    assert_eq!(name.to_string(), "sample");
    let inputs =
        [[1.0, -2.0, 0.5, 4.0, 3.0, -1.5].map(Complex64::from).to_vec(), vec![Complex64::new(0.5, 0.25)]];
    let outputs = reference::evaluate_graph(&graph, &inputs).unwrap();
    let known = [
        ("filtered", 178.0315876974231),
        ("pointwise", 16.82869170667432),
        ("real", -243432.3116055444),
        ("blurred", -553.2790791570528),
    ];
    assert!(graph.outputs().map(|output| output.0).eq(known.map(|output| output.0)));
    for (values, (name, known)) in outputs.iter().zip(known) {
        let moment: f64 = values.iter().zip(1..).map(|(value, weight)| value.re * f64::from(weight)).sum();
        assert!((moment / known - 1.0).abs() < 1e-12, "{name}: {moment}");
    }
}

#[test]
fn the_format_and_the_fingerprint_have_not_shifted() {
    assert_eq!(text(&graph().unwrap()), VERSION_1);
    assert_eq!(format!("{:016x}", file::fingerprint(&graph().unwrap())), "0115962f4f84b67e");
}

#[test]
fn a_shared_table_is_stored_once() {
    assert_eq!(VERSION_1.matches(r#""terms": 2, "tables": [1, 2]"#).count(), 2);
    assert_eq!(VERSION_1.matches("base64").count(), 4);
}

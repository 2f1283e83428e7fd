//! Each rule as a matrix identity: the formula in which it fires has the reference's matrix, column by column.

use crate::levels::apply_formulas;
use crate::lowering::{Evaluator, tables};
use fftx::prelude::*;
use fftx::{Precision, Result, Scalar, reference};
use fftx_plan::choose::Chooser;
use fftx_plan::promote::promote;
use fftx_plan::spl::view::Memory;
use fftx_plan::target::Processor;
use fftx_plan::{Lowered, lower};

type C = Complex64;
const TWO_LANES: Processor = Processor::Simd { vector_bytes: 16, registers: 32 };

/// The levels above the loops, and the memory that the steps meet.
fn text(lowered: &Lowered) -> String {
    let trees = lowered.formulas.iter().flat_map(|fused| &fused.applications);
    let steps = trees.map(|step| format!("{}{} to {}\n", step.tree, step.ends[0].0, step.ends[1].0));
    [lowered.network.to_string()]
        .into_iter()
        .chain(steps)
        .chain(lowered.formulas.iter().map(ToString::to_string))
        .collect()
}

/// The lowerings of `graph` under the model's costs and under random ones.
fn lowerings(graph: &Graph, processor: Processor) -> impl Iterator<Item = Lowered> {
    let (network, target) =
        (promote(graph, &Evaluator).unwrap().network, processor.computing(Precision::Double));
    (0..200).map(move |seed| {
        let chooser = Chooser::random(target, seed, if seed == 0 { 1.0 } else { 30.0 });
        lower(&network, &network.dense(), chooser).unwrap()
    })
}

#[track_caller]
fn assert_identity_on<const D: usize, In: Scalar, Out: Scalar>(
    processor: Processor,
    rule: &str,
    plan: Result<Plan<D, In, Out>>,
) {
    let plan = plan.unwrap();
    let graph = plan.graph();
    let lowered = lowerings(graph, processor).find(|lowered| text(lowered).contains(rule));
    let lowered = lowered.unwrap_or_else(|| panic!("{rule:?} never fires on\n{graph}"));
    let mut numbers = tables(&lowered.program, promote(graph, &Evaluator).unwrap().data).unwrap();
    let reals = plan.input_box().size() * In::ELEMENT.parts();
    // Of a large matrix, some columns that are spread over it.
    for column in (0..reals).step_by((reals / 100) | 1) {
        let unit: Vec<f64> = (0..reals).map(|at| f64::from(at == column)).collect();
        let values = (0..plan.input_box().size()).map(|at| In::ELEMENT.read(&unit, at)).collect();
        let wanted = reference::evaluate_graph(graph, &[values]).unwrap().remove(0);
        numbers.memory.insert(Memory::Input(0), unit);
        numbers.memory.remove(&Memory::Output(0));
        apply_formulas(&lowered, &mut numbers);
        for (row, wanted) in wanted.into_iter().enumerate() {
            let found = Out::ELEMENT.read(&numbers.memory[&Memory::Output(0)], row);
            assert!(
                (found - wanted).norm() < 1e-14,
                "{rule}: {found} for {wanted} at ({row},{column}) of\n{}",
                text(&lowered)
            );
        }
    }
}

#[track_caller]
fn assert_identity<const D: usize, In: Scalar, Out: Scalar>(rule: &str, plan: Result<Plan<D, In, Out>>) {
    assert_identity_on(TWO_LANES, rule, plan);
}

#[track_caller]
fn assert_never<const D: usize, In: Scalar, Out: Scalar>(rule: &str, plan: Result<Plan<D, In, Out>>) {
    for lowered in lowerings(plan.unwrap().graph(), TWO_LANES).take(20) {
        assert!(!text(&lowered).contains(rule), "{rule:?} fires in\n{}", text(&lowered));
    }
}

fn whole<const D: usize, In: Scalar, Out: Scalar>(
    kinds: [Kind; D],
    extents: [usize; D],
) -> Result<Plan<D, In, Out>> {
    let ends =
        [0, 1].map(|side| std::array::from_fn(|axis| kinds[axis].extents(extents[axis]).unwrap()[side]));
    plan_dft(
        kinds,
        GridBox::from_extents(ends[0]),
        GridBox::from_extents(ends[1]),
        GridBox::from_extents(extents),
    )
}

fn diagonal<const D: usize>(grid: GridBox<D>) -> Result<Plan<D, C, C>> {
    kernel(|k: Point<D>| C::cis((k[0] + 3 * k[D - 1] * k[D - 1]) as f64), grid, normalization(grid))
}

fn periodic<const D: usize, T: Scalar>(extents: [usize; D]) -> Result<Plan<D, T, T>> {
    whole([Kind::Dft; D], extents)?
        .then(diagonal(GridBox::from_extents(extents))?)?
        .then(whole([Kind::Idft; D], extents)?)
}

fn toeplitz<const D: usize, T: Scalar>(extents: [usize; D]) -> Result<Plan<D, T, T>> {
    let value = |d: Point<D>| T::from_complex(C::cis((d[0] + 2 * d[D - 1] * d[D - 1]) as f64));
    convolve(
        &Stencil::sampled([Parity::None; D], value),
        GridBox::from_extents(extents),
        GridBox::from_extents(extents),
    )
}

#[test]
fn cooley_tukey() {
    assert_identity("turns the lanes", whole::<1, C, C>([Kind::Idft], [36]));
    assert_identity("contiguous", whole::<2, C, C>([Kind::Identity, Kind::Dft], [3, 35]));
    assert_identity("wide", whole::<1, C, C>([Kind::Dft], [120]));
    assert_identity("Pencils", whole::<2, C, C>([Kind::Identity, Kind::Dft], [3, 36]));
    assert_identity("WHT", whole::<1, f64, f64>([Kind::Walsh], [64]));
    assert_never("CooleyTukey", whole::<1, C, C>([Kind::Dft], [67]));
}

#[test]
fn direct_sums() {
    let (grid, from, to) = (GridBox::from_extents([13]), GridBox::new([3], [10]), GridBox::new([5], [12]));
    for processor in [TWO_LANES, Processor::AVX512] {
        assert_identity_on(processor, "Direct", whole::<1, C, C>([Kind::Dft], [13]));
        assert_identity_on(processor, "Direct", whole::<2, f64, C>([Kind::Identity, Kind::Idft], [2, 22]));
        assert_identity_on(processor, "Direct", plan_dft::<1, C, C>([Kind::Idft], from, to, grid));
        assert_identity_on(
            processor,
            "Direct",
            plan_dft::<1, C, f64>([Kind::Idft], grid.half_spectrum(0), grid, grid),
        );
        assert_identity_on(processor, "Direct", whole::<1, f64, f64>([Kind::Dct4], [13]));
    }
    assert_never("Direct", whole::<1, f64, f64>([Kind::Walsh], [16]));
    assert_never("Direct", whole::<1, C, C>([Kind::Dft], [96]));
}

#[test]
fn bluestein() {
    assert_identity("Bluestein", whole::<1, C, C>([Kind::Dft], [67]));
    let (from, to) = (GridBox::new([3], [7]), GridBox::new([90], [95]));
    assert_identity("Bluestein", plan_dft::<1, f64, C>([Kind::Idft], from, to, GridBox::from_extents([100])));
    assert_never("Bluestein", whole::<1, C, C>([Kind::Dft], [66]));
}

#[test]
fn half_of_the_first_digit_and_its_adjoint() {
    for n in [35, 36] {
        let grid = GridBox::from_extents([n]);
        assert_identity("half of the first digit", whole::<1, f64, C>([Kind::Dft], [n]));
        assert_identity("Adjoint", whole::<1, C, f64>([Kind::Dft], [n]));
        assert_identity("Adjoint", plan_dft::<1, C, f64>([Kind::Idft], grid.half_spectrum(0), grid, grid));
        assert_identity("half of the first digit", periodic::<2, f64>([n, 3]));
    }
    assert_never("half of the first digit", whole::<1, C, C>([Kind::Dft], [36]));
    assert_never("half of the first digit", periodic::<2, C>([36, 3]));
}

#[test]
fn each_real_kind_reduces_to_a_dft() {
    for kind in Kind::ALL.into_iter().filter(|kind| kind.sign().is_none()) {
        for n in [2, 9, 10, 12, 40].into_iter().filter(|_| !matches!(kind, Kind::Walsh | Kind::Identity)) {
            if kind.extents(n).is_ok() {
                assert_identity("Reduce", whole::<1, f64, f64>([kind], [n]));
            }
        }
    }
    assert_never("Reduce", whole::<1, f64, C>([Kind::Dft], [10]));
}

#[test]
fn the_convolution_theorem() {
    assert_identity("Embed", toeplitz::<1, C>([7]));
    assert_identity("negacyclic", toeplitz::<2, f64>([5, 4]));
    assert_identity("Split", toeplitz::<2, C>([5, 4]));
    assert_identity("Fuse", periodic::<1, C>([10]));
    let gpu = Processor::Simt { shared_bytes: 48 << 10, cache_bytes: 4 << 10 };
    assert_identity_on(gpu, "slabs of", toeplitz::<3, f64>([3, 12, 4]));
    assert_never("negacyclic", toeplitz::<2, C>([5, 4]));
    let twice = || whole::<1, C, C>([Kind::Dft], [10]);
    assert_never(
        "Fuse",
        twice().and_then(|first| first.then(diagonal(GridBox::from_extents([10]))?)?.then(twice()?)),
    );
}

#[test]
fn rows_and_columns() {
    assert_identity("(batch 3; 4)", whole::<2, C, C>([Kind::Dft, Kind::Idft], [3, 4]));
    assert_identity("Dct2", whole::<2, C, C>([Kind::Dct2, Kind::Dft], [3, 4]));
    let grid = GridBox::from_extents([7, 6]);
    assert_identity(
        "by 3",
        whole::<2, C, C>([Kind::Dft; 2], [7, 6])
            .and_then(|plan| plan.then(extract_strided(grid, grid, [3, 2])?)),
    );
}

#[test]
fn tiles_and_strips() {
    assert_identity("parallel b0", whole::<3, C, C>([Kind::Dft; 3], [12, 12, 24]));
    assert_identity("b2<", whole::<3, C, C>([Kind::Dft; 3], [16, 16, 40]));
    let gpu = Processor::H100;
    let plan = whole::<3, C, C>([Kind::Dft; 3], [12, 12, 24]).unwrap();
    assert!(
        lowerings(plan.graph(), gpu)
            .take(5)
            .all(|lowered| lowered.formulas.iter().all(|fused| fused.tiles.is_empty()))
    );
}

#[test]
fn products_become_weights() {
    let grid = GridBox::from_extents([3, 5]);
    let dft = || whole::<2, C, C>([Kind::Dft; 2], [3, 5]);
    for processor in [TWO_LANES, Processor::H100] {
        assert_identity_on(processor, "× table", diagonal(grid).and_then(|first| first.then(dft()?)));
        assert_identity_on(processor, "× table", dft().and_then(|first| first.then(diagonal(grid)?)));
    }
    assert_identity("Pointwise", diagonal(grid));
    assert_never("× table", diagonal(grid));
}

#[test]
fn a_shift_moves_into_the_transform_beside_it() {
    let grid = GridBox::from_extents([4, 5]);
    let (shift, dft) =
        (|| resample::<2, C>(grid, grid, [0.5, -1.25]), || whole::<2, C, C>([Kind::Dft, Kind::Idft], [4, 5]));
    for plan in [shift().and_then(|first| first.then(dft()?)), dft().and_then(|first| first.then(shift()?))] {
        let network = promote(plan.as_ref().unwrap().graph(), &Evaluator).unwrap().network;
        assert_eq!(network.to_string().matches("DFT").count(), 1, "{network}");
        assert_identity("DFT", plan);
    }
    assert_identity("-2..3", resample::<2, f64>(grid, GridBox::new([1, 1], [7, 4]), [0.25, 0.0]));
}

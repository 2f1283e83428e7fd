//! The transforms of real values that are a DFT between two index maps:
//!
//! ```text
//! T → Scatter · diag · DFT(n′) · diag · Gather
//! ```
//!
//! | T on n points | The DFT | Idea |
//! |---|---|---|
//! | DCT-I, DST-I | real, n′ = 2(n ∓ 1) | the cosines or sines of a padded input |
//! | DCT-II | real, n′ = n | even inputs forwards, odd ones backwards; frequency k gives the outputs k and n − k |
//! | DCT-IV | complex, n′ = n/2 | inputs 2j and n − 1 − 2j are one complex value, and so are the outputs |
//! | DCT-IV, odd n | complex, n′ = n | the order of the DCT-II, with half a frequency's shift |
//! | DST-II, DST-IV | | the DCT with the odd inputs negated and the outputs reversed |
//! | DCT-III, DST-III, IMDCT | | the transpose of the DCT-II, the DST-II and the MDCT |
//! | Hartley | real, n′ = n | the sum and the difference of the inputs k and n − k are frequency k of an inverse |
//! | MDCT | | the DCT-IV of the folded input, or for an odd n/2 a shifted DFT |
//! | a DFT with a [mirror](Direction::mirror) | n′ = n | weights of 1 and 2 |
//!
//! No two pencils share a transform, so one problem of a batch never rounds another.

use super::{End, Expander, RuleTree};
use crate::affine::{Affine, Index};
use crate::problem::{Direction, Line, Transform, Window};
use crate::spl::map::{Arm, BOTH, Parts, scaled};
use crate::spl::{Formula, Map};
use crate::table::Phase;
use fftx_core::element::Element::{self, Complex, Real};
use fftx_core::kind::Kind;
use fftx_core::stencil::Parity;

/// The real value of the array is the real part of the DFT's, or minus its imaginary part.
const REAL: Parts = [Some((0, 1.0)), None];
const MINUS_IMAGINARY: Parts = [None, Some((0, -1.0))];

/// For the DFT's indices p in a window: the array's position `origin + step·p`.
#[derive(Clone, Copy)]
struct Run {
    window: Window,
    origin: i64,
    step: i64,
    parts: Parts,
}

fn run(range: std::ops::Range<i64>, origin: i64, step: i64, parts: Parts) -> Run {
    Run {
        window: Window { start: range.start, len: (range.end - range.start).max(0) as usize },
        origin,
        step,
        parts,
    }
}

#[derive(Clone, Copy)]
enum Factor {
    One,
    /// scale·exp(−2πi·(a + b·p)/period), as (scale, [a, b], period).
    Phase(u8, [i64; 2], i64),
}

/// One side of the DFT. If the other is real, a side with a phase may hold only half of the spectrum, so that no
/// value meets two phases.
#[derive(Clone)]
struct Side {
    window: Window,
    element: Element,
    factor: Factor,
    runs: Vec<Run>,
}

fn side(range: std::ops::Range<i64>, element: Element, factor: Factor, runs: Vec<Run>) -> Side {
    Side { window: run(range, 0, 0, REAL).window, element, factor, runs }
}

/// A forward DFT of this length with its sides, or the transpose of all that.
struct Reduction {
    length: i64,
    sides: [Side; 2],
    is_transposed: bool,
}

/// The inputs in `window`, counted twice unless they are their own mirror images in `period`.
fn doubled(window: Window, period: i64, parts: Parts) -> Vec<Run> {
    let mut cuts = vec![window.start, window.end()];
    let is_single = |at: i64| 2 * at % period == 0;
    let halves = (2 * window.start).div_euclid(period)..=(2 * window.end()).div_euclid(period);
    let singles = halves.map(|half| half * period / 2).filter(|&at| is_single(at));
    cuts.extend(singles.flat_map(|at| [at, at + 1]).filter(|cut| (window.start..window.end()).contains(cut)));
    cuts.sort_unstable();
    cuts.dedup();
    let weighted =
        |cut: &[i64]| run(cut[0]..cut[1], 0, 1, scaled(parts, if is_single(cut[0]) { 1.0 } else { 2.0 }));
    cuts.windows(2).map(weighted).collect()
}

impl Reduction {
    fn new(length: i64, input: Side, output: Side) -> Self {
        Self { length, sides: [input, output], is_transposed: false }
    }

    fn transposed(self) -> Self {
        Self { is_transposed: true, ..self }
    }

    /// The even inputs forwards, then the odd ones backwards and times `sign`.
    fn interleaved(n: i64, sign: f64) -> Vec<Run> {
        vec![run(0..(n + 1) / 2, 0, 2, REAL), run((n + 1) / 2..n, 2 * n - 1, -2, scaled(REAL, sign))]
    }

    /// The DCT-II, with its first output times `first`.
    fn cosine_2(n: i64, first: f64) -> Self {
        let outputs = vec![
            run(0..1, 0, 1, scaled(REAL, first)),
            run(1..n / 2 + 1, 0, 1, REAL),
            run(1..(n + 1) / 2, n, -1, MINUS_IMAGINARY),
        ];
        let output = side(0..n / 2 + 1, Complex, Factor::Phase(2, [0, 1], 4 * n), outputs);
        Self::new(n, side(0..n, Real, Factor::One, Self::interleaved(n, 1.0)), output)
    }

    /// The DCT-IV, times `scale`/2.
    fn cosine_4(n: i64, scale: u8) -> Self {
        if n % 2 == 1 {
            let input = side(0..n, Complex, Factor::Phase(1, [0, 1], 2 * n), Self::interleaved(n, -1.0));
            let output =
                side(0..n, Complex, Factor::Phase(scale, [1, 2], 8 * n), vec![run(0..n, 0, 1, REAL)]);
            return Self::new(n, input, output);
        }
        let pairs = |sign: f64| {
            vec![run(0..n / 2, 0, 2, REAL), run(0..n / 2, n - 1, -2, scaled(MINUS_IMAGINARY, sign))]
        };
        let input = side(0..n / 2, Complex, Factor::Phase(1, [1, 4], 8 * n), pairs(-1.0));
        Self::new(n / 2, input, side(0..n / 2, Complex, Factor::Phase(scale, [0, 1], 2 * n), pairs(1.0)))
    }

    /// The sine transform that goes with this cosine transform on `n` points.
    fn sine(mut self, n: i64) -> Self {
        for run in self.sides[0].runs.iter_mut().filter(|run| run.origin % 2 != 0) {
            run.parts = scaled(run.parts, -1.0);
        }
        for run in &mut self.sides[1].runs {
            (run.origin, run.step) = (n - 1 - run.origin, -run.step);
        }
        self
    }

    /// The MDCT with `m` outputs.
    fn lapped(m: i64) -> Self {
        if m % 2 == 1 {
            let start = (m + 1) / 2;
            let inputs = vec![run(start..start + 2 * m, -start, 1, REAL)];
            let input = side(start..start + 2 * m, Complex, Factor::Phase(1, [0, 1], 4 * m), inputs);
            return Self::new(2 * m, input, side(0..m, Complex, Factor::One, vec![run(0..m, 0, 1, REAL)]));
        }
        // Position s of the DCT-IV takes those of these inputs that exist.
        let folds = [(-m / 2, 1, 1.0), (3 * m / 2 - 1, -1, -1.0), (3 * m / 2, 1, -1.0)];
        let fold = |run: &Run| {
            folds.map(|(origin, step, sign)| Run {
                origin: origin + step * run.origin,
                step: step * run.step,
                parts: scaled(run.parts, sign),
                ..*run
            })
        };
        let mut reduction = Self::cosine_4(m, 1);
        reduction.sides[0].runs = reduction.sides[0].runs.iter().flat_map(fold).collect();
        reduction
    }

    fn of(problem: &Transform) -> Option<Self> {
        let (_, line, Direction { kind, mirror, .. }) = problem.line();
        let n = line.length as i64;
        let all = |window: Window| window.start..window.end();
        Some(match kind {
            Kind::Dft | Kind::Idft if mirror != Parity::None => {
                let input = side(
                    all(line.input),
                    problem.elements[0],
                    Factor::One,
                    doubled(line.input, line.period() as i64, BOTH),
                );
                let (element, parts) = match mirror {
                    Parity::Odd => (Complex, scaled(MINUS_IMAGINARY, -1.0)),
                    _ => (problem.elements[1], BOTH),
                };
                Self::new(
                    n,
                    input,
                    side(all(line.output), element, Factor::One, vec![run(all(line.output), 0, 1, parts)]),
                )
            }
            Kind::Dct1 => {
                let input = side(all(line.input), Real, Factor::One, doubled(line.input, 2 * (n - 1), REAL));
                Self::new(
                    2 * (n - 1),
                    input,
                    side(all(line.output), Real, Factor::One, vec![run(0..n, 0, 1, REAL)]),
                )
            }
            Kind::Dst1 => {
                let after = |window: Window| window.start + 1..window.end() + 1;
                let input =
                    side(after(line.input), Real, Factor::One, vec![run(1..n + 1, -1, 1, scaled(REAL, 2.0))]);
                let output = side(
                    after(line.output),
                    Complex,
                    Factor::One,
                    vec![run(1..n + 1, -1, 1, MINUS_IMAGINARY)],
                );
                Self::new(2 * (n + 1), input, output)
            }
            Kind::Dct2 => Self::cosine_2(n, 1.0),
            Kind::Dst2 => Self::cosine_2(n, 1.0).sine(n),
            Kind::Dct3 => Self::cosine_2(n, 0.5).transposed(),
            Kind::Dst3 => Self::cosine_2(n, 0.5).sine(n).transposed(),
            Kind::Dct4 => Self::cosine_4(n, 2),
            Kind::Dst4 => Self::cosine_4(n, 2).sine(n),
            Kind::Hartley => {
                let both = |sign: f64| [Some((0, 1.0)), Some((0, sign))];
                let pairs = vec![run(0..n / 2 + 1, 0, 1, both(-1.0)), run(1..(n + 1) / 2, n, -1, both(1.0))];
                let values = side(0..n, Real, Factor::One, vec![run(0..n, 0, 1, REAL)]);
                Self::new(n, values, side(0..n / 2 + 1, Complex, Factor::One, pairs)).transposed()
            }
            Kind::Mdct => Self::lapped(n / 2),
            Kind::Imdct => Self::lapped(n / 2).transposed(),
            _ => return None,
        })
    }

    /// The side that meets the problem's input (0) or output (1).
    fn side(&self, side: usize) -> &Side {
        &self.sides[side ^ usize::from(self.is_transposed)]
    }
}

/// The DFT inside `problem`, if this rule applies.
pub fn core(problem: &Transform) -> Option<Transform> {
    let (reduction, (_, line, direction)) = (Reduction::of(problem)?, problem.line());
    let [input, output] = [0, 1].map(|side| reduction.side(side));
    let kind = if direction.kind == Kind::Idft || reduction.is_transposed { Kind::Idft } else { Kind::Dft };
    let line = Line { length: reduction.length as usize, input: input.window, output: output.window, ..line };
    Some(problem.with_line(line, Direction::of(kind), [input.element, output.element]))
}

pub(super) fn formula(
    expander: &mut Expander,
    problem: &Transform,
    child: &RuleTree,
    mut ends: [End; 2],
) -> Formula {
    let (reduction, (axis, line, _)) = (Reduction::of(problem).expect("the rule applies"), problem.line());
    for (at, (end, held)) in ends.iter_mut().zip([line.input, line.output]).enumerate() {
        let Side { window, factor, runs, .. } = reduction.side(at);
        let index = Index::position(axis, window.len);
        let p = Affine::from(index) + window.start;
        let arm = |run: &Run| {
            Arm { parts: run.parts, ..Arm::from(p.clone() * run.step + run.origin) }
                .within(&p, run.window)
                .onto(held)
        };
        let arms = runs.iter().filter(|run| run.window.len > 0).map(arm).collect();
        end.factors.push(Formula::Gather(Map {
            whole: Index::position(axis, held.len),
            digits: vec![index],
            arms,
        }));
        let Factor::Phase(scale, [a, b], period) = *factor else { continue };
        let phase = Phase { period: period as usize, exponent: [-a, -b, 0], scale, window: *window };
        // The way inwards from the forward transform's output is the adjoint.
        end.factors
            .push(Formula::Diagonal(expander.phases(phase, axis), (at == 1) != reduction.is_transposed));
    }
    expander.expand(child, ends)
}

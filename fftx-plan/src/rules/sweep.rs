//! The formula of a [stage](super::stage): its rounds, their loops, twiddles and buffers.

use super::frame::{Frame, pitch};
use super::stage::{Exit, Lanes, Stage};
use super::{End, Expander};
use crate::affine::{Affine, Index, volume};
use crate::problem::{Line, Window, Wrap};
use crate::spl::map::{Arm, BOTH, scaled};
use crate::spl::view::{Arrangement, Memory, View};
use crate::spl::{Diagonal, Formula, Map, SmallDft, Tag, Twiddle};
use fftx_core::element::Element;
use fftx_core::kind::Kind;
use itertools::Itertools;

/// The formula of a stage, in parts, so that a rule can put its own factors between them.
pub(super) struct Sweep {
    before: Vec<Formula>,
    outer: Vec<(Index, Tag)>,
    /// Everything inside the outer loops, up to the last round.
    rounds: Vec<Formula>,
    last_loops: Vec<(Index, Tag)>,
    last: Formula,
    /// The lanes, while the rounds run.
    pub lanes: Option<Map>,
    after: Vec<Formula>,
}

impl Sweep {
    /// The stage, with `tail` after its last round.
    pub fn formula(self, tail: Vec<Formula>) -> Formula {
        let body = [self.rounds, vec![Formula::sums(&self.last_loops, self.last)], tail].concat();
        Formula::Compose(
            [self.before, vec![Formula::sums(&self.outer, Formula::Compose(body))], self.after].concat(),
        )
    }

    /// This stage, `middle` and the adjoint of `inverse`, with the two last rounds and `middle` in one block.
    pub fn around(mut self, middle: Formula, inverse: Self) -> Formula {
        self.last = Formula::Compose(vec![self.last, middle, inverse.last.adjoint()]);
        self.after = vec![Formula::Compose(inverse.before).adjoint()];
        self.formula(vec![Formula::Compose(inverse.rounds).adjoint()])
    }
}

/// Where a stage keeps its values between rounds.
#[derive(Clone)]
pub(super) enum Between {
    /// In an array of its own.
    Own(Memory),
    /// In the array that it reads, which has room for every position.
    InPlace(View),
}

/// What a stage starts from.
pub(super) struct Start {
    pub line: Line,
    /// The positions that the frame's index stands for.
    pub window: Window,
    /// A DFT or the Walsh–Hadamard transform.
    pub kind: Kind,
    /// The type of the values between rounds.
    pub element: Element,
    /// The way from the problem's array, if the stage reads that.
    pub end: Option<End>,
    /// Whether the stage has to transpose that array.
    pub is_contiguous: bool,
    /// Whether each digit that a [halved](Stage::half) stage keeps also counts for its mirror image.
    pub counts_images: bool,
    /// Whether the frequencies go to an array in their natural order.
    pub sorts: bool,
    pub buffer: Between,
    /// Whether the stage is a pass of its own, and not inside a sum.
    pub is_pass: bool,
}

/// Keeps the values `kept` of the digit `made`. With `counts_images`, those whose images are dropped count twice.
fn halving(made: Index, kept: Index, counts_images: bool) -> Map {
    let pairs = (made.extent - 1) / 2;
    let arm = |(start, len, weight): (usize, usize, f64)| {
        Arm { parts: scaled(BOTH, weight), ..Arm::from(Affine::from(made)) }
            .within(&made.into(), Window { start: start as i64, len })
    };
    let runs = [
        (0, 1, 1.0),
        (1, pairs, if counts_images { 2.0 } else { 1.0 }),
        (pairs + 1, kept.extent - 1 - pairs, 1.0),
    ];
    Map { whole: kept, digits: vec![made], arms: runs.map(arm).into() }
}

/// Vectors of twiddles that would take twice this many bytes are made from two factors.
const FACTORED: usize = 64 << 10;
/// A pass with this many tasks keeps its innermost loop inside each task.
const ENOUGH_TASKS: usize = 16;

impl Expander {
    /// The forward formula of `stage`, which takes `frame` to the frame after it.
    pub(super) fn sweep(&mut self, stage: &Stage, frame: &mut Frame, start: Start) -> Sweep {
        let (axis, level, whole) =
            (stage.axis, frame.frequencies[stage.axis].len(), frame.positions[stage.axis]);
        let digit = |letter: u8| {
            stage.radices.iter().zip(level + 1..).map(move |(&r, level)| Index::new(letter, axis, level, r))
        };
        let (mut positions, mut frequencies) = (digit(b'j').collect_vec(), digit(b'k').collect_vec());
        let first = frequencies[0];
        frequencies[0].extent = stage.kept();
        let rest = Index::new(b'i', axis, level + stage.radices.len(), stage.remainder(start.line).length);
        positions[0].extent *= start.line.period() / start.line.length;
        let digits = positions.iter().copied().chain((rest.extent > 1).then_some(rest)).collect_vec();
        let window = Formula::Gather(Map::window(whole, &digits, start.window, start.line.wrap));
        let split = Formula::Compose(start.end.iter().map(End::formula).chain([window]).collect());
        frame.replace(whole, (rest.extent > 1).then_some(rest));

        let (mut before, mut rounds) = (Vec::new(), Vec::new());
        before.extend((rest.extent > 1).then(|| split.clone()));
        before.extend(frame.choose_lanes(stage.lanes).map(Formula::Gather));
        let (lanes, lane) = (frame.lanes.clone(), frame.lane());
        rounds.extend(
            start
                .end
                .iter()
                .filter(|_| start.is_contiguous)
                .filter_map(|end| self.transpose(end, axis, lane)),
        );
        rounds.extend((rest.extent == 1).then_some(split));

        let along = !self.target.is_simd() && stage.contiguous[0];
        // Where the lanes run over the positions that are left, the twiddles are vectors.
        let own_lanes = lanes.as_ref().filter(|lanes| lanes.whole == rest);
        let mut outer = frame.indices.clone();
        let inner =
            outer.iter().rposition(|index| stage.is_wide && index.extent > 1).map(|at| outer.remove(at));
        let mut last = (Vec::new(), Formula::Compose(Vec::new()));
        for (round, (&from, &to)) in positions.iter().zip(&frequencies).enumerate() {
            let (done, pending) = (&frequencies[..round], &positions[round + 1..]);
            if round > 0 {
                let slots = [done, &positions[round..], inner.as_slice()].concat();
                let view = match &start.buffer {
                    Between::Own(memory) => self.between_rounds((memory, start.element), &slots, lane, along),
                    Between::InPlace(view) => {
                        view.split(&Map::of(Index { extent: start.line.length, ..whole }, &slots))
                    }
                };
                rounds.extend([
                    Formula::sums(&last.0, last.1),
                    Formula::Store(view, [&slots, lane.as_slice()].concat()),
                ]);
            }
            let made = if round == 0 { first } else { to };
            let mut block = vec![match start.kind.sign() {
                Some(sign) => Formula::Dft(SmallDft { from, to: made, sign }),
                None => Formula::Walsh([from, made]),
            }];
            block.extend((made != to).then(|| Formula::Scatter(halving(made, to, start.counts_images))));
            if let Some(sign) = start.kind.sign().filter(|_| volume(pending) * rest.extent > 1) {
                let quarter = round == 0 && start.line.wrap == Wrap::Negacyclic;
                let twiddles = self.twiddles((to, made.extent), pending, (rest, own_lanes), quarter);
                block.extend(
                    twiddles
                        .into_iter()
                        .map(|twiddle| Formula::Diagonal(Diagonal::Twiddle(twiddle.into()), sign < 0)),
                );
            }
            // A loop is best run with the digit that is least significant in memory fastest. That is a position's last
            // digit, and in the last round the frequency's first.
            let is_last = pending.is_empty() && rest.extent == 1 && self.target.is_simd() && start.sorts;
            let done =
                if along || is_last { done.iter().rev().collect_vec() } else { done.iter().collect_vec() };
            let serial = |index: &Index| (*index, Tag::Serial);
            let loops = if along {
                lane.iter().chain(pending).chain(done).map(serial).collect_vec()
            } else {
                let digits = done.into_iter().chain(pending).chain(&inner);
                digits.map(serial).chain(lane.map(|lane| (lane, Tag::Lanes))).collect_vec()
            };
            last = (loops, Formula::Compose(block));
        }

        let outer = self.outer_loops(&outer, start.is_pass);
        let mut after = Vec::new();
        frame.indices.splice(frame.leading..frame.leading, frequencies.iter().rev().copied());
        frame.frequencies[axis].splice(0..0, frequencies.iter().rev().copied());
        frame.leading += frequencies.len();
        if stage.exit != Exit::Keep {
            after.extend(frame.merge_lanes(stage.exit == Exit::Turn).map(Formula::Scatter));
        }
        if stage.exit == Exit::Turn {
            let turned = frame.split_lanes(frame.frequencies[axis][0], self.target.width());
            last.1 = Formula::Compose(vec![last.1, Formula::Gather(turned)]);
        }
        Sweep { before, outer, rounds, last_loops: last.0, last: last.1, lanes, after }
    }

    /// Tags the loops around the rounds. A pass always has a parallel loop, if only of one iteration.
    pub(super) fn outer_loops(&self, indices: &[Index], is_pass: bool) -> Vec<(Index, Tag)> {
        let mut loops = indices
            .iter()
            .map(|&index| (index, if is_pass { Tag::Parallel } else { Tag::Serial }))
            .collect_vec();
        match indices.iter().rposition(|index| index.extent > 1) {
            Some(last) if self.target.is_simd() && volume(&indices[..last]) >= ENOUGH_TASKS => {
                loops[last..].iter_mut().for_each(|entry| entry.1 = Tag::Serial);
            }
            _ if is_pass && loops.is_empty() => loops.push((Index::new(b'p', 0, 0, 1), Tag::Parallel)),
            _ => {}
        }
        loops
    }

    /// The twiddles after the round of `radix` that made the digit `made`. With `quarter`, k stands for k + ¼.
    fn twiddles(
        &self,
        (made, radix): (Index, usize),
        pending: &[Index],
        (rest, lanes): (Index, Option<&Map>),
        quarter: bool,
    ) -> Vec<Twiddle> {
        let low = lanes.map_or(vec![rest], |lanes| lanes.digits.clone());
        let position = Affine::number(pending) * rest.extent as i64 + Affine::number(&low);
        let period = radix * volume(pending) * rest.extent;
        let (period, frequency) =
            if quarter { (4 * period, Affine::from(made) * 4 + 1) } else { (period, made.into()) };
        if let [chunk, lane] = low[..]
            && self.target.is_simd()
            && period * self.target.precision.bytes() > FACTORED
        {
            let factor = |position: Affine, outer: &[Index], lane: Option<Index>| {
                let table = Arrangement::new(outer, Element::Complex, lane, |len| len);
                Twiddle { period, position, frequency: frequency.clone(), table }
            };
            let of_chunk = factor(position.without(lane.var), &[pending, &[chunk, made]].concat(), None);
            return vec![of_chunk, factor(lane.into(), &[made], Some(lane))];
        }
        // A core reads the factors of one block together; neighbouring threads read one factor each.
        let table = match self.target.is_simd() {
            true => Arrangement::new(
                &[pending, &low[..1], &[made]].concat(),
                Element::Complex,
                low.get(1).copied(),
                |len| len,
            ),
            false => Arrangement::new(&[&[made], pending, &low].concat(), Element::Complex, None, |len| len),
        };
        vec![Twiddle { period, position, frequency, table }]
    }

    fn between_rounds(
        &self,
        (buffer, element): (&Memory, Element),
        slots: &[Index],
        lane: Option<Index>,
        along: bool,
    ) -> View {
        // Shared memory serves a line of neighbouring threads at once if their values lie in different banks.
        let line = self.target.line();
        let odd_multiple = |unit: usize| {
            move |len: usize| if len < unit || unit >= line { len } else { ((len / unit) | 1) * unit }
        };
        let arrangement = match (self.target.is_simd(), along) {
            (true, _) => Arrangement::new(slots, element, lane, |len| pitch(self.target, len)),
            (_, true) => Arrangement::new(&[lane.as_slice(), slots].concat(), element, None, odd_multiple(2)),
            (_, false) => {
                let unit = 2 * lane.map_or(1, |lane| lane.extent);
                Arrangement::new(&[slots, lane.as_slice()].concat(), element, None, odd_multiple(unit))
            }
        };
        View::arranged(buffer.clone(), element, &arrangement)
    }

    /// On a CPU, copies a bundle of pencils along `axis` of an array to a buffer, by square tiles that the back end
    /// transposes in registers.
    pub(super) fn transpose(&mut self, end: &End, axis: usize, lane: Option<Index>) -> Option<Formula> {
        if !self.target.is_simd() {
            return None;
        }
        let (whole, element) = (Index::position(axis, end.layout.extents[axis]), end.layout.element);
        let side = (self.target.width() / end.layout.strides[axis].unsigned_abs().max(1) as usize).max(1);
        let tile = whole.derived(b't', whole.extent.div_ceil(side));
        let split = Map::of(whole, &[tile, whole.derived(b'u', side)]);
        let loops =
            [(tile, Tag::Serial)].into_iter().chain(lane.map(|lane| (lane, Tag::Lanes))).collect_vec();
        let buffer = View::arranged(
            self.between(false),
            element,
            &Arrangement::new(&[whole], element, lane, |len| len),
        );
        Some(Formula::Compose(vec![
            Formula::Gather(split.clone()),
            Formula::sums(&loops, Formula::Compose(Vec::new())),
            Formula::Scatter(split),
            Formula::Store(buffer, [whole].into_iter().chain(lane).collect()),
        ]))
    }
}

impl Frame {
    /// Splits off the lanes that a stage asks for.
    pub(super) fn choose_lanes(&mut self, lanes: Lanes) -> Option<Map> {
        match lanes {
            Lanes::None | Lanes::Kept => None,
            Lanes::Positions(axis, width) => Some(self.split_lanes(self.positions[axis], width)),
            Lanes::Frequencies(width) => Some(self.split_lanes(self.indices[self.leading - 1], width)),
        }
    }
}

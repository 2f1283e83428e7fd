//! Random graphs: a few fields on one box, which layers of nodes transform, move and mix. Values stay near 1.

use super::plans::{Draw, noise};
use crate::prelude::*;
use crate::{Result, Scalar};
use std::array::from_fn;

/// A value, and whether it is complex.
type Typed<'g, const D: usize> = (Value<'g, D>, bool);

/// Applies the real or the complex form of a plan that keeps the element type.
macro_rules! keeping {
    ($fields:expr, $plan:expr) => {
        for (value, is_complex) in $fields.iter_mut() {
            *value = match *is_complex {
                true => value.apply::<Complex64, Complex64>(&$plan?),
                false => value.apply::<f64, f64>(&$plan?),
            };
        }
    };
}

struct Growth<'g, 'd, const D: usize> {
    draw: &'d mut Draw<D>,
    builder: &'g GraphBuilder<D>,
    grid: GridBox<D>,
    fields: Vec<Typed<'g, D>>,
    names: usize,
}

impl<const D: usize> Draw<D> {
    /// A graph with any kinds of nodes.
    pub fn graph(&mut self) -> Result<Graph> {
        let (builder, grid) = (GraphBuilder::new(), self.grid(self.points));
        let mut growth = Growth { draw: self, builder: &builder, grid, fields: Vec::new(), names: 0 };
        growth.fields = (0..growth.draw.random.usize(1..4)).map(|_| growth.input(grid)).collect();
        for _ in 0..growth.draw.random.usize(1..6) {
            growth.layer()?;
            if growth.draw.random.u8(0..5) == 0 {
                let field = growth.pick();
                growth.output(field);
            }
        }
        growth.fields.clone().into_iter().for_each(|field| growth.output(field));
        builder.finish()
    }
}

impl<'g, const D: usize> Growth<'g, '_, D> {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("array {}", self.names)
    }

    fn input(&mut self, grid: GridBox<D>) -> Typed<'g, D> {
        match (self.name(), self.draw.random.bool()) {
            (name, true) => (self.builder.input::<Complex64>(&name, grid), true),
            (name, false) => (self.builder.input::<f64>(&name, grid), false),
        }
    }

    fn output(&mut self, field: Typed<'g, D>) {
        self.builder.output(&self.name(), field.0);
    }

    fn pick(&mut self) -> Typed<'g, D> {
        self.fields[self.draw.random.usize(..self.fields.len())]
    }

    /// A box around this one, or this one if it is large already.
    fn grown(&mut self) -> GridBox<D> {
        let mut grown = self.grid;
        for axis in (0..D).filter(|_| self.grid.size() <= self.draw.points) {
            if self.draw.random.u8(0..3) == 0 {
                grown.lo[axis] -= self.draw.random.i64(0..3);
                grown.hi[axis] += self.draw.random.i64(0..4);
            }
        }
        grown
    }

    fn layer(&mut self) -> Result<()> {
        let (from, random) = (self.grid, &mut self.draw.random);
        let (stride, shift): ([usize; D], [f64; D]) = (
            from_fn(|_| [1, 1, 1, 2, 3][random.usize(0..5)]),
            from_fn(|_| [0.0, 0.5, -1.3][random.usize(0..3)]),
        );
        match random.u8(0..14) {
            0..=2 => self.transform()?,
            3 | 4 => self.round_trip()?,
            5 => {
                self.grid = self.grown();
                keeping!(self.fields, zero_embed_box(from, self.grid));
            }
            6 | 7 => {
                let part = self.draw.part(from);
                self.grid = part.strided(stride);
                keeping!(self.fields, extract_strided(from, part, stride));
            }
            8 => keeping!(self.fields, resample(from, from, shift)),
            9 => {
                let grown = self.grown();
                self.grid = self.draw.part(grown);
                keeping!(self.fields, resample(from, self.grid, shift));
            }
            _ => self.mix()?,
        }
        Ok(())
    }

    /// Transforms each field, to real values where `to_real` says and the kinds allow.
    fn apply(
        &mut self,
        kinds: [Kind; D],
        output: GridBox<D>,
        whole: GridBox<D>,
        to_real: bool,
    ) -> Result<()> {
        fn step<'g, const D: usize, In: Scalar, Out: Scalar>(
            x: Value<'g, D>,
            plan: Result<Plan<D, In, Out>>,
        ) -> Result<Value<'g, D>> {
            Ok(x.apply(&plan?))
        }
        let scale = (0..D).map(|axis| kinds[axis].round_trip(whole.extents()[axis]).sqrt()).product::<f64>();
        let (input, has_dft) = (self.grid, kinds.iter().any(|kind| kind.sign().is_some()));
        for (x, is_complex) in &mut self.fields {
            let to_complex = !to_real || (has_dft && !*is_complex);
            *x = match (*is_complex, to_complex) {
                (false, false) => step::<D, f64, f64>(*x, plan_dft(kinds, input, output, whole)),
                (false, true) => step::<D, f64, Complex64>(*x, plan_dft(kinds, input, output, whole)),
                (true, false) => step::<D, Complex64, f64>(*x, plan_dft(kinds, input, output, whole)),
                (true, true) => step::<D, Complex64, Complex64>(*x, plan_dft(kinds, input, output, whole)),
            }? / scale;
            *is_complex = to_complex;
        }
        self.grid = output;
        Ok(())
    }

    fn transform(&mut self) -> Result<()> {
        let (mut whole, random) = (self.grown(), &mut self.draw.random);
        let mut outputs = whole;
        let kinds = from_fn(|axis| {
            let (kind, n) = (Kind::ALL[random.usize(..Kind::ALL.len())], whole.extents()[axis]);
            let least = if kind == Kind::Imdct { 2 * n } else { n };
            let (n, extents) = (least..).find_map(|n| Some((n, kind.extents(n).ok()?))).unwrap_or_default();
            whole.hi[axis] = whole.lo[axis] + n as i64 - 1;
            outputs.hi[axis] = whole.lo[axis] + extents[1] as i64 - 1;
            kind
        });
        let (output, to_real) = (self.draw.part(outputs), self.draw.random.bool());
        self.apply(kinds, output, whole, to_real)
    }

    /// To a spectrum, through a mix, and back.
    fn round_trip(&mut self) -> Result<()> {
        let (whole, random) = (self.grown(), &mut self.draw.random);
        let choices =
            [Kind::Dft, Kind::Dft, Kind::Dft, Kind::Dft, Kind::Idft, Kind::Identity, Kind::Dct2, Kind::Dst1];
        let kinds: [Kind; D] = from_fn(|_| choices[random.usize(..choices.len())]);
        let (half, to_real) = (kinds.iter().rposition(|kind| kind.sign().is_some()), random.bool());
        let spectrum = half.filter(|_| to_real).map_or(whole, |axis| whole.half_spectrum(axis));
        self.apply(kinds, spectrum, whole, to_real)?;
        self.mix()?;
        let output = if self.draw.random.bool() { whole } else { self.draw.part(whole) };
        self.apply(kinds.map(Kind::inverse), output, whole, to_real)
    }

    /// A factor of any kind.
    fn coefficient(&mut self) -> Result<Typed<'g, D>> {
        let (g, grid, seed, axis) =
            (self.builder, self.grid, self.draw.random.u64(..), self.draw.random.usize(..D));
        let line = |axis: usize| g.axis_table(grid, axis, move |at| noise(seed, &[at, axis as i64]).re);
        Ok(match self.draw.random.u8(0..12) {
            0 => (g.table(grid, |at| noise(seed, &at.0)), true),
            1 => (g.table(grid, |at| noise(seed, &at.0).re), false),
            2 => self.input(grid),
            3 => (g.scalar::<f64>(&self.name()), false),
            4 => (g.axis_input::<Complex64>(&self.name(), grid, axis), true),
            5 => ((0..D).fold(g.constant(2.0), |product, axis| product * line(axis)), false),
            6 => {
                ((g.wavenumber(grid, grid, axis) * Complex64::I * g.scalar::<f64>(&self.name())).exp(), true)
            }
            7 => ((line(0) + line(axis)).sin() / (2.0 + line(D - 1).cos()), false),
            8 => {
                let square = g.coordinate(grid, axis) * g.coordinate(grid, axis) + line(0) * 0.0;
                (square.if_positive(square.ln() / square.sqrt(), 0.5), false)
            }
            9 => {
                let part = self.draw.part(grid);
                let mut small = [self.input(part)];
                keeping!(small, zero_embed_box(part, grid));
                small[0]
            }
            10 => (g.constant(noise(seed, &[])).broadcast(grid), true),
            _ => self.pick(),
        })
    }

    /// Replaces the fields by sums of products.
    fn mix(&mut self) -> Result<()> {
        let mut mixed = Vec::new();
        for _ in 0..self.draw.random.usize(1..4) {
            let ((x, a), (y, b), (c, d)) = (self.pick(), self.pick(), self.coefficient()?);
            mixed.push(match self.draw.random.u8(0..8) {
                0..=2 => (x * c, a || d),
                3 | 4 => (x * c - y, a || b || d),
                5 => (x.conj() + (y * c).im(), a),
                6 => (x / (c * c.conj() + Complex64::new(1.0, 0.5)), true),
                _ => ((1.0 - x).re() * c, d),
            });
        }
        self.fields = mixed;
        Ok(())
    }
}

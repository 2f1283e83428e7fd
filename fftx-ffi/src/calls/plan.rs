//! Plans, and the boxes and kinds that they are made of.

use super::context::Context;
use super::{Message, message};
use crate::constants::{self, element_type};
use crate::failure::{Outcome, guard, natural};
use crate::grid::Grid;
use crate::source::Source;
use fftx::untyped::{self, Kernel};
use fftx::{Element, Error, Field, Graph, Precision, Result};

/// A specification: a plan, or a graph with any number of inputs and outputs. It never changes.
#[derive(Clone)]
pub struct Plan(pub Graph);

pub fn plan(make: impl FnOnce() -> Result<Graph>) -> Outcome<Box<Plan>> {
    guard(make).map(|graph| Box::new(Plan(graph)))
}

/// The plan that `make` gives for the element of this type, in the type's precision.
fn plan_of(number: i32, make: impl FnOnce(Element) -> Result<Graph>) -> Outcome<Box<Plan>> {
    plan(|| {
        let (element, precision) = element_type(number)?;
        make(element).map(|graph| if precision == Precision::Single { graph.single() } else { graph })
    })
}

fn each<T: Copy, U>(numbers: &[T], read: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    numbers.iter().map(|&number| read(number)).collect()
}

pub fn plan_dft(
    input_type: i32,
    output_type: i32,
    kinds: &[i32],
    input: &Grid,
    output: &Grid,
    transform: &Grid,
) -> Outcome<Box<Plan>> {
    plan_of(input_type, |element| {
        let (output_element, precision) = element_type(output_type)?;
        if precision != element_type(input_type)?.1 {
            return Err(Error::Invalid("the input's and the output's types must have one precision".into()));
        }
        let input = Field { domain: input.domain()?, element };
        let output = Field { domain: output.domain()?, element: output_element };
        untyped::dft(&each(kinds, constants::kind)?, input, output, transform.domain()?)
    })
}

pub fn plan_kernel(number: i32, symbol: &Source, domain: &Grid, divisor: f64) -> Outcome<Box<Plan>> {
    plan_of(number, |element| untyped::kernel(element, &mut *symbol.open()?, domain.domain()?, divisor))
}

pub fn plan_zero_embed(number: i32, input: &Grid, output: &Grid) -> Outcome<Box<Plan>> {
    plan_of(number, |element| untyped::zero_embed(element, input.domain()?, output.domain()?))
}

pub fn plan_extract(number: i32, input: &Grid, part: &Grid, stride: &[i64]) -> Outcome<Box<Plan>> {
    plan_of(number, |element| untyped::extract(element, input.domain()?, &part.domain()?, &steps(stride)?))
}

pub fn plan_resample(number: i32, input: &Grid, output: &Grid, shift: &[f64]) -> Outcome<Box<Plan>> {
    plan_of(number, |element| untyped::resample(element, input.domain()?, output.domain()?, shift))
}

/// With `is_separable`, `values` are the factors of `terms` products.
pub fn plan_convolve(
    number: i32,
    parities: &[i32],
    is_separable: bool,
    terms: i32,
    values: &Source,
    input: &Grid,
    output: &Grid,
) -> Outcome<Box<Plan>> {
    plan_of(number, |element| {
        let (parity, mut values) = (each(parities, constants::parity)?, values.open()?);
        let kernel = match is_separable {
            true => Kernel::Separable(natural("the number of terms", terms)?, &mut *values),
            false => Kernel::Sampled(&mut *values),
        };
        untyped::convolve(element, &parity, kernel, input.domain()?, output.domain()?)
    })
}

impl Plan {
    pub fn then(&self, next: &Self) -> Outcome<Box<Self>> {
        plan(|| untyped::chain(self.0.clone(), &next.0))
    }

    pub fn single(&self) -> Box<Self> {
        Box::new(Self(self.0.clone().single()))
    }

    pub fn explain(&self, context: &Context) -> Outcome<Box<Message>> {
        guard(|| fftx::explain_graph(&context.0, &self.0).map(message))
    }
}

fn steps(stride: &[i64]) -> Result<Vec<usize>> {
    each(stride, |step| natural("a stride", step))
}

pub fn half_spectrum(transform: &Grid, axis: i32) -> Outcome<Grid> {
    guard(|| {
        let (transform, axis) = (transform.domain()?, natural("the axis", axis)?);
        transform.check_axis(axis).map(|()| Grid::from(&transform.half_spectrum(axis)))
    })
}

pub fn strided(part: &Grid, stride: &[i64]) -> Outcome<Grid> {
    guard(|| Ok(Grid::from(&part.domain()?.strided(&steps(stride)?))))
}

pub fn inverse_kind(kind: i32) -> Outcome<i32> {
    guard(|| Ok(constants::kind_number(constants::kind(kind)?.inverse())))
}

pub fn round_trip(kind: i32, points: i64) -> Outcome<f64> {
    guard(|| Ok(constants::kind(kind)?.round_trip(natural("the number of points", points)?)))
}

//! The meaning of a plan, computed slowly: node by node, by direct sums, with no code generation.

use crate::element::{Element, Number};
use crate::geometry::Domain;
use crate::graph::{Graph, Node, Operation};
use crate::kind::Kind;
use crate::memory::{self, Bytes};
use crate::plan::Plan;
use crate::roots::{root, shifted};
use crate::{Error, Result};
use ndarray::{Array, ArrayView, Dimension};
use num_complex::Complex64;
use std::ops::RangeInclusive;

/// Applies `plan` to `input`, which must have the extents of the plan's input box.
///
/// The arithmetic is in double precision for every plan. A DFT costs n² operations for each pencil, and a convolution one for each output and non-zero input.
pub fn evaluate<const D: usize, In: Number, Out: Number, Shape: Dimension>(
    plan: &Plan<D, In, Out>,
    input: ArrayView<'_, In, Shape>,
) -> Result<Array<Out, Shape>> {
    let (reads, writes) = (plan.input_box(), plan.output_box());
    if input.shape() != reads.extents() {
        return Err(Error::Invalid(format!(
            "input array has shape {:?}, but the plan reads {reads}",
            input.shape()
        )));
    }
    let values = input.iter().map(|value| value.to_complex()).collect();
    let output = evaluate_graph(plan.graph(), &[values])?.remove(0);
    let mut shape = input.raw_dim();
    shape.slice_mut().copy_from_slice(&writes.extents());
    Array::from_shape_vec(shape, output.into_iter().map(Out::from_complex).collect())
        .map_err(|e| Error::Internal(e.to_string()))
}

/// The outputs of `graph`, from its inputs. Both are in the graph's order, and each is row-major on its box.
pub fn evaluate_graph(graph: &Graph, inputs: &[Vec<Complex64>]) -> Result<Vec<Vec<Complex64>>> {
    let sizes: Vec<usize> = graph.inputs().map(|input| input.1.domain.size()).collect();
    if !inputs.iter().map(Vec::len).eq(sizes.iter().copied()) {
        return Err(Error::Invalid(format!("the graph takes inputs of {sizes:?} values")));
    }
    let points: f64 = graph.nodes().iter().map(|node| node.field.domain.size() as f64).sum();
    memory::require("the reference evaluator", Bytes::of_reals(2.0 * points))?;
    let (mut inputs, mut values) = (inputs.iter(), Vec::<Vec<Complex64>>::new());
    for node in graph.nodes() {
        let operand = |&id: &usize| (&graph.nodes()[id].field.domain, &values[id][..]);
        let mut result = match &node.operation {
            Operation::Input(_) => inputs.next().cloned().unwrap_or_default(),
            Operation::Constant(value) => vec![*value],
            Operation::Table(table) => tabulate(&node.field.domain, |point| table.at(point)),
            _ => apply(node, &node.operands.iter().map(operand).collect::<Vec<_>>()),
        };
        if node.field.element == Element::Real {
            result.iter_mut().for_each(|value| value.im = 0.0);
        }
        values.push(result);
    }
    Ok(graph.output_nodes().map(|id| values[id].clone()).collect())
}

/// Values in row-major order on a box.
type Values<'a> = (&'a Domain, &'a [Complex64]);

fn read((domain, values): Values<'_>, point: impl Iterator<Item = i64>) -> Complex64 {
    domain.position(&point.collect::<Vec<_>>()).map_or(Complex64::ZERO, |at| values[at])
}

fn apply(node: &Node, operands: &[Values<'_>]) -> Vec<Complex64> {
    let (to, (from, x)) = (&node.field.domain, operands[0]);
    let axes = || 0..to.rank();
    match &node.operation {
        Operation::Input(_) | Operation::Constant(_) | Operation::Table(_) => {
            unreachable!("it has no operand")
        }
        Operation::Function(function) => tabulate(to, |i| {
            let at = |&x: &Values<'_>| read(x, axes().map(|axis| i[axis].clamp(x.0.lo[axis], x.0.hi[axis])));
            function.apply(&operands.iter().map(at).collect::<Vec<_>>())
        }),
        Operation::ZeroEmbed => tabulate(to, |i| read((from, x), i.iter().copied())),
        Operation::Extract(stride) => tabulate(to, |i| {
            read((from, x), axes().map(|axis| to.lo[axis] + stride[axis] as i64 * (i[axis] - to.lo[axis])))
        }),
        Operation::Convolve(samples) => {
            let sources: Vec<_> = (0..x.len())
                .filter(|&at| x[at] != Complex64::ZERO)
                .map(|at| (from.point(at), x[at]))
                .collect();
            tabulate(to, |i| {
                let offset = |j: &[i64]| i.iter().zip(j).map(|(i, j)| i - j).collect::<Vec<_>>();
                compensated_sum(sources.iter().map(|(j, value)| samples.at(&offset(j)) * value))
            })
        }
        Operation::Dft { kinds, transform, half_spectrum } => {
            let start = (from.clone(), x.to_vec());
            let step = |(domain, values): (Domain, Vec<Complex64>), axis: usize| {
                let (n, origin) = (transform.extent(axis), transform.lo[axis]);
                let entry = matrix(kinds[axis], n);
                along(axis, (&domain, &values), to.range(axis), |k, j| {
                    let (k, j) = ((k - origin) as usize, (j - origin) as usize);
                    // In the real part of the sum, a frequency of a half spectrum also stands for its mirror image.
                    entry(k, j) * if *half_spectrum == Some(axis) && j != 0 && 2 * j != n { 2.0 } else { 1.0 }
                })
            };
            axes().fold(start, step).1
        }
        Operation::Resample(shift) => {
            let step = |(domain, values): (Domain, Vec<Complex64>), axis: usize| {
                let (n, m) = (from.extent(axis), to.extent(axis));
                let top = (n.min(m) / 2) as i64;
                let (domain, values) = along(axis, (&domain, &values), -top..=top, |k, j| {
                    let weight = if 2 * k.unsigned_abs() as usize == n { 0.5 } else { 1.0 } / n as f64;
                    root((-k * (j - from.lo[axis])).into(), n) * shifted(k, shift[axis], n) * weight
                });
                along(axis, (&domain, &values), to.range(axis), |i, k| {
                    root((k * (i - to.lo[axis])).into(), m)
                })
            };
            axes().fold((from.clone(), x.to_vec()), step).1
        }
    }
}

/// The entry at (output, input) of the matrix of `kind` on `n` points.
fn matrix(kind: Kind, n: usize) -> impl Fn(usize, usize) -> Complex64 {
    let period = match kind {
        Kind::Dct1 => 2 * (n - 1),
        Kind::Dst1 => 2 * (n + 1),
        Kind::Dct2 | Kind::Dct3 | Kind::Dst2 | Kind::Dst3 | Kind::Mdct | Kind::Imdct => 4 * n,
        Kind::Dct4 | Kind::Dst4 => 8 * n,
        _ => n,
    };
    let roots: Vec<Complex64> = (0..period).map(|exponent| root(exponent as i128, period)).collect();
    move |k, j| {
        let turn = |a: usize, b: usize| roots[(a as u128 * b as u128 % period as u128) as usize];
        let unless = |is_halved: bool| if is_halved { 1.0 } else { 2.0 };
        Complex64::from(match kind {
            Kind::Dft => return turn(j, k).conj(),
            Kind::Idft => return turn(j, k),
            Kind::Dct1 => turn(j, k).re * unless(j == 0 || j == n - 1),
            Kind::Dct2 => turn(2 * j + 1, k).re * 2.0,
            Kind::Dct3 => turn(j, 2 * k + 1).re * unless(j == 0),
            Kind::Dct4 => turn(2 * j + 1, 2 * k + 1).re * 2.0,
            Kind::Dst1 => turn(j + 1, k + 1).im * 2.0,
            Kind::Dst2 => turn(2 * j + 1, k + 1).im * 2.0,
            Kind::Dst3 => turn(j + 1, 2 * k + 1).im * unless(j == n - 1),
            Kind::Dst4 => turn(2 * j + 1, 2 * k + 1).im * 2.0,
            Kind::Hartley => turn(j, k).re + turn(j, k).im,
            Kind::Walsh => [1.0, -1.0][(j & k).count_ones() as usize % 2],
            Kind::Mdct => turn(2 * j + 1 + n / 2, 2 * k + 1).re,
            Kind::Imdct => turn(2 * k + 1 + n / 2, 2 * j + 1).re,
            Kind::Identity => f64::from(j == k),
        })
    }
}

/// Applies the matrix `entry(output, input)` along `axis`, for the outputs at these coordinates.
fn along(
    axis: usize,
    (from, x): Values<'_>,
    outputs: RangeInclusive<i64>,
    entry: impl Fn(i64, i64) -> Complex64,
) -> (Domain, Vec<Complex64>) {
    let (mut to, stride) = (from.clone(), from.extents()[axis + 1..].iter().product::<usize>());
    (to.lo[axis], to.hi[axis]) = outputs.into_inner();
    let values = tabulate(&to, |point| {
        let mut first = point.to_vec();
        first[axis] = from.lo[axis];
        let pencil =
            x[from.position(&first).unwrap_or_default()..].iter().step_by(stride).zip(from.range(axis));
        let terms = pencil.filter(|term| *term.0 != Complex64::ZERO).map(|(x, j)| (x, entry(point[axis], j)));
        // An entry of 0 passes nothing on, not even a NaN from another problem of a batch.
        compensated_sum(terms.filter(|term| term.1 != Complex64::ZERO).map(|(x, entry)| x * entry))
    });
    (to, values)
}

fn tabulate(domain: &Domain, value: impl Fn(&[i64]) -> Complex64) -> Vec<Complex64> {
    (0..domain.size()).map(|at| value(&domain.point(at))).collect()
}

/// Kahan's sum, so that the reference's error does not grow with the number of terms.
fn compensated_sum(terms: impl Iterator<Item = Complex64>) -> Complex64 {
    let add = |(sum, lost): (Complex64, Complex64), term: Complex64| {
        let next = sum + (term - lost);
        (next, (next - sum) - (term - lost))
    };
    terms.fold((Complex64::ZERO, Complex64::ZERO), add).0
}

//! Builds one block around a pointwise expression, and runs it in each way that this host has.

use fftx_core::element::Precision;
use fftx_cpu::{Code, Executable, Route, Workspaces};
use fftx_plan::affine::{Affine, Index};
use fftx_plan::kernel::builder::{Builder, Deferred, Ops};
use fftx_plan::kernel::{Access, Buffer, Op, Pass, Program, Statement, schedule, verify};
use fftx_plan::spl::arithmetic::Numbers;
use fftx_plan::spl::view::Memory;
use fftx_plan::target::{Processor, Target};
use std::sync::Arc;

/// Makes the two parts of a result from `N` reals.
pub trait Expression<const N: usize>: Fn(&mut Builder<'_>, [Deferred; N]) -> [Deferred; 2] {}

impl<const N: usize, F: Fn(&mut Builder<'_>, [Deferred; N]) -> [Deferred; 2]> Expression<N> for F {}

/// The nearest number of this precision.
pub fn rounded(value: f64, precision: Precision) -> f64 {
    if precision == Precision::Single { (value as f32).into() } else { value }
}

/// The program for `points` points. Each operand, and each part of the result, is one row of its array.
pub fn program<const N: usize>(target: Target, points: usize, expression: &impl Expression<N>) -> Program {
    let (width, precision) = (target.width(), target.precision);
    let task = Index::position(0, points / width);
    let access = |buffer: usize, row: usize| {
        let address = Affine::from(task) * width as i64 + (row * points) as i64;
        Box::new(Access { buffer, address, mask: u16::MAX >> (16 - width), guards: Vec::new() })
    };
    let mut buffers =
        Vec::from([(Memory::Input(0), N), (Memory::Output(0), 2)].map(|(memory, rows)| Buffer {
            memory,
            len: rows * points,
            interleaved: false,
        }));
    let mut builder = Builder { ops: Ops::default(), buffers: &mut buffers, precision };
    let operands =
        std::array::from_fn(|row| Deferred::Scaled(builder.ops.push(Op::Load(access(0, row))), 1.0));
    for (row, part) in expression(&mut builder, operands).into_iter().enumerate() {
        let value = builder.compute(part);
        builder.ops.push(Op::Store(access(1, row), value));
    }
    let body = vec![Statement::Block(schedule(builder.ops.list))];
    Program { target, buffers, passes: vec![Pass { tasks: vec![task], slabs: 1, body }] }
}

fn execute<T: Copy + Default + Into<f64>>(code: Code, input: Vec<T>, len: usize) -> Vec<f64> {
    let mut output = vec![T::default(); len];
    let executable = Executable::new(Arc::new(code), Vec::new(), 1).unwrap();
    // SAFETY: the two arrays are apart, and have the type and the lengths of the program's buffers.
    unsafe {
        executable.run(&[input.as_ptr() as usize], &[output.as_mut_ptr() as usize], &Workspaces::default())
    }
    .unwrap();
    output.into_iter().map(Into::into).collect()
}

/// The results at `points`: from the evaluator of kernel IR, and then from each route at each width.
pub fn run<const N: usize>(
    precision: Precision,
    points: &[[f64; N]],
    expression: impl Expression<N>,
) -> Vec<(Option<Route>, Vec<[f64; 2]>)> {
    let len = points.len().next_multiple_of(16);
    let input: Vec<f64> = (0..N * len).map(|at| points[at % len % points.len()][at / len]).collect();
    let routes = Route::ALL.into_iter().filter(|route| route.check().is_ok()).map(Some);
    let widths = |route: Option<Route>| {
        let widest = route.map_or(Processor::AVX2, Route::processor).computing(precision);
        widest.widths().map(move |target| (route, target))
    };
    let results = |(route, target): (Option<Route>, Target)| {
        let program = verify(program(target, len, &expression)).unwrap();
        let output = match route.map(|route| Code::generate(program.clone(), route).unwrap()) {
            Some(code) if precision == Precision::Double => execute(code, input.clone(), 2 * len),
            Some(code) => execute(code, input.iter().map(|&x| x as f32).collect(), 2 * len),
            None => {
                let mut numbers = Numbers::default();
                numbers.array(&Memory::Input(0), N * len).copy_from_slice(&input);
                program.evaluate(&mut numbers);
                numbers.array(&Memory::Output(0), 2 * len).iter().map(|&y| rounded(y, precision)).collect()
            }
        };
        (route, (0..points.len()).map(|at| [output[at], output[len + at]]).collect())
    };
    [None].into_iter().chain(routes).flat_map(widths).map(results).collect()
}

//! CUDA C++. A pass is a kernel and a task is a block of threads. The iterations of each loop nest are dealt
//! out to the threads, the innermost loop fastest, and local scratch is shared memory behind barriers.

use super::block::{Text, arithmetic, define_bit_operations, real_type};
use crate::affine::{Affine, Var, volume};
use crate::kernel::arena::Arena;
use crate::kernel::{Access, Op, Pass, Program};
use crate::spl::view::Memory;
use fftx_core::element::Precision;
use itertools::Itertools;

/// How to start one kernel.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The kernel's name.
    pub name: String,
    /// The number of blocks, for one slab.
    pub blocks: usize,
    /// The number of threads in a block.
    pub threads: usize,
    /// The dynamic shared memory of a block.
    pub shared_bytes: usize,
    /// The buffers whose addresses are the kernel's arguments, before the last, which is the number of the slab.
    /// Interleaved ones must be aligned to two reals.
    pub arguments: Vec<usize>,
}

/// The most threads in a block. It leaves each of them 128 registers.
const MAX_THREADS: usize = 512;
const WARP: usize = 32;
/// The operations in a block of radix 16 or so.
const LARGE_BLOCK: usize = 200;

/// The source and the launch of each pass of a GPU's program. Each source stands alone.
pub fn kernels(program: &Program) -> Vec<(String, Launch)> {
    program.passes.iter().enumerate().map(|(number, pass)| kernel(program, pass, number)).collect()
}

/// A loop nest: each index with its extent, the outermost first, and the block.
type Nest = (Vec<(Var, usize)>, Vec<Op>);

fn iterations(nest: &Nest) -> usize {
    nest.0.iter().map(|entry| entry.1).product()
}

/// The size of block that leaves the fewest threads idle, weighted by the work of each nest.
fn threads(nests: &[Nest]) -> usize {
    let fitted = |count: usize| count.div_ceil(count.div_ceil(MAX_THREADS)).next_multiple_of(WARP);
    let slots = |threads: usize| {
        nests.iter().map(|nest| iterations(nest).next_multiple_of(threads) * nest.1.len()).sum::<usize>()
    };
    nests
        .iter()
        .map(|nest| fitted(iterations(nest)))
        .min_by_key(|&threads| (slots(threads), MAX_THREADS - threads))
        .unwrap_or(WARP)
}

fn kernel(program: &Program, pass: &Pass, number: usize) -> (String, Launch) {
    let mut nests: Vec<Nest> = Vec::new();
    let mut largest = 0;
    pass.blocks(&mut |ops, scope, loops| {
        nests.push((loops.iter().map(|&var| (var, scope.count([var]))).collect(), ops.to_vec()));
        for expression in
            ops.iter().filter_map(Op::access).flat_map(|access| access.guards.iter().chain([&access.address]))
        {
            let terms = expression
                .terms()
                .iter()
                .map(|&(var, coefficient)| coefficient.unsigned_abs() * scope.count([var]) as u64);
            largest = largest.max(terms.sum::<u64>() + expression.constant.unsigned_abs());
        }
    });
    let Arena { starts, len: shared, .. } = program.local(pass);
    let (locals, globals): (Vec<_>, Vec<_>) = pass
        .buffers()
        .into_iter()
        .partition(|(at, _)| matches!(program.buffers[*at].memory, Memory::Local(_)));
    let arguments = globals.iter().map(|entry| entry.0).collect();
    let launch = Launch {
        name: format!("fftx_pass{number}"),
        blocks: volume(&pass.tasks) / pass.slabs,
        threads: threads(&nests),
        shared_bytes: program.target.precision.bytes() * shared,
        arguments,
    };

    let mut text = Text::default();
    text.line(format!("typedef {} offset;", if largest > i32::MAX as u64 { "long long" } else { "int" }));
    text.line(format!("typedef {0} real;\ntypedef {0}2 pair;", real_type(program.target.precision)));
    text.line("#define splat(x) (x)");
    text.line("#define fused(a, b, c) fma(a, b, c)");
    define_functions(&mut text, program.target.precision);
    let mut parameters = globals.iter().map(|&(at, is_written)| {
        // `restrict` allows loads that assume constant memory, which could move ahead of the wait below.
        let is_scratch = matches!(program.buffers[at].memory, Memory::Scratch(_));
        format!(
            "{}real *{}b{at}",
            if is_written { "" } else { "const " },
            if is_scratch { "" } else { "__restrict__ " }
        )
    });
    // Where all blocks are large, the compiler does better to spend registers on early loads than to save them.
    let resident = if nests.iter().all(|nest| nest.1.len() >= LARGE_BLOCK) { ", 1" } else { "" };
    text.line(format!("extern \"C\" __global__ void __launch_bounds__({}{resident})", launch.threads));
    text.line(format!("{}({}, unsigned slab) {{", launch.name, parameters.join(", ")));
    if !locals.is_empty() {
        text.line("extern __shared__ double2 shared[];");
    }
    locals
        .iter()
        .for_each(|(at, _)| text.line(format!("real *const b{at} = (real *)shared + {};", starts[*at])));
    text.line(format!("const unsigned task = blockIdx.x + {}u * slab;", launch.blocks));
    digits(&mut text, "task", &pass.tasks.iter().map(|index| (index.var, index.extent)).collect_vec());
    // The kernel may have been started before the one whose results it needs has ended.
    text.line("#if __CUDA_ARCH__ >= 900");
    text.line(r#"asm volatile("griddepcontrol.wait;" ::: "memory");"#);
    text.line("#endif");
    for (at, nest) in nests.iter().enumerate() {
        if at > 0 {
            text.line("__syncthreads();");
        }
        let (count, threads) = (iterations(nest), launch.threads);
        if count > threads {
            text.line(format!(
                "#pragma unroll {}",
                if count <= 4 * threads { count.div_ceil(threads) } else { 1 }
            ));
            text.line(format!("for (unsigned step = 0; step < {}; step++) {{", count.div_ceil(threads)));
            text.line(format!("const unsigned turn = threadIdx.x + {threads} * step;"));
        } else {
            text.line("{");
            text.line("const unsigned turn = threadIdx.x;");
        }
        text.line(if count % threads == 0 { "{".into() } else { format!("if (turn < {count}) {{") });
        digits(&mut text, "turn", &nest.0);
        block(&mut text, program, &nest.1);
        text.line("}");
        text.line("}");
    }
    text.line("}");
    (text.source, launch)
}

/// Defines the macros for operations that have no operator.
fn define_functions(text: &mut Text, precision: Precision) {
    let [to_bits, to_real] = match precision {
        Precision::Single => ["__float_as_uint", "__uint_as_float"],
        Precision::Double => ["(unsigned long long)__double_as_longlong", "__longlong_as_double"],
    };
    text.line(format!("#define to_bits(x) ({to_bits}(x))"));
    text.line(format!("#define to_real(x) {to_real}(x)"));
    define_bit_operations(text, precision);
    text.line("#define square_root(x) sqrt(x)");
    text.line("#define nearest(x) rint(x)");
    text.line("#define if_positive(a, b, c) ((a) > 0 ? (b) : (c))");
}

/// Declares `indices` as the digits of `number`, the last being the least significant.
fn digits(text: &mut Text, number: &str, indices: &[(Var, usize)]) {
    for (at, (var, extent)) in indices.iter().enumerate() {
        let weight: usize = indices[at + 1..].iter().map(|entry| entry.1).product();
        text.line(format!(
            "const offset {var} = {number} / {weight}u{};",
            if at > 0 { format!(" % {extent}u") } else { String::new() }
        ));
    }
}

/// Writes a block, with the two parts of a complex value moved by one instruction.
fn block(text: &mut Text, program: &Program, ops: &[Op]) {
    let place = |at: usize| ops[at].access().map(|access| (access.clone(), ops[at].writes()));
    let positions: rustc_hash::FxHashMap<(Access, bool), usize> =
        (0..ops.len()).filter_map(|at| Some((place(at)?, at))).collect();
    let neighbour = |at: usize, step: i64| {
        let (access, writes) = place(at)?;
        let first = access.address.clone() + step.min(0);
        let is_pair = program.buffers[access.buffer].interleaved && first.is_multiple_of(2);
        positions
            .get(&(Access { address: access.address.clone() + step, ..access }, writes))
            .copied()
            .filter(|_| is_pair)
    };
    for (at, op) in ops.iter().enumerate() {
        let Some(access) = op.access() else {
            text.line(format!("const real v{at} = {};", arithmetic(op).unwrap_or_default()));
            continue;
        };
        let condition = access.guards.iter().map(|guard| format!("{guard} >= 0")).join(" && ");
        let place = |address: &Affine| format!("b{}[{address}]", access.buffer);
        let pair = neighbour(at, 1).map(|im| [at, im]).or(neighbour(at, -1).map(|re| [re, at]));
        let both = pair.and_then(|[re, _]| ops[re].access()).map(|re| place(&re.address)).unwrap_or_default();
        let guarded = |value: String, zero: &str| {
            if condition.is_empty() { value } else { format!("{condition} ? {value} : {zero}") }
        };
        let prefix = if condition.is_empty() { String::new() } else { format!("if ({condition}) ") };
        let stored = |store: usize| ops[store].operands()[0];
        match (pair, op.writes()) {
            (None, false) => {
                text.line(format!("const real v{at} = {};", guarded(place(&access.address), "(real)0")))
            }
            (None, true) => text.line(format!("{prefix}{} = v{};", place(&access.address), stored(at))),
            (Some([re, im]), false) if at == re.min(im) => {
                text.line(format!(
                    "const pair w{at} = {};",
                    guarded(format!("*(const pair *)&{both}"), "pair{0, 0}")
                ));
                text.line(format!("const real v{re} = w{at}.x, v{im} = w{at}.y;"));
            }
            (Some([re, im]), true) if at == re.max(im) => {
                text.line(format!("{prefix}*(pair *)&{both} = pair{{v{}, v{}}};", stored(re), stored(im)));
            }
            _ => {}
        }
    }
}

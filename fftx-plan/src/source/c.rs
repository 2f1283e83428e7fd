//! C with the vector extensions of GCC and Clang, for any processor.

use super::block::{Text, arithmetic, define_bit_operations, real_type};
use crate::kernel::{Access, Op, Pass, Program, Statement};
use crate::target::Target;
use fftx_core::element::Precision;
use itertools::Itertools;

/// The name of the function of the pass with this number. It takes the address of each buffer, and the value of
/// each of the task's indices: `void name(real *const *buffers, const int64_t *task)`.
pub fn function_name(pass: usize) -> String {
    format!("fftx_pass{pass}")
}

/// The source of a CPU's program, with a function for each pass.
pub fn source(program: &Program) -> String {
    with_linkage(program, "")
}

/// The same with `static` functions, for a file that goes on to call them.
pub fn private_source(program: &Program) -> String {
    with_linkage(program, "static ")
}

fn with_linkage(program: &Program, linkage: &str) -> String {
    let (mut text, width) = (Text::default(), program.target.width());
    prelude(&mut text, program.target);
    for (number, pass) in program.passes.iter().enumerate() {
        let name = function_name(number);
        text.line(format!("\n{linkage}PASS void {name}(real *const *buffers, const int64_t *task) {{"));
        function(&mut text, pass, width);
        text.line("}");
    }
    text.source
}

/// Defines the types, and a macro for each operation that has no operator.
fn prelude(text: &mut Text, target: Target) {
    let (width, precision) = (target.width(), target.precision);
    let (suffix, root) =
        if precision == Precision::Single { ("ps", "__builtin_sqrtf") } else { ("pd", "__builtin_sqrt") };
    text.line(format!("typedef {} real;", real_type(precision)));
    text.line(format!("#define VECTOR_BYTES {}", width * precision.bytes()));
    text.line(format!("#define real_bits uint{}_t", 8 * precision.bytes()));
    text.line(format!("#define real_root {root}"));
    text.line(format!("#define of_reals(intrinsic) intrinsic##_{suffix}"));
    let lanes = (0..width).map(|lane| format!("f({lane}, a, b, c, d)")).join(", ");
    text.line(format!("#define each_lane(f, a, b, c, d) {lanes}"));
    text.line(include_str!("vectors.h"));
    define_bit_operations(text, precision);
}

fn function(text: &mut Text, pass: &Pass, width: usize) {
    for (buffer, is_written) in pass.buffers() {
        text.line(format!(
            "{}real *const b{buffer} = buffers[{buffer}];",
            if is_written { "" } else { "const " }
        ));
    }
    text.line("(void)task;");
    for (at, index) in pass.tasks.iter().enumerate() {
        text.line(format!("const int64_t {} = task[{at}];", index.var));
    }
    statements(text, &pass.body, width);
    let mut has_streamed = false;
    pass.blocks(&mut |ops, _, _| has_streamed |= ops.iter().any(|op| matches!(op, Op::Stream(..))));
    if has_streamed {
        text.line("end_streams();");
    }
}

fn statements(text: &mut Text, body: &[Statement], width: usize) {
    for statement in body {
        match statement {
            Statement::Loop(var, range, body) => {
                text.line(format!(
                    "for (int64_t {var} = {}; {var} < {}; {var}++) {{",
                    range.start, range.end
                ));
                statements(text, body, width);
            }
            Statement::When(var, range, body) => {
                text.line(format!("if ({var} >= {} && {var} < {}) {{", range.start, range.end));
                statements(text, body, width);
            }
            Statement::Block(ops) => {
                text.line("{");
                ops.iter().enumerate().for_each(|(at, op)| text.line(operation(op, at, width)));
            }
        }
        text.line("}");
    }
}

fn operation(op: &Op, at: usize, width: usize) -> String {
    let real = |access: &Access| format!("b{}[{}]", access.buffer, access.address);
    let place = |access: &Access| format!("b{}, {}", access.buffer, access.address);
    let is_whole = |access: &Access| access.mask.count_ones() as usize == width;
    let value = match op {
        Op::Prefetch(access) => return format!("prefetch({});", place(access)),
        Op::Stream(access, value) => return format!("stream({}, v{value});", place(access)),
        Op::Store(access, value) if is_whole(access) => {
            return format!("*(vector *)&{} = v{value};", real(access));
        }
        Op::Store(access, value) => {
            return format!("store_part({}, {:#x}, v{value});", place(access), access.mask);
        }
        Op::Load(access) if is_whole(access) => format!("*(const vector *)&{}", real(access)),
        Op::Load(access) => format!("load_part({}, {:#x})", place(access), access.mask),
        Op::Broadcast(access) => format!("splat({})", real(access)),
        Op::Shuffle(a, b, pattern) => format!("in_order(shuffle(v{a}, v{b}, {}))", pattern.iter().join(", ")),
        Op::Constant(_) => arithmetic(op).unwrap_or_default(),
        _ => format!("in_order({})", arithmetic(op).unwrap_or_default()),
    };
    format!("const vector v{at} = {value};")
}

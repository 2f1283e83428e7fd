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

/// The source of a CPU's program.
pub fn source(program: &Program) -> String {
    let (mut text, width) = (Text::default(), program.target.width());
    text.line("#include <stdint.h>");
    text.line(format!("typedef {} real;", real_type(program.target.precision)));
    text.line(format!("typedef real vector __attribute__((vector_size({width} * sizeof(real)), aligned(sizeof(real)), may_alias));"));
    text.line(format!("#define splat(x) ((vector){{{}}})", vec!["x"; width].join(", ")));
    text.line("#define fused(a, b, c) ((a) * (b) + (c))");
    define_functions(&mut text, program.target);
    for (number, pass) in program.passes.iter().enumerate() {
        function(&mut text, pass, number, width);
    }
    text.source
}

fn function(text: &mut Text, pass: &Pass, number: usize, width: usize) {
    text.line(format!("void {}(real *const *buffers, const int64_t *task) {{", function_name(number)));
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
    text.line("}");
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

/// Defines the macros for operations that have no operator. Only the square root may need the maths library.
fn define_functions(text: &mut Text, target: Target) {
    let bits = 8 * target.precision.bytes();
    let root = if target.precision == Precision::Single { "__builtin_sqrtf" } else { "__builtin_sqrt" };
    let roots = (0..target.width()).map(|lane| format!("{root}((x)[{lane}])")).join(", ");
    text.line(format!("#define to_bits(x) ((uint{bits}_t __attribute__((vector_size(sizeof(vector)))))(x))"));
    text.line("#define to_real(x) ((vector)(x))");
    define_bit_operations(text, target.precision);
    text.line(format!("#define square_root(x) ((vector){{{roots}}})"));
    text.line("#define nearest(x) ((x) + anchor / 2 * 3 - anchor / 2 * 3)");
    text.line("#define if_positive(a, b, c) to_real((to_bits((a) > 0) & to_bits(b)) | (~to_bits((a) > 0) & to_bits(c)))");
}

fn operation(op: &Op, at: usize, width: usize) -> String {
    let real = |access: &Access, lane: usize| {
        format!("b{}[{}]", access.buffer, access.address.clone() + lane as i64)
    };
    let is_whole = |access: &Access| access.mask.count_ones() as usize == width;
    let is_active = |access: &Access, lane: usize| access.mask >> lane & 1 == 1;
    let value = match op {
        Op::Prefetch(access) => {
            // The address may lie outside the buffer, where pointer arithmetic is undefined.
            return format!(
                "__builtin_prefetch((const void *)((uintptr_t)b{} + sizeof(real) * (uintptr_t)({})), 0, 2);",
                access.buffer, access.address
            );
        }
        Op::Store(access, value) | Op::Stream(access, value) if is_whole(access) => {
            return format!("*(vector *)&{} = v{value};", real(access, 0));
        }
        Op::Store(access, value) | Op::Stream(access, value) => {
            return (0..width)
                .filter(|&lane| is_active(access, lane))
                .map(|lane| format!("{} = v{value}[{lane}];", real(access, lane)))
                .join(" ");
        }
        Op::Load(access) if is_whole(access) => format!("*(const vector *)&{}", real(access, 0)),
        Op::Load(access) => format!(
            "{{{}}}",
            (0..width)
                .map(|lane| if is_active(access, lane) { real(access, lane) } else { "0".into() })
                .join(", ")
        ),
        Op::Broadcast(access) => format!("splat({})", real(access, 0)),
        Op::Shuffle(a, b, pattern) => {
            let lane = |&source: &u8| {
                format!("v{}[{}]", [a, b][usize::from(source) / width], usize::from(source) % width)
            };
            format!("{{{}}}", pattern.iter().map(lane).join(", "))
        }
        _ => arithmetic(op).unwrap_or_default(),
    };
    format!("const vector v{at} = {value};")
}

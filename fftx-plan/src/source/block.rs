//! What C and CUDA write alike: the arithmetic of a block, and indented lines.

use crate::kernel::{Format, Op, Unary};
use fftx_core::element::Precision;

/// The C type of a real number.
pub fn real_type(precision: Precision) -> &'static str {
    if precision == Precision::Single { "float" } else { "double" }
}

/// Source text with its indentation.
#[derive(Default)]
pub struct Text {
    pub source: String,
    depth: usize,
}

impl Text {
    /// Adds a line, indented by the braces so far.
    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.source.extend(std::iter::repeat_n("  ", self.depth).chain([line, "\n"]));
        self.depth += usize::from(line.ends_with('{'));
    }
}

/// Defines the macros that work on the bits of a real. They need `to_bits(x)`, which is unsigned, and `to_real(x)`.
pub fn define_bit_operations(text: &mut Text, precision: Precision) {
    let format @ Format { fraction, bias } = Format::of(precision);
    let ones = |count: i32| {
        format!(
            "to_real(to_bits(splat((real)0)) | {:#x}u)",
            (1u64 << (8 * precision.bytes() - 1)) - (1 << count)
        )
    };
    text.line(format!("#define infinite {}", ones(fraction)));
    text.line(format!("#define not_a_number {}", ones(fraction - 1)));
    text.line(format!("#define anchor ((real){:e})", format.anchor()));
    text.line(format!("#define power(x) to_real(to_bits((x) + (anchor + {bias})) << {fraction})"));
    text.line(format!(
        "#define exponent(x) (to_real(to_bits(x) >> {fraction} | to_bits(splat(anchor))) - (anchor + {bias}))"
    ));
}

/// The expression of a constant or of arithmetic. Values are named `v0`, `v1`, …. Besides the
/// [operations on bits](define_bit_operations), `real`, `splat(x)`, `fused(a, b, c)`, `square_root(x)`, `nearest(x)`
/// and `if_positive(a, b, c)` must be defined.
pub fn arithmetic(op: &Op) -> Option<String> {
    let sign = |negated: bool| if negated { "-" } else { "" };
    Some(match *op {
        Op::Constant(bits) => match f64::from_bits(bits) {
            value if value.is_nan() => "not_a_number".into(),
            value if value.is_infinite() => format!("{}infinite", sign(value < 0.0)),
            // The shortest digits that read back as the same number.
            value => format!("splat((real){value:e})"),
        },
        Op::Add(a, b) => format!("v{a} + v{b}"),
        Op::Subtract(a, b) => format!("v{a} - v{b}"),
        Op::Multiply(a, b) => format!("v{a} * v{b}"),
        Op::Divide(a, b) => format!("v{a} / v{b}"),
        Op::Unary(Unary::Sqrt, a) => format!("square_root(v{a})"),
        Op::Unary(Unary::Round, a) => format!("nearest(v{a})"),
        Op::Unary(Unary::Power, a) => format!("power(v{a})"),
        Op::Unary(Unary::Exponent, a) => format!("exponent(v{a})"),
        Op::Select([a, b, c]) => format!("if_positive(v{a}, v{b}, v{c})"),
        Op::Fused([a, b, c], [product, addend]) => {
            format!("fused({}v{a}, v{b}, {}v{c})", sign(product), sign(addend))
        }
        _ => return None,
    })
}

//! What C and CUDA share: the header, and the source's description, tables and checks.
//!
//! Users' names reach the text only through [`PlanName`], [`word`] and [`literal`].

use super::interface::{Array, Interface, STATUSES, prefix};
use super::{Language, Order};
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use fftx_core::file::PlanName;
use fftx_core::memory::Reals;
use fftx_plan::source::{Text, real_type};
use itertools::Itertools;
use std::sync::Arc;

/// The bytes of tables on one line. It is a multiple of 3, so that base64 needs no padding, and of 256, so that
/// a table which starts a line starts a cache line.
const LINE_BYTES: usize = 768;

/// One source file with its header.
pub struct Unit<'a> {
    pub name: &'a PlanName,
    pub interface: Interface,
    pub tables: Vec<Arc<Reals>>,
}

/// A name with everything but ASCII letters and digits replaced.
fn word(name: &str) -> String {
    let pieces = name.split(|character: char| !character.is_ascii_alphanumeric());
    pieces.filter(|piece| !piece.is_empty()).map(|piece| format!("_{piece}")).collect()
}

/// Any text as a C string, with nothing in it that could start an escape, a trigraph or a comment.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' => "\\\"".into(),
        _ if byte.is_ascii_alphanumeric() || b" ,:.-_[]{}".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn parameter((role, number, array): (&str, usize, &Array)) -> String {
    let own = word(&array.name);
    format!("{role}{number}{}", if own.strip_prefix('_') == Some(role) { "" } else { &own })
}

impl Unit<'_> {
    /// `template` with each `@KEY@` replaced by its value. `@PREFIX@` is always known.
    pub fn fill(&self, template: &str, values: &[(&str, String)]) -> String {
        let prefix = prefix(self.name);
        let pieces = template.split('@').enumerate().map(|(at, piece)| match piece {
            _ if at % 2 == 0 => piece,
            "PREFIX" => &prefix,
            key => &values.iter().find(|value| value.0 == key).expect("the template's keys are given").1,
        });
        pieces.collect()
    }

    /// The byte at which the table with this number starts. Past the last it is the size of all.
    pub fn table_start(&self, number: usize) -> usize {
        self.tables[..number].iter().map(|table| size_of_val(&table[..]).next_multiple_of(LINE_BYTES)).sum()
    }

    fn is_cuda(&self) -> bool {
        self.interface.target == Language::Cuda
    }

    fn run_signature(&self) -> String {
        let real = real_type(self.interface.precision);
        let arrays = self.interface.arrays().map(|array| {
            format!(",\n    {}{real} *{}", if array.0 == "input" { "const " } else { "" }, parameter(array))
        });
        let stream = if self.is_cuda() { ",\n    struct CUstream_st *stream" } else { "" };
        format!("int {0}_run({0}_plan *plan{1}{stream})", prefix(self.name), arrays.collect::<String>())
    }

    /// `functions` declares what is particular to the language, and `processor` says what the code is tuned for.
    pub fn header(&self, processor: String, functions: &str) -> String {
        let (name, Interface { layout, outputs, .. }) = (self.name, &self.interface);
        let mut arrays = vec![
            format!("#define SPL_{name}_COLUMN_MAJOR {}", u8::from(*layout == Order::ColumnMajor)),
            format!("#define SPL_{name}_RANK {}", outputs[0].lo.len()),
        ];
        for entry @ (role, number, array) in self.interface.arrays() {
            let define = format!("#define SPL_{name}_{}{number}", role.to_uppercase());
            arrays.push(format!("\n/* {}: {} */", parameter(entry), array.field()));
            arrays.push(format!("{define}_LO {{{}}}", array.lo.iter().join(", ")));
            arrays.push(format!("{define}_HI {{{}}}", array.hi.iter().join(", ")));
            arrays.push(format!("{define}_REALS {}", array.reals()));
        }
        let mut statuses =
            STATUSES.iter().zip(0..).map(|((name, text), at)| format!("  {name} = {at}, /* {text} */"));
        let values = [
            ("NAME", name.to_string()),
            ("RELEASE", env!("CARGO_PKG_VERSION").into()),
            ("PROCESSOR", processor),
            ("STATUSES", statuses.join("\n")),
            ("FASTEST", if *layout == Order::RowMajor { "last" } else { "first" }.into()),
            ("ARRAYS", arrays.join("\n")),
            ("FUNCTIONS", self.fill(functions, &[("RUN", self.run_signature())]).trim_end().into()),
        ];
        self.fill(include_str!("templates/header.h"), &values)
    }

    /// The whole source. `body` may use `check_arrays`, `decode_tables` and `TABLE_BYTES`, and defines `init`,
    /// `apply` and `destroy`.
    pub fn source(&self, body: &str) -> Result<String> {
        let Interface { inputs, outputs, precision, .. } = &self.interface;
        let description =
            serde_json::to_string(&self.interface).map_err(|error| Error::Internal(error.to_string()))?;
        let mut arrays = self.interface.arrays().map(|(_, _, array)| {
            // A GPU moves the two parts of a complex value at once.
            let alignment = if self.is_cuda() { array.element.parts() } else { 1 };
            format!("{{{}, {}}}", array.reals() * precision.bytes(), alignment * precision.bytes())
        });
        let mut messages = STATUSES.iter().map(|(name, text)| format!("  case {name}: return \"{text}\";"));
        let values = [
            ("NAME", self.name.to_string()),
            ("INPUTS", inputs.len().to_string()),
            ("OUTPUTS", outputs.len().to_string()),
            ("TABLE_BYTES", self.table_start(self.tables.len()).to_string()),
            ("ARRAYS", arrays.join(", ")),
            ("DESCRIPTION", literal(&description)),
            ("MESSAGES", messages.join("\n")),
        ];
        let mut text = Text::default();
        text.line(self.fill(include_str!("templates/support.c"), &values));
        text.line(body);
        self.define_run(&mut text);
        self.define_tables(&mut text.source);
        Ok(text.source)
    }

    fn define_run(&self, text: &mut Text) {
        let list =
            |role: &str| self.interface.arrays().filter(|array| array.0 == role).map(parameter).join(", ");
        text.line(format!("{} {{", self.run_signature()));
        let inputs = if self.interface.inputs.is_empty() { "NULL".into() } else { list("input") };
        text.line(format!("const void *const inputs[] = {{{inputs}}};"));
        text.line(format!("void *const outputs[] = {{{}}};", list("output")));
        let stream = if self.is_cuda() { ", stream" } else { "" };
        text.line(format!("return {}_apply(plan, inputs, outputs{stream});", prefix(self.name)));
        text.line("}");
    }

    /// Compilers read a string hundreds of times as fast as a list of numbers.
    fn define_tables(&self, source: &mut String) {
        source.reserve(self.table_start(self.tables.len()) / LINE_BYTES * (LINE_BYTES / 3 * 4 + 3) + 100);
        source.push_str("\nstatic const char *encoded_tables(void) {\n  return \"\"");
        for bytes in
            self.tables.iter().flat_map(|table| bytemuck::cast_slice::<f64, u8>(table).chunks(LINE_BYTES))
        {
            let mut line = [0; LINE_BYTES];
            line[..bytes.len()].copy_from_slice(bytes);
            source.push_str("\n\"");
            BASE64_STANDARD.encode_string(line, source);
            source.push('"');
        }
        source.push_str(";\n}\n");
    }
}

//! JSON with one line for each node, output and table.

use serde_json::ser::Formatter;
use std::io::{Result, Write};

/// The items of the document and of its lists start lines. Deeper ones follow each other.
const BROKEN: usize = 2;

#[derive(Default)]
pub struct Lines {
    depth: usize,
    is_empty: bool,
}

impl Lines {
    fn open(&mut self, writer: &mut (impl Write + ?Sized), bracket: &str) -> Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        writer.write_all(bracket.as_bytes())
    }

    fn item(&mut self, writer: &mut (impl Write + ?Sized), is_first: bool) -> Result<()> {
        self.is_empty = false;
        if self.depth <= BROKEN {
            return write!(writer, "{}\n{}", if is_first { "" } else { "," }, "  ".repeat(self.depth));
        }
        writer.write_all(if is_first { b"" } else { b", " })
    }

    fn close(&mut self, writer: &mut (impl Write + ?Sized), bracket: &str) -> Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) && self.depth < BROKEN {
            write!(writer, "\n{}", "  ".repeat(self.depth))?;
        }
        writer.write_all(bracket.as_bytes())
    }
}

impl Formatter for Lines {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> Result<()> {
        self.open(writer, "[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> Result<()> {
        self.item(writer, is_first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, "]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> Result<()> {
        self.open(writer, "{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> Result<()> {
        self.item(writer, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, "}")
    }
}

//! From a file, which nothing vouches for, to a graph. Time and memory are in proportion to the file's size.

use super::schema::{self, Corners, Document, FORMAT, Kernel, Signature};
use super::table::Encoded;
use super::{MAX_BYTES, PlanFile, VERSION, excerpt};
use crate::element::{Element, Precision};
use crate::geometry::Domain;
use crate::graph::{Field, Graph, Node, Operation, Table};
use crate::memory::{self, Bytes, Reals};
use crate::stencil::{Samples, Values};
use crate::{Complex64, Error, Result};
use encoding_rs::UTF_8;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

/// The bytes that are looked at before more are read.
const FIRST_PIECE: u64 = 4096;

/// Reads the plan file at `path`. Errors name it.
pub fn load(path: impl AsRef<Path>) -> Result<PlanFile> {
    let loaded = File::open(&path).map_err(unreadable).and_then(|file| {
        let expected = file.metadata().map_err(unreadable)?.len();
        read_expecting(file, expected)
    });
    loaded.map_err(at(path.as_ref().display()))
}

/// Reads a plan file from a stream, to its end.
pub fn read(reader: impl Read) -> Result<PlanFile> {
    read_expecting(reader, 0)
}

fn read_expecting(mut reader: impl Read, expected: u64) -> Result<PlanFile> {
    check_size(expected)?;
    let (mut bytes, mut piece) = (Vec::new(), FIRST_PIECE);
    while reader.by_ref().take(piece).read_to_end(&mut bytes).map_err(unreadable)? as u64 == piece {
        let len = bytes.len() as u64;
        if len == FIRST_PIECE {
            check_start(&UTF_8.decode(&bytes).0)?;
        }
        check_size(len)?;
        piece = if expected >= len { expected + 1 - len } else { len / 4 };
        bytes.try_reserve_exact(piece as usize).map_err(|error| unreadable(error.into()))?;
    }
    parse(&bytes)
}

/// Reads a plan file in memory. It is UTF-8, or UTF-16 after a byte order mark.
pub fn parse(bytes: &[u8]) -> Result<PlanFile> {
    check_size(bytes.len() as u64)?;
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    check_start(&text)?;
    if is_malformed {
        return Err(Error::Invalid(format!("the plan file is not valid {}", encoding.name())));
    }
    let document: Document<Encoded<'_>> = serde_json::from_str(&text).map_err(|error| {
        // Another format or version explains whatever else is wrong.
        let signature = serde_json::from_str::<Signature>(&text).ok();
        let foreign =
            signature.and_then(|found| check_signature(found.format.as_deref(), found.version).err());
        foreign.unwrap_or_else(|| Error::Invalid(excerpt(&error.to_string())))
    })?;
    check_signature(Some(&document.format), Some(document.version))?;
    Ok(PlanFile { name: document.name.parse()?, graph: graph(document)? })
}

fn unreadable(error: io::Error) -> Error {
    Error::Io(format!("cannot read the plan file: {error}"))
}

/// Says where an error lies.
fn at(place: impl Display) -> impl FnOnce(Error) -> Error {
    move |error| match error {
        Error::Io(text) => Error::Io(format!("{place}: {text}")),
        Error::Memory { what, needed, reason } => {
            Error::Memory { what: format!("{place}: {what}"), needed, reason }
        }
        _ => Error::Invalid(format!("{place}: {error}")),
    }
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::Invalid(format!("a plan file may have at most {}", Bytes(MAX_BYTES as f64))));
    }
    // The text, and the tables that come out of it.
    memory::require("reading the plan file", Bytes(1.75 * bytes as f64))
}

fn check_start(text: &str) -> Result<()> {
    match text.trim_ascii_start().chars().next() {
        None | Some('{') => Ok(()),
        Some(first) => {
            Err(Error::Invalid(format!("this is no plan file: it starts with {first:?}, not '{{'")))
        }
    }
}

fn check_signature(format: Option<&str>, version: Option<u64>) -> Result<()> {
    match version {
        _ if format != Some(FORMAT) => {
            Err(Error::Invalid(format!("this is no plan file: it lacks \"format\": \"{FORMAT}\"")))
        }
        Some(version) if version != VERSION => Err(Error::Invalid(format!(
            "the plan file has version {version}, but this release of fftx reads version {VERSION}"
        ))),
        _ => Ok(()),
    }
}

fn check_id(id: usize, position: usize) -> Result<()> {
    if id == position {
        return Ok(());
    }
    Err(Error::Invalid(format!("its id is {id}, but ids must count up from 0")))
}

fn graph(document: Document<Encoded<'_>>) -> Result<Graph> {
    let mut tables = Tables(Vec::new());
    for (id, table) in document.tables.0.iter().enumerate() {
        let values = check_id(table.id, id).and_then(|()| table.decode());
        tables.0.push(Arc::new(values.map_err(at(format_args!("table {id}")))?));
    }
    let mut graph = Graph::default();
    for (id, node) in document.nodes.0.into_iter().enumerate() {
        let pushed = check_id(node.id, id).and_then(|()| graph.push(tables.node(node)?));
        pushed.map_err(at(format_args!("node {id}")))?;
    }
    for (number, output) in document.outputs.0.iter().enumerate() {
        graph.push_output(&output.name, output.node).map_err(at(format_args!("output {number}")))?;
    }
    graph.check_outputs()?;
    if let Some(id) = tables.0.iter().position(|table| Arc::strong_count(table) == 1) {
        return Err(Error::Invalid(format!("table {id}: no node uses it")));
    }
    Ok(if Precision::from(document.precision) == Precision::Single { graph.single() } else { graph })
}

fn domain(Corners { lo, hi }: Corners) -> Result<Domain> {
    let domain = Domain { lo: lo.0, hi: hi.0 };
    if domain.lo.len() == domain.hi.len() {
        return Ok(domain);
    }
    Err(Error::Invalid(format!("the corners of the box {domain} have different numbers of axes")))
}

/// The tables of a file, by id.
struct Tables(Vec<Arc<Reals>>);

impl Tables {
    fn values(&self, id: usize) -> Result<Arc<Reals>> {
        let missing = || Error::Invalid(format!("it uses table {id}, but there are {} tables", self.0.len()));
        self.0.get(id).cloned().ok_or_else(missing)
    }

    fn table(&self, id: usize, domain: &Domain, element: Element) -> Result<Table> {
        Ok(Table { field: Field { domain: domain.clone(), element }, values: self.values(id)? })
    }

    /// The node that the file describes. [`Graph::push`] checks it.
    fn node(&self, node: schema::Node) -> Result<Node> {
        use schema::Operation as Saved;
        let field = Field { domain: domain(node.corners)?, element: node.element.into() };
        let operation = match node.operation {
            Saved::Input(name) => Operation::Input(name),
            Saved::Constant([re, im]) => Operation::Constant(Complex64::new(re, im)),
            Saved::Table(id) => Operation::Table(self.table(id, &field.domain, field.element)?),
            Saved::Function(function) => Operation::Function(function.into()),
            Saved::Transform { kinds, corners, half_spectrum } => {
                Operation::Dft { kinds: kinds.into_vec(), transform: domain(corners)?, half_spectrum }
            }
            Saved::ZeroEmbed => Operation::ZeroEmbed,
            Saved::Extract { stride } => Operation::Extract(stride.0),
            Saved::Resample { shift } => Operation::Resample(shift.0),
            Saved::Convolve { parity, offsets, kernel } => {
                let held = domain(offsets)?;
                let values = match kernel {
                    Kernel::Table(id) => Values::Dense(self.table(id, &held, field.element)?),
                    Kernel::Products { terms, tables } => {
                        let factors = tables.0.into_iter().map(|id| self.values(id));
                        Values::Separable { terms, factors: factors.collect::<Result<_>>()? }
                    }
                };
                Operation::Convolve(Samples { parity: parity.into_vec(), held, values })
            }
        };
        Ok(Node { operation, operands: node.operands.0, field })
    }
}

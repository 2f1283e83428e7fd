//! From a graph to a file.

use super::list::List;
use super::print::Lines;
use super::schema::{self, Corners, Document, FORMAT, Kernel, Output};
use super::table::{Table, Unencoded, encoded_len};
use super::{MAX_BYTES, MAX_TABLES, PlanName, VERSION};
use crate::geometry::Domain;
use crate::graph::{Graph, MAX_NODES, Node, Operation};
use crate::memory::{Bytes, Reals};
use crate::stencil::{Samples, Values};
use crate::{Error, Result};
use serde::Serialize;
use std::collections::HashMap;
use std::hash::Hasher;
use std::io::{self, BufWriter, Write};
use twox_hash::XxHash64;

/// More than all that is not base64 can take.
const MAX_STRUCTURE: usize = MAX_NODES << 10;

/// Writes the plan file of `graph`. It buffers, and holds no second copy of a table. A graph that is past the
/// limits of a file is refused before anything is written.
pub fn write(graph: &Graph, name: &PlanName, writer: impl Write) -> Result<()> {
    graph.check_outputs()?;
    let document = document(graph, name.to_string());
    let tables = &document.tables.0;
    let bytes: f64 = tables.iter().filter_map(|table| encoded_len(table.reals)).map(|len| len as f64).sum();
    if tables.len() > MAX_TABLES || bytes + MAX_STRUCTURE as f64 > MAX_BYTES as f64 {
        return Err(Error::Invalid(format!(
            "the plan has {} tables that take {}, but a plan file holds at most {MAX_TABLES} tables and {}",
            tables.len(),
            Bytes(bytes),
            Bytes(MAX_BYTES as f64)
        )));
    }
    print(&document, writer).map_err(|error| Error::Io(format!("cannot write the plan file: {error}")))
}

/// A hash of all that the plan file of `graph` says, but for the name. It tells whether two things were made from
/// one plan; it does not withstand forgery.
pub fn fingerprint(graph: &Graph) -> u64 {
    struct Hashing(XxHash64);

    impl Write for Hashing {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut hashing = Hashing(XxHash64::default());
    print(&document(graph, String::new()), &mut hashing).expect("hashing cannot fail");
    hashing.0.finish()
}

fn print(document: &Document<Unencoded<'_>>, writer: impl Write) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, writer);
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut writer, Lines::default()))?;
    writeln!(writer)?;
    writer.flush()
}

fn document(graph: &Graph, name: String) -> Document<Unencoded<'_>> {
    let mut tables = Tables::default();
    let nodes =
        graph.nodes().iter().enumerate().map(|(id, Node { operation, operands, field })| schema::Node {
            id,
            operation: tables.operation(operation),
            operands: operands.into(),
            element: field.element.into(),
            corners: corners(&field.domain),
        });
    let outputs = graph.outputs().zip(graph.output_nodes());
    Document {
        format: FORMAT.into(),
        version: VERSION,
        name,
        precision: graph.precision().into(),
        nodes: List(nodes.collect()),
        outputs: List(outputs.map(|((name, _), node)| Output { name: name.into(), node }).collect()),
        tables: List(tables.list),
    }
}

fn corners(Domain { lo, hi }: &Domain) -> Corners {
    Corners { lo: lo.into(), hi: hi.into() }
}

/// The tables so far. Nodes that share one in memory share it in the file.
#[derive(Default)]
struct Tables<'a> {
    list: Vec<Table<Unencoded<'a>>>,
    ids: HashMap<*const Reals, usize>,
}

impl<'a> Tables<'a> {
    fn id(&mut self, values: &'a Reals) -> usize {
        *self.ids.entry(values).or_insert_with(|| {
            let id = self.list.len();
            self.list.push(Table { id, reals: values.len(), base64: Unencoded(values) });
            id
        })
    }

    fn operation(&mut self, operation: &'a Operation) -> schema::Operation {
        use schema::Operation as Saved;
        match operation {
            Operation::Input(name) => Saved::Input(name.clone()),
            Operation::Constant(value) => Saved::Constant([value.re, value.im]),
            Operation::Table(table) => Saved::Table(self.id(&table.values)),
            Operation::Function(function) => Saved::Function((*function).into()),
            Operation::Dft { kinds, transform, half_spectrum } => Saved::Transform {
                kinds: kinds.into(),
                corners: corners(transform),
                half_spectrum: *half_spectrum,
            },
            Operation::ZeroEmbed => Saved::ZeroEmbed,
            Operation::Extract(stride) => Saved::Extract { stride: stride.into() },
            Operation::Resample(shift) => Saved::Resample { shift: shift.into() },
            Operation::Convolve(Samples { parity, held, values }) => {
                let kernel = match values {
                    Values::Dense(table) => Kernel::Table(self.id(&table.values)),
                    Values::Separable { terms, factors } => Kernel::Products {
                        terms: *terms,
                        tables: List(factors.iter().map(|factor| self.id(factor)).collect()),
                    },
                };
                Saved::Convolve { parity: parity.into(), offsets: corners(held), kernel }
            }
        }
    }
}

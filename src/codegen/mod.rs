//! Offline code: a plan as a source file and a header that need nothing of ours.

mod c;
mod cuda;
pub(crate) mod interface;
mod options;
mod unit;

pub use options::{CodeOptions, Language, Order};

use crate::destination::unwritable;
use crate::generator::{Host, check_spans};
use crate::{Context, Destination, Error, Result};
use fftx_core::file::PlanName;
use fftx_core::graph::Graph;
use fftx_core::memory::Bytes;
use fftx_plan::promote::promote;
use fftx_plan::table::Constants;
use interface::Interface;
use std::path::{Path, PathBuf};
use unit::Unit;

/// The most bytes of tables in offline code. Linkers address 2 GiB of constants, and base64 adds a third.
const MAX_TABLE_BYTES: usize = 1 << 30;

/// The two files of offline code.
#[derive(Clone, Debug)]
pub struct SourceCode {
    name: PlanName,
    language: Language,
    /// The text of `NAME.h`.
    pub header: String,
    /// The text of `NAME.c` or `NAME.cu`, which includes the header by that name.
    pub source: String,
}

/// Prints the verified program of a [`Plan`](crate::Plan) or a [`Graph`], with its tables. `context` prepares the
/// symbols, and its device plays no part. `name` is an ASCII letter, and then letters, digits and underscores.
pub fn codegen(
    context: &Context,
    plan: &impl AsRef<Graph>,
    name: &str,
    options: &CodeOptions,
) -> Result<SourceCode> {
    let (graph, name): (_, PlanName) = (plan.as_ref(), name.parse()?);
    graph.check_outputs()?;
    let chooser = context.chooser(options.processor()?.computing(graph.precision()))?;
    let host = Host::new(context)?;
    let promoted = promote(graph, &host)?;
    let arrays = options.order.arrays(graph);
    let program = fftx_plan::lower(&promoted.network, &arrays, chooser)?.program;
    check_spans(&program, &arrays)?;
    let counts = program.counts();
    if counts.table_bytes > MAX_TABLE_BYTES {
        return Err(Error::Invalid(format!(
            "the plan's tables take {}, but source code holds at most {}: import its plan file instead",
            Bytes(counts.table_bytes as f64),
            Bytes(MAX_TABLE_BYTES as f64)
        )));
    }
    let tables = Constants::new(promoted.data).tables(&program, &host)?;
    program.check_tables(&tables)?;
    let unit = Unit { name: &name, interface: Interface::new(graph, options, counts), tables };
    let [header, source] = match options.language {
        Language::C => c::files(&unit, &program)?,
        Language::Cuda => cuda::files(&unit, &fftx_cuda::Schedule::new(program)?)?,
    };
    Ok(SourceCode { name, language: options.language, header, source })
}

impl SourceCode {
    /// Writes the source and the header in `folder`, and returns their paths in that order. Each is replaced whole
    /// or not at all, and neither is written if one of them is the file `input`.
    pub fn save(&self, folder: impl AsRef<Path>, input: Option<&Path>) -> Result<[PathBuf; 2]> {
        let extensions = [if self.language == Language::Cuda { "cu" } else { "c" }, "h"];
        let paths = extensions.map(|extension| folder.as_ref().join(format!("{}.{extension}", self.name)));
        let check = |path: &PathBuf| Destination::check(path, input).map_err(unwritable(path));
        let destinations = [check(&paths[0])?, check(&paths[1])?];
        for ((destination, path), text) in destinations.iter().zip(&paths).zip([&self.source, &self.header]) {
            destination.write(|writer| writer.write_all(text.as_bytes())).map_err(unwritable(path))?;
        }
        Ok(paths)
    }
}

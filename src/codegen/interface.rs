//! What offline code says about itself, which is all that `import_spl` knows of it.

use super::{CodeOptions, Language, Order};
use crate::{Counts, Precision};
use fftx_core::element::Element;
use fftx_core::file::{self, PlanName};
use fftx_core::geometry::Domain;
use fftx_core::graph::{Field, Graph};
use fftx_core::layout::{Arrays, Layout};
use serde::{Deserialize, Serialize};

/// Changes whenever the functions of offline code, or the keys below, change their meaning.
pub const ABI_VERSION: u64 = 1;

/// The name of each status and what it means, by its number.
pub const STATUSES: [(&str, &str); 8] = [
    ("SPL_OK", "success"),
    ("SPL_NULL", "a pointer is null"),
    ("SPL_MEMORY", "there is not enough memory"),
    ("SPL_THREADS", "the number of threads is not from 0 to 4096"),
    ("SPL_ALIGNMENT", "an array is misaligned"),
    ("SPL_OVERLAP", "an output overlaps another array"),
    ("SPL_PROCESSOR", "the processor lacks something that the code was built for"),
    ("SPL_DEVICE", "a call to CUDA failed, or the current device is not the one that init found"),
];

/// What the names of a plan's functions start with. It keeps them apart from those of any other library.
pub fn prefix(name: &PlanName) -> String {
    format!("spl_{name}")
}

/// The value of `describe`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Interface {
    pub abi: u64,
    pub target: Language,
    /// That of the plan's file, in hexadecimal.
    pub fingerprint: String,
    #[serde(with = "PrecisionWord")]
    pub precision: Precision,
    pub layout: Order,
    pub inputs: Vec<Array>,
    pub outputs: Vec<Array>,
    pub flops: f64,
    pub scratch_bytes: usize,
    pub table_bytes: usize,
}

/// An input or an output.
#[derive(Debug, Serialize, Deserialize)]
pub struct Array {
    pub name: String,
    #[serde(with = "ElementWord")]
    pub element: Element,
    pub lo: Vec<i64>,
    pub hi: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Precision")]
enum PrecisionWord {
    #[serde(rename = "f32")]
    Single,
    #[serde(rename = "f64")]
    Double,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Element", rename_all = "lowercase")]
enum ElementWord {
    Real,
    Complex,
}

pub fn fingerprint(graph: &Graph) -> String {
    format!("{:016x}", file::fingerprint(graph))
}

impl Interface {
    pub fn new(graph: &Graph, options: &CodeOptions, counts: Counts) -> Self {
        let array = |(name, Field { domain, element }): (&str, &Field)| Array {
            name: name.into(),
            element: *element,
            lo: domain.lo.clone(),
            hi: domain.hi.clone(),
        };
        Self {
            abi: ABI_VERSION,
            target: options.language,
            fingerprint: fingerprint(graph),
            precision: graph.precision(),
            layout: options.order,
            inputs: graph.inputs().map(array).collect(),
            outputs: graph.outputs().map(array).collect(),
            flops: counts.flops,
            scratch_bytes: counts.scratch_bytes,
            table_bytes: counts.table_bytes,
        }
    }

    /// The counts that it states. The others are 0.
    pub fn counts(&self) -> Counts {
        let Self { flops, scratch_bytes, table_bytes, .. } = *self;
        Counts { flops, scratch_bytes, table_bytes, ..Counts::default() }
    }

    /// The inputs and then the outputs, each with its role and its number in that role.
    pub fn arrays(&self) -> impl Iterator<Item = (&'static str, usize, &Array)> {
        let sides = [("input", &self.inputs), ("output", &self.outputs)].into_iter();
        sides.flat_map(|(role, arrays)| {
            arrays.iter().enumerate().map(move |(number, array)| (role, number, array))
        })
    }
}

impl Array {
    pub fn field(&self) -> Field {
        Field { domain: Domain { lo: self.lo.clone(), hi: self.hi.clone() }, element: self.element }
    }

    pub fn reals(&self) -> usize {
        self.field().domain.size() * self.element.parts()
    }
}

impl Order {
    /// The dense array that holds `field` in this order.
    fn layout(self, Field { domain, element }: &Field) -> Layout {
        let extents = domain.extents();
        if self == Self::RowMajor {
            return Layout::dense(*element, &extents);
        }
        let strides = (0..extents.len()).map(|axis| extents[..axis].iter().product::<usize>() as isize);
        Layout::strided(*element, &extents, &strides.collect::<Vec<_>>())
    }

    pub(super) fn arrays(self, graph: &Graph) -> Arrays {
        Arrays {
            inputs: graph.inputs().map(|input| self.layout(input.1)).collect(),
            outputs: graph.outputs().map(|output| self.layout(output.1)).collect(),
            in_place: Vec::new(),
        }
    }
}

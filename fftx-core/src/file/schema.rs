//! Version 1 of the format. These types are the file's own: renaming anything here changes the format, and
//! renaming anything elsewhere does not.

use super::MAX_TABLES;
use super::list::{Item, List};
use super::table::Table;
use crate::graph::{MAX_ARRAYS, MAX_NODES};
use serde::{Deserialize, Serialize};

/// The value of the key `format`.
pub const FORMAT: &str = "fftx plan";

/// The keys that every version has.
#[derive(Deserialize)]
#[serde(expecting = "a plan")]
pub struct Signature {
    pub format: Option<String>,
    pub version: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a plan")]
pub struct Document<Values> {
    pub format: String,
    pub version: u64,
    pub name: String,
    pub precision: Precision,
    pub nodes: List<Node>,
    pub outputs: List<Output>,
    pub tables: List<Table<Values>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a node")]
pub struct Node {
    pub id: usize,
    pub operation: Operation,
    #[serde(default, skip_serializing_if = "List::is_empty")]
    pub operands: List<usize>,
    pub element: Element,
    #[serde(rename = "box")]
    pub corners: Corners,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an output")]
pub struct Output {
    pub name: String,
    pub node: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a box")]
pub struct Corners {
    pub lo: List<i64>,
    pub hi: List<i64>,
}

/// A number that names a table is its position in [`Document::tables`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Operation {
    Input(String),
    Constant([f64; 2]),
    Table(usize),
    Function(Function),
    Transform {
        kinds: List<Kind>,
        #[serde(rename = "box")]
        corners: Corners,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        half_spectrum: Option<usize>,
    },
    ZeroEmbed,
    Extract {
        stride: List<usize>,
    },
    Resample {
        shift: List<f64>,
    },
    Convolve {
        parity: List<Parity>,
        offsets: Corners,
        kernel: Kernel,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Kernel {
    Table(usize),
    Products { terms: usize, tables: List<usize> },
}

impl Item for Node {
    const NOUN: Option<&'static str> = Some("node");
    const MOST: usize = MAX_NODES;
}

impl Item for Output {
    const NOUN: Option<&'static str> = Some("output");
    const MOST: usize = MAX_ARRAYS;
}

impl<Values> Item for Table<Values> {
    const NOUN: Option<&'static str> = Some("table");
    const MOST: usize = MAX_TABLES;
}

impl Item for Kind {}
impl Item for Parity {}

/// Defines the file's twin of an enum, with the word for each variant.
macro_rules! words {
    ($name:ident in $module:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),*
        }

        impl From<crate::$module::$name> for $name {
            fn from(value: crate::$module::$name) -> Self {
                match value { $(crate::$module::$name::$variant => Self::$variant),* }
            }
        }

        impl From<$name> for crate::$module::$name {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant),* }
            }
        }
    };
}

words!(Precision in element { Single = "f32", Double = "f64" });
words!(Element in element { Real = "real", Complex = "complex" });
words!(Parity in stencil { Even = "even", Odd = "odd", None = "none" });
words!(Kind in kind {
    Dft = "dft", Idft = "idft",
    Dct1 = "dct1", Dct2 = "dct2", Dct3 = "dct3", Dct4 = "dct4",
    Dst1 = "dst1", Dst2 = "dst2", Dst3 = "dst3", Dst4 = "dst4",
    Hartley = "hartley", Walsh = "walsh", Mdct = "mdct", Imdct = "imdct", Identity = "identity",
});
words!(Function in function {
    Add = "add", Subtract = "subtract", Multiply = "multiply", Divide = "divide",
    Conjugate = "conjugate", RealPart = "real_part", ImaginaryPart = "imaginary_part", ToComplex = "to_complex",
    Sqrt = "sqrt", Exp = "exp", Log = "log", Sin = "sin", Cos = "cos", IfPositive = "if_positive",
});

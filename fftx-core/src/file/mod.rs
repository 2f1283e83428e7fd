//! The plan file: a named graph as self-contained, versioned JSON. `docs/export.md` fixes the format.

mod list;
mod print;
mod read;
mod schema;
mod table;
mod write;

pub use read::{load, parse, read};
pub use write::{fingerprint, write};

use crate::graph::{Graph, MAX_NODES};
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u64 = 1;
/// The most bytes in a file.
pub const MAX_BYTES: u64 = 16 << 30;
/// The most tables in a file.
pub const MAX_TABLES: usize = MAX_NODES;
/// The most characters in the name of a plan.
pub const MAX_PLAN_NAME: usize = 64;

/// What a plan file holds.
#[derive(Clone, Debug)]
pub struct PlanFile {
    /// The name that the plan was saved under.
    pub name: PlanName,
    /// The graph, with its precision and tables.
    pub graph: Graph,
}

/// An ASCII letter, and then letters, digits and underscores. It is safe in a file's name and in C.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlanName(String);

impl FromStr for PlanName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if name.len() <= MAX_PLAN_NAME
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(is_allowed)
        {
            return Ok(Self(name.into()));
        }
        Err(Error::Invalid(format!(
            "\"{}\" cannot name a plan: use an ASCII letter, and then letters, digits and underscores, \
             {MAX_PLAN_NAME} in all at most",
            excerpt(name)
        )))
    }
}

impl fmt::Display for PlanName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Text from a file, made fit for a message: without the middle if it is long, and with no control characters.
fn excerpt(text: &str) -> String {
    const END: usize = 200;
    let head = text.char_indices().nth(END).map_or(text.len(), |(at, _)| at);
    let tail = text.char_indices().nth_back(END).map_or(0, |(at, _)| at).max(head);
    let kept = [&text[..head], if head < tail { " … " } else { "" }, &text[tail..]].concat();
    kept.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}

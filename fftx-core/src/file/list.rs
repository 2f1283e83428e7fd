//! Lists that are refused as soon as they grow too long.

use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::marker::PhantomData;

/// What a list may hold.
pub trait Item {
    /// The word for one of them, if errors are to say which one is at fault.
    const NOUN: Option<&'static str> = None;
    /// The most in one list.
    const MOST: usize = crate::geometry::MAX_RANK;
}

impl Item for i64 {}
impl Item for usize {}
impl Item for f64 {}

/// At most [`Item::MOST`] items.
#[derive(Serialize)]
#[serde(transparent)]
pub struct List<T>(pub Vec<T>);

impl<T> List<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_vec<Other: From<T>>(self) -> Vec<Other> {
        self.0.into_iter().map(Other::from).collect()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, Other: Copy + Into<T>> From<&Vec<Other>> for List<T> {
    fn from(items: &Vec<Other>) -> Self {
        Self(items.iter().map(|&item| item.into()).collect())
    }
}

impl<'de, T: Item + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items(PhantomData))
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Item + Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<List<T>, A::Error> {
        let placed = |at: usize, error: A::Error| match T::NOUN {
            Some(noun) => A::Error::custom(format_args!("{noun} {at}: {error}")),
            None => error,
        };
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element().map_err(|error| placed(items.len(), error))? {
            if items.len() == T::MOST {
                let noun = T::NOUN.unwrap_or("value");
                return Err(A::Error::custom(format_args!("the list may have at most {} {noun}s", T::MOST)));
            }
            items.push(item);
        }
        Ok(List(items))
    }
}

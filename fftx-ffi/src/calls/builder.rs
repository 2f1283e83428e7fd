//! The graph builder.

use super::plan::{Plan, plan};
use super::text;
use crate::constants::{self, element_type};
use crate::failure::{Outcome, guard, natural};
use crate::grid::Grid;
use crate::source::Source;
use fftx::untyped::{self, Leaf, ValueId};
use fftx::{Complex64, Element, Error, Precision, Result};
use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A field in a graph that is being built. It belongs to one builder, and needs no freeing.
pub type Value = i64;

/// Makes a plan that is not a chain. Graphs are specified in double precision, and then made single if need be.
pub struct Builder(Mutex<untyped::Builder>);

/// One entry of a sparse matrix. Rows and columns count from 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub row: c_int,
    pub column: c_int,
    pub value: Value,
}

pub fn new_builder(rank: i32) -> Outcome<Box<Builder>> {
    guard(|| untyped::Builder::new(natural("the rank", rank)?))
        .map(|builder| Box::new(Builder(builder.into())))
}

fn element(number: i32) -> Result<Element> {
    match element_type(number)? {
        (element, Precision::Double) => Ok(element),
        (_, Precision::Single) => Err(Error::Invalid(
            "a graph is specified in double precision: make the finished one single".into(),
        )),
    }
}

fn ids(values: &[Value]) -> Vec<ValueId> {
    values.iter().copied().map(ValueId).collect()
}

impl Builder {
    fn lock(&self) -> MutexGuard<'_, untyped::Builder> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, make: impl FnOnce(&mut untyped::Builder) -> Result<ValueId>) -> Outcome<Value> {
        guard(|| make(&mut self.lock())).map(|ValueId(value)| value)
    }

    /// The leaf is made before the lock is taken, so that a callback may use the builder.
    fn leaf(&self, make: impl FnOnce() -> Result<Leaf>) -> Outcome<Value> {
        let leaf = guard(make)?;
        self.add(|builder| builder.leaf(leaf))
    }

    pub fn input(&self, name: &[u8], number: i32, domain: &Grid) -> Outcome<Value> {
        self.leaf(|| Ok(Leaf::input(&text(name), element(number)?, domain.domain()?)))
    }

    pub fn axis_input(&self, name: &[u8], number: i32, domain: &Grid, axis: i32) -> Outcome<Value> {
        self.leaf(|| {
            Leaf::axis_input(&text(name), element(number)?, &domain.domain()?, natural("the axis", axis)?)
        })
    }

    pub fn scalar(&self, name: &[u8], number: i32) -> Outcome<Value> {
        self.leaf(|| Ok(Leaf::scalar(&text(name), element(number)?)))
    }

    pub fn constant(&self, number: i32, re: f64, im: f64) -> Outcome<Value> {
        self.leaf(|| Ok(Leaf::constant(element(number)?, Complex64::new(re, im))))
    }

    pub fn table(&self, domain: &Grid, values: &Source) -> Outcome<Value> {
        self.leaf(|| Leaf::table(&domain.domain()?, &mut *values.open()?))
    }

    pub fn axis_table(&self, domain: &Grid, axis: i32, values: &Source) -> Outcome<Value> {
        self.leaf(|| Leaf::axis_table(&domain.domain()?, natural("the axis", axis)?, &mut *values.open()?))
    }

    pub fn coordinate(&self, domain: &Grid, axis: i32) -> Outcome<Value> {
        self.leaf(|| Leaf::coordinate(&domain.domain()?, natural("the axis", axis)?))
    }

    pub fn wavenumber(&self, spectrum: &Grid, transform: &Grid, axis: i32) -> Outcome<Value> {
        self.leaf(|| Leaf::wavenumber(&spectrum.domain()?, &transform.domain()?, natural("the axis", axis)?))
    }

    pub fn apply(&self, plan: &Plan, value: Value) -> Outcome<Value> {
        self.add(|builder| builder.apply(&plan.0, ValueId(value)))
    }

    pub fn broadcast(&self, value: Value, domain: &Grid) -> Outcome<Value> {
        self.add(|builder| builder.broadcast(ValueId(value), domain.domain()?))
    }

    pub fn function(&self, function: i32, operands: &[Value]) -> Outcome<Value> {
        self.add(|builder| builder.function(constants::function(function)?, &ids(operands)))
    }

    pub fn matrix(&self, entries: &[Entry], x: &[Value], rows: &mut [Value]) -> Outcome<()> {
        guard(|| {
            let read = |entry: &Entry| {
                Ok((natural("a row", entry.row)?, natural("a column", entry.column)?, ValueId(entry.value)))
            };
            let entries = entries.iter().map(read).collect::<Result<Vec<_>>>()?;
            let made = self.lock().matrix(rows.len(), &entries, &ids(x))?;
            rows.iter_mut().zip(made).for_each(|(row, ValueId(value))| *row = value);
            Ok(())
        })
    }

    pub fn output(&self, name: &[u8], value: Value) -> Outcome<()> {
        guard(|| self.lock().output(&text(name), ValueId(value)))
    }

    pub fn finish(&self) -> Outcome<Box<Plan>> {
        plan(|| self.lock().finish())
    }
}

//! The inputs and outputs of plans, compiled or not.

use super::compiled::Compiled;
use super::plan::Plan;
use crate::constants::{element_type, is_output, type_number};
use crate::failure::{Outcome, guard, natural};
use crate::grid::Grid;
use fftx::{Error, Field, Precision, Result, untyped};
use std::ffi::{c_char, c_int};

/// Room for the longest name of an input or output, and a NUL.
pub const NAME_SIZE: usize = 257;

const _: () = assert!(NAME_SIZE == fftx::MAX_NAME + 1);

/// One input or output. Those of a plan that is not from a builder are named `input` and `output`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub domain: Grid,
    /// An `fftx_type`.
    pub element_type: c_int,
    pub name: [c_char; NAME_SIZE],
}

/// The precision, and the name and type of each input and each output.
pub struct Ends<'a>(Precision, [Vec<(&'a str, &'a Field)>; 2]);

impl Ends<'_> {
    fn count(&self, side: i32) -> Result<i32> {
        Ok(self.1[usize::from(is_output(side)?)].len() as i32)
    }

    fn port(&self, side: i32, index: i32) -> Result<Port> {
        let ends = &self.1[usize::from(is_output(side)?)];
        let Some((name, field)) = ends.get(natural("the index", index)?) else {
            return Err(Error::Invalid(format!(
                "the index is {index}, but that side has {} arrays",
                ends.len()
            )));
        };
        Ok(Port {
            domain: Grid::from(&field.domain),
            element_type: type_number(field.element, self.0),
            name: std::array::from_fn(|at| name.as_bytes().get(at).map_or(0, |&byte| byte as c_char)),
        })
    }

    fn check(self, rank: i32, types: [i32; 2]) -> Result<()> {
        let wanted = [element_type(types[0])?, element_type(types[1])?];
        untyped::check_ends(self.0, self.1, natural("the rank", rank)?, wanted)
    }
}

macro_rules! ports {
    ($($handle:ident),*) => {$(
        impl $handle {
            fn ends(&self) -> Ends<'_> {
                Ends(self.0.precision(), [self.0.inputs().collect(), self.0.outputs().collect()])
            }

            pub fn port_count(&self, side: i32) -> Outcome<i32> {
                guard(|| self.ends().count(side))
            }

            pub fn port(&self, side: i32, index: i32) -> Outcome<Port> {
                guard(|| self.ends().port(side, index))
            }

            /// Checks that it takes one array of `rank` axes and `input_type` to one of `output_type`.
            pub fn check(&self, rank: i32, input_type: i32, output_type: i32) -> Outcome<()> {
                guard(|| self.ends().check(rank, [input_type, output_type]))
            }
        }
    )*};
}

ports!(Plan, Compiled);

//! The constants of a program. Code names its tables; their values are made apart from it.

use crate::affine::Scope;
use crate::kernel::Program;
use crate::problem::{Problem, Window};
use crate::spl::Twiddle;
use crate::spl::view::Memory;
use crate::symbol::kernel::Kernel;
use crate::symbol::packing::{Packed, Packing};
use crate::symbol::spectrum;
use fftx_core::element::{Element, Precision};
use fftx_core::memory::Reals;
use fftx_core::roots::root;
use fftx_core::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// Runs the transforms that set-up needs, on dense row-major arrays. They go through this same compiler.
pub trait Engine {
    /// Solves `problem`, which has no [`Data`].
    fn run(&self, problem: &Problem, input: &[f64], output: &mut [f64]) -> Result<()>;
}

/// A table or a kernel of the user's.
#[derive(Clone, Debug)]
pub enum Data {
    /// It is being replaced.
    None,
    /// A dense table.
    Table(Arc<Reals>),
    /// A kernel in real space.
    Kernel(Kernel),
    /// The symbol that has replaced a kernel.
    Symbol(Packed),
}

/// scale·exp(2πi·(a + b·t + c·t²)/period) for t in a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    /// The order of the root.
    pub period: usize,
    /// a, b and c.
    pub exponent: [i64; 3],
    /// The modulus.
    pub scale: u8,
    /// The values of t.
    pub window: Window,
}

impl Phase {
    /// The values, with the imaginary parts this far from the real ones: 1, or past them all.
    fn values(&self, part_stride: usize) -> Result<Reals> {
        let step = if part_stride == 1 { 2 } else { 1 };
        let mut values = Reals::zeros("a table", self.len(part_stride))?;
        for (at, t) in (0..).step_by(step).zip(self.window.start..self.window.end()) {
            let exponent = self.exponent.iter().rev().fold(0, |sum, &c| sum * i128::from(t) + i128::from(c));
            let value = root(exponent, self.period) * f64::from(self.scale);
            (values[at], values[at + part_stride]) = (value.re, value.im);
        }
        Ok(values)
    }

    /// The number of reals in those values.
    pub fn len(&self, part_stride: usize) -> usize {
        self.window.len + self.window.len.max(part_stride)
    }
}

/// The kernel that a symbol is the spectrum of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The one with this number among the [`Data`].
    Data(usize),
    /// A chirp, whose first value is at the given offset.
    Chirp(Phase, i64),
}

/// What a table holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// Twiddle factors.
    Twiddle(Twiddle),
    /// Phases, and the distance from a real part to its imaginary part.
    Phase(Phase, usize),
    /// The table with this number among the [`Data`].
    Data(usize),
    /// A symbol, scaled and packed.
    Symbol(Origin, Packing),
    /// In single precision, the power of two that was taken out of the symbol with this number. Multiplying by it
    /// last keeps small results from underflowing on the way.
    Scale(usize),
}

/// The constants of one plan, and the tables that its programs hold, which they share.
#[derive(Debug, Default)]
pub struct Constants {
    data: Vec<Data>,
    known: FxHashMap<Arc<Source>, Weak<Reals>>,
}

impl Constants {
    /// The constants that a network names by their numbers in `data`.
    pub fn new(data: Vec<Data>) -> Self {
        Self { data, known: FxHashMap::default() }
    }

    /// Whether a kernel is still to be transformed.
    pub fn needs_symbols(&self) -> bool {
        self.data.iter().any(|data| matches!(data, Data::Kernel(_)))
    }

    /// The tables of `program`, in order and in its precision: singles are packed two to a real. A kernel is
    /// replaced by its symbol, so that only one of them is held.
    pub fn tables(&mut self, program: &Program, engine: &dyn Engine) -> Result<Vec<Arc<Reals>>> {
        let mut tables = Vec::new();
        for buffer in &program.buffers {
            let Memory::Table(source) = &buffer.memory else { continue };
            let table = match self.known.get(source).and_then(Weak::upgrade) {
                Some(table) => table,
                None if program.target.precision == Precision::Single => {
                    source.narrow(&source.values(&mut self.data, engine)?)?
                }
                None => source.values(&mut self.data, engine)?,
            };
            self.known.insert(source.clone(), Arc::downgrade(&table));
            tables.push(table);
        }
        Ok(tables)
    }
}

/// The power of two near the largest of `values`, within the range of `f32`.
pub(crate) fn scale(values: &[f64]) -> f64 {
    let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    2f64.powi(largest.log2().clamp(-120.0, 120.0) as i32)
}

impl Source {
    /// One word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Twiddle(_) => "twiddles",
            Self::Phase(..) => "phases",
            Self::Data(_) => "table",
            Self::Symbol(..) => "symbol",
            Self::Scale(_) => "scale",
        }
    }

    /// `values` in single precision, without the factor that [`Source::Scale`] holds.
    fn narrow(&self, values: &[f64]) -> Result<Arc<Reals>> {
        let unit = if matches!(self, Self::Symbol(Origin::Data(_), _)) { scale(values).recip() } else { 1.0 };
        let mut packed = Reals::zeros("a table", values.len().div_ceil(2))?;
        for (slot, value) in bytemuck::cast_slice_mut::<f64, f32>(&mut packed).iter_mut().zip(values) {
            *slot = (value * unit) as f32;
            if slot.is_infinite() {
                return Err(Error::Invalid(format!(
                    "the symbol reaches {value:e}, which is too large for single precision"
                )));
            }
        }
        Ok(Arc::new(packed))
    }

    fn values(&self, data: &mut [Data], engine: &dyn Engine) -> Result<Arc<Reals>> {
        let missing = || Error::Internal(format!("a program's {} has no data", self.name()));
        Ok(Arc::new(match self {
            Self::Twiddle(twiddle) => {
                let mut values = Reals::zeros("the twiddle factors", twiddle.table.len)?;
                let (indices, address) = (
                    twiddle.table.strides.iter().map(|entry| entry.0).collect_vec(),
                    twiddle.table.address(),
                );
                Scope::default().for_each(&indices, &mut |scope| {
                    let (at, value) = (
                        scope.bind(&address).constant as usize,
                        root(twiddle.exponent(scope).unwrap_or(0), twiddle.period),
                    );
                    (values[at], values[at + twiddle.table.part_stride]) = (value.re, value.im);
                });
                values
            }
            Self::Phase(phase, part_stride) => phase.values(*part_stride)?,
            Self::Scale(number) => match data.get(*number) {
                Some(Data::Symbol(Packed { values, .. })) => Reals::copy_of("a table", &[scale(values)])?,
                _ => return Err(missing()),
            },
            Self::Data(number) => {
                return if let Some(Data::Table(values)) = data.get(*number) {
                    Ok(values.clone())
                } else {
                    Err(missing())
                };
            }
            Self::Symbol(Origin::Chirp(chirp, first), packing) => {
                let offsets = packing.axes.iter().map(|axis| {
                    if axis.line.length > 1 {
                        Window { start: *first, ..chirp.window }
                    } else {
                        Window::first(1)
                    }
                });
                return Ok(spectrum::symbol(
                    Kernel::plain(
                        &offsets.map(|held| (held, None)).collect_vec(),
                        Element::Complex,
                        chirp.values(1)?,
                    ),
                    packing,
                    engine,
                )?
                .values);
            }
            Self::Symbol(Origin::Data(number), packing) => {
                let slot = data.get_mut(*number).ok_or_else(missing)?;
                if let Data::Kernel(_) = slot
                    && let Data::Kernel(kernel) = std::mem::replace(slot, Data::None)
                {
                    *slot = Data::Symbol(spectrum::symbol(kernel, packing, engine)?);
                }
                let Data::Symbol(symbol) = slot else { return Err(missing()) };
                if symbol.packing != *packing {
                    *symbol = symbol.repack(packing, 1.0)?;
                }
                return Ok(symbol.values.clone());
            }
        }))
    }
}

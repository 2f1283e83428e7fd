//! The Poisson solver.

use super::context::Context;
use super::{Message, message, text};
use crate::array::Array;
use crate::failure::{Outcome, guard};
use crate::grid::Grid;
use fftx::{GridBox, Stream};

/// The choices that define a Poisson solver.
#[derive(Clone, Default)]
pub struct Settings(spectralpack::Settings);

/// A solver of Poisson's equation on one 3-D grid with open boundaries, in double precision. Any number of threads
/// may use it at once.
#[derive(Clone)]
pub struct Poisson(spectralpack::Poisson);

pub fn new_settings() -> Box<Settings> {
    Box::default()
}

impl Settings {
    pub fn set_spacing(&mut self, spacing: &[f64; 3]) -> Outcome<()> {
        let changed = self.0.clone().with_spacing(*spacing);
        guard(|| changed.validate()).map(|()| self.0 = changed)
    }

    pub fn set_green(&mut self, name: &[u8]) -> Outcome<()> {
        guard(|| text(name).parse()).map(|green| self.0.green = green)
    }

    pub fn set_units(&mut self, name: &[u8]) -> Outcome<()> {
        guard(|| text(name).parse()).map(|units| self.0.units = units)
    }
}

pub fn new_poisson(context: &Context, grid: &Grid, settings: &Settings) -> Outcome<Box<Poisson>> {
    guard(|| spectralpack::Poisson::on_box(&context.0, GridBox::try_from(&grid.domain()?)?, &settings.0))
        .map(|solver| Box::new(Poisson(solver)))
}

impl Poisson {
    /// With `on_device`, the solve is queued on `stream`.
    ///
    /// # Safety
    /// As for [`spectralpack::Poisson::solve_foreign`].
    #[inline]
    pub unsafe fn solve(&self, rho: &Array, phi: &Array, on_device: bool, stream: usize) -> Outcome<()> {
        // SAFETY: by the caller's promise.
        guard(|| unsafe {
            self.0.solve_foreign(&rho.foreign()?, &phi.foreign()?, on_device.then_some(Stream(stream)))
        })
    }

    pub fn green(&self) -> Box<Message> {
        message(self.0.green())
    }

    pub fn backend(&self) -> Box<Message> {
        message(self.0.backend())
    }

    pub fn threads(&self) -> i32 {
        self.0.threads() as i32
    }
}

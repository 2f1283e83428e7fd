//! Poisson's equation, as a convolution with a Green's function that holds the cell's volume and the units.

mod cell;
mod heat;
mod integrated;
mod point;
mod settings;

pub use settings::{Green, Settings, Units};

use cell::Cell;
use fftx::memory::{self, Bytes};
use fftx::{Compiled, Context, Error, ForeignArray, GridBox, Result, Stream, compile, convolve};
use ndarray::{ArrayView3, ArrayViewMut3};
use std::slice::from_ref;

/// The arrays of the grid's size that a solve needs at least: ρ, φ, the symbol, and two of scratch.
const ARRAYS_IN_A_SOLVE: f64 = 5.0;

/// A solver of −∇²φ = ρ on one 3-D grid with open boundaries: ρ is zero outside the grid, and φ tends to zero
/// far from it.
///
/// Make it once and solve many times, from any number of threads at once.
///
/// ```
/// use ndarray::Array3;
/// use spectralpack::{Context, Poisson, Settings, Units};
///
/// let solver = Poisson::new(&Context::new(), [8, 8, 8], &Settings::default().with_units(Units::Gaussian))?;
/// let (mut rho, mut phi) = (Array3::zeros([8, 8, 8]), Array3::zeros([8, 8, 8]));
/// rho[[0, 0, 0]] = 1.0;
/// solver.solve(rho.view(), phi.view_mut())?;
/// assert!((phi[[3, 4, 0]] - 1.0 / 5.0).abs() < 1e-14);
/// # Ok::<(), spectralpack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Poisson {
    convolution: Compiled<3, f64, f64>,
    extents: [usize; 3],
    green: Green,
}

impl Poisson {
    /// Builds the kernel and compiles the solver for a grid with these numbers of points.
    ///
    /// It is an error if [`Settings::validate`] fails, an extent is 0, or the machine has too little memory.
    pub fn new(context: &Context, extents: [usize; 3], settings: &Settings) -> Result<Self> {
        Self::build(context, extents, GridBox::from_extents(extents), settings)
    }

    /// [`new`](Self::new) for a grid that may lie anywhere, which matters to arrays that are given with their boxes.
    pub fn on_box(context: &Context, grid: GridBox<3>, settings: &Settings) -> Result<Self> {
        Self::build(context, grid.extents(), grid, settings)
    }

    /// A box cannot hold every extent that an error has to name, so both are given.
    fn build(context: &Context, extents: [usize; 3], grid: GridBox<3>, settings: &Settings) -> Result<Self> {
        let cell = Cell::new(settings.spacing)?;
        validate_extents(extents)?;
        let strength = settings.units.factor();
        let (green, stencil) = match (settings.green, cell.is_cubic()) {
            (Green::Point, _) | (Green::Auto, true) => (Green::Point, point::stencil(&cell, strength)),
            (Green::Integrated, _) | (Green::Auto, false) => {
                (Green::Integrated, integrated::stencil(&cell, extents, strength))
            }
        };
        // The plan can be as large as the grid, so it must not outlive this statement.
        let convolution = compile(context, &convolve(&stencil, grid, grid)?)?;
        Ok(Self { convolution, extents, green })
    }

    /// Overwrites `phi` with the potential of `rho`. Both have the solver's extents, and any strides.
    ///
    /// The values are not inspected: one NaN or infinity in `rho` spreads to all of `phi`.
    pub fn solve(&self, rho: ArrayView3<'_, f64>, phi: ArrayViewMut3<'_, f64>) -> Result<()> {
        for (name, shape) in [("rho", rho.shape()), ("phi", phi.shape())] {
            if shape != self.extents {
                return Err(Error::Invalid(format!(
                    "{name} has shape {shape:?}, but the solver was made for {:?}",
                    self.extents
                )));
            }
        }
        self.convolution.run(rho, phi)
    }

    /// [`solve`](Self::solve) on arrays that cover the grid, in the host's memory or, with a `stream`, the GPU's.
    ///
    /// # Safety
    /// As for [`CompiledGraph::run_foreign`](fftx::CompiledGraph::run_foreign).
    pub unsafe fn solve_foreign(
        &self,
        rho: &ForeignArray<'_>,
        phi: &ForeignArray<'_>,
        stream: Option<Stream>,
    ) -> Result<()> {
        // SAFETY: by the caller's promise.
        unsafe { self.convolution.graph().run_foreign(from_ref(rho), from_ref(phi), stream) }
    }

    /// The number of points on each axis.
    pub fn extents(&self) -> [usize; 3] {
        self.extents
    }

    /// The kernel in use, which is never [`Green::Auto`].
    pub fn green(&self) -> Green {
        self.green
    }

    /// What runs the solver, in a few words.
    pub fn backend(&self) -> String {
        self.convolution.backend()
    }

    /// The most threads that a solve uses.
    pub fn threads(&self) -> usize {
        self.convolution.threads()
    }
}

/// Refuses a hopeless grid before any time or memory goes into its kernel.
fn validate_extents(extents: [usize; 3]) -> Result<()> {
    let grid = extents.map(|extent| extent.to_string()).join("×");
    if extents.contains(&0) {
        return Err(Error::Invalid(format!("the grid is {grid}, but every axis needs at least one point")));
    }
    let points: f64 = extents.iter().map(|&extent| extent as f64).product();
    memory::require(&format!("a Poisson solve on {grid} points"), Bytes::of_reals(ARRAYS_IN_A_SOLVE * points))
}

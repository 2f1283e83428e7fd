//! fftx beside itself: a convolution in another precision or layout, and in `f64` on dense row-major arrays.

use super::arrays::HugeArray;
use super::context;
use crate::case::{Case, require_agreement};
use crate::generated::compile;
use crate::report::Times;
use crate::{Result, timing};
use fftx::ndarray::{ArrayView3, ArrayViewMut3, ShapeBuilder, Slice};
use fftx::{Context, GridBox, Number, Plan, Route};

/// The ghost cells on each side of a Fortran array.
const GHOSTS: usize = 2;

/// How a solve differs from the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// It is in `f32`.
    Single,
    /// Its arrays are column-major, and have ghost cells.
    Fortran,
}

impl Variant {
    /// Every variant.
    pub const ALL: [Self; 2] = [Self::Single, Self::Fortran];

    /// What stands before the colon in a case's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "f32",
            Self::Fortran => "fortran",
        }
    }

    /// What the table calls the usual solve.
    pub fn peer(self) -> &'static str {
        match self {
            Self::Single => "f64",
            Self::Fortran => "dense",
        }
    }

    /// Times the usual solve as the peer and this variant as fftx, and fails unless they agree.
    pub fn measure(self, case: &Case, threads: usize, route: Option<Route>) -> Result<Times<1>> {
        let (context, plan) = (context(threads, route), case.plan()?);
        match self {
            Self::Single => race(case, &context, &plan, &plan.clone().single(), false),
            Self::Fortran => race(case, &context, &plan, &plan, true),
        }
    }
}

fn race<Real: Number>(
    case: &Case,
    context: &Context,
    usual: &Plan<3, f64, f64>,
    varied: &Plan<3, Real, Real>,
    is_fortran: bool,
) -> Result<Times<1>> {
    let (first, (second, setup)) = (fftx::compile(context, usual)?, compile(context, varied)?);
    let (mut usual, mut varied) = (Arrays::new(case, false)?, Arrays::new(case, is_fortran)?);
    let [peer, fftx] = timing::fastest([false, true], |is_varied, calls| {
        let ([from, mut to], [varied_from, mut varied_to]) = (usual.views()?, varied.views()?);
        Ok(timing::time(calls, || match is_varied {
            false => first.run(from.view(), to.view_mut()),
            true => second.run(varied_from.view(), varied_to.view_mut()),
        })?)
    })?;
    require_agreement(&varied.result()?, &usual.result()?)?;
    Ok(Times { peers: [peer], fftx, setup })
}

/// An input and an output. What is not an input value starts as NaN.
struct Arrays<Real> {
    values: [HugeArray<Real>; 2],
    extents: [[usize; 3]; 2],
    ghosts: usize,
    is_fortran: bool,
}

impl<Real: Number> Arrays<Real> {
    fn new(case: &Case, is_fortran: bool) -> Result<Self> {
        let ghosts = if is_fortran { GHOSTS } else { 0 };
        let extents = [case.input, case.output].map(|extents| extents.map(|extent| extent + 2 * ghosts));
        let [input, output] = extents.map(|extents| HugeArray::zeros(GridBox::from_extents(extents).size()));
        let mut arrays = Self { values: [input?, output?], extents, ghosts, is_fortran };
        arrays.values.iter_mut().for_each(HugeArray::poison);
        arrays.views()?[0].assign(&ArrayView3::from_shape(case.input, &HugeArray::rounded(&case.noise()?)?)?);
        Ok(arrays)
    }

    /// Both arrays without their ghost cells.
    fn views(&mut self) -> Result<[ArrayViewMut3<'_, Real>; 2]> {
        let Self { values: [input, output], extents, ghosts, is_fortran } = self;
        let [input, output] =
            [(input, extents[0]), (output, extents[1])].map(|(values, extents)| -> Result<_> {
                let mut view = ArrayViewMut3::from_shape(extents.set_f(*is_fortran), values)?;
                view.slice_each_axis_inplace(|axis| Slice::from(*ghosts..axis.len - *ghosts));
                Ok(view)
            });
        Ok([input?, output?])
    }

    /// The output in row-major order.
    fn result(&mut self) -> Result<Vec<Real>> {
        Ok(self.views()?[1].iter().copied().collect())
    }
}

//! A call of a compiled graph, on views that are given by name.

use crate::arrays::{Argument, Placed};
use crate::backend::Runtime;
use crate::signature::{Port, Side};
use crate::{Error, Number, Point, Result, Scalar};
use fftx_core::element::Element;
use fftx_core::geometry::MAX_RANK;
use ndarray::{ArrayBase, ArrayView, ArrayViewMut, Dimension, RawData};
use smallvec::SmallVec;
use std::fmt;

/// A view, and where it lies. It is made from a bare view, which must have the extents of its box, or from
/// `(view, lo)` with the point of the view's first element. Then it must cover the box; the rest, such as ghost cells,
/// is neither read nor written.
#[derive(Debug)]
pub struct Located<View> {
    view: View,
    lo: Option<SmallVec<[i64; MAX_RANK]>>,
}

impl<Data: RawData, Shape> From<ArrayBase<Data, Shape>> for Located<ArrayBase<Data, Shape>> {
    fn from(view: ArrayBase<Data, Shape>) -> Self {
        Self { view, lo: None }
    }
}

impl<Data: RawData, Shape, const D: usize> From<(ArrayBase<Data, Shape>, [i64; D])>
    for Located<ArrayBase<Data, Shape>>
{
    fn from((view, lo): (ArrayBase<Data, Shape>, [i64; D])) -> Self {
        Self { view, lo: Some(SmallVec::from_slice(&lo)) }
    }
}

impl<Data: RawData, Shape, const D: usize> From<(ArrayBase<Data, Shape>, Point<D>)>
    for Located<ArrayBase<Data, Shape>>
{
    fn from((view, lo): (ArrayBase<Data, Shape>, Point<D>)) -> Self {
        (view, lo.0).into()
    }
}

impl<Data: RawData<Elem: Number>, Shape: Dimension> Located<ArrayBase<Data, Shape>> {
    /// The part of the view that has to be the box of `port`.
    fn part(self, port: &Port) -> Result<ArrayBase<Data, Shape>> {
        let Some(lo) = self.lo else { return Ok(self.view) };
        port.part(self.view, &lo)
    }

    fn place(self, port: &Port) -> Result<Placed> {
        port.require_type(Data::Elem::ELEMENT, Data::Elem::PRECISION)?;
        Placed::of_view(port, &self.part(port)?)
    }

    fn place_with(self, imaginary: Self, port: &Port) -> Result<Placed> {
        require_real::<Data::Elem>(port, "its parts")?;
        port.require_type(Element::Complex, Data::Elem::PRECISION)?;
        Placed::of_parts(port, [&self.part(port)?, &imaginary.part(port)?])
    }
}

impl<T, Shape: Dimension> Located<ArrayViewMut<'_, T, Shape>> {
    /// The same memory twice, for the input and the output of a pair.
    fn twice(mut self) -> [Located<ndarray::RawArrayViewMut<T, Shape>>; 2] {
        [(); 2].map(|()| Located { view: self.view.raw_view_mut(), lo: self.lo.clone() })
    }
}

fn require_real<T: Number>(port: &Port, what: &str) -> Result<()> {
    if T::ELEMENT == Element::Real {
        Ok(())
    } else {
        Err(port.refuse(format_args!("needs real views for {what}")))
    }
}

/// The arrays of one run of a [`CompiledGraph`](crate::CompiledGraph), which may have any strides. Each input and
/// output is given once, in any order. The first mistake is kept, and [`run`](Self::run) reports it.
///
/// ```
/// use fftx::ndarray::{Array1, arr1};
/// use fftx::prelude::*;
///
/// let builder = GraphBuilder::new();
/// let rho = builder.input::<f64>("rho", GridBox::new([0], [2]));
/// builder.output("phi", rho * builder.scalar::<f64>("dt"));
/// let compiled = compile_graph(&Context::new(), &builder.finish()?)?;
///
/// let (with_ghosts, mut phi) = (arr1(&[f64::NAN, 2.0, 4.0, 6.0, f64::NAN]), Array1::<f64>::zeros(3));
/// compiled.call().input("rho", (with_ghosts.view(), [-1])).scalar("dt", 0.5).output("phi", phi.view_mut()).run()?;
/// assert_eq!(phi, arr1(&[1.0, 2.0, 3.0]));
/// # Ok::<(), fftx::Error>(())
/// ```
///
/// The views stay borrowed until the run, so one array is both an input and an output only by
/// [`in_place`](Self::in_place):
///
/// ```compile_fail,E0502
/// fn alias(compiled: &fftx::CompiledGraph, array: &mut fftx::ndarray::Array1<f64>) -> fftx::Result<()> {
///     compiled.call().input("rho", array.view()).output("phi", array.view_mut()).run()
/// }
/// ```
#[must_use = "nothing happens until it is run"]
pub struct Call<'a> {
    /// Its lifetime is also that of the views, which keeps an output apart from every other array.
    runtime: &'a Runtime,
    arguments: Result<Vec<Option<Argument>>>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(runtime: &'a Runtime) -> Self {
        Self { runtime, arguments: Ok(vec![None; runtime.signature.ports.len()]) }
    }

    /// Sets the arguments of the ports with these names to what `make` gives for each, in turn.
    fn give<const N: usize>(
        mut self,
        names: [(Side, &str); N],
        make: impl FnOnce([&Port; N]) -> [Result<Argument>; N],
    ) -> Self {
        let (signature, Ok(arguments)) = (&self.runtime.signature, &mut self.arguments) else { return self };
        let given = (|| {
            let mut positions = [0; N];
            for (position, (side, name)) in positions.iter_mut().zip(names) {
                *position = signature.position(side, name)?;
                if arguments[*position].is_some() {
                    return Err(signature.given_twice(&signature.ports[*position]));
                }
            }
            for (position, made) in positions.into_iter().zip(make(positions.map(|at| &signature.ports[at])))
            {
                arguments[position] = Some(made.map_err(|error| signature.blame(position, error))?);
            }
            if let [input, output] = positions[..]
                && let Some(Argument::Array(placed)) = &mut arguments[input]
            {
                *placed = placed.shared_with(output - signature.inputs);
            }
            Ok(())
        })();
        if let Err(error) = given {
            self.arguments = Err(error);
        }
        self
    }

    fn array(self, side: Side, name: &str, place: impl FnOnce(&Port) -> Result<Placed>) -> Self {
        self.give([(side, name)], |[port]| [place(port).map(Argument::Array)])
    }

    /// An input and an output in one piece of memory, which `place` finds for both ports.
    fn pair(self, [input, output]: [&str; 2], place: impl FnOnce([&Port; 2]) -> [Result<Placed>; 2]) -> Self {
        self.give([(Side::Input, input), (Side::Output, output)], |ports| {
            let ([from, to], [reads, writes]) = (place(ports), ports.map(|port| &port.field.domain));
            let to = to.and_then(|to| match &from {
                Ok(from) if from.first(ports[0]) != to.first(ports[1]) => Err(Error::Invalid(format!(
                    "in place, the boxes must start at one point, but the plan reads {reads} and writes {writes}"
                ))),
                _ => Ok(to),
            });
            [from, to].map(|placed| placed.map(Argument::Array))
        })
    }

    /// An input: a view, or `(view, lo)` as [`Located`] says.
    pub fn input<T: Number, Shape: Dimension>(
        self,
        name: &str,
        view: impl Into<Located<ArrayView<'a, T, Shape>>>,
    ) -> Self {
        self.array(Side::Input, name, |port| view.into().place(port))
    }

    /// An output.
    pub fn output<T: Number, Shape: Dimension>(
        self,
        name: &str,
        view: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
    ) -> Self {
        self.array(Side::Output, name, |port| view.into().place(port))
    }

    /// An input of one point. It is narrowed for a graph in single precision, and may be real for a complex input.
    pub fn scalar<T: Scalar>(self, name: &str, value: T) -> Self {
        self.give([(Side::Input, name)], |[port]| [Argument::scalar(port, value.into(), T::ELEMENT)])
    }

    /// A complex input whose parts are two real arrays with equal strides.
    pub fn input_split<T: Number, Shape: Dimension>(
        self,
        name: &str,
        re: impl Into<Located<ArrayView<'a, T, Shape>>>,
        im: impl Into<Located<ArrayView<'a, T, Shape>>>,
    ) -> Self {
        self.array(Side::Input, name, |port| re.into().place_with(im.into(), port))
    }

    /// A complex output whose parts are two real arrays with equal strides.
    pub fn output_split<T: Number, Shape: Dimension>(
        self,
        name: &str,
        re: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
        im: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
    ) -> Self {
        self.array(Side::Output, name, |port| re.into().place_with(im.into(), port))
    }

    /// An array that holds an input, and receives an output of the same type. If it is given with its origin, the two
    /// boxes may differ, but must have the same `lo`.
    pub fn in_place<T: Number, Shape: Dimension>(
        self,
        input: &str,
        output: &str,
        view: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
    ) -> Self {
        let [from, to] = view.into().twice();
        self.pair([input, output], |[reads, writes]| [from.place(reads), to.place(writes)])
    }

    /// [`in_place`](Self::in_place) for complex values whose parts are two real arrays with equal strides.
    pub fn in_place_split<T: Number, Shape: Dimension>(
        self,
        input: &str,
        output: &str,
        re: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
        im: impl Into<Located<ArrayViewMut<'a, T, Shape>>>,
    ) -> Self {
        let ([from, to], [from_im, to_im]) = (re.into().twice(), im.into().twice());
        self.pair([input, output], |[reads, writes]| {
            [from.place_with(from_im, reads), to.place_with(to_im, writes)]
        })
    }

    /// A real input and a complex output, or the reverse, in one real array with FFTW's padded layout.
    ///
    /// The array has the extents of the complex box, with one axis doubled: for a half spectrum, 2·(n/2 + 1) in place
    /// of n. That axis has stride 1, and holds the real and imaginary parts in turn; the other strides are even. The
    /// real values start at the first element. After a transform to real values, the padding holds anything.
    pub fn in_place_padded<T: Number, Shape: Dimension>(
        self,
        input: &str,
        output: &str,
        view: ArrayViewMut<'a, T, Shape>,
    ) -> Self {
        self.pair([input, output], |ports| {
            ports.map(|port| {
                let mut complex = ports.into_iter().filter(|port| port.field.element == Element::Complex);
                let (Some(complex), None) = (complex.next(), complex.next()) else {
                    return Err(port.refuse("is padded, but the plan has no real side and complex side"));
                };
                require_real::<T>(port, "a padded layout")?;
                port.require_type(port.field.element, T::PRECISION)?;
                Placed::of_padded(port, complex, &view)
            })
        })
    }

    /// Runs the graph.
    pub fn run(self) -> Result<()> {
        let (signature, mut arguments) = (&self.runtime.signature, SmallVec::<[Argument; 8]>::new());
        for (argument, port) in self.arguments?.into_iter().zip(&signature.ports) {
            let missing =
                || signature.refuse(format_args!("the {} {:?} is not given", port.side.role(), port.name));
            arguments.push(argument.ok_or_else(missing)?);
        }
        // SAFETY: each array is a view that is still borrowed, and was checked against its port. Rust keeps a mutable
        // view apart from all others, and the two arrays of a pair start together inside one.
        unsafe { self.runtime.run_arguments(&arguments) }
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("arguments", &self.arguments).finish_non_exhaustive()
    }
}

//! The PSATD step of the examples, beside the same step written on FFTW.

mod modes;
#[path = "../../../../examples/psatd/step.rs"]
mod step;
mod transforms;

use super::arrays::HugeArray;
use super::context;
use crate::batch::Direction;
use crate::case::{noise, parse_extents, require_agreement};
use crate::report::{Setup, Times, milliseconds};
use crate::{Result, timing};
use fftx::Route;
use fftx::ndarray::{ArrayView3, ArrayViewMut3};
use modes::{ModeLoop, Spectra};
use std::array::from_fn;
use std::str::FromStr;
use std::time::Instant;
use step::{Form, INPUTS, OUTPUTS, Yee};
use transforms::Transforms;

/// The time step. Like the grid's constants it is not 1, so that neither side can drop a product.
const DT: f64 = 0.4;

/// One step on a grid, in one of the graph's forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PsatdCase {
    /// What the tables call it.
    pub name: String,
    cells: [usize; 3],
    form: Form,
}

impl PsatdCase {
    /// Times both on `threads` threads and the same staggered arrays, and fails unless they agree.
    pub fn measure(&self, threads: usize, route: Option<Route>) -> Result<Times<1>> {
        let yee = Yee { cells: self.cells, spacing: 0.7, light_speed: 1.3, permittivity: 0.9 };
        let (graph, start) = (yee.graph(self.form)?, Instant::now());
        let compiled = fftx::compile_graph(&context(threads, route), &graph)?;
        // The graph has no symbol to prepare, so all of its set-up counts as planning.
        let compile = milliseconds(start.elapsed());
        let setup = Setup { planning: compile, replanning: compile, compile };

        let size = |field| yee.extents(field).iter().product::<usize>();
        // Each field starts at another place in the noise, so that exchanged fields give a wrong result.
        let input = |field| HugeArray::<f64>::rounded(&noise(size(field) + field)?[field..]);
        let mut inputs = (0..INPUTS.len()).map(input).collect::<Result<Vec<_>>>()?;
        let mut outputs =
            (0..OUTPUTS.len()).map(|field| HugeArray::zeros(size(field))).collect::<Result<Vec<_>>>()?;

        let (mut spectra, modes) = (Spectra::new(&yee)?, ModeLoop::new(&yee, DT, threads)?);
        let forward = Transforms::fastest(&yee, Direction::RealForward, threads, &mut inputs, &mut spectra)?;
        let inverse = Transforms::fastest(&yee, Direction::RealInverse, threads, &mut outputs, &mut spectra)?;
        let mut run = |is_fftx, outputs: &mut [HugeArray<f64>]| -> Result<()> {
            if is_fftx {
                let from = from_fn(|field| view(&yee, field, &inputs[field]));
                return Ok(yee.advance(&compiled, DT, from, views_mut(&yee, outputs))?);
            }
            forward.run(&mut inputs, &mut spectra)?;
            modes.run(&mut spectra)?;
            inverse.run(outputs, &mut spectra)?;
            views_mut(&yee, outputs).into_iter().for_each(|output| yee.wrap(output));
            Ok(())
        };
        let [fftw, fftx] = timing::fastest([false, true], |is_fftx, calls| {
            timing::time(calls, || run(is_fftx, &mut outputs))
        })?;

        let [expected, found] = [false, true].map(|is_fftx| -> Result<Vec<f64>> {
            outputs.iter_mut().for_each(HugeArray::poison);
            run(is_fftx, &mut outputs)?;
            Ok(outputs.iter().flat_map(|output| output.iter().copied()).collect())
        });
        require_agreement(&found?, &expected?)?;
        Ok(Times { peers: [fftw], fftx, setup })
    }
}

fn view<'a>(yee: &Yee, field: usize, values: &'a [f64]) -> ArrayView3<'a, f64> {
    ArrayView3::from_shape(yee.extents(field), values).expect("the array was made for this field")
}

fn views_mut<'a>(yee: &Yee, outputs: &'a mut [HugeArray<f64>]) -> [ArrayViewMut3<'a, f64>; 6] {
    let mut outputs = outputs.iter_mut();
    from_fn(|field| {
        let view =
            outputs.next().and_then(|values| ArrayViewMut3::from_shape(yee.extents(field), values).ok());
        view.expect("the array was made for this field")
    })
}

impl FromStr for PsatdCase {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, cells) = text.split_once(':').unwrap_or((text, "80"));
        let form = match name {
            "psatd" => Some(Form::Folded),
            "psatd-resampled" => Some(Form::Resampled),
            _ => None,
        };
        let case =
            form.zip(parse_extents(cells)).map(|(form, cells)| Self { name: text.into(), cells, form });
        case.ok_or_else(|| "a step is psatd or psatd-resampled, perhaps followed by :N or :AxBxC".into())
    }
}

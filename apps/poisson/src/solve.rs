//! The `solve` command: a density from one file, and its potential to another.

use crate::arguments::Job;
use crate::field::{Field, Geometry, by_axis};
use crate::formats::Format;
use crate::summary::Summary;
use anyhow::{Context, Result, bail, ensure};
use fftx::Destination;
use spectralpack::{Poisson, Settings, Units};

/// The relative difference up to which `--spacing` agrees with a file, which rounds to about six digits.
const SPACING_TOLERANCE: f64 = 1e-5;

pub fn run(job: &Job) -> Result<Summary> {
    let cannot_read = || format!("cannot read {}", job.input.display());
    let cannot_solve = || format!("cannot solve {}", job.input.display());
    let cannot_write = || format!("cannot write {}", job.output.display());
    let input_format = Format::of(&job.input).with_context(cannot_read)?;
    let output_format = Format::of(&job.output).with_context(cannot_write)?;
    let destination = Destination::check(&job.output, Some(&job.input)).with_context(cannot_write)?;

    let mut summary = Summary::default();
    summary.add("input", job.input.display());
    summary.add("output", job.output.display());
    let (density, stored) =
        summary.time("read", || input_format.read(&job.input)).with_context(cannot_read)?;
    let geometry = choose_geometry(job, stored, &mut summary).with_context(cannot_solve)?;
    let potential = solve(job, density, &geometry, &mut summary).with_context(cannot_solve)?;

    let name = job.input.file_name().unwrap_or_default().display();
    let title = format!("Potential in {} units, by fftx-poisson, of {name}", job.units);
    let write = || destination.write(|writer| output_format.write(writer, &potential, &geometry, &title));
    summary.time("write", write).with_context(cannot_write)?;
    Ok(summary)
}

/// The file's own geometry, else that of `--spacing`, else unit spacing.
fn choose_geometry(job: &Job, stored: Option<Geometry>, summary: &mut Summary) -> Result<Geometry> {
    let (geometry, source) = match (stored, job.spacing) {
        (Some(geometry), _) => (geometry, "from the file"),
        (None, Some(spacing)) => (Geometry::from_spacing(spacing), "from --spacing"),
        (None, None) => (Geometry::from_spacing([1.0; 3]), "the default"),
    };
    let spacing = geometry.spacing()?;
    let described =
        format!("{}{}", by_axis(spacing), geometry.unit.map_or(String::new(), |unit| format!(" {unit}")));
    if let Some(asked) = job.spacing {
        ensure!(
            (0..3).all(|axis| (asked[axis] / spacing[axis] - 1.0).abs() <= SPACING_TOLERANCE),
            "--spacing is {}, but the file's own spacing is {described}: leave out --spacing",
            by_axis(asked)
        );
    }
    summary.add("spacing", format!("{described}, {source}"));
    if geometry.unit.is_some() && matches!(job.units, Units::Si | Units::Gravity) {
        summary
            .add("note", format!("--units {} takes these numbers as metres, with no conversion", job.units));
    }
    Ok(geometry)
}

/// Takes the density, so that its memory and the solver's are free again before the output is written.
fn solve(job: &Job, density: Field, geometry: &Geometry, summary: &mut Summary) -> Result<Field> {
    if let Some((index, value)) = density.find_non_finite() {
        bail!("the density is {value} at index {index:?}, but every value must be finite");
    }
    let settings = Settings::default()
        .with_spacing(geometry.spacing()?)
        .with_green(job.method.green)
        .with_units(job.units);
    let solver =
        summary.time("set-up", || Poisson::new(&job.method.context(), density.extents(), &settings))?;
    summary.add_solver(&solver, &settings);
    let mut potential = density.zeros_like("the potential")?;
    summary.time("solve", || solver.solve(density.view(), potential.view_mut()))?;
    ensure!(
        potential.find_non_finite().is_none(),
        "the potential overflows 64-bit floats: give the density or the spacing in larger units"
    );
    Ok(potential)
}

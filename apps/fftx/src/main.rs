//! The `fftx` command. It exits with 1 on an error or a failed check, and with 2 on a mistake in the command line.

mod arguments;
mod case;
mod selftest;
mod subject;

use anyhow::{Context, Result};
use arguments::{Codegen, Command, Explain, Export};
use fftx::{Destination, PlanFile};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match Command::from_command_line() {
        Command::Explain(arguments) => explain(&arguments),
        Command::Codegen(arguments) => codegen(&arguments),
        Command::Export(arguments) => export(&arguments),
        Command::Selftest(arguments) => selftest::run(&arguments),
    };
    result.unwrap_or_else(|error| {
        // If this fails too, only the exit code is left to tell.
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::FAILURE
    })
}

fn explain(arguments: &Explain) -> Result<ExitCode> {
    let explanation = fftx::explain_graph(&arguments.context(), &arguments.plan.subject.load()?.graph)?;
    let milliseconds = explanation.planning_time().as_secs_f64() * 1e3;
    print_line(format!("{explanation}planning time: {milliseconds:.1} ms"))?;
    Ok(ExitCode::SUCCESS)
}

fn codegen(arguments: &Codegen) -> Result<ExitCode> {
    let PlanFile { name, graph } = arguments.plan.subject.load()?;
    let name = arguments.name.as_ref().unwrap_or(&name).to_string();
    let code = fftx::codegen(&fftx::Context::new(), &graph, &name, &arguments.options())?;
    for path in code.save(&arguments.output, arguments.plan.subject.path())? {
        print_line(path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn export(arguments: &Export) -> Result<ExitCode> {
    let PlanFile { name, graph } = arguments.plan.subject.load()?;
    let (name, graph) = (
        arguments.name.as_ref().unwrap_or(&name).to_string(),
        if arguments.single { graph.single() } else { graph },
    );
    let path = arguments.output.clone().unwrap_or_else(|| format!("{name}.spl").into());
    Destination::check(&path, arguments.plan.subject.path())
        .with_context(|| format!("cannot write {}", path.display()))?;
    fftx::save_spl(&graph, &path, &name)?;
    print_line(path.display())?;
    Ok(ExitCode::SUCCESS)
}

/// A reader such as `head` may leave early, which is no error.
fn print_line(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => printed.context("cannot write to standard output"),
    }
}

//! The `fftx-poisson` command. It exits with 1 on an error, and with 2 on a mistake in the command line.

mod arguments;
mod demo;
mod field;
mod formats;
mod solve;
mod summary;

use anyhow::{Context, Result};
use arguments::Command;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(Command::from_command_line()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // If this fails too, only the exit code is left to tell.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    let summary = match command {
        Command::Solve(job) => solve::run(&job)?,
        Command::Demo(demo) => demo::run(&demo)?,
    };
    match write!(io::stdout(), "{summary}") {
        // The work is done, and a reader such as `head` may leave early.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => printed.context("cannot print the summary"),
    }
}

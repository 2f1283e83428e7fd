//! Prints the tables of fftx's speed over FFTW's.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use fftx::{Precision, Route};
use fftx_benches::Result;
use fftx_benches::cpu::fftw::wisdom;
use fftx_benches::cpu::{Contest, Variant, measure_transform};
use fftx_benches::report::{CONVOLUTION_PEERS, Table, Times, exit_code};
use fftx_benches::selection::{Selected, Selection};
use fftx_benches::suite::Suite;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

/// Times fftx beside FFTW, checks that all agree, and prints Markdown tables. A ratio above 1 is in fftx's favour.
#[derive(Parser)]
struct Arguments {
    /// A convolution, a transform or a PSATD step
    ///
    /// A convolution is hockney130, or a free-space solve of N or AxBxC points. With f32: or fortran: before it, it
    /// is timed in f32, or on Fortran-order arrays with ghost cells, beside fftx's usual solve.
    ///
    /// A transform is KIND:SHAPE. The kinds are dft, idft, rdft, irdft, dct1 to dct4, dst1 to dst4 and dht. A shape
    /// has 1 to 4 axes: 4096, 96x120x250, or 64^3 for a cube. After it, *COUNT makes a batch whose axis comes
    /// first, as in dct2:256*1000, and /COUNT one whose axis comes last.
    ///
    /// psatd is the example's Maxwell step on 80³ cells, with its shifts folded into the matrix, and psatd-resampled
    /// has them as nodes. Either may end in :N or :AxBxC.
    #[arg(value_name = "CASE", conflicts_with_all = ["suite", "random"])]
    cases: Vec<Selected>,
    /// The families of cases to time, when no case is named
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', default_value = "hockney")]
    suite: Vec<Suite>,
    /// The precisions of transforms. All else is in f64
    #[arg(long, value_name = "TYPE,…", value_delimiter = ',', default_value = "f64", value_parser = precisions())]
    precision: Vec<Precision>,
    /// Threads for every contender
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// How fftx makes its code [default: the best for this processor]
    #[arg(long, value_name = "avx512|avx2|c")]
    route: Option<Route>,
    /// Time N random cases of each family, instead of its fixed list
    #[arg(long, value_name = "N")]
    random: Option<NonZeroUsize>,
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = 1, requires = "random")]
    seed: u64,
    /// Keep FFTW's measured plans in this file between runs. Plans that it measured on a busy machine may be slow
    #[arg(long, value_name = "FILE")]
    wisdom: Option<PathBuf>,
}

fn precisions() -> impl TypedValueParser<Value = Precision> {
    PossibleValuesParser::new(["f64", "f32"])
        .map(|name| if name == "f32" { Precision::Single } else { Precision::Double })
}

impl Arguments {
    /// Prints every table. A case that fails does not stop the others.
    fn print_tables(&self) -> Result<()> {
        self.wisdom.as_deref().map_or(Ok(()), wisdom::load)?;
        let mut failures = self.print_cases("Cases", self.cases.clone())?;
        for suite in self.suite.iter().filter(|_| self.cases.is_empty()) {
            let name = suite.to_possible_value().expect("no suite is hidden");
            let cases =
                self.random.map_or_else(|| suite.cases(), |count| suite.random(self.seed, count.get()));
            failures += self.print_cases(&format!("Suite {}", name.get_name()), cases)?;
        }
        match failures {
            0 => Ok(()),
            _ => Err(format!("the tables are incomplete (failures above: {failures})").into()),
        }
    }

    /// Prints the tables that these cases belong to, and counts the failures.
    fn print_cases(&self, title: &str, cases: Vec<Selected>) -> Result<usize> {
        let (threads, route) = (self.threads.get(), self.route);
        let Selection { convolutions, variants, transforms, steps } = cases.into_iter().collect();
        let rows = convolutions.iter().map(|case| {
            (&case.name, Contest::new(case, threads, route).and_then(|mut contest| contest.measure()))
        });
        let mut failures = self.print_table(title, CONVOLUTION_PEERS, rows)?;
        for variant in Variant::ALL {
            let cases = variants.iter().filter(|case| case.0 == variant);
            let rows = cases.map(|(_, case)| (&case.name, variant.measure(case, threads, route)));
            failures += self.print_table(title, [variant.peer()], rows)?;
        }
        let rows = steps.iter().map(|case| (&case.name, case.measure(threads, route)));
        failures += self.print_table(title, ["FFTW"], rows)?;
        for &precision in &self.precision {
            let rows = transforms
                .iter()
                .map(|case| (&case.name, measure_transform(case, precision, threads, route)));
            failures += self.print_table(&format!("{title}, f{}", 8 * precision.bytes()), ["FFTW"], rows)?;
        }
        Ok(failures)
    }

    /// Prints each row as soon as it is measured, and nothing if there is none. Counts the failures.
    fn print_table<'a, const PEERS: usize>(
        &self,
        title: &str,
        peers: [&'static str; PEERS],
        rows: impl Iterator<Item = (&'a String, Result<Times<PEERS>>)>,
    ) -> Result<usize> {
        let (mut table, mut failures) = (None, 0);
        for (name, times) in rows {
            let table = table.get_or_insert_with(|| {
                println!("{title}, threads: {}\n", self.threads);
                Table::begin(peers, &[])
            });
            let times = times.unwrap_or_else(|error| {
                eprintln!("error: {name}: {error}");
                failures += 1;
                Times::FAILED
            });
            table.add(name, times, &[]);
            // Saving after each case keeps what an interrupted run has measured.
            self.wisdom.as_deref().map_or(Ok(()), wisdom::save)?;
        }
        table.into_iter().for_each(Table::finish);
        Ok(failures)
    }
}

fn main() -> ExitCode {
    exit_code(Arguments::parse().print_tables())
}

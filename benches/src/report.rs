//! What the programs print: the Markdown table of times and ratios, or why they failed.

use crate::Result;
use std::process::ExitCode;
use std::time::Duration;

/// The peers of a convolution: the fastest padded one, and the fastest hand-pruned one.
pub const CONVOLUTION_PEERS: [&str; 2] = ["padded", "pruned"];

/// The times of one case, in milliseconds. NaN stands for a contender that failed.
#[derive(Clone, Copy, Debug)]
pub struct Times<const PEERS: usize> {
    /// A run of each peer.
    pub peers: [f64; PEERS],
    /// A run of fftx.
    pub fftx: f64,
    /// What comes before it.
    pub setup: Setup,
}

/// The times that fftx takes before its first run, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Planning apart from the symbol, the first time.
    pub planning: f64,
    /// The same again, when a GPU's kernels come from the cache.
    pub replanning: f64,
    /// `fftx::compile` after that, with the symbol and the scratch.
    pub compile: f64,
}

impl Setup {
    /// The times of a plan that did not compile.
    pub const FAILED: Self = Self { planning: f64::NAN, replanning: f64::NAN, compile: f64::NAN };
}

impl<const PEERS: usize> Times<PEERS> {
    /// The times of a case that has none.
    pub const FAILED: Self = Self { peers: [f64::NAN; PEERS], fftx: f64::NAN, setup: Setup::FAILED };

    fn ratios(&self) -> [f64; PEERS] {
        self.peers.map(|peer| peer / self.fftx)
    }
}

/// A table that is being printed.
pub struct Table<const PEERS: usize> {
    peers: [&'static str; PEERS],
    rows: Vec<(String, Times<PEERS>)>,
}

impl<const PEERS: usize> Table<PEERS> {
    /// Prints the heading, with `extra` columns after the usual ones.
    pub fn begin(peers: [&'static str; PEERS], extra: &[&str]) -> Self {
        let times = peers.iter().chain(&["fftx"]).map(|name| format!("{name} ms"));
        let ratios = peers.map(|peer| format!("vs {peer}"));
        let rest = ["compile ms", "plan ms"].iter().chain(extra).map(|&name| name.into());
        let columns: Vec<String> = times.chain(ratios).chain(rest).collect();
        println!("| case | {} |\n|---|{}", columns.join(" | "), "---:|".repeat(columns.len()));
        Self { peers, rows: Vec::new() }
    }

    /// Prints a row.
    pub fn add(&mut self, case: &str, times: Times<PEERS>, extra: &[f64]) {
        let Times { peers, fftx, setup } = times;
        let values = [&peers[..], &[fftx], &times.ratios(), &[setup.compile, setup.planning], extra].concat();
        let cells: Vec<String> = values.into_iter().map(figure).collect();
        println!("| {case} | {} |", cells.join(" | "));
        self.rows.push((case.into(), times));
    }

    /// Prints the geometric mean and the worst of each ratio.
    pub fn finish(self) {
        println!();
        for (index, peer) in self.peers.into_iter().enumerate() {
            let ratios = self.rows.iter().map(|(case, times)| (case.as_str(), times.ratios()[index]));
            println!("- vs {peer}: {}", summary(&ratios.collect::<Vec<_>>()));
        }
        println!();
    }
}

/// The unit of the tables.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn summary(ratios: &[(&str, f64)]) -> String {
    if let Some((case, _)) = ratios.iter().find(|(_, ratio)| ratio.is_nan()) {
        return format!("no mean, because {case} failed");
    }
    let Some(&(case, worst)) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1)) else {
        return "no cases".into();
    };
    let mean = (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    format!("geometric mean {}, worst {} ({case})", figure(mean), figure(worst))
}

/// `value` to at least three significant digits, without an exponent.
pub fn figure(value: f64) -> String {
    if value.is_nan() {
        return "failed".into();
    }
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 8.0) as usize;
    format!("{value:.decimals$}")
}

/// Prints the error, if there is one.
pub fn exit_code(result: Result<()>) -> ExitCode {
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!([0.04051, 7.484, 1078.2, f64::NAN].map(figure), ["0.0405", "7.48", "1078", "failed"]);
    }

    #[test]
    fn the_summary_names_the_worst_case_and_hides_no_failure() {
        assert_eq!(summary(&[("32", 8.0), ("64", 2.0)]), "geometric mean 4.00, worst 2.00 (64)");
        assert_eq!(summary(&[("32", 8.0), ("64", f64::NAN)]), "no mean, because 64 failed");
    }
}

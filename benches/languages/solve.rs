//! `solve N THREADS` prints the least time of a Poisson solve on N³ points, in seconds.

use fftx::ndarray::Array3;
use spectralpack::{Context, Poisson, Settings};
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<usize> =
        std::env::args().skip(1).map(|text| text.parse()).collect::<Result<_, _>>()?;
    let [n, threads] = arguments[..] else { return Err("usage: solve N THREADS".into()) };
    let solver = Poisson::new(&Context::new().with_threads(threads), [n; 3], &Settings::default())?;
    let (rho, mut phi) = (Array3::ones([n; 3]), Array3::ones([n; 3]));
    solver.solve(rho.view(), phi.view_mut())?;

    let (first, mut least) = (Instant::now(), Duration::MAX);
    while first.elapsed() < Duration::from_millis(100) {
        let before = Instant::now();
        solver.solve(rho.view(), phi.view_mut())?;
        least = least.min(before.elapsed());
    }
    println!("{:e}", least.as_secs_f64());
    Ok(())
}

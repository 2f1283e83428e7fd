//! Checks jobs that compute the same thing on the GPU, and times them in turn.

use super::device::{Gpu, Job};
use crate::Result;
use crate::case::{poisoned, require_agreement};
use crate::generated::Generated;
use crate::report::{Setup, Times, figure};
use cudarc::driver::CudaSlice;
use fftx::memory::Reals;
use fftx::{Context, Device, Stream};
use std::fmt::Debug;

/// A sample holds enough launches to last this many milliseconds.
const SAMPLE_MILLISECONDS: f64 = 10.0;
const QUALIFYING_ROUNDS: usize = 3;
const FINAL_ROUNDS: usize = 9;

/// The outcome of a case. Each failure and each peer's time is also printed to standard error.
pub struct Outcome<const PEERS: usize> {
    /// The medians of the final rounds.
    pub times: Times<PEERS>,
    /// The bytes that fftx moves through device memory, over its time, in GB/s.
    pub bandwidth: f64,
    /// How many contenders failed or gave a wrong result.
    pub failures: usize,
}

/// A job whose result was right, and its times so far.
pub struct Entrant {
    name: String,
    job: Job,
    launches: usize,
    samples: Vec<f64>,
}

pub struct Contest<'a> {
    gpu: &'a Gpu,
    name: &'a str,
    pub input: CudaSlice<f64>,
    pub output: CudaSlice<f64>,
    /// A copy of the input for peers that destroy theirs. It is renewed before a check, and not while timing.
    pub expendable: Option<CudaSlice<f64>>,
    /// The first finite result, which is cuFFT's unless that fails.
    expected: Option<Reals>,
    result: Reals,
    failures: usize,
}

impl<'a> Contest<'a> {
    pub fn new(gpu: &'a Gpu, name: &'a str, input: &[f64], output_len: usize) -> Result<Self> {
        let (input, output) = (gpu.stream.clone_htod(input)?, gpu.stream.alloc_zeros(output_len)?);
        let result = poisoned(output_len)?;
        Ok(Self { gpu, name, input, output, expendable: None, expected: None, result, failures: 0 })
    }

    /// Races `peers` with what `generate` compiles for the GPU.
    ///
    /// # Safety
    /// The arrays of the contest are dense on the boxes of that plan.
    pub unsafe fn finish<const PEERS: usize>(
        mut self,
        peers: [Option<Entrant>; PEERS],
        generate: impl FnOnce(&Context) -> Result<Generated>,
    ) -> Outcome<PEERS> {
        let mut setup = Setup::FAILED;
        let mut bytes = f64::NAN;
        let arrays = [&self.input, &self.output].map(|array| self.gpu.address(array));
        let stream = Stream(self.gpu.stream.cu_stream() as usize);
        let job = generate(&Context::new().with_device(Device::Cuda(0))).map(|generated| -> Job {
            (setup, bytes) = (generated.setup, generated.bytes);
            // SAFETY: the arrays fit the plan, they and the stream belong to the primary context, and no job
            // runs after its contest has ended.
            Box::new(move || unsafe { generated.code.queue(arrays, stream) })
        });
        let generated = self.enter("fftx".into(), job);
        let times = self.race(peers.into_iter().chain([generated]).collect(), FINAL_ROUNDS);
        let times = Times { peers: std::array::from_fn(|peer| times[peer]), fftx: times[PEERS], setup };
        Outcome { times, bandwidth: bytes / times.fftx / 1e6, failures: self.failures }
    }

    /// Checks and times each of `peers` alone, with and without a CUDA graph, and enters the fastest. They need
    /// not fit in memory together.
    pub fn fastest<Peer: Copy + Debug>(
        &mut self,
        peers: &[Peer],
        mut load: impl FnMut(Peer) -> Result<Job>,
    ) -> Option<Entrant> {
        let name =
            |(peer, graph): (Peer, bool)| format!("{peer:?}{}", if graph { " as a graph" } else { "" });
        let mut enter = |contest: &mut Self, (peer, graph): (Peer, bool)| {
            let job = load(peer).and_then(|job| if graph { contest.gpu.capture(job) } else { Ok(job) });
            contest.enter(name((peer, graph)), job)
        };
        let timed = peers.iter().flat_map(|&peer| [(peer, false), (peer, true)]).filter_map(|variant| {
            let entrant = enter(self, variant);
            let time = self.race(vec![entrant], QUALIFYING_ROUNDS)[0];
            eprintln!("{:>12} {:>9} ms  {}", self.name, figure(time), name(variant));
            time.is_finite().then_some((variant, time))
        });
        let (variant, _) = timed.min_by(|a, b| a.1.total_cmp(&b.1))?;
        enter(self, variant)
    }

    /// Warms a job up, checks it, and sizes its samples.
    fn enter(&mut self, name: String, job: Result<Job>) -> Option<Entrant> {
        let entrant = job.and_then(|job| {
            let launches = (SAMPLE_MILLISECONDS / self.gpu.time(&job, 2)?).clamp(1.0, 1000.0) as usize;
            // Checking after some runs also catches a solver that has lost its zero padding.
            self.check(&job)?;
            Ok(Entrant { name: name.clone(), job, launches, samples: Vec::new() })
        });
        entrant.map_err(|error| self.fail(&name, &*error)).ok()
    }

    /// The median time of each entrant, or NaN for one that is absent or fails.
    fn race(&mut self, mut entrants: Vec<Option<Entrant>>, rounds: usize) -> Vec<f64> {
        for _ in 0..rounds {
            for slot in &mut entrants {
                let Some(entrant) = slot else { continue };
                match self.gpu.time(&entrant.job, entrant.launches) {
                    Ok(time) => entrant.samples.push(time),
                    Err(error) => {
                        self.fail(&entrant.name, &*error);
                        *slot = None;
                    }
                }
            }
        }
        let median = |entrant: Option<Entrant>| {
            entrant.map_or(f64::NAN, |mut entrant| {
                *entrant.samples.select_nth_unstable_by(rounds / 2, f64::total_cmp).1
            })
        };
        entrants.into_iter().map(median).collect()
    }

    fn check(&mut self, job: &Job) -> Result<()> {
        if let Some(copy) = &mut self.expendable {
            self.gpu.stream.memcpy_dtod(&self.input, copy)?;
        }
        self.gpu.poison(&self.output)?;
        job()?;
        self.gpu.stream.memcpy_dtoh(&self.output, &mut self.result[..])?;
        self.gpu.stream.synchronize()?;
        require_agreement(&self.result, self.expected.as_ref().unwrap_or(&self.result))?;
        if self.expected.is_none() {
            self.expected = Some(Reals::copy_of("the expected output", &self.result)?);
        }
        Ok(())
    }

    fn fail(&mut self, contender: &str, error: &dyn std::error::Error) {
        eprintln!("error: {}, {contender}: {error}", self.name);
        self.failures += 1;
    }
}

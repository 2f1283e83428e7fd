//! Contexts.

use super::text;
use crate::failure::{Outcome, guard, natural};
use fftx::{Device, Result};

/// Where plans run.
#[derive(Clone, Default)]
pub struct Context(pub fftx::Context);

pub fn new_context() -> Box<Context> {
    Box::default()
}

impl Context {
    fn change(&mut self, change: impl FnOnce(fftx::Context) -> Result<fftx::Context>) -> Outcome<()> {
        guard(|| change(self.0.clone()).map(|changed| self.0 = changed))
    }

    pub fn copy(&self) -> Box<Self> {
        Box::new(self.clone())
    }

    pub fn set_threads(&mut self, threads: i32) -> Outcome<()> {
        self.change(|context| Ok(context.with_threads(natural("the number of threads", threads)?)))
    }

    pub fn set_route(&mut self, route: &[u8]) -> Outcome<()> {
        self.change(|context| Ok(context.with_route(text(route).parse()?)))
    }

    pub fn set_device(&mut self, device: &[u8]) -> Outcome<()> {
        self.change(|context| Ok(context.with_device(text(device).parse()?)))
    }

    pub fn set_cuda(&mut self, ordinal: i32) -> Outcome<()> {
        self.change(|context| Ok(context.with_device(Device::Cuda(natural("the GPU's number", ordinal)?))))
    }

    pub fn set_random_costs(&mut self, seed: i64, spread: f64) -> Outcome<()> {
        self.change(|context| Ok(context.with_random_costs(seed as u64, spread)))
    }
}

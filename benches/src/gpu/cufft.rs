//! Runs a schedule on the GPU, through cuFFT.

use super::device::{Gpu, Job};
use super::schedule::{Buffer, Call, Kernel, Place, Schedule, THREADS};
use crate::Result;
use crate::batch::{Batch, Direction};
use cudarc::cufft::{result as cufft, sys};
use cudarc::driver::{DeviceRepr, LaunchConfig, PushKernelArg};
use std::collections::HashMap;
use std::ptr;
use std::rc::Rc;

/// The device addresses of a case's arrays.
#[derive(Clone, Copy)]
pub struct Operands {
    pub input: u64,
    pub output: u64,
    pub symbol: u64,
}

/// Allocates and plans `schedule`.
///
/// # Safety
/// `operands` have the sizes of the schedule's case, and outlive the job.
pub unsafe fn load(gpu: &Gpu, schedule: &Schedule, operands: Operands) -> Result<Job> {
    let zeros = |&count: &usize| Ok(gpu.stream.alloc_zeros::<f64>(count)?);
    let mut buffers = schedule.scratch.iter().map(zeros).collect::<Result<Vec<_>>>()?;
    let address = |place: Place| {
        let start = match place.buffer {
            Buffer::Input => operands.input,
            Buffer::Output => operands.output,
            Buffer::Symbol => operands.symbol,
            Buffer::Scratch(index) => gpu.address(&buffers[index]),
        };
        start + (place.offset * size_of::<f64>()) as u64
    };

    let mut plans: HashMap<&Batch, Rc<Plan>> = HashMap::new();
    let mut calls: Vec<Job> = Vec::new();
    for step in &schedule.steps {
        let (from, to) = (address(step.from), address(step.to));
        calls.push(match &step.call {
            // SAFETY: a schedule stays inside its buffers, and the job below owns those that are not operands.
            Call::Kernel(kernel) => unsafe { launcher(gpu, kernel, from, to) }?,
            Call::Transform(batch) => {
                if !plans.contains_key(batch) {
                    let plan = Plan::new(gpu, batch).map_err(|error| format!("{batch:?}: {error}"))?;
                    plans.insert(batch, Rc::new(plan));
                }
                let plan = Rc::clone(&plans[batch]);
                // SAFETY: as for a kernel; and the plan gets its work area below, before the job exists.
                Box::new(move || unsafe { plan.execute(from, to) })
            }
        });
    }

    // A work area can be as large as the padded box, so the plans, which run in turn, share one.
    let work_bytes = plans.values().map(|plan| plan.work_bytes).max().unwrap_or(0);
    let work_area = zeros(&(work_bytes / size_of::<f64>() + 1))?;
    for plan in plans.values() {
        // SAFETY: the handle is alive, and the area is large enough and owned by the job.
        unsafe { cufft::set_work_area(plan.handle, gpu.address(&work_area) as _) }?;
    }
    buffers.push(work_area);
    gpu.stream.context().synchronize()?;
    Ok(Box::new(move || {
        // The calls hold only the buffers' addresses.
        let _ = &buffers;
        calls.iter().try_for_each(|call| call())
    }))
}

#[repr(C)]
struct Parameters([u32; 10]);

// SAFETY: it is plain data, laid out as the kernels' structures of `unsigned` fields are.
unsafe impl DeviceRepr for Parameters {}

/// # Safety
/// The kernel stays inside the arrays at `from` and `to`, which outlive the job.
unsafe fn launcher(gpu: &Gpu, kernel: &Kernel, from: u64, to: u64) -> Result<Job> {
    let launch = kernel.launch()?;
    let (function, stream) = (gpu.kernels.load_function(launch.name)?, gpu.stream.clone());
    let parameters = Parameters(launch.parameters);
    let grid = LaunchConfig {
        grid_dim: (launch.blocks, 1, 1),
        block_dim: (THREADS as u32, 1, 1),
        shared_mem_bytes: 0,
    };
    Ok(Box::new(move || {
        // SAFETY: every kernel takes two pointers and a structure that is a prefix of `parameters`.
        unsafe { stream.launch_builder(&function).arg(&from).arg(&to).arg(&parameters).launch(grid) }?;
        Ok(())
    }))
}

/// A cuFFT plan on the GPU's stream, without a work area.
struct Plan {
    handle: sys::cufftHandle,
    direction: Direction,
    work_bytes: usize,
}

impl Plan {
    fn new(gpu: &Gpu, batch: &Batch) -> Result<Self> {
        let kind = match batch.direction {
            Direction::RealForward => sys::cufftType::CUFFT_D2Z,
            Direction::RealInverse => sys::cufftType::CUFFT_Z2D,
            Direction::Forward | Direction::Inverse => sys::cufftType::CUFFT_Z2Z,
            Direction::RealToReal(kind) => return Err(format!("cuFFT has no {kind:?}").into()),
        };
        if !batch.is_dense() && batch.lengths.len() > 1 {
            return Err("the cuFFT peer takes several axes only in dense arrays".into());
        }
        let mut lengths: Vec<i64> = batch.lengths.iter().map(|&length| length as i64).collect();
        // With null embeddings cuFFT ignores the spacing. For pencils it ignores the embeddings' values.
        let mut embedding = lengths.clone();
        let embedding = if batch.is_dense() { ptr::null_mut() } else { embedding.as_mut_ptr() };
        let [from, to] = batch.spacing();

        gpu.stream.context().bind_to_thread()?;
        let mut plan = Self { handle: cufft::create()?, direction: batch.direction, work_bytes: 0 };
        // SAFETY: the handle is fresh, the arrays have one entry for each axis, and the stream is alive.
        unsafe {
            cufft::set_auto_allocation(plan.handle, false)?;
            plan.work_bytes = cufft::make_plan_many64(
                plan.handle,
                lengths.len() as i32,
                lengths.as_mut_ptr(),
                embedding,
                from.stride as i64,
                from.distance as i64,
                embedding,
                to.stride as i64,
                to.distance as i64,
                kind,
                batch.count as i64,
            )?;
            cufft::set_stream(plan.handle, gpu.stream.cu_stream().cast())?;
        }
        Ok(plan)
    }

    /// # Safety
    /// The plan has a work area, and the arrays cover its batch's spans.
    unsafe fn execute(&self, from: u64, to: u64) -> Result<()> {
        // SAFETY: each call matches the plan's type, and the caller vouches for the rest.
        Ok(unsafe {
            match self.direction {
                Direction::RealForward => cufft::exec_d2z(self.handle, from as _, to as _),
                Direction::RealInverse => cufft::exec_z2d(self.handle, from as _, to as _),
                Direction::Forward => cufft::exec_z2z(self.handle, from as _, to as _, -1),
                Direction::Inverse => cufft::exec_z2z(self.handle, from as _, to as _, 1),
                Direction::RealToReal(_) => unreachable!("no such plan is made"),
            }
        }?)
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: nothing uses the handle again.
        if let Err(error) = unsafe { cufft::destroy(self.handle) } {
            eprintln!("error: cannot destroy a cuFFT plan: {error}");
        }
    }
}

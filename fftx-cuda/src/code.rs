//! Kernels, compiled and loaded on a device.

use crate::cache::{self, Cache};
use crate::driver::{Gpu, Owned, Stream, Track, failed};
use crate::{Addresses, Call, Schedule, nvrtc};
use cudarc::driver::{DriverError, result, sys};
use fftx_core::{Error, Result};
use fftx_plan::kernel::Verified;
use fftx_plan::source::cuda::Launch;
use std::ffi::{CString, c_void};
use std::sync::Arc;

/// Generated code. It holds no constants of the user's, so plans with other symbols can share it.
#[derive(Debug)]
pub struct Code {
    pub(crate) schedule: Schedule,
    pub(crate) gpu: Arc<Gpu>,
    /// Each kernel's function, and the module that holds it.
    functions: Vec<(usize, Owned)>,
}

impl Code {
    /// Compiles `program`, which must be made for the processor of `gpu`, with one thread for each kernel.
    pub fn generate(program: Verified, gpu: &Arc<Gpu>) -> Result<Self> {
        let (schedule, cache, version) =
            (Schedule::new(program)?, Cache::from_environment(), nvrtc::version()?);
        let cubin = |source: &str| {
            let key = cache::key(version, gpu.architecture, source);
            cache.get(&key, || Ok(nvrtc::compile(source, gpu.architecture)?.image))
        };
        let cubins = std::thread::scope(|scope| {
            let threads: Vec<_> =
                schedule.kernels.iter().map(|(source, _)| scope.spawn(|| cubin(source))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Result<Vec<_>>>()
        })?;
        let functions = gpu.enter(|| {
            cubins
                .iter()
                .zip(&schedule.kernels)
                .map(|(cubin, (_, launch))| load(gpu, cubin, launch, version))
                .collect()
        })?;
        Ok(Self { schedule, gpu: gpu.clone(), functions })
    }

    /// The program.
    pub fn program(&self) -> &Verified {
        &self.schedule.program
    }

    /// Queues every launch on `stream`, and those of other tracks on `side`'s streams, which join it again.
    ///
    /// # Safety
    /// The context must be current, and `addresses` must be of memory that fits the program and outlives the run.
    pub(crate) unsafe fn launch(
        &self,
        addresses: Addresses<'_>,
        stream: Stream,
        side: &[Track],
    ) -> Result<()> {
        for phase in self.schedule.phases(addresses) {
            let side = &side[..phase.iter().map(|call| call.track).max().unwrap_or(0)];
            side.iter().try_for_each(|track| track.order(stream, track.stream()))?;
            let launched = phase.iter().try_for_each(|call| {
                let stream = call.track.checked_sub(1).map_or(stream, |track| side[track].stream());
                // SAFETY: by the caller's promise.
                unsafe { self.start(call, stream, call.kernel > phase[0].kernel) }
            });
            side.iter().try_for_each(|track| track.order(track.stream(), stream)).and(launched)?;
        }
        Ok(())
    }

    /// `follows` says that the launch before it on `stream` is one of this program's.
    unsafe fn start(&self, call: &Call, stream: Stream, follows: bool) -> Result<()> {
        let (function, launch) = (self.functions[call.kernel].0, &self.schedule.kernels[call.kernel].1);
        let addresses = call.addresses.iter().map(|address| std::ptr::from_ref(address).cast());
        let mut arguments: Vec<*const c_void> =
            addresses.chain([std::ptr::from_ref(&call.slab).cast()]).collect();
        // SAFETY: all zeros is a valid attribute, which says nothing.
        let mut overlap: sys::CUlaunchAttribute = unsafe { std::mem::zeroed() };
        overlap.id = sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        overlap.value.programmaticStreamSerializationAllowed = 1;
        let configuration = sys::CUlaunchConfig {
            gridDimX: launch.blocks as u32,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: launch.threads as u32,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: launch.shared_bytes as u32,
            hStream: stream.raw(),
            attrs: &mut overlap,
            // From sm_90 on, a kernel may start early, since its code waits for the one before.
            numAttrs: u32::from(follows && self.gpu.architecture >= 90),
        };
        // SAFETY: the verifier proved that the kernel stays inside its buffers, which the caller vouches for.
        unsafe {
            sys::cuLaunchKernelEx(
                &configuration,
                function as _,
                arguments.as_mut_ptr().cast(),
                std::ptr::null_mut(),
            )
        }
        .result()
        .map_err(failed("launch a kernel"))
    }
}

fn load(gpu: &Arc<Gpu>, cubin: &[u8], launch: &Launch, (major, minor): (i32, i32)) -> Result<(usize, Owned)> {
    let refused = |error: DriverError| match gpu.driver / 1000 {
        driver if driver < major => Error::Unavailable(format!(
            "NVRTC {major}.{minor} is newer than the driver, which is for CUDA {driver}: use that version's NVRTC"
        )),
        _ => failed("load a kernel")(error),
    };
    let name = CString::new(launch.name.clone()).map_err(|error| Error::Internal(error.to_string()))?;
    // SAFETY: the image is NVRTC's, and the function is used only while its module is owned.
    unsafe {
        let module = result::module::load_data(cubin.as_ptr().cast()).map_err(refused)?;
        let owned = Owned::new(gpu, module as usize, |module| sys::cuModuleUnload(module as _));
        let function = result::module::get_function(module, name).map_err(refused)?;
        let attribute = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        result::function::set_function_attribute(function, attribute, launch.shared_bytes as i32)
            .map_err(failed("reserve shared memory"))?;
        Ok((function as usize, owned))
    }
}

//! A verified program, with a function for each pass.

use crate::{Route, library, x86};
use fftx_core::Result;
use fftx_plan::kernel::Verified;

/// Runs one task of a pass. It takes the address of each buffer, and the value of each of the task's indices.
pub(crate) type Function = unsafe extern "C" fn(buffers: *const *mut u8, task: *const i64);

/// Generated code. It holds no constants of the user's, so plans with other symbols can share it.
pub struct Code {
    pub(crate) program: Verified,
    pub(crate) functions: Vec<Function>,
    /// The mapping or library that the functions lie in.
    _owner: Box<dyn Send + Sync>,
}

impl Code {
    /// Translates `program`, which must be made for the route's processor, with vectors of any width that it has.
    pub fn generate(program: Verified, route: Route) -> Result<Self> {
        route.check()?;
        let mut targets = route.processor().computing(program.target.precision).widths();
        assert!(targets.any(|target| target == program.target), "the program is for another target");
        let (functions, owner): (_, Box<dyn Send + Sync>) = if route == Route::C {
            library::build(&program).map(|(functions, library)| (functions, Box::new(library) as _))?
        } else {
            x86::assemble(&program).map(|(functions, map)| (functions, Box::new(map) as _))?
        };
        Ok(Self { program, functions, _owner: owner })
    }

    /// The program.
    pub fn program(&self) -> &Verified {
        &self.program
    }
}

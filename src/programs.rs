//! The programs of one graph on one back end: one for each set of forms that its arrays have had.

use crate::Result;
use crate::arrays::Form;
use crate::recent::Recent;
use fftx_plan::problem::Network;
use fftx_plan::table::Constants;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// This many programs, the first to be needed, stay for good. So they are found and run with no lock or count.
const PERMANENT: usize = 16;

/// What programs are made from.
pub struct Source {
    /// The first program fixes the lengths of its convolutions.
    pub network: Network,
    pub constants: Constants,
}

type Entry<Executable> = (Box<[Form]>, Arc<Executable>);

struct State<Executable> {
    source: Source,
    /// The program that was made by compiling, until the first call.
    unused: Option<Entry<Executable>>,
    later: Recent<Box<[Form]>, Arc<Executable>>,
}

pub struct Programs<Executable> {
    /// They are filled in order, under the lock.
    permanent: [OnceLock<Entry<Executable>>; PERMANENT],
    state: Mutex<State<Executable>>,
}

impl<Executable> Programs<Executable> {
    /// `first` is the program for `forms`, and has been made from `source`.
    pub fn new(source: Source, forms: &[Form], first: Executable) -> Self {
        let state = State { source, unused: Some((forms.into(), Arc::new(first))), later: Recent::default() };
        Self { permanent: std::array::from_fn(|_| OnceLock::new()), state: Mutex::new(state) }
    }

    /// Calls `run` on the program for `forms`, which `make` supplies if there is none.
    #[inline(always)]
    pub fn with(
        &self,
        forms: &[Form],
        make: impl FnOnce(&mut Source) -> Result<Executable>,
        run: impl FnOnce(&Executable) -> Result<()>,
    ) -> Result<()> {
        let held;
        run(match self.find(forms) {
            Some(executable) => executable,
            None => {
                held = self.find_or_make(forms, make)?;
                &held
            }
        })
    }

    /// The program for `forms`, if it is among those that stay.
    #[inline(always)]
    pub fn find(&self, forms: &[Form]) -> Option<&Arc<Executable>> {
        for slot in &self.permanent {
            let (known, executable) = slot.get()?;
            if known.len() == forms.len() && (0..forms.len()).all(|at| known[at] == forms[at]) {
                return Some(executable);
            }
        }
        None
    }

    #[cold]
    fn find_or_make(
        &self,
        forms: &[Form],
        make: impl FnOnce(&mut Source) -> Result<Executable>,
    ) -> Result<Arc<Executable>> {
        let State { source, unused, later } = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(executable) = self.find(forms) {
            return Ok(executable.clone());
        }
        // A caller who never has dense arrays should not pay for a symbol that is packed for them.
        let unused = unused.take().filter(|entry| *entry.0 == *forms);
        let entry = || unused.map_or_else(|| Ok((forms.into(), Arc::new(make(source)?))), Ok);
        match self.permanent.iter().find(|slot| slot.get().is_none()) {
            Some(slot) => entry().map(|entry| slot.get_or_init(|| entry).1.clone()),
            None => later.get(|known| **known == *forms, entry).cloned(),
        }
    }
}

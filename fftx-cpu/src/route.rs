//! The ways to make code for the CPU, and which of them this machine has.

use fftx_core::{Error, Result};
use fftx_plan::target::Processor;
use std::fmt;
use std::str::FromStr;

/// How code for the CPU is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Machine code for AVX-512.
    Avx512,
    /// Machine code for AVX2 with FMA.
    Avx2,
    /// C, through the system's compiler.
    C,
}

impl Route {
    /// Every route, the fastest first.
    pub const ALL: [Self; 3] = [Self::Avx512, Self::Avx2, Self::C];

    /// The fastest route that this machine has.
    pub fn best() -> Self {
        Self::ALL.into_iter().find(|route| route.check().is_ok()).unwrap_or(Self::C)
    }

    /// Checks that the processor and the host allow the route. A missing C compiler shows when code is made.
    pub fn check(self) -> Result<()> {
        if self == Self::C {
            return Ok(());
        }
        if !self.has_instructions() {
            return Err(Error::Unavailable(format!(
                "the {self} route needs instructions that this processor lacks"
            )));
        }
        crate::x86::executable(&[0]).map(drop)
    }

    fn has_instructions(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        match self {
            Self::Avx512 => {
                return is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
            }
            Self::Avx2 => return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            Self::C => {}
        }
        self == Self::C
    }

    /// What the compiler plans for on this route. C gets the widest vectors of this processor.
    pub fn processor(self) -> Processor {
        match self {
            Self::Avx512 => Processor::AVX512,
            Self::Avx2 => Processor::AVX2,
            Self::C => [Self::Avx512, Self::Avx2]
                .into_iter()
                .find(|route| route.has_instructions())
                .map_or(Processor::NARROW, Self::processor),
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::C => "c",
        })
    }
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let route = Self::ALL.into_iter().find(|route| route.to_string().eq_ignore_ascii_case(name.trim()));
        route.ok_or_else(|| Error::Invalid(format!("{name:?} is not a route: use avx512, avx2 or c")))
    }
}

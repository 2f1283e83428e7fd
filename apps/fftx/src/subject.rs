//! The plan that a command works on: a case that has a name, or a plan file.

use crate::case::Case;
use fftx::PlanFile;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub enum Subject {
    Case(Case),
    File(PathBuf),
}

impl Subject {
    /// A case wins over a file of the same name, which `./NAME` reaches. A bare word that is neither is more likely
    /// a misspelt case than a missing file.
    pub fn parse(argument: OsString) -> Result<Self, String> {
        let (text, path) = (argument.to_string_lossy(), Path::new(&argument));
        match text.parse() {
            Ok(case) => Ok(Self::Case(case)),
            Err(_) if text.contains(['.', '/']) || path.exists() => Ok(Self::File(path.into())),
            Err(cases) => Err(format!("there is no such file, and {cases}")),
        }
    }

    pub fn load(&self) -> fftx::Result<PlanFile> {
        match self {
            Self::Case(case) => {
                Ok(PlanFile { name: case.name().parse()?, graph: case.plan()?.graph().clone() })
            }
            Self::File(path) => fftx::load_spl(path),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

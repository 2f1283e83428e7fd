//! Looks for a plan in the folders of `FFTX_PATH`.

use super::Library;
use crate::codegen::interface::fingerprint;
use crate::{Context, Device, Error, Graph, PlanName, Result};
use fftx_core::file;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::ErrorKind;
use std::path::PathBuf;

pub enum Found {
    Graph(Graph),
    Library(Library),
}

/// The first folder that has the plan decides. A library there is checked against the first plan file in any.
pub fn find(context: &Context, name: &PlanName) -> Result<Found> {
    let variable = std::env::var_os("FFTX_PATH").unwrap_or_default();
    let folders: Vec<PathBuf> =
        std::env::split_paths(&variable).filter(|folder| !folder.as_os_str().is_empty()).collect();
    let (library_name, file_name) = (format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"), format!("{name}.spl"));
    let file = first(&folders, &file_name)?;
    let reach = match &file {
        None => folders.len(),
        // A library runs on the CPU.
        Some(_) if context.device != Device::Cpu => 0,
        Some((folder, _)) => folder + 1,
    };
    let Some((_, path)) = first(&folders[..reach], &library_name)? else {
        let (_, path) = file.ok_or_else(|| {
            let searched = if folders.is_empty() {
                "FFTX_PATH names no folder".into()
            } else {
                format!("neither {library_name} nor {file_name} is in the folders of FFTX_PATH, {folders:?}")
            };
            Error::Invalid(format!(
                "there is no plan named {name}: this process has not exported it, and {searched}"
            ))
        })?;
        return Ok(Found::Graph(file::load(path)?.graph));
    };
    let wanted = file.map(|(_, file)| Ok((fingerprint(&file::load(&file)?.graph), file))).transpose()?;
    // SAFETY: whoever sets `FFTX_PATH` vouches for the libraries there, as for those on the loader's own path.
    let library = unsafe { Library::open(context, &path, name) }?;
    match wanted {
        Some((wanted, file)) if wanted != library.interface.fingerprint => Err(Error::Invalid(format!(
            "the library {} was built from another plan than {}: generate and build it again, or remove one of them",
            path.display(),
            file.display()
        ))),
        _ => Ok(Found::Library(library)),
    }
}

/// The position of the first folder that has `name`, and its path there. A folder that cannot be searched might
/// hide a newer plan, so it is an error.
fn first(folders: &[PathBuf], name: &str) -> Result<Option<(usize, PathBuf)>> {
    for (position, path) in folders.iter().map(|folder| folder.join(name)).enumerate() {
        match path.symlink_metadata() {
            Ok(_) => return Ok(Some((position, path))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => return Err(Error::Io(format!("cannot look for {}: {error}", path.display()))),
        }
    }
    Ok(None)
}

//! An output file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Result, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Linux follows no more symbolic links than this.
const MAX_LINKS: usize = 40;
const BUFFER_BYTES: usize = 1 << 18;

/// A place that could be written when it was checked.
#[derive(Debug)]
pub struct Destination {
    target: PathBuf,
}

impl Destination {
    /// Checks that `path` can be written and is not the file `input`. It leaves nothing on the disk, so a
    /// run that is interrupted before it writes leaves nothing either.
    pub fn check(path: &Path, input: Option<&Path>) -> Result<Self> {
        let target = follow_links(path)?;
        let names_folder = target.to_string_lossy().ends_with(std::path::is_separator);
        ensure(!names_folder, "it names a folder, not a regular file")?;
        if let Some(existing) = metadata_if_present(&target)? {
            ensure(existing.is_file(), "it is not a regular file")?;
            // An input that cannot be opened gets its own error when it is read.
            if let Some(input) =
                input.filter(|input| same_file::is_same_file(&target, input).unwrap_or(false))
            {
                let fault =
                    format!("it is the same file as the input {}: choose another name", input.display());
                return Err(io::Error::other(fault));
            }
            // A rename would replace a file that its permissions protect.
            ensure(!existing.permissions().readonly(), "it is read-only")?;
            File::options().write(true).open(&target)?;
        }
        let destination = Self { target };
        destination.create_temporary()?;
        Ok(destination)
    }

    /// Lets `contents` fill a temporary file, and renames that over the destination.
    pub fn write<Failure: From<io::Error>>(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> std::result::Result<(), Failure>,
    ) -> std::result::Result<(), Failure> {
        let temporary = self.create_temporary()?;
        if let Some(existing) = metadata_if_present(&self.target)? {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(BUFFER_BYTES, temporary.as_file());
        contents(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.persist(&self.target).map_err(|failure| failure.error)?;
        Ok(())
    }

    fn create_temporary(&self) -> Result<NamedTempFile> {
        let folder = folder_of(&self.target);
        // Opening the file here gives it the permissions of any new file, where `tempfile` makes it private.
        tempfile::Builder::new().prefix(".fftx-").make_in(folder, |path| File::create_new(path)).map_err(
            |error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot create a file in the folder {}: {error}", folder.display()),
                )
            },
        )
    }
}

fn ensure(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(fault)) }
}

/// The file that a chain of symbolic links ends at. Unlike for `fs::canonicalize`, it need not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut target = path.to_path_buf();
    for _ in 0..=MAX_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(fs::read_link(&target)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn metadata_if_present(path: &Path) -> Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        metadata => metadata.map(Some),
    }
}

/// The library's error for a failure to write `path`.
pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> crate::Error {
    move |error| crate::Error::Io(format!("cannot write {}: {error}", path.display()))
}

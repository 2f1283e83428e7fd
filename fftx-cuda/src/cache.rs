//! Cubins on disk, named by a hash of everything that they depend on.
//!
//! An entry is its checksum followed by its bytes, and appears by a rename, so that processes can share the folder.
//! A cache that is missing, damaged or read-only costs only time.

use crate::nvrtc;
use fftx_core::Result;
use sha2::{Digest, Sha256};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The bytes that the entries may take together. The oldest go first.
const LIMIT: u64 = 256 << 20;
const EXTENSION: &str = "fftx-cubin";

/// The key of what this version of NVRTC makes of `source`.
pub fn key(version: (i32, i32), architecture: i32, source: &str) -> String {
    format!("NVRTC {version:?} {:?}\n{source}", nvrtc::options(architecture))
}

pub struct Cache {
    folder: Option<PathBuf>,
    limit: u64,
}

impl Cache {
    /// The cache in `FFTX_CACHE`, or else in the user's folder for caches. An empty `FFTX_CACHE` turns it off.
    pub fn from_environment() -> Self {
        let absolute = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = match env::var_os("FFTX_CACHE") {
            Some(folder) => Some(PathBuf::from(folder)).filter(|folder| !folder.as_os_str().is_empty()),
            None => absolute("XDG_CACHE_HOME")
                .or_else(|| Some(absolute("HOME")?.join(".cache")))
                .map(|caches| caches.join("fftx")),
        };
        Self { folder, limit: LIMIT }
    }

    /// The entry for `key`, which `make` supplies if there is no sound one.
    pub fn get(&self, key: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let Some(folder) = &self.folder else { return make() };
        let path = folder.join(hex::encode(Sha256::digest(key))).with_extension(EXTENSION);
        let checksum = |bytes: &[u8]| Sha256::new().chain_update(key).chain_update(bytes).finalize();
        if let Ok(entry) = fs::read(&path)
            && let Some((stored, bytes)) = entry.split_at_checked(Sha256::output_size())
            && checksum(bytes)[..] == *stored
        {
            return Ok(bytes.to_vec());
        }
        let bytes = make()?;
        // A failure to keep the entry is no failure of the plan.
        let _ = self.store(folder, &path, &[&checksum(&bytes), &bytes[..]].concat());
        Ok(bytes)
    }

    fn store(&self, folder: &Path, path: &Path, entry: &[u8]) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // With the same extension, a file that a killed process leaves behind ages out like any entry.
        let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder)?;
        file.write_all(entry)?;
        file.persist(path)?;

        let ours = fs::read_dir(folder)?
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION));
        let mut entries: Vec<_> = ours
            .filter_map(|entry| {
                entry.metadata().and_then(|data| Ok((data.modified()?, data.len(), entry.path()))).ok()
            })
            .collect();
        entries.sort();
        let mut total = 0;
        for (_, len, old) in entries.into_iter().rev() {
            total += len;
            if total > self.limit {
                // Another process may have removed it first.
                let _ = fs::remove_file(old);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    fn cache(folder: &Path) -> Cache {
        Cache { folder: Some(folder.into()), limit: 1000 }
    }

    fn files(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn each_version_architecture_and_source_has_its_own_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(folder.path());
        let keys =
            [key((13, 0), 90, "a"), key((13, 0), 80, "a"), key((13, 1), 90, "a"), key((13, 0), 90, "b")];
        for (number, key) in (0..).zip(keys.iter().chain(&keys)) {
            assert_eq!(cache.get(key, || Ok(vec![number])).unwrap(), [number % 4]);
        }
    }

    #[test]
    fn a_damaged_or_deleted_entry_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(folder.path());
        cache.get("key", || Ok(vec![0; 50])).unwrap();
        let path = files(folder.path()).remove(0);
        for (round, len) in [(1, 0), (2, 10), (3, 32), (4, 81)] {
            fs::write(&path, &fs::read(&path).unwrap()[..len]).unwrap();
            assert_eq!(cache.get("key", || Ok(vec![round; 50])).unwrap(), [round; 50]);
        }
        fs::remove_dir_all(folder.path()).unwrap();
        assert_eq!(cache.get("key", || Ok(vec![5])).unwrap(), [5]);
        assert_eq!(cache.get("key", || Ok(vec![6])).unwrap(), [5]);
    }

    /// The test starts itself in each process.
    #[test]
    fn eight_processes_share_an_empty_cache() {
        const MARK: &str = "FFTX_TEST_CHILD";
        if env::var_os(MARK).is_some() {
            let (cache, entry) = (Cache::from_environment(), |number: u8| vec![number; 20_000]);
            let get = |number: u8| cache.get(&number.to_string(), || Ok(entry(number))).unwrap();
            return assert!((0..20).chain(0..20).all(|number| get(number) == entry(number)));
        }
        let parent = tempfile::tempdir().unwrap();
        let (folder, mut command) = (parent.path().join("new"), Command::new(env::current_exe().unwrap()));
        command.args([std::thread::current().name().unwrap(), "--exact"]).stdout(Stdio::null());
        let children = [(); 8].map(|()| command.env(MARK, "1").env("FFTX_CACHE", &folder).spawn().unwrap());
        assert_eq!(children.map(|mut child| child.wait().unwrap().success()), [true; 8]);
        assert_eq!(files(&folder).len(), 20);
    }

    #[test]
    fn a_folder_that_cannot_be_written_costs_nothing_else() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(cache(&file.path().join("below")).get("key", || Ok(vec![7])).unwrap(), [7]);
    }

    #[test]
    fn writers_that_race_stay_within_the_limit_and_spare_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let foreign = folder.path().join("notes.txt");
        fs::write(&foreign, [0; 2000]).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    (0..40).for_each(|n| {
                        assert_eq!(
                            cache(folder.path()).get(&n.to_string(), || Ok(vec![n; 168])).unwrap(),
                            [n; 168]
                        )
                    })
                });
            }
        });
        cache(folder.path()).get("last", || Ok(vec![0; 168])).unwrap();
        assert!(foreign.exists() && files(folder.path()).len() <= 6);
    }
}

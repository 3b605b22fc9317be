//! Evaluations on disk, by the hash of all that they depend on.
//!
//! An entry is a file that is named after its key, and holds a checksum and then JSON.
//!
//! The cache is disposable, so trouble with it is never an error: an entry that cannot be read is
//! made again, and one that cannot be written is not kept.

use std::fs::{self, DirBuilder, DirEntry, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest;
use crate::files::{self, Links, MIB};

const DEFAULT_BOUND_MB: u64 = 2048;
/// How many folders the entries are spread over, by their key.
///
/// Each bucket gets an equal share of the bound, so keeping to the bound never takes a walk through
/// the whole cache.
const BUCKETS: usize = 256;
/// A file takes up a whole number of blocks of this size.
const BLOCK_BYTES: u64 = 4096;
/// The length of a SHA-256 in hexadecimal.
const CHECKSUM_BYTES: usize = 64;

/// The cache of one user. Its keys are hashes in hexadecimal.
pub struct Cache {
    /// The folder that holds the buckets.
    root: PathBuf,
    /// The most bytes that one bucket may take.
    bucket_bound: u64,
    /// The bytes that this run has added to each bucket since it last trimmed that bucket.
    added: [AtomicU64; BUCKETS],
}

/// How much the cache holds.
#[derive(Debug, Default, PartialEq)]
pub struct CacheSize {
    pub entries: usize,
    pub bytes: u64,
}

/// The file of one entry. These sort from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryFile {
    modified: SystemTime,
    bytes: u64,
    path: PathBuf,
}

/// Where the cache is: `$MUTAGRADE_CACHE`, or else a folder in the user's cache.
pub fn folder() -> Option<PathBuf> {
    if let Some(chosen) = path_from_environment("MUTAGRADE_CACHE") {
        return Some(chosen);
    }
    if let Some(caches) = path_from_environment("XDG_CACHE_HOME") {
        return Some(caches.join("mutagrade"));
    }
    let home = path_from_environment("HOME")?;
    Some(home.join(".cache/mutagrade"))
}

/// The path in an environment variable. An empty variable counts as unset.
fn path_from_environment(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name)?;
    if value.is_empty() {
        return None;
    }
    Some(PathBuf::from(value))
}

/// The most bytes that the cache may take, which `$MUTAGRADE_CACHE_MB` sets.
pub fn bound() -> u64 {
    let setting = std::env::var("MUTAGRADE_CACHE_MB").unwrap_or_default();
    let megabytes = setting.parse().unwrap_or(DEFAULT_BOUND_MB);
    megabytes.saturating_mul(MIB)
}

impl Cache {
    /// Opens the cache in [`folder`]. There is none if that folder is unknown or cannot be made.
    pub fn open() -> Option<Cache> {
        let Some(folder) = folder() else {
            tracing::debug!("there is no cache, since neither MUTAGRADE_CACHE nor HOME is set");
            return None;
        };
        match Cache::open_in(&folder, bound()) {
            Ok(cache) => {
                tracing::debug!(?folder, "opened the cache");
                Some(cache)
            }
            Err(cause) => {
                tracing::debug!(?folder, ?cause, "there is no cache, since it cannot be made");
                None
            }
        }
    }

    fn open_in(folder: &Path, bound: u64) -> io::Result<Cache> {
        // The entries have a folder of their own, so that clearing deletes nothing of the user's.
        let root = folder.join("mutagrade-entries");
        DirBuilder::new().recursive(true).mode(0o700).create(&root)?;
        Ok(Cache {
            root,
            bucket_bound: bound / BUCKETS as u64,
            added: [const { AtomicU64::new(0) }; BUCKETS],
        })
    }

    /// The value that is stored under `key`, unless it is missing or damaged.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let path = self.bucket_folder(bucket_of(key)).join(key);
        let entry = files::read(&path, Links::Refuse, self.bucket_bound).ok()?;
        let (stored_checksum, json) = entry.split_at_checked(CHECKSUM_BYTES)?;
        if stored_checksum != checksum(key, json).as_bytes() {
            tracing::debug!("ignored a damaged entry of the cache");
            return None;
        }
        serde_json::from_slice(json).ok()
    }

    /// Stores `value` under `key`, if it can.
    pub fn put(&self, key: &str, value: &impl Serialize) {
        let bytes = match self.write_entry(key, value) {
            Ok(bytes) => bytes,
            Err(cause) => {
                tracing::debug!(?cause, "could not write an entry of the cache");
                return;
            }
        };
        // Trimming lists the bucket, so it waits until enough has been added to be worth that.
        let bucket = bucket_of(key);
        let added = self.added[bucket].fetch_add(bytes, Relaxed) + bytes;
        if added > self.bucket_bound / 8 {
            self.trim(bucket);
        }
    }

    /// Counts the entries, and the bytes that they take on disk.
    pub fn size(&self) -> CacheSize {
        let mut size = CacheSize::default();
        for bucket in 0..BUCKETS {
            for file in self.files_in(bucket) {
                size.entries += 1;
                size.bytes += file.bytes;
            }
        }
        size
    }

    /// Deletes every entry.
    pub fn clear(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.root)
    }

    fn bucket_folder(&self, bucket: usize) -> PathBuf {
        self.root.join(format!("{bucket:02x}"))
    }

    /// Writes the file of an entry, and gives the bytes that it takes on disk.
    ///
    /// The file needs no draft: whoever reads half of it finds that the checksum is wrong.
    fn write_entry(&self, key: &str, value: &impl Serialize) -> io::Result<u64> {
        let json = serde_json::to_vec(value)?;
        let folder = self.bucket_folder(bucket_of(key));
        let path = folder.join(key);
        let mut file = match File::create_new(&path) {
            Ok(file) => file,
            Err(_) => {
                // Either the bucket is new, or an older entry is in the way.
                fs::create_dir_all(&folder)?;
                let _ = fs::remove_file(&path);
                File::create_new(&path)?
            }
        };
        let entry = [checksum(key, &json).as_bytes(), &json].concat();
        file.write_all(&entry)?;
        Ok(size_on_disk(entry.len() as u64))
    }

    /// Drops a bucket's oldest entries until it is within its bound.
    fn trim(&self, bucket: usize) {
        self.added[bucket].store(0, Relaxed);
        let mut files = self.files_in(bucket);
        files.sort();
        let mut total = 0;
        for file in files.into_iter().rev() {
            total += file.bytes;
            if total > self.bucket_bound {
                let _ = fs::remove_file(file.path);
            }
        }
    }

    /// The files in a bucket, less any that another run removes meanwhile.
    fn files_in(&self, bucket: usize) -> Vec<EntryFile> {
        let Ok(listing) = fs::read_dir(self.bucket_folder(bucket)) else {
            return Vec::new();
        };
        let mut files = Vec::new();
        for listed in listing.flatten() {
            if let Ok(file) = EntryFile::of(&listed) {
                files.push(file);
            }
        }
        files
    }
}

impl Drop for Cache {
    /// Trims each bucket that has grown, so that a run leaves the cache within its bound.
    fn drop(&mut self) {
        for bucket in 0..BUCKETS {
            if self.added[bucket].load(Relaxed) > 0 {
                self.trim(bucket);
            }
        }
    }
}

impl EntryFile {
    fn of(listed: &DirEntry) -> io::Result<EntryFile> {
        let metadata = listed.metadata()?;
        Ok(EntryFile {
            modified: metadata.modified()?,
            bytes: size_on_disk(metadata.len()),
            path: listed.path(),
        })
    }
}

/// The bucket of a key, which is the key's first byte.
fn bucket_of(key: &str) -> usize {
    usize::from_str_radix(&key[..2], 16).unwrap_or(0)
}

/// The checksum of an entry. It covers the key, so an entry under another's name counts as damaged.
fn checksum(key: &str, json: &[u8]) -> String {
    digest::sha256_of_parts([key.as_bytes(), json])
}

fn size_on_disk(length: u64) -> u64 {
    length.next_multiple_of(BLOCK_BYTES)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tempfile::TempDir;

    use super::*;

    /// A cache in which each bucket has room for two small entries.
    fn small_cache(folder: &TempDir) -> Cache {
        Cache::open_in(folder.path(), 2 * BLOCK_BYTES * BUCKETS as u64).unwrap()
    }

    #[test]
    fn the_last_value_under_a_key_is_kept_between_runs() {
        let folder = TempDir::new().unwrap();
        small_cache(&folder).put("ab01", &1);
        small_cache(&folder).put("ab01", &2);
        let cache = small_cache(&folder);
        assert_eq!(cache.get("ab01"), Some(2));
        assert_eq!(cache.get::<u8>("ab02"), None);
        assert_eq!(cache.size(), CacheSize { entries: 1, bytes: 4096 });
    }

    #[test]
    fn an_entry_that_is_cut_short_or_renamed_is_missing() {
        let folder = TempDir::new().unwrap();
        let cache = small_cache(&folder);
        cache.put("ab01", &123);
        let entry = fs::read(cache.root.join("ab/ab01")).unwrap();
        fs::write(cache.root.join("ab/ab01"), &entry[..entry.len() - 1]).unwrap();
        fs::write(cache.root.join("ab/ab02"), &entry).unwrap();
        assert_eq!(cache.get::<u8>("ab01"), None);
        assert_eq!(cache.get::<u8>("ab02"), None);
    }

    #[test]
    fn a_full_bucket_drops_its_oldest_entry() {
        let folder = TempDir::new().unwrap();
        let cache = small_cache(&folder);
        cache.put("ab01", &1);
        cache.put("ab02", &2);
        cache.put("cd03", &3);
        let oldest = File::open(cache.root.join("ab/ab02")).unwrap();
        oldest.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        cache.put("ab04", &4);
        let values = ["ab01", "ab02", "cd03", "ab04"].map(|key| cache.get(key));
        assert_eq!(values, [Some(1), None, Some(3), Some(4)]);
    }

    #[test]
    fn clearing_deletes_nothing_of_the_users() {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("notes.txt"), "mine").unwrap();
        let cache = small_cache(&folder);
        cache.put("ab01", &1);
        cache.clear().unwrap();
        assert_eq!(cache.size(), CacheSize { entries: 0, bytes: 0 });
        assert!(folder.path().join("notes.txt").exists());
    }
}

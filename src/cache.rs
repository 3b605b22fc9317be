//! Evaluations on disk, by the hash of all that they depend on.
//!
//! The cache is disposable, so trouble with it is never an error: an entry that cannot be read is
//! made again, and one that cannot be written is not kept.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest;
use crate::files::{self, Links, MIB};

const DEFAULT_BOUND_MB: u64 = 2048;
/// Entries are spread over this many folders by their key, and each gets its share of the bound. So
/// keeping to the bound never takes a walk through the whole cache.
const SHARDS: usize = 256;
const BLOCK: u64 = 4096;

pub struct Cache {
    entries: PathBuf,
    share: u64,
    /// What this run has added to each shard since it was last trimmed.
    added: [AtomicU64; SHARDS],
}

/// `$MUTAGRADE_CACHE`, or else a folder in the user's cache.
pub fn folder() -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let users = || set("XDG_CACHE_HOME").or_else(|| Some(set("HOME")?.join(".cache")));
    set("MUTAGRADE_CACHE").or_else(|| Some(users()?.join("mutagrade")))
}

pub fn bound() -> u64 {
    let set = std::env::var("MUTAGRADE_CACHE_MB").ok().and_then(|mb| mb.parse().ok());
    set.unwrap_or(DEFAULT_BOUND_MB).saturating_mul(MIB)
}

impl Cache {
    pub fn open() -> Option<Cache> {
        // A folder of our own inside it, so that clearing deletes nothing that a user put there.
        let entries = folder()?.join("mutagrade-entries");
        DirBuilder::new().recursive(true).mode(0o700).create(&entries).ok()?;
        Some(Cache {
            entries,
            share: bound() / SHARDS as u64,
            added: [const { AtomicU64::new(0) }; SHARDS],
        })
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let path = self.shard(shard_of(key)).join(key);
        let entry = files::read(&path, Links::Refuse, self.share).ok()?;
        let (sum, body) = entry.split_at_checked(64)?;
        serde_json::from_slice(body).ok().filter(|_| sum == checksum(key, body).as_bytes())
    }

    pub fn put(&self, key: &str, value: &impl Serialize) {
        let shard = shard_of(key);
        let write = || -> io::Result<u64> {
            let (folder, body) = (self.shard(shard), serde_json::to_vec(value)?);
            let path = folder.join(key);
            // Whoever reads half of it finds that the checksum is wrong.
            let mut file = File::create_new(&path).or_else(|_| {
                fs::create_dir_all(&folder)?;
                let _ = fs::remove_file(&path);
                File::create_new(&path)
            })?;
            file.write_all(&[checksum(key, &body).as_bytes(), &body].concat())?;
            Ok(on_disk(64 + body.len() as u64))
        };
        let Ok(size) = write() else { return };
        if self.added[shard].fetch_add(size, Relaxed) + size > self.share / 8 {
            self.trim(shard);
        }
    }

    /// How many entries there are, and the bytes that they take.
    pub fn size(&self) -> (usize, u64) {
        let all = (0..SHARDS).flat_map(|shard| contents(&self.shard(shard)));
        all.fold((0, 0), |(count, bytes), (_, size, _)| (count + 1, bytes + size))
    }

    pub fn clear(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.entries)
    }

    fn shard(&self, shard: usize) -> PathBuf {
        self.entries.join(format!("{shard:02x}"))
    }

    /// Drops a shard's oldest entries until it is within its share.
    fn trim(&self, shard: usize) {
        self.added[shard].store(0, Relaxed);
        let mut entries = contents(&self.shard(shard));
        entries.sort();
        let mut kept = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept += size;
            if kept > self.share {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        (0..SHARDS).filter(|&shard| self.added[shard].load(Relaxed) > 0).for_each(|s| self.trim(s));
    }
}

fn shard_of(key: &str) -> usize {
    usize::from_str_radix(&key[..2], 16).unwrap_or(0)
}

/// It covers the key, so that an entry under another's name counts as damaged.
fn checksum(key: &str, body: &[u8]) -> String {
    digest::sha256_of_parts([key.as_bytes(), body])
}

fn on_disk(size: u64) -> u64 {
    size.next_multiple_of(BLOCK)
}

fn contents(folder: &Path) -> Vec<(SystemTime, u64, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some((found.modified().ok()?, on_disk(found.size()), entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
}

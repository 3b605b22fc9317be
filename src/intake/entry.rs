//! One file of a folder or an archive, and what may keep the grader from reading it.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::naming;
use crate::files::{self, Links, ReadError};

/// A file in a folder or an archive. A folder is an entry too, if its files are not listed.
#[derive(Clone)]
pub struct Entry {
    /// The entry's path, with `/` between the parts and none of them `.` or `..`.
    pub name: String,
    pub content: Content,
    /// Whether the course platform marked the file as late.
    pub late: bool,
    /// What the file held, if it is ignored because its submitter has made a later attempt.
    pub superseded: Option<Content>,
}

/// Where an entry's bytes are, or why there are none to read.
#[derive(Clone)]
pub enum Content {
    OnDisk(PathBuf),
    /// A range of the scratch file that archives are unpacked into.
    Unpacked {
        spool: Arc<File>,
        start: u64,
        length: usize,
    },
    /// A file of no use in grading, which was listed and not unpacked.
    Listed,
    /// Something that is no part of anyone's work, with a few words on what it is.
    Ignored(&'static str),
    Unreadable(Obstacle),
}

impl Entry {
    pub fn new(name: String, content: Content) -> Entry {
        Entry { name, content, late: false, superseded: None }
    }

    /// Sets the file aside, as part of an attempt that a later one replaces.
    pub fn supersede(&mut self) {
        let ignored = Content::Ignored("an earlier attempt");
        self.superseded = Some(std::mem::replace(&mut self.content, ignored));
    }

    /// The entry as it was handed in, if it has been set aside by [`Entry::supersede`].
    pub fn before_it_was_superseded(&self) -> Option<Entry> {
        Some(Entry::new(self.name.clone(), self.superseded.clone()?))
    }

    /// The first part of the entry's path.
    pub fn top(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// The rest of the path after [`Entry::top`], with its leading `/`. It may be empty.
    pub fn below_top(&self) -> &str {
        &self.name[self.top().len()..]
    }

    pub fn is_ignored(&self) -> bool {
        matches!(self.content, Content::Ignored(_))
    }

    /// Why this folder or archive could not be opened, if the entry is one. It may hold anything.
    pub fn unopened(&self) -> Option<&Obstacle> {
        let Content::Unreadable(obstacle) = &self.content else { return None };
        let has_extension = naming::base(&self.name).contains('.');
        // A file is read only if it is of some use, so anything else that met a limit is a folder.
        let is_folder_over_limit = obstacle.is_limit() && naming::size_limit(&self.name).is_none();
        if !has_extension || is_folder_over_limit || naming::is_archive(&self.name) {
            return Some(obstacle);
        }
        None
    }

    /// The entry's bytes, if there are at most `limit` of them.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Obstacle> {
        match &self.content {
            Content::OnDisk(path) => Ok(files::read(path, Links::Refuse, limit)?),
            Content::Unpacked { spool, start, length } => {
                if *length as u64 > limit {
                    return Err(ReadError::TooLarge(limit).into());
                }
                let mut bytes = vec![0; *length];
                spool.read_exact_at(&mut bytes, *start).map_err(ReadError::Io)?;
                Ok(bytes)
            }
            Content::Unreadable(obstacle) => Err(obstacle.clone()),
            Content::Listed | Content::Ignored(_) => {
                Err(Obstacle::of_submitter("it is not a source file".to_owned()))
            }
        }
    }
}

/// Why an entry cannot be read.
#[derive(Clone)]
pub struct Obstacle {
    pub why: String,
    pub cause: ObstacleCause,
}

/// Whose doing an obstacle is, which decides whether it can cost the submitter a mark.
#[derive(Clone, Copy, PartialEq)]
pub enum ObstacleCause {
    /// The grader's machine. A submitter can choose names and modes, but cannot bring this about.
    Machine,
    /// One of the grader's limits. Nothing else need be wrong with the entry.
    Limit,
    Submitter,
}

impl Obstacle {
    pub fn of_submitter(why: String) -> Obstacle {
        Obstacle { why, cause: ObstacleCause::Submitter }
    }

    /// `limit` gives an amount and its unit, such as `4 nested archives`.
    pub fn over_limit(limit: &str) -> Obstacle {
        Obstacle { why: format!("it is over the limit of {limit}"), cause: ObstacleCause::Limit }
    }

    pub fn is_limit(&self) -> bool {
        self.cause == ObstacleCause::Limit
    }
}

impl From<ReadError> for Obstacle {
    fn from(error: ReadError) -> Obstacle {
        use libc::{EACCES, ELOOP, ENAMETOOLONG, ENOENT};
        let cause = match &error {
            ReadError::TooLarge(_) => ObstacleCause::Limit,
            ReadError::Link | ReadError::Special => ObstacleCause::Submitter,
            ReadError::Io(error) => match error.raw_os_error() {
                Some(EACCES | ELOOP | ENAMETOOLONG | ENOENT) => ObstacleCause::Submitter,
                _ => ObstacleCause::Machine,
            },
        };
        Obstacle { why: error.to_string(), cause }
    }
}

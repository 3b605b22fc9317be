//! One member of an archive of any kind: its entry, and how much of it is unpacked.

use std::fmt::Display;

use crate::files::{MIB, ReadError};
use crate::intake::entry::{Content, Entry, Obstacle};
use crate::intake::naming::{self, is_archive, is_clutter};
use crate::intake::spool::Spool;

/// The largest archive that is read from inside another, or from a submitter's folder.
pub const MAX_INNER_ARCHIVE: u64 = 256 * MIB;

/// How much of the member is unpacked, if it is a file that is of any use in grading.
pub fn size_limit(member: &Entry) -> Option<u64> {
    if !matches!(member.content, Content::Listed) {
        return None;
    }
    if is_archive(&member.name) {
        Some(MAX_INNER_ARCHIVE)
    } else {
        naming::size_limit(&member.name)
    }
}

/// The entry for a path as an archive spells it. A path such as `./` names nothing, and has none.
pub fn entry_for(path: &str, is_link: bool) -> Option<Entry> {
    let parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let last = *parts.last()?;
    if let Some(way_out) = parts.iter().position(|&part| part == "..") {
        let mut kept = parts[..way_out].to_vec();
        if last != ".." {
            kept.push(last);
        }
        let content = Content::Ignored("its path leads out of the archive");
        return Some(Entry::new(kept.join("/"), content));
    }
    // All that is in a folder of clutter takes the folder's name, and so is listed once.
    if let Some(clutter) = (0..parts.len()).find(|&at| is_clutter(parts[at], at > 0)) {
        return Some(Entry::new(parts[..=clutter].join("/"), Content::Ignored("clutter")));
    }
    let name = parts.join("/");
    if path.ends_with(['/', '\\']) {
        return Some(Entry::new(name + "/", Content::Ignored("a folder")));
    }
    if is_link {
        return Some(Entry::new(name, Content::Unreadable(ReadError::Link.into())));
    }
    Some(Entry::new(name, Content::Listed))
}

/// Copies a member's bytes to the spool, unless there are over `limit` of them.
pub fn keep(bytes: &[u8], limit: u64, spool: &mut Spool) -> Content {
    if bytes.len() as u64 > limit {
        return Content::Unreadable(ReadError::TooLarge(limit).into());
    }
    match spool.keep(bytes) {
        Ok(content) => content,
        Err(cause) => Content::Unreadable(ReadError::Io(cause).into()),
    }
}

pub fn damaged(cause: impl Display) -> Obstacle {
    Obstacle::of_submitter(format!("the archive is damaged or encrypted ({cause})"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::seeded;

    #[test]
    fn a_path_is_made_plain_and_what_is_no_work_is_ignored() {
        for (path, name, is_ignored) in [
            ("./ada\\src//solve.c", "ada/src/solve.c", false),
            ("/ada/solve.c", "ada/solve.c", false),
            ("ada/../../etc/solve.c", "ada/solve.c", true),
            ("ada/target/debug/solve.d", "ada/target", true),
            ("target/solve.c", "target/solve.c", false),
            ("ada\\", "ada/", true),
        ] {
            let entry = entry_for(path, false).unwrap();
            assert_eq!((entry.name.as_str(), entry.is_ignored()), (name, is_ignored), "{path}");
        }
        assert!(entry_for("./", false).is_none());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_name_leads_out_of_the_archive(path in r"[a./\\]{0,12}") {
            if let Some(entry) = entry_for(&path, false) {
                prop_assert!(!entry.name.starts_with('/'));
                prop_assert!(entry.name.split('/').all(|part| part != "." && part != ".."));
            }
        }
    }
}

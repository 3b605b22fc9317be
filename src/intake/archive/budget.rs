//! The limits on how much one download, or one submitter's archives, may unpack to.

use crate::files::MIB;
use crate::intake::entry::Obstacle;

/// How much may be unpacked, and how much has been.
pub struct Budget {
    max_entries: usize,
    max_bytes: u64,
    entries: usize,
    bytes: u64,
}

impl Budget {
    fn new(max_entries: usize, max_bytes: u64) -> Budget {
        Budget { max_entries, max_bytes, entries: 0, bytes: 0 }
    }

    pub fn for_a_download() -> Budget {
        Budget::new(500_000, 8192 * MIB)
    }

    pub fn for_a_submitter() -> Budget {
        Budget::new(50_000, 512 * MIB)
    }

    /// Counts entries and bytes against the budget. If they do not fit, nothing is counted.
    pub fn spend(&mut self, entries: usize, bytes: u64) -> Result<(), Obstacle> {
        if self.entries + entries > self.max_entries {
            return Err(Obstacle::over_limit(&format!("{} entries in all", self.max_entries)));
        }
        if self.bytes.saturating_add(bytes) > self.max_bytes {
            let limit = format!("{} MiB unpacked in all", self.max_bytes / MIB);
            return Err(Obstacle::over_limit(&limit));
        }
        self.entries += entries;
        self.bytes += bytes;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_names_its_limit_and_not_what_is_left_of_it() {
        let mut budget = Budget::new(10, 3 * MIB);
        assert!(budget.spend(9, 2 * MIB).is_ok());
        let why = budget.spend(2, 0).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 10 entries in all");
        let why = budget.spend(0, 2 * MIB).unwrap_err().why;
        assert_eq!(why, "it is over the limit of 3 MiB unpacked in all");
        assert!(budget.spend(1, MIB).is_ok());
    }
}

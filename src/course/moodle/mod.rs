//! Moodle: the names in its download, its grading worksheet, and its teams.

mod download;
mod status;
mod teams;
mod worksheet;

use super::gradebook::form::Form;
use super::gradebook::ids::{StudentMatch, Submitter};
use super::gradebook::sheet::Sheet;
use super::platform::Platform;
use crate::intake::Entry;
use crate::intake::download::{Claim, Download};

pub struct Moodle;

impl Download for Moodle {
    fn platform_name(&self) -> &'static str {
        "Moodle"
    }

    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>> {
        entries.iter().map(download::claim).collect()
    }
}

impl Platform for Moodle {
    /// A worksheet is for one assignment, so the user need not name it.
    fn gradebook_form(
        &self,
        sheet: &Sheet,
        _assignment: Option<&str>,
    ) -> Result<Option<Form>, String> {
        worksheet::form(sheet)
    }

    fn match_own_submitters<'a>(
        &self,
        submitters: &[Submitter],
        form: &'a Form,
        sheet: &Sheet,
    ) -> Vec<StudentMatch<'a>> {
        teams::match_folders(submitters, form, sheet)
    }

    /// Moodle's numbers mean nothing on another platform.
    fn has_portable_ids(&self) -> bool {
        false
    }
}

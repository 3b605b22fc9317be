//! Moodle: the names in its download, its grading worksheet, and its teams.

mod comment;
mod download;
mod status;
mod teams;
mod worksheet;

use super::gradebook::FillReport;
use super::gradebook::form::Form;
use super::gradebook::ids::{StudentMatch, Submitter};
use super::gradebook::sheet::Sheet;
use super::platform::Platform;
use crate::intake::Entry;
use crate::intake::download::{Claim, Download};

const LANGUAGE_ADVICE: &str = "The worksheet is not in English, so its drafts and locked grades \
    were not recognised. Moodle skips a locked grade itself, but look for drafts before you upload.";

const REGRADE_ADVICE: &str = "A regrade needs a fresh worksheet, since Moodle skips each row that \
    has been graded since the worksheet was downloaded.";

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

    fn comment_with_feedback(&self, cell: &str, feedback: &str) -> Option<String> {
        comment::with_feedback(cell, feedback)
    }

    fn upload_advice(&self, sheet: &Sheet, _report: &FillReport) -> Vec<&'static str> {
        if worksheet::is_in_english(sheet) {
            return vec![REGRADE_ADVICE];
        }
        vec![LANGUAGE_ADVICE, REGRADE_ADVICE]
    }

    /// Moodle's numbers mean nothing on another platform.
    fn has_portable_ids(&self) -> bool {
        false
    }
}

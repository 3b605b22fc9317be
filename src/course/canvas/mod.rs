//! Canvas: the names in its download, and its gradebook.

mod download;
mod export;
mod names;

use super::gradebook::FillReport;
use super::gradebook::form::{Form, Student};
use super::gradebook::sheet::Sheet;
use super::platform::Platform;
use crate::intake::Entry;
use crate::intake::download::{Claim, Download};

const GROUPS_ADVICE: &str = "Another name is usually a group's: Canvas's download names one member \
    of each group, and its export has no groups. Canvas gives that member's mark to the whole \
    group, so delete the other members' rows before you upload, or their cells may overwrite it. \
    If this is no group assignment, check that the download and the export belong together.";

const REVERT_ADVICE: &str = "Canvas imports every cell, so the upload reverts any mark that was \
    given since this export, in any column. If there may be one, export and grade again just \
    before you upload, or delete the other assignments' columns.";

pub struct Canvas;

impl Download for Canvas {
    fn platform_name(&self) -> &'static str {
        "Canvas"
    }

    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>> {
        download::claims(entries)
    }
}

impl Platform for Canvas {
    fn gradebook_form(
        &self,
        sheet: &Sheet,
        assignment: Option<&str>,
    ) -> Result<Option<Form>, String> {
        export::form(sheet, assignment)
    }

    fn is_known_by_titles(&self, sheet: &Sheet) -> bool {
        export::StudentColumns::find(sheet).is_some()
    }

    fn is_another_name(&self, name_in_download: &str, student: &Student) -> bool {
        names::differ(name_in_download, &student.name)
    }

    fn upload_advice(&self, _sheet: &Sheet, report: &FillReport) -> Vec<&'static str> {
        if report.other_names.is_empty() {
            return vec![REVERT_ADVICE];
        }
        vec![GROUPS_ADVICE, REVERT_ADVICE]
    }
}

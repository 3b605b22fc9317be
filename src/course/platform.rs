//! What the grader needs to know of a course platform.

use super::gradebook::FillReport;
use super::gradebook::form::{Form, Student};
use super::gradebook::ids::{IdColumn, StudentMatch, Submitter};
use super::gradebook::sheet::Sheet;
use crate::intake::download::Download;

/// A course platform: how its download names entries ([`Download`]), and its gradebook.
///
/// A platform whose gradebook is not filled in needs none of these methods.
pub trait Platform: Download {
    /// Where this platform keeps things in `sheet`, or `None` if the sheet is not its gradebook.
    ///
    /// `assignment` is the user's name for the column to fill. The error is for a gradebook of this
    /// platform that cannot be filled in, and says what to do about it.
    fn gradebook_form(
        &self,
        _sheet: &Sheet,
        _assignment: Option<&str>,
    ) -> Result<Option<Form>, String> {
        Ok(None)
    }

    /// Whether the titles of the sheet's columns show that it is this platform's gradebook.
    ///
    /// Such a platform is asked for the form before those that go by the shape of the cells.
    fn is_known_by_titles(&self, _sheet: &Sheet) -> bool {
        false
    }

    /// Finds submitters from this platform's download in this platform's gradebook.
    ///
    /// There is a match for each submitter, in their order.
    fn match_own_submitters<'a>(
        &self,
        submitters: &[Submitter],
        form: &'a Form,
        sheet: &Sheet,
    ) -> Vec<StudentMatch<'a>> {
        let ids = IdColumn::new(form.id_column, form, sheet);
        submitters.iter().map(|submitter| ids.find(submitter.id)).collect()
    }

    /// Whether a name in this platform's download is clearly not that of the student with its id.
    fn is_another_name(&self, _name_in_download: &str, _student: &Student) -> bool {
        false
    }

    /// A cell of the form's comment column with the feedback in it, or `None` if it must stay.
    fn comment_with_feedback(&self, _cell: &str, _feedback: &str) -> Option<String> {
        None
    }

    /// What the user must know before they upload the filled-in sheet, in paragraphs.
    fn upload_advice(&self, _sheet: &Sheet, _report: &FillReport) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether the ids in this platform's download may be looked for in another's gradebook.
    fn has_portable_ids(&self) -> bool {
        true
    }
}

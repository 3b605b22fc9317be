//! The user's gradebook file: reading it, recognising its platform, and writing it back.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::fill;
use super::fill_report::FillReport;
use super::form::Form;
use super::lateness::{self, LatenessReport};
use super::matching;
use super::roster::{self, Enrolled};
use super::sheet::Sheet;
use crate::course::platform::Platform;
use crate::course::platforms;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::intake::FileNote;
use crate::results::{Plan, RunResults};

/// The name of the filled-in gradebook among the results.
pub const FILE: &str = "gradebook.csv";

/// A gradebook whose platform has been recognised.
pub struct Gradebook {
    platform: &'static dyn Platform,
    sheet: Sheet,
    form: Form,
}

impl Gradebook {
    /// `assignment` names the column to fill, in a gradebook that has several.
    pub fn read(path: &Path, assignment: Option<&str>) -> Result<Gradebook, Error> {
        let bytes = files::read(path, Links::Follow, 64 * MIB)
            .map_err(|cause| Error::unreadable(path, cause))?;
        Gradebook::parse(&bytes, assignment)
            .map_err(|why| Error::Input(format!("{}: {why}", path.display())))
    }

    fn parse(bytes: &[u8], assignment: Option<&str>) -> Result<Gradebook, String> {
        let sheet = Sheet::parse(bytes).map_err(|cause| cause.to_string())?;
        sheet.check_quotes()?;
        let mut candidates = platforms::ALL.to_vec();
        // Titles are surer than the shape of the cells, so a platform that knows them goes first.
        candidates.sort_by_key(|platform| !platform.is_known_by_titles(&sheet));
        for platform in candidates {
            let Some(form) = platform.gradebook_form(&sheet, assignment)? else { continue };
            tracing::debug!(
                platform = platform.platform_name(),
                column = sheet.title(form.grade_column),
                out_of = form.scale.out_of,
                students = form.students.len(),
                "recognised a gradebook"
            );
            return Ok(Gradebook { platform, sheet, form });
        }
        Err(platforms::UNKNOWN_GRADEBOOK.to_owned())
    }

    /// The days begun since the work was due, by the id of each submitter who is late.
    ///
    /// It is empty for a platform that gives lateness in its download.
    pub fn days_late(&self, plan: &Plan) -> BTreeMap<String, u32> {
        self.lateness(&plan.files).days
    }

    /// A line for each submitter of whom [`Gradebook::days_late`] is not certain, with the reason.
    pub fn lateness_doubts(&self, plan: &Plan) -> Vec<String> {
        self.lateness(&plan.files).doubts
    }

    fn lateness(&self, files: &[FileNote]) -> LatenessReport {
        if !self.form.has_lateness {
            return LatenessReport::default();
        }
        let submitters = matching::owners_of(files);
        let matches = matching::match_all(&submitters, self.platform, &self.form, &self.sheet);
        let platform = Some(self.platform.platform_name());
        let downloaded = files.iter().filter(|it| it.decides_lateness && it.platform == platform);
        lateness::read(&submitters, &matches, &downloaded.map(|it| it.submitter.as_str()).collect())
    }

    /// Each of the gradebook's students, with the submitter whose mark they get.
    pub fn roster(&self, plan: &Plan) -> Vec<Enrolled> {
        let submitters = matching::owners_of(&plan.files);
        let matches = matching::match_all(&submitters, self.platform, &self.form, &self.sheet);
        roster::of(&self.form.students, &submitters, &matches)
    }

    /// Enters a run's marks, and reports what was entered and what was not.
    ///
    /// `feedback` has the page, if there is one, for each row of the run's tally.
    pub fn fill(&mut self, run: &RunResults, feedback: &[Option<String>]) -> FillReport {
        fill::enter_marks(run, feedback, self.platform, &self.form, &mut self.sheet)
    }

    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.sheet.write(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::Handling;

    /// The lateness of the Moodle folders with these names and numbers.
    fn lateness_of(csv: &str, folders: &[(&str, &str)]) -> LatenessReport {
        let mut files = Vec::new();
        for &(name, id) in folders {
            files.push(FileNote {
                submitter: id.to_owned(),
                path: "a.py".to_owned(),
                handling: Handling::Graded,
                why: String::new(),
                name: Some(name.to_owned()),
                platform: Some("Moodle"),
                decides_lateness: true,
            });
        }
        Gradebook::parse(csv.as_bytes(), None).unwrap().lateness(&files)
    }

    #[test]
    fn a_team_is_as_late_as_its_least_late_member() {
        let csv = "Identifier,Full name,Status,Group,Grade,Maximum grade\n\
                   Participant 1,Ada,Submitted - 2 days 3 hours late,Red,,10\n\
                   Participant 2,Ben,Submitted - 3 hours late,Red,,10\n\
                   Participant 3,Cy,Submitted,Blue,,10\n";
        let report = lateness_of(csv, &[("Red", "3"), ("Blue", "1")]);
        assert_eq!(report.days, BTreeMap::from([("3".to_owned(), 1)]));
        assert_eq!(
            report.doubts,
            ["Red (3): its members differ in lateness, so the least late counts"]
        );
    }

    #[test]
    fn lateness_that_cannot_be_read_is_told() {
        let csv = "ID,Name,Status,Bewertung,Bestwertung\n\
                   Teilnehmer/in1,Ada,Abgegeben - 2 Tage zu spät,,10\n\
                   Teilnehmer/in2,Ben,Abgegeben,,10\n";
        let report = lateness_of(csv, &[("Ada", "1"), ("Ben", "2"), ("Cy", "3")]);
        assert!(report.days.is_empty());
        assert_eq!(
            report.doubts,
            [
                "Ada (1): taken as on time, since only a status in English is read",
                "Cy (3): taken as on time, since no row is certainly theirs"
            ]
        );
    }

    fn platform_of(csv: &str) -> Result<&'static str, String> {
        Gradebook::parse(csv.as_bytes(), None).map(|book| book.platform.platform_name())
    }

    #[test]
    fn each_gradebook_is_its_own_platforms() {
        assert_eq!(platform_of("Student,ID,Lab (7)\nPoints Possible,,10\n"), Ok("Canvas"));
        assert_eq!(platform_of("Identifier,Grade,Maximum grade\nP 1,,10\n"), Ok("Moodle"));
        assert_eq!(platform_of("a,b,c\nd,e,f\n").unwrap_err(), platforms::UNKNOWN_GRADEBOOK);
    }

    #[test]
    fn titles_count_for_more_than_the_shape_of_the_cells() {
        let shaped_like_a_worksheet = "ID,Student,Lab (7),Exam (8)\n1,Ada,5,10\n";
        assert!(platform_of(shaped_like_a_worksheet).unwrap_err().contains("Points Possible"));
    }
}

//! How late each submitter is, by a gradebook that says so.

use std::collections::{BTreeMap, HashSet};

use super::form::{Lateness, Student};
use super::ids::{StudentMatch, Submitter};

/// What a gradebook says of its submitters' lateness.
#[derive(Default)]
pub struct LatenessReport {
    /// The days begun, by the id of each submitter who is late.
    pub days: BTreeMap<String, u32>,
    /// A line for each submitter whose lateness is not certain, with what was taken for it.
    pub doubts: Vec<String>,
}

/// Reads the lateness in each submitter's rows. `matches` has a match for each submitter.
///
/// A row dates only the work in its platform's download. `downloaded` has the ids of the submitters
/// for whom that work counts.
pub fn read(
    submitters: &[Submitter],
    matches: &[StudentMatch],
    downloaded: &HashSet<&str>,
) -> LatenessReport {
    let mut report = LatenessReport::default();
    for (submitter, found) in submitters.iter().zip(matches) {
        match found {
            StudentMatch::Found(students) if !downloaded.contains(submitter.id) => {
                if students.iter().any(|student| student.lateness != Lateness::OnTime) {
                    let why = "taken as on time, since the work that counts is not from the \
                               platform's download";
                    report.doubt(submitter, why);
                }
            }
            StudentMatch::Found(students) => report.add(submitter, students),
            StudentMatch::NotFound | StudentMatch::InDoubt(_) => {
                report.doubt(submitter, "taken as on time, since no row is certainly theirs");
            }
        }
    }
    report
}

impl LatenessReport {
    /// A team has one mark, so where an extension makes its members differ, the least late counts.
    fn add(&mut self, submitter: &Submitter, students: &[&Student]) {
        let mut days = Vec::new();
        for student in students {
            match student.lateness {
                Lateness::OnTime => days.push(0),
                Lateness::Days(late) => days.push(late),
                Lateness::Unknown => {
                    let why = "taken as on time, since only a status in English is read";
                    return self.doubt(submitter, why);
                }
            }
        }
        let least = days.iter().copied().min().unwrap_or(0);
        if days.iter().any(|&late| late != least) {
            self.doubt(submitter, "its members differ in lateness, so the least late counts");
        }
        if least > 0 {
            self.days.insert(submitter.id.to_owned(), least);
        }
    }

    fn doubt(&mut self, submitter: &Submitter, why: &str) {
        self.doubts.push(format!("{}: {why}", submitter.label()));
    }
}

//! Reading the submitters out of Gradescope's `submission_metadata.yml`, which looks like this:
//!
//! ```yaml
//! submission_1:
//!   :submitters:
//!   - :name: Ada Lee
//!     :sid: '00042'
//!     :email: ada@example.edu
//! ```

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser};

use crate::intake::download::Person;

/// The submitters of each submission that has any, by the name of its folder.
pub type Roster = BTreeMap<String, Vec<Person>>;

/// Reads the roster. Values are taken as written, so the id `00042` keeps its zeros.
pub fn parse(yaml: &str) -> Result<Roster, String> {
    let document = without_document_markers(yaml);
    let mut reader = RosterReader::default();
    for event in Parser::new_from_str(&document) {
        let (event, _span) = event.map_err(|cause| cause.to_string())?;
        reader.read(event);
    }
    Ok(reader.roster)
}

/// The text without the lines that start and end a YAML document, so that it is all one document.
fn without_document_markers(yaml: &str) -> String {
    let mut document = String::new();
    for line in yaml.lines() {
        if !matches!(line.trim_end(), "..." | "---") {
            document.push_str(line);
            document.push('\n');
        }
    }
    document
}

/// A YAML mapping or sequence that has started and not yet ended.
enum OpenCollection {
    /// `key` is the key whose value is being read. While there is none, a key comes next.
    Mapping {
        key: Option<String>,
    },
    Sequence,
}

/// Builds a roster from the YAML parser's events.
#[derive(Default)]
struct RosterReader {
    /// The collections around the next event, the outermost first.
    open: Vec<OpenCollection>,
    /// The fields so far of the submitter who is being read.
    fields: BTreeMap<String, String>,
    /// The first email address that each student id was seen with.
    email_by_student_id: BTreeMap<String, String>,
    roster: Roster,
}

impl RosterReader {
    fn read(&mut self, event: Event) {
        match event {
            Event::MappingStart(..) => self.open.push(OpenCollection::Mapping { key: None }),
            Event::SequenceStart(..) => self.open.push(OpenCollection::Sequence),
            Event::Scalar(text, ..) => self.read_scalar(text.into_owned()),
            Event::MappingEnd | Event::SequenceEnd => {
                if self.is_in_a_submitter() {
                    self.add_submitter();
                }
                self.open.pop();
                self.end_value();
            }
            _ => self.end_value(),
        }
    }

    /// Takes a scalar as a mapping's next key, or as the value of the key before it.
    fn read_scalar(&mut self, text: String) {
        let Some(OpenCollection::Mapping { key }) = self.open.last_mut() else { return };
        let Some(field) = key.take() else {
            *key = Some(text);
            return;
        };
        let is_null = matches!(text.trim(), "" | "~" | "null");
        if self.is_in_a_submitter() && !is_null {
            self.fields.insert(field, text);
        }
    }

    /// Notes that a value has ended, so that a key comes next.
    fn end_value(&mut self) {
        if let Some(OpenCollection::Mapping { key }) = self.open.last_mut() {
            *key = None;
        }
    }

    /// Whether the innermost collection is an item in a submission's list of `:submitters`.
    fn is_in_a_submitter(&self) -> bool {
        match &self.open[..] {
            [_, OpenCollection::Mapping { key }, OpenCollection::Sequence, _] => {
                key.as_deref() == Some(":submitters")
            }
            _ => false,
        }
    }

    /// Adds the submitter whose fields have all been read.
    fn add_submitter(&mut self) {
        let Some(OpenCollection::Mapping { key: Some(submission) }) = self.open.first() else {
            return;
        };
        let submission = submission.clone();
        let mut fields = std::mem::take(&mut self.fields);
        let id = self.choose_id(fields.remove(":sid"), fields.remove(":email"));
        let people = self.roster.entry(submission.clone()).or_default();
        let id = id.unwrap_or_else(|| format!("{submission}_{}", people.len() + 1));
        people.push(Person { id, name: fields.remove(":name") });
    }

    /// A person's student id, or their email address if they have no id of their own.
    ///
    /// A placeholder such as `N/A` may be several people's id. The first of them keeps it.
    fn choose_id(&mut self, student_id: Option<String>, email: Option<String>) -> Option<String> {
        let Some(student_id) = student_id else { return email };
        let Some(email) = email else { return Some(student_id) };
        let first_email =
            self.email_by_student_id.entry(student_id.clone()).or_insert_with(|| email.clone());
        if *first_email == email { Some(student_id) } else { Some(email) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::seeded;

    /// The ids of one submission's submitters, each of whom is given as a YAML mapping.
    fn ids(submitters: &[&str]) -> Vec<String> {
        let yaml = format!("s:\n  :submitters: [{}]\n", submitters.join(", "));
        parse(&yaml).unwrap()["s"].iter().map(|person| person.id.clone()).collect()
    }

    #[test]
    fn the_id_is_the_students_or_else_the_email_or_else_a_place_in_the_team() {
        let team = ["{':sid': 00042, ':email': a}", "{':sid': ~, ':email': b}", "{':name': Cy}"];
        assert_eq!(ids(&team), ["00042", "b", "s_3"]);
    }

    #[test]
    fn two_people_never_share_a_placeholder() {
        let ada = "{':sid': N/A, ':email': ada}";
        assert_eq!(ids(&[ada, "{':sid': N/A, ':email': ben}", ada]), ["N/A", "ben", "N/A"]);
    }

    #[test]
    fn only_a_submissions_own_submitters_are_read() {
        let yaml = "---\ns:\n  :history:\n  - :submitters:\n    - :sid: old\n  :results:\n  \
                    - :name: a test\n...\n  :submitters:\n  - :sid: new\n";
        assert_eq!(parse(yaml).unwrap()["s"], [Person { id: "new".to_owned(), name: None }]);
    }

    #[test]
    fn broken_yaml_is_an_error() {
        assert!(parse("s: [").is_err());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_roster_that_gradescope_writes_is_read_back(
            team in prop::collection::vec(("[0-9]{1,8}", "[A-Zé][a-z:#' ]{0,10}"), 1..4),
        ) {
            let mut yaml = "---\nsubmission_1:\n  :submitters:\n".to_owned();
            let mut people = Vec::new();
            for (id, name) in team {
                yaml += &format!("  - :name: \"{name}\"\n    :sid: {id}\n");
                people.push(Person { id, name: Some(name) });
            }
            prop_assert_eq!(&parse(&yaml).unwrap()["submission_1"], &people);
        }
    }
}

//! Gradescope's `submission_metadata.yml`.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser};

#[derive(Clone)]
pub struct Person {
    pub id: String,
    pub name: Option<String>,
}

/// An open mapping or sequence.
enum Open {
    /// With the key whose value is being read, if there is one.
    Mapping(Option<String>),
    Sequence,
}

/// The submitters of each submission. Values are taken as written, so the id `00042` keeps its zeros.
pub fn parse(yaml: &str) -> Result<BTreeMap<String, Vec<Person>>, String> {
    let whole: String = yaml
        .lines()
        .filter(|line| !matches!(line.trim_end(), "..." | "---"))
        .flat_map(|line| [line, "\n"])
        .collect();
    let mut emails: BTreeMap<String, String> = BTreeMap::new();
    let mut roster: BTreeMap<String, Vec<Person>> = BTreeMap::new();
    let (mut open, mut fields): (Vec<Open>, BTreeMap<String, String>) = Default::default();
    for event in Parser::new_from_str(&whole) {
        let in_a_submitter = matches!(&open[..], [_, Open::Mapping(Some(key)), Open::Sequence, _] if key == ":submitters");
        match (event.map_err(|cause| cause.to_string())?.0, open.last_mut()) {
            (Event::MappingStart(..), _) => {
                open.push(Open::Mapping(None));
                continue;
            }
            (Event::SequenceStart(..), _) => {
                open.push(Open::Sequence);
                continue;
            }
            (Event::Scalar(text, ..), Some(Open::Mapping(key @ None))) => {
                *key = Some(text.into_owned());
                continue;
            }
            (Event::Scalar(text, ..), Some(Open::Mapping(Some(key))))
                if in_a_submitter && !matches!(text.trim(), "" | "~" | "null") =>
            {
                fields.insert(key.clone(), text.into_owned());
            }
            (Event::MappingEnd | Event::SequenceEnd, _) => {
                if let (true, Some(Open::Mapping(Some(submission)))) =
                    (in_a_submitter, open.first())
                {
                    // A placeholder such as `N/A` may be several people's id.
                    let email = fields.remove(":email");
                    let is_theirs = |sid: &String| {
                        email.as_ref().is_none_or(|own| {
                            emails.entry(sid.clone()).or_insert(own.clone()) == own
                        })
                    };
                    let id = fields.remove(":sid").filter(is_theirs).or(email);
                    let people = roster.entry(submission.clone()).or_default();
                    let id = id.unwrap_or_else(|| format!("{submission}_{}", people.len() + 1));
                    people.push(Person { id, name: std::mem::take(&mut fields).remove(":name") });
                }
                open.pop();
            }
            _ => {}
        }
        // A value has ended, so a key comes next.
        if let Some(Open::Mapping(key)) = open.last_mut() {
            *key = None;
        }
    }
    Ok(roster)
}

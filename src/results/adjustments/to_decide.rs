//! What an instructor may want to decide on after a run: each mistake, and all that needs a person.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use super::changes::how_late;
use super::decision::{Decision, Subject};
use crate::results::detail::Detail;
use crate::results::record::Record;
use crate::results::run::RunResults;
use crate::text;
use crate::verdict::Verdict;

/// How many of those who make a mistake are named.
const NAMES_SHOWN: usize = 3;
/// The most characters of a message that describe a failure.
const MESSAGE_SHOWN: usize = 200;

/// One thing to decide on.
pub struct Topic<'a> {
    /// None for something that is nobody's, such as a file whose owner is not clear.
    pub subject: Option<Subject>,
    pub case: Option<String>,
    /// What the instructor has already decided.
    pub decision: Option<&'a Decision>,
    /// The submitters whom it concerns, as they are named to the user.
    pub people: Vec<String>,
    pub about: String,
}

/// Lists the topics in the order in which they were added, and each subject once for each case.
#[derive(Default)]
struct Topics<'a> {
    list: Vec<Topic<'a>>,
    places: HashMap<(Subject, Option<String>), usize>,
}

/// Each mistake that people made, the commonest first; then what needs a person, and who is late.
///
/// Every decision of the run is in the list too, so that the list can take the place of the sheet
/// that they came from.
pub fn list(run: &RunResults) -> io::Result<Vec<Topic<'_>>> {
    let mut topics = Topics::default();
    topics.add_failures(run)?;
    topics.add_what_needs_a_person(run);
    topics.add_late_submitters(run);
    for (place, decision) in run.plan.adjustments.decisions.iter().enumerate() {
        let topic = topics.add_decision(decision, run);
        if let Some(why) = run.why_unused(place) {
            topic.add_remark(&why);
        }
    }
    let mut list = topics.list;
    list.sort_by_key(|topic| match topic.subject {
        Some(Subject::Mistake(_)) => Reverse(topic.people.len() + 1),
        _ => Reverse(0),
    });
    Ok(list)
}

impl<'a> Topics<'a> {
    /// The topic of a subject and a case, which is added if it is new.
    fn topic(&mut self, subject: Subject, case: Option<&str>) -> &mut Topic<'a> {
        let case = case.map(str::to_owned);
        let next_place = self.list.len();
        let place = *self.places.entry((subject.clone(), case.clone())).or_insert(next_place);
        if place == next_place {
            self.list.push(Topic::new(Some(subject), case));
        }
        &mut self.list[place]
    }

    fn submitters_topic(
        &mut self,
        id: &str,
        case: Option<&str>,
        run: &RunResults,
    ) -> &mut Topic<'a> {
        let topic = self.topic(Subject::Submitter(id.to_owned()), case);
        topic.people = run.tally.row_of(id).map(|row| row.label()).into_iter().collect();
        topic
    }

    /// Adds each mistake. Work that never ran has no mistake to share, so it is its submitter's topic.
    fn add_failures(&mut self, run: &RunResults) -> io::Result<()> {
        if run.tally.rows.iter().all(|row| row.is_model) {
            return Ok(());
        }
        for stored in run.records() {
            let (record, detail) = stored?;
            let has_failed =
                !matches!(record.verdict, Verdict::Pass | Verdict::Missing | Verdict::Error);
            if !has_failed || record.reply.is_some() {
                continue;
            }
            let case = Some(record.case.as_str());
            let topic = match record.mistake_name() {
                Some(name) => {
                    let topic = self.topic(Subject::Mistake(name.to_owned()), case);
                    topic.people.extend(run.tally.row_of(&record.submitter).map(|row| row.label()));
                    topic
                }
                None => self.submitters_topic(&record.submitter, case, run),
            };
            if topic.about.is_empty() {
                topic.about = describe(&record, detail);
            }
        }
        Ok(())
    }

    fn add_what_needs_a_person(&mut self, run: &RunResults) {
        let said_with_decisions = run.mistakes_nobody_makes();
        for item in run.attention() {
            if said_with_decisions.iter().any(|said| said.why == item.why) {
                continue;
            }
            // An item is about a case or about a file.
            let named_case = run.plan.cases.iter().find(|case| case.id == item.about);
            let case = named_case.or(run.plan.only_case()).map(|case| case.id.as_str());
            let why = match named_case {
                Some(_) => item.why.into_owned(),
                None => format!("{}: {}", item.about, item.why),
            };
            if item.submitter.is_empty() {
                self.list.push(Topic { about: why, ..Topic::new(None, case.map(str::to_owned)) });
            } else {
                self.submitters_topic(item.submitter, case, run).add_remark(&why);
            }
        }
    }

    /// Adds those who may want an extension.
    fn add_late_submitters(&mut self, run: &RunResults) {
        let adjustments = &run.plan.adjustments;
        if adjustments.late_penalty == 0.0 {
            return;
        }
        // A row with no case would also apply to the assignments that other runs grade.
        let is_a_part = run.plan.cases.len() < run.plan.suite_cases;
        let cases: Vec<Option<&str>> = if is_a_part || run.plan.only_case().is_some() {
            run.plan.cases.iter().map(|case| Some(case.id.as_str())).collect()
        } else {
            vec![None]
        };
        for row in run.tally.rows.iter().filter(|row| row.late) {
            let days = adjustments.days_reported(&row.submitter);
            for &case in &cases {
                self.submitters_topic(&row.submitter, case, run).add_remark(&how_late(days));
            }
        }
    }

    /// Puts a decision in its subject's topic, or in a further one if that has a decision already.
    fn add_decision(&mut self, decision: &'a Decision, run: &RunResults) -> &mut Topic<'a> {
        let Decision { subject, case, .. } = decision;
        // In a run of one case, that case's topic also takes a decision that is for every case.
        let topic_case = case.clone().or(run.plan.only_case().map(|only| only.id.clone()));
        let key = (subject.clone(), topic_case);
        let free = self.places.get(&key).filter(|&&place| self.list[place].decision.is_none());
        let place = free.copied().unwrap_or(self.list.len());
        if place == self.list.len() {
            self.list.push(Topic::new(Some(subject.clone()), None));
        }
        let topic = &mut self.list[place];
        topic.decision = Some(decision);
        topic.case = case.clone();
        // The submitter of a row that was left aside has not been looked up.
        if let Subject::Submitter(id) = subject
            && run.plan.grades_a_case_of(decision)
        {
            topic.people = run.tally.row_of(id).map(|row| row.label()).into_iter().collect();
        }
        topic
    }
}

impl<'a> Topic<'a> {
    fn new(subject: Option<Subject>, case: Option<String>) -> Topic<'a> {
        Topic { subject, case, decision: None, people: Vec::new(), about: String::new() }
    }

    fn add_remark(&mut self, remark: &str) {
        if !self.about.is_empty() {
            self.about += " | ";
        }
        self.about += remark;
    }

    /// The first few of the people, in words.
    pub fn who(&self) -> String {
        let named = &self.people[..self.people.len().min(NAMES_SHOWN)];
        let mut who = named.join("; ");
        if self.people.len() > named.len() {
            who += &format!("; and {} more", self.people.len() - named.len());
        }
        who
    }
}

/// A message's first line. Where that only says where the fault is, the reason follows it.
fn gist(message: &str) -> String {
    let mut lines = message.trim_start().lines();
    let first = lines.next().unwrap_or_default();
    let reason = if first.starts_with("File \"") {
        lines.find(|line| line.starts_with(char::is_alphabetic))
    } else if first.ends_with([':', ',']) && !first.contains("error") {
        // A C compiler starts with a line such as `a.c: In function 'solve':`.
        lines.find(|line| line.contains("error: "))
    } else {
        None
    };
    match reason {
        Some(reason) => format!("{}: {reason}", first.trim_end_matches([':', ','])),
        None => first.to_owned(),
    }
}

/// A line on how a record failed.
fn describe(record: &Record, detail: Option<&Detail>) -> String {
    let behaviour = detail.and_then(|detail| detail.behaviour.as_deref());
    let gist = gist(&record.message);
    let what = text::shorten(behaviour.unwrap_or(&gist), MESSAGE_SHOWN);
    let mut about = format!("{}: {what}", record.verdict);
    if let Some(repair) = &record.repair {
        about += &format!(" | In the first answer, {}", repair.in_words());
    }
    if let Some(hint) = &record.hint {
        about += &format!(" | Its hint: {hint}");
    }
    about
}

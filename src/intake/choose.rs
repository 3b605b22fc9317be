//! Which of a submitter's files answers which case, and what becomes of the rest.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::helpers::assemble;
use super::naming::{self, base, case_named_by};
use super::source::Source;
use super::tree::{self, Content, Entry, Obstacle};
use super::{Bundle, Wanted};
use crate::submission::{Answer, Code, Language, Submission};
use crate::suite::Case;
use crate::{build, digest, text};

/// No honest submission has more source files than this.
const MAX_SOURCES: usize = 500;
const LISTED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handling {
    Graded,
    Ignored,
    NeedsAPerson,
}

/// What became of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// Empty if the file is nobody's.
    pub submitter: String,
    pub path: String,
    pub handling: Handling,
    pub why: String,
}

/// One submitter's answer to one case.
pub struct Slot {
    pub submission: Submission,
    /// A library, which is to take the place of the submission's answer once it is read.
    library: Option<Entry>,
}

impl Slot {
    pub fn is_missing(&self) -> bool {
        self.library.is_none() && matches!(self.submission.answer, Answer::Missing(_))
    }

    pub fn read(&self) -> Submission {
        let Some(library) = &self.library else { return self.submission.clone() };
        let answer = match library.read(Language::Prebuilt.size_limit()) {
            Ok(bytes) => Answer::Code(Code::new(Language::Prebuilt, &bytes)),
            Err(obstacle) => blocked(&library.name, &obstacle),
        };
        Submission { answer, ..self.submission.clone() }
    }
}

/// The answer in one file that the user has named, with whatever helpers lie beside it.
pub fn single(path: &Path, case: &Case) -> Submission {
    let (name, folder) = (text::file_name(path), path.parent().unwrap_or(path));
    let mut files = vec![Entry::new(name.clone(), Content::OnDisk(path.to_owned()))];
    let text = Source::read(&files[0]).map(|source| source.text().to_owned()).unwrap_or_default();
    // Most files mention nothing that could be a helper, and their folder may be a large one.
    if ["mod ", "import ", "#include", "include!", "crate::"].iter().any(|sign| text.contains(sign))
    {
        files.extend(tree::around(folder).into_iter().filter(|other| other.name != name));
    }
    let bundle = Bundle { submitter: text::file_name(folder), name: None, files };
    let mut sources: Vec<Source> =
        bundle.files.iter().filter_map(Source::read).take(MAX_SOURCES).collect();
    // A neighbour with a solve of its own may be someone else's answer. Only a crate's root may use one.
    if !matches!(&*name, "lib.rs" | "main.rs") {
        sources.retain(|source| source.entry.name == name || !source.may_be_an_answer());
    }
    let mut chooser = Chooser { bundle: &bundle, sources: &sources, fates: HashMap::new() };
    chooser.take(&sources[0], case).read()
}

pub fn slots(bundle: &Bundle, wanted: Wanted, notes: &mut Vec<Note>) -> Vec<Slot> {
    // Cargo would run a build script. Here it is only a file that defines no solve.
    let sources: Vec<Source> =
        bundle.files.iter().filter_map(Source::read).take(MAX_SOURCES).collect();
    let case_of =
        |entry: &Entry| case_named_by(&entry.name, wanted.suite).or(wanted.default_case());
    let cases: Vec<Option<&Case>> = sources.iter().map(|source| case_of(source.entry)).collect();
    let mut chooser = Chooser { bundle, sources: &sources, fates: HashMap::new() };
    let slots = wanted.cases.iter().map(|&case| {
        let is_for_it = |(source, named): &(&Source, &Option<&Case>)| {
            source.language.is_some() && named.is_some_and(|named| named.id == case.id)
        };
        let candidates =
            sources.iter().zip(&cases).filter(is_for_it).map(|(source, _)| source).collect();
        chooser.choose(candidates, case, |entry| {
            case_of(entry).is_none_or(|named| named.id == case.id)
        })
    });
    let slots: Vec<Slot> = slots.collect();

    let complete =
        slots.iter().all(|slot| slot.library.is_some() || slot.submission.code().is_some());
    for entry in &bundle.files {
        let source =
            sources.iter().zip(&cases).find(|(source, _)| std::ptr::eq(source.entry, entry));
        let unused = || match (&entry.content, source) {
            (Content::Ignored(why), _) => (Handling::Ignored, (*why).to_owned()),
            (Content::Unreadable(obstacle), _) => (Handling::NeedsAPerson, obstacle.why.clone()),
            (_, Some((source, None))) if source.may_be_an_answer() => (
                Handling::NeedsAPerson,
                "its path names no case; rename it, or grade with --case".to_owned(),
            ),
            (_, Some((source, Some(other)))) if source.may_be_an_answer() => {
                (Handling::Ignored, format!("it is for {}", other.id))
            }
            _ if complete || is_project_file(&entry.name) => {
                (Handling::Ignored, "not part of an answer".to_owned())
            }
            (_, Some(_)) => (
                Handling::NeedsAPerson,
                "it does not define solve, and an answer is missing".to_owned(),
            ),
            (_, None) => (
                Handling::NeedsAPerson,
                "it is not source code, and an answer is missing".to_owned(),
            ),
        };
        let (handling, why) =
            chooser.fates.remove(&std::ptr::from_ref(entry)).unwrap_or_else(unused);
        notes.push(Note {
            submitter: bundle.submitter.clone(),
            path: entry.name.clone(),
            handling,
            why,
        });
    }
    slots
}

fn is_project_file(path: &str) -> bool {
    let name = base(path).to_lowercase();
    let known = ["solve.h", "makefile", "cmakelists.txt", "build.rs", "license", "statement.md"];
    known.contains(&&*name)
        || name.starts_with("readme")
        || name.ends_with(".toml")
        || name.ends_with(".jsonl")
}

fn blocked(name: &str, obstacle: &Obstacle) -> Answer {
    let why = format!("{name} cannot be graded: {}", obstacle.why);
    if obstacle.ours { Answer::Unreadable(why) } else { Answer::Invalid(why) }
}

fn listing<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let names: Vec<_> = entries.map(|entry| text::shorten(&entry.name, 120)).collect();
    let more = if names.len() > LISTED {
        format!(", and {} more", names.len() - LISTED)
    } else {
        String::new()
    };
    names[..names.len().min(LISTED)].join(", ") + &more
}

struct Chooser<'a> {
    bundle: &'a Bundle,
    sources: &'a [Source<'a>],
    fates: HashMap<*const Entry, (Handling, String)>,
}

impl<'a> Chooser<'a> {
    fn note(&mut self, source: &Source, handling: Handling, why: String) {
        self.fates.insert(std::ptr::from_ref(source.entry), (handling, why));
    }

    fn slot(&self, case: &Case, answer: Answer) -> Slot {
        let Bundle { submitter, name, files } = self.bundle;
        let late = files.iter().any(|entry| entry.late);
        Slot {
            submission: Submission {
                name: name.clone(),
                late,
                ..Submission::new(submitter, &case.id, answer)
            },
            library: None,
        }
    }

    /// `could_be_for_it` tells the files that are not plainly another case's.
    fn choose(
        &mut self,
        candidates: Vec<&'a Source<'a>>,
        case: &Case,
        could_be_for_it: impl Fn(&Entry) -> bool,
    ) -> Slot {
        let (mut answers, others): (Vec<&Source>, Vec<&Source>) =
            candidates.into_iter().partition(|source| source.may_be_an_answer());
        let is_starter = |source: &Source| {
            let stub =
                source.language.map(|language| build::stub(language, &case.contract.signature));
            let same = |starter: &Code| starter.source().trim() == source.text().trim();
            !source.text().is_empty() && case.starters().chain(&stub).any(same)
        };
        // The students' kit has a starter in each language, and may be handed in whole.
        if self.bundle.files.iter().any(|entry| base(&entry.name) == "grader.toml") {
            let edited = answers.iter().position(|source| !is_starter(source)).unwrap_or(0);
            let keep = answers.get(edited).map(|source| std::ptr::from_ref(*source));
            for untouched in answers
                .extract_if(.., |source| {
                    is_starter(source) && Some(std::ptr::from_ref(*source)) != keep
                })
                .collect::<Vec<_>>()
            {
                self.note(untouched, Handling::Ignored, "starter code, unchanged".to_owned());
            }
        }
        if answers.is_empty() {
            // The compiler has the best words for what is wrong with it.
            answers =
                others.into_iter().filter(|source| !is_project_file(&source.entry.name)).collect();
        }
        let identity = |source: &Source| match source.language {
            Some(Language::Prebuilt) => source
                .entry
                .read(Language::Prebuilt.size_limit())
                .ok()
                .map(|bytes| digest::sha256(&bytes)),
            language => source.text.as_ref().ok().map(|text| format!("{language:?}{text}")),
        };
        match answers[..] {
            [first, ref copies @ ..]
                if copies.iter().all(|copy| identity(copy) == identity(first)) =>
            {
                copies.iter().for_each(|copy| {
                    self.note(copy, Handling::Ignored, format!("a copy of {}", first.entry.name))
                });
                self.take(first, case)
            }
            [_, ..] => {
                let names = listing(answers.iter().map(|source| source.entry));
                answers.iter().for_each(|rival| {
                    self.note(
                        rival,
                        Handling::NeedsAPerson,
                        format!("one of several files for {}", case.id),
                    )
                });
                self.slot(
                    case,
                    Answer::Invalid(format!(
                        "more than one file could be the answer: {names}. Keep one"
                    )),
                )
            }
            [] => {
                let there = || {
                    self.bundle
                        .files
                        .iter()
                        .filter(|entry| !entry.is_ignored() && could_be_for_it(entry))
                };
                // Whatever could not be opened may have held the answer.
                let shut = there().find_map(|entry| match &entry.content {
                    Content::Unreadable(why)
                        if naming::is_zip(&entry.name) || !base(&entry.name).contains('.') =>
                    {
                        Some(blocked(&entry.name, why))
                    }
                    _ => None,
                });
                let also = there()
                    .next()
                    .map(|_| format!(". There is only {}", listing(there())))
                    .unwrap_or_default();
                self.slot(
                    case,
                    shut.unwrap_or(Answer::Missing(format!(
                        "no source file is named {}{also}",
                        case.id
                    ))),
                )
            }
        }
    }

    fn take(&mut self, source: &'a Source<'a>, case: &Case) -> Slot {
        let (answer, used) = match (&source.text, source.language) {
            (Err(obstacle), _) => (blocked(&source.entry.name, obstacle), vec![source]),
            (_, None | Some(Language::Prebuilt)) => (Answer::Missing(String::new()), vec![source]),
            (_, Some(language)) => {
                let (code, used) = assemble(source, language, self.sources);
                (Answer::Code(code), used)
            }
        };
        for (i, part) in used.iter().enumerate() {
            match &part.text {
                Ok(_) => self.note(
                    part,
                    Handling::Graded,
                    format!("{} {}", if i == 0 { "for" } else { "a helper for" }, case.id),
                ),
                Err(obstacle) => self.note(part, Handling::NeedsAPerson, obstacle.why.clone()),
            }
        }
        let mut slot = self.slot(case, answer);
        slot.submission.file = Some(used[0].entry.name.clone());
        slot.submission.late = used.iter().any(|part| part.entry.late);
        slot.library = (source.language == Some(Language::Prebuilt)).then(|| source.entry.clone());
        slot
    }
}

//! Which of a submitter's files answers which case, and what becomes of the rest.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::ptr;

use serde::{Deserialize, Serialize};

use super::around::Around;
use super::attempts::{Counted, CountedByCase};
use super::helpers::{Refused, assemble};
use super::naming::{self, base, case_named_by};
use super::source::{MAX_SOURCE, Source, words};
use super::tree::{Cause, Content, Entry, Obstacle};
use super::{Bundle, Platform, SelectedCases};
use crate::code::{Code, Language};
use crate::submission::{Answer, LeftOut, Submission};
use crate::suite::Case;
use crate::{build, digest, text};

const LISTED: usize = 10;

/// In rising order of how much it matters.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handling {
    Ignored,
    Graded,
    NeedsAPerson,
}

/// What became of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileNote {
    /// Empty if the file is nobody's.
    pub submitter: String,
    pub path: String,
    pub handling: Handling,
    pub why: String,
    /// The platform whose download held it, which says what kind of id `submitter` is. Only a
    /// gradebook needs this, and a shard has none.
    #[serde(skip)]
    pub platform: Option<Platform>,
}

/// What one case made of one file.
struct Fate<'a> {
    entry: &'a Entry,
    handling: Handling,
    why: String,
}

impl<'a> Fate<'a> {
    fn new(entry: &'a Entry, handling: Handling, why: impl Into<String>) -> Fate<'a> {
        Fate { entry, handling, why: why.into() }
    }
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

/// The answer in one file that the user has named, with whatever helpers lie around it.
pub fn single(path: &Path, case: &Case) -> Submission {
    let (name, folder) = (text::file_name(path), path.parent().unwrap_or(path));
    let entry = Entry::new(name.clone(), Content::OnDisk(path.to_owned()));
    let text = Source::read(&entry).map(|source| source.text().to_owned()).unwrap_or_default();
    // Most files mention nothing that could be a helper, and their folder may be a large one.
    let signs = ["mod ", "import ", "#include", "include!", "crate::"];
    let may_have_helpers = signs.iter().any(|sign| text.contains(sign));
    let mut named: BTreeSet<String> = words(&text).map(str::to_owned).collect();
    loop {
        let around =
            if may_have_helpers { Around::list(folder, &named) } else { Around::default() };
        let mut files = vec![entry.clone()];
        files.extend(around.entries.iter().filter(|other| other.name != name).cloned());
        let bundle = Bundle { submitter: text::file_name(folder), files, ..Bundle::default() };
        let mut sources = Source::read_all(&bundle.files, MAX_SOURCE, |other| other.name == name);
        // A neighbour with a solve of its own may be someone else's answer. Only a crate's root may use one.
        if !matches!(&*name, "lib.rs" | "main.rs") {
            sources.retain(|source| {
                source.entry.name == name || source.limit().is_some() || !source.may_be_an_answer()
            });
        }
        let mut chooser = Chooser { bundle: &bundle, sources: &sources, fates: Vec::new() };
        let submission = chooser.take(&sources[0], case).read();
        // A helper may name a folder that the answer does not.
        for helper in submission.code().iter().flat_map(|code| code.helpers.iter()) {
            named.extend(words(&helper.text).map(str::to_owned));
        }
        if !around.would_grow(&named) {
            return submission;
        }
    }
}

/// A submitter's answers in the user's `path`, for each case that no `later` path has an answer to.
pub fn slots(
    bundle: &Bundle,
    path: &str,
    wanted: SelectedCases,
    later: &CountedByCase,
    notes: &mut Vec<FileNote>,
) -> Vec<Slot> {
    // Cargo would run a build script. Here it is only a file that defines no solve.
    let sources = Source::read_all(&bundle.files, MAX_SOURCE, |entry| {
        let name = base(&entry.name);
        name.starts_with("solve") || case_named_by(name, wanted.suite).is_some()
    });
    let cases: Vec<Option<&Case>> =
        sources.iter().map(|source| case_of(source.entry, wanted)).collect();
    let mut chooser = Chooser { bundle, sources: &sources, fates: Vec::new() };
    let mut slots = Vec::new();
    let mut fates: HashMap<*const Entry, Fate> = HashMap::new();
    for &case in wanted.cases {
        let mut candidates = Vec::new();
        for (source, named) in sources.iter().zip(&cases) {
            if source.language.is_some() && named.is_some_and(|named| named.id == case.id) {
                candidates.push(source);
            }
        }
        let slot = chooser.choose(candidates, case, |entry| {
            case_of(entry, wanted).is_none_or(|named| named.id == case.id)
        });
        let mut made = std::mem::take(&mut chooser.fates);
        match later.get(&case.id) {
            Some(counted) => mark_as_earlier(&mut made, &slot.submission, path, counted),
            None => slots.push(slot),
        }
        // A helper may serve several cases. Its note is the one that matters most.
        for fate in made {
            let key = ptr::from_ref(fate.entry);
            if fates.get(&key).is_none_or(|known| known.handling <= fate.handling) {
                fates.insert(key, fate);
            }
        }
    }

    let complete =
        slots.iter().all(|slot| slot.library.is_some() || slot.submission.code().is_some());
    let mut sources = sources.iter().peekable();
    for entry in &bundle.files {
        let source = sources.next_if(|source| ptr::eq(source.entry, entry));
        let fate = fates.remove(&ptr::from_ref(entry));
        let fate = fate.unwrap_or_else(|| unused(entry, source, wanted, complete));
        notes.push(bundle.note(&entry.name, fate.handling, fate.why));
    }
    if bundle.files.is_empty() {
        notes.push(bundle.note("", Handling::Ignored, "an empty folder".to_owned()));
    }
    slots
}

fn case_of<'a>(entry: &Entry, wanted: SelectedCases<'a>) -> Option<&'a Case> {
    case_named_by(&entry.name, wanted.suite).or(wanted.default_case())
}

/// Sets aside the files of an attempt in `path`. A person is told of it once, if that matters.
fn mark_as_earlier(fates: &mut [Fate], earlier: &Submission, path: &str, counted: &Counted) {
    let why = format!(
        "an earlier attempt at {}, in {path}; the one in {} counts",
        earlier.case, counted.path
    );
    let mut is_told = counted.is_same_as(earlier);
    for fate in fates.iter_mut().filter(|fate| fate.handling != Handling::Ignored) {
        fate.handling = if is_told { Handling::Ignored } else { Handling::NeedsAPerson };
        fate.why = why.clone();
        is_told = true;
    }
}

/// What becomes of a file that no case made use of. `complete` means that each has its answer.
fn unused<'a>(
    entry: &'a Entry,
    source: Option<&Source>,
    wanted: SelectedCases,
    complete: bool,
) -> Fate<'a> {
    use Handling::{Ignored, NeedsAPerson};
    match &entry.content {
        Content::Ignored(why) => return Fate::new(entry, Ignored, *why),
        Content::Unreadable(obstacle) => return Fate::new(entry, NeedsAPerson, &obstacle.why),
        _ => {}
    }
    if let Some(limit) = source.and_then(Source::limit) {
        return Fate::new(entry, NeedsAPerson, &limit.why);
    }
    if source.is_some_and(Source::may_be_an_answer) {
        return match case_of(entry, wanted) {
            Some(other) => Fate::new(entry, Ignored, format!("it is for {}", other.id)),
            None => {
                let why = "its path names no case; rename it, or grade with --case";
                Fate::new(entry, NeedsAPerson, why)
            }
        };
    }
    if complete || is_project_file(&entry.name) {
        return Fate::new(entry, Ignored, "not part of an answer");
    }
    let why = match source {
        Some(_) => "it does not define solve, and an answer is missing",
        None => "it is not source code, and an answer is missing",
    };
    Fate::new(entry, NeedsAPerson, why)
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
    if obstacle.cause == Cause::Machine { Answer::Unreadable(why) } else { Answer::Invalid(why) }
}

fn left_out(entry: &Entry, limit: &Obstacle) -> LeftOut {
    LeftOut {
        path: entry.name.clone(),
        name: naming::module_name(&entry.name).to_owned(),
        may_be_linked: entry.unopened().is_some()
            || matches!(naming::language_of(&entry.name), Some(Language::C | Language::Cpp)),
        why: limit.why.clone(),
    }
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
    /// Of the files that the case in hand has looked at.
    fates: Vec<Fate<'a>>,
}

impl<'a> Chooser<'a> {
    fn note(&mut self, source: &Source<'a>, handling: Handling, why: String) {
        self.fates.push(Fate::new(source.entry, handling, why));
    }

    fn slot(&self, case: &Case, answer: Answer) -> Slot {
        let Bundle { submitter, name, files, .. } = self.bundle;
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
        // A file that is over a limit is more often a table of data than a rival, and it is listed.
        if answers.iter().any(|source| source.limit().is_none()) {
            answers.retain(|source| source.limit().is_none());
        } else {
            answers.truncate(1);
        }
        let is_starter = |source: &Source| {
            let stub =
                source.language.map(|language| build::stub(language, &case.contract.signature));
            let same = |starter: &Code| starter.source().trim() == source.text().trim();
            !source.text().is_empty() && case.starters().chain(&stub).any(same)
        };
        // The students' kit has a starter in each language, and may be handed in whole.
        if self.bundle.files.iter().any(|entry| base(&entry.name) == "grader.toml") {
            let edited = answers.iter().position(|source| !is_starter(source)).unwrap_or(0);
            let keep = answers.get(edited).map(|source| ptr::from_ref(*source));
            for untouched in answers
                .extract_if(.., |source| is_starter(source) && Some(ptr::from_ref(*source)) != keep)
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
            [] => self.without_an_answer(case, could_be_for_it),
        }
    }

    fn without_an_answer(&mut self, case: &Case, could_be_for_it: impl Fn(&Entry) -> bool) -> Slot {
        let mut there: Vec<&Entry> = self.bundle.files.iter().collect();
        there.retain(|entry| !entry.is_ignored() && could_be_for_it(entry));
        // Whatever could not be opened may have held the answer.
        for &entry in &there {
            if let Some(obstacle) = entry.unopened() {
                self.fates.push(Fate::new(entry, Handling::NeedsAPerson, &obstacle.why));
                return self.slot(case, blocked(&entry.name, obstacle));
            }
        }
        let mut why = format!("no source file is named {}", case.id);
        if !there.is_empty() {
            why += &format!(". There is only {}", listing(there.into_iter()));
        }
        self.slot(case, Answer::Missing(why))
    }

    /// All that a limit keeps from an answer: the helpers that were `refused`, and what was not read.
    fn left_out(&self, refused: &[Refused]) -> Vec<LeftOut> {
        let mut all: Vec<LeftOut> =
            refused.iter().map(|helper| left_out(helper.source.entry, &helper.limit)).collect();
        for source in self.sources {
            all.extend(source.limit().map(|limit| left_out(source.entry, limit)));
        }
        for entry in &self.bundle.files {
            if let Some(obstacle) = entry.unopened()
                && obstacle.cause == Cause::Limit
            {
                all.push(left_out(entry, obstacle));
            }
        }
        all.retain(|file| !file.name.is_empty());
        all
    }

    fn take(&mut self, source: &'a Source<'a>, case: &Case) -> Slot {
        let mut left_out = Vec::new();
        let mut refused = Vec::new();
        let (answer, used) = match (&source.text, source.language) {
            (Err(obstacle), _) => (blocked(&source.entry.name, obstacle), vec![source]),
            (_, None | Some(Language::Prebuilt)) => (Answer::Missing(String::new()), vec![source]),
            (_, Some(language)) => {
                let assembly = assemble(source, language, self.sources);
                left_out = self.left_out(&assembly.refused);
                refused = assembly.refused;
                (Answer::Code(assembly.code), assembly.used)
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
        for Refused { source, limit } in refused {
            let why = format!("it was left out of {}: {}", case.id, limit.why);
            self.note(source, Handling::NeedsAPerson, why);
        }
        let mut slot = self.slot(case, answer);
        slot.submission.left_out = left_out.into();
        slot.submission.file = Some(used[0].entry.name.clone());
        slot.submission.late = used.iter().any(|part| part.entry.late);
        slot.library = (source.language == Some(Language::Prebuilt)).then(|| source.entry.clone());
        slot
    }
}

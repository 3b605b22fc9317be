//! What `report.js` reads: the students, their answers, and an example of each mistake.

use std::collections::{BTreeMap, HashMap};
use std::io;

use serde::Serialize;

use super::cohort::Cohort;
use super::{Capped, line, sign, spell_separators};
use crate::code::Language;
use crate::judge::Count;
use crate::results::{Detail, Record, RunResults};
use crate::text::{self, number};
use crate::verdict::Verdict;

const STUDENTS_SHOWN: usize = 2_000;
const ANSWERS_SHOWN: usize = 50_000;
/// Bytes of code, messages and fixtures: the students', and then as many more for the examples.
const STUDENTS_ROOM: usize = 6 << 20;
const EXAMPLES_ROOM: usize = 2 << 20;
const MESSAGE_SHOWN: usize = 4_000;
/// As much as a [`Detail`] keeps of a submission.
const STARTER_SHOWN: usize = 20_000;

/// As much of a record as the page shows.
pub struct Answer<'a> {
    who: String,
    verdict: Verdict,
    score: Option<f64>,
    fixtures: [Count; 2],
    language: Option<Language>,
    /// A student's file, or the line that a model's reply is on.
    origin: String,
    message: String,
    hint: String,
    pub detail: Option<&'a Detail>,
}

impl<'a> Answer<'a> {
    pub fn of(record: &Record, detail: Option<&'a Detail>) -> Answer<'a> {
        let file = record.file.as_deref().map(line);
        let place = record.reply.as_ref().map(|reply| format!("line {}", reply.line));
        let late = record.late.then(|| "late".to_owned());
        let short = |words: &str| text::shorten(words, MESSAGE_SHOWN).into_owned();
        Answer {
            who: line(record.name.as_ref().unwrap_or(&record.submitter)),
            verdict: record.verdict,
            score: record.score,
            fixtures: [record.visible, record.hidden],
            language: record.language,
            origin: [file, place, late].into_iter().flatten().collect::<Vec<_>>().join(", "),
            message: short(&record.message),
            hint: short(record.hint.as_deref().unwrap_or_default()),
            detail,
        }
    }
}

/// A text's place in the [`Texts`]. None if there was no room for it.
type Text = Option<usize>;

/// An [`Answer`] as an array, for there are many. `unpack` in `report.js` names the fields.
#[derive(Serialize)]
struct Packed(usize, Verdict, Option<f64>, Option<usize>, Option<[usize; 4]>, [Text; 6]);

#[derive(Serialize)]
struct Student {
    id: String,
    name: Option<String>,
    late: bool,
    total: Option<f64>,
    answers: Vec<Packed>,
}

#[derive(Serialize)]
struct Example {
    who: String,
    /// The numbers of the mistakes that it stands for, among those of its case.
    mistakes: Vec<usize>,
    answer: Packed,
}

#[derive(Serialize)]
struct Column {
    place: usize,
    id: String,
    weight: f64,
}

#[derive(Serialize)]
pub struct Data<'a> {
    columns: Vec<Column>,
    most: String,
    signs: BTreeMap<Verdict, &'static str>,
    students: Vec<Student>,
    examples: Vec<Example>,
    #[serde(flatten)]
    texts: Texts,
    #[serde(skip)]
    run: &'a RunResults,
    /// From a row of the tally to one of `students`.
    #[serde(skip)]
    places: HashMap<usize, usize>,
    #[serde(skip)]
    answers: usize,
    #[serde(skip)]
    starters: HashMap<(usize, Language), Text>,
}

impl<'a> Data<'a> {
    pub fn new(run: &'a RunResults, class: &Cohort) -> Data<'a> {
        let (cases, shown) = (&run.plan.cases, &class.cases.shown);
        let rows = run.tally.rows.iter().enumerate().filter(|(_, row)| !row.is_model);
        let rows = rows.take(STUDENTS_SHOWN.min(ANSWERS_SHOWN / shown.len().max(1)));
        let students = rows.clone().map(|(_, row)| Student {
            id: line(&row.submitter),
            name: row.name.as_deref().map(line),
            late: row.late,
            total: row.points(cases),
            answers: Vec::new(),
        });
        let columns = shown.iter().map(|case| Column {
            place: case.column,
            id: case.id.clone(),
            weight: cases[case.column].weight,
        });
        Data {
            columns: columns.collect(),
            most: number(run.plan.max_points()),
            signs: BTreeMap::from([(Verdict::Missing, sign(&Verdict::Missing))]),
            students: students.collect(),
            examples: Vec::new(),
            texts: Texts::new(STUDENTS_ROOM),
            run,
            places: rows.map(|(place, _)| place).zip(0..).collect(),
            answers: 0,
            starters: HashMap::new(),
        }
    }

    /// Whether the answers of this row of the tally are shown.
    pub fn wants(&self, place: usize) -> bool {
        self.places.contains_key(&place)
    }

    pub fn add(&mut self, place: usize, column: usize, mistake: Option<usize>, answer: &Answer) {
        self.answers += 1;
        if self.answers > ANSWERS_SHOWN {
            self.texts.has_refused = true;
            return;
        }
        let packed = self.pack(column, mistake, answer);
        self.students[self.places[&place]].answers.push(packed);
    }

    pub fn make_room_for_examples(&mut self) {
        self.texts.room += EXAMPLES_ROOM;
        self.starters.retain(|_, starter| starter.is_some());
    }

    pub fn add_example(&mut self, column: usize, mistakes: Vec<usize>, answer: &Answer) -> usize {
        let (who, answer) = (answer.who.clone(), self.pack(column, None, answer));
        self.examples.push(Example { who, mistakes, answer });
        self.examples.len() - 1
    }

    pub fn students(&self, of: usize) -> Capped<()> {
        Capped { shown: vec![(); self.students.len()], of }
    }

    pub fn is_short_of_room(&self) -> bool {
        self.texts.has_refused
    }

    /// These three characters can only be inside strings, where an escape means the same.
    pub fn to_json(&self) -> io::Result<String> {
        let json = serde_json::to_string(self)?;
        Ok(json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"))
    }

    fn pack(&mut self, column: usize, mistake: Option<usize>, answer: &Answer) -> Packed {
        self.signs.insert(answer.verdict, sign(&answer.verdict));
        let [visible, hidden] = answer.fixtures;
        let fixtures = [visible.passed, visible.total, hidden.passed, hidden.total];
        let (code, failures) =
            answer.detail.map_or(("", String::new()), |d| (&*d.code, d.failures.join("\n")));
        let texts = [
            answer.language.map_or(Some(EMPTY), |language| self.starter(column, language)),
            self.texts.add(&answer.origin),
            self.texts.add(&answer.message),
            self.texts.add(&answer.hint),
            self.texts.add(&failures),
            self.texts.add(code),
        ];
        let fixtures = answer.verdict.was_run().then_some(fixtures);
        Packed(column, answer.verdict, answer.score, mistake, fixtures, texts)
    }

    fn starter(&mut self, column: usize, language: Language) -> Text {
        *self.starters.entry((column, language)).or_insert_with(|| {
            let starter = self.run.plan.cases[column].starter_for(language);
            let source = starter.map_or("", |starter| &starter.source);
            self.texts.add(&text::shorten(source, STARTER_SHOWN))
        })
    }
}

const EMPTY: usize = 0;

/// Texts as lists of lines. A class's repairs are mostly the starter, so each line is kept once.
#[derive(Serialize)]
struct Texts {
    lines: Vec<String>,
    texts: Vec<Vec<usize>>,
    #[serde(skip)]
    line_places: HashMap<String, usize>,
    #[serde(skip)]
    text_places: HashMap<Vec<usize>, usize>,
    /// How many more bytes of the file they may take.
    #[serde(skip)]
    room: usize,
    #[serde(skip)]
    has_refused: bool,
}

impl Texts {
    fn new(room: usize) -> Texts {
        Texts {
            lines: Vec::new(),
            texts: vec![Vec::new()],
            line_places: HashMap::new(),
            text_places: HashMap::from([(Vec::new(), EMPTY)]),
            room,
            has_refused: false,
        }
    }

    fn add(&mut self, text: &str) -> Text {
        let place = self.place_of(text);
        self.has_refused |= place.is_none();
        place
    }

    fn place_of(&mut self, text: &str) -> Text {
        let lines: Vec<usize> = text.lines().map(|line| self.line(line)).collect::<Option<_>>()?;
        if let Some(&place) = self.text_places.get(&lines) {
            return Some(place);
        }
        let width = |line: &usize| line.checked_ilog10().unwrap_or(0) as usize + 2;
        self.room = self.room.checked_sub(lines.iter().map(width).sum::<usize>() + 2)?;
        self.text_places.insert(lines.clone(), self.texts.len());
        self.texts.push(lines);
        Some(self.texts.len() - 1)
    }

    fn line(&mut self, line: &str) -> Option<usize> {
        if let Some(&place) = self.line_places.get(line) {
            return Some(place);
        }
        let shown = spell_separators(&text::inert(line));
        let width = |byte: u8| match byte {
            b'<' | b'>' | b'&' => 6,
            b'"' | b'\\' | b'\t' => 2,
            _ => 1,
        };
        self.room = self.room.checked_sub(shown.bytes().map(width).sum::<usize>() + 3)?;
        self.line_places.insert(line.to_owned(), self.lines.len());
        self.lines.push(shown);
        Some(self.lines.len() - 1)
    }
}

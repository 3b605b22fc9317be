//! What the page's script reads: the students, their answers, and an example of each mistake.

use std::collections::{BTreeMap, HashMap};
use std::io;

use serde::{Serialize, Serializer};

use super::answer::ShownAnswer;
use super::texts::{EMPTY, TextPlace, TextTable};
use super::wording::{line, prose, sign, verdict_words};
use crate::code::Language;
use crate::results::cohort::Cohort;
use crate::results::detail::CODE_SHOWN;
use crate::results::tally::SubmitterTally;
use crate::results::{Detail, Plan, RunResults};
use crate::text::{self, number};
use crate::verdict::Verdict;

const STUDENTS_SHOWN: usize = 2_000;
/// How many of the things that one student needs a person for are shown with their answers.
const ATTENTION_SHOWN: usize = 10;
const ANSWERS_SHOWN: usize = 50_000;
/// How many bytes the students' code, messages and fixtures may take.
const STUDENTS_ROOM: usize = 6 << 20;
/// How many more bytes those of the examples may take.
const EXAMPLES_ROOM: usize = 2 << 20;

/// The JSON in the page. The fields that are skipped serve only to build it.
#[derive(Serialize)]
pub struct PageData<'a> {
    columns: Vec<CaseColumn>,
    /// The points of a student who passes every case.
    most: String,
    /// The sign of each verdict that the page shows.
    signs: BTreeMap<Verdict, &'static str>,
    /// The words for every verdict, which a search knows from names.
    verdict_words: BTreeMap<Verdict, &'static str>,
    students: Vec<ShownStudent>,
    examples: Vec<MistakeExample>,
    #[serde(flatten)]
    texts: TextTable,
    #[serde(skip)]
    plan: &'a Plan,
    /// The place in `students` of each submitter who is shown.
    #[serde(skip)]
    student_places: HashMap<&'a str, usize>,
    #[serde(skip)]
    answer_count: usize,
    /// For each of the plan's cases, the starters that have been added to `texts`.
    #[serde(skip)]
    starters: Vec<HashMap<Language, TextPlace>>,
}

/// A case, as a column of the students' table.
#[derive(Serialize)]
struct CaseColumn {
    /// Its place in the plan.
    place: usize,
    id: String,
    weight: f64,
}

#[derive(Serialize)]
struct ShownStudent {
    id: String,
    name: Option<String>,
    late: bool,
    total: Option<f64>,
    /// What they need a person for.
    attention: Vec<TextPlace>,
    /// What was adjusted for them, with a line for each step.
    adjustments: TextPlace,
    /// The places in the plan of the cases whose points are not those that the fixtures gave.
    adjusted: Vec<usize>,
    answers: Vec<PackedAnswer>,
}

#[derive(Serialize)]
struct MistakeExample {
    who: String,
    /// Its place in `students`, if it is the answer of one who is shown.
    student: Option<usize>,
    /// The numbers of the mistakes that it stands for, among those of its case.
    mistakes: Vec<usize>,
    answer: PackedAnswer,
}

/// An answer whose texts are in the [`TextTable`].
struct PackedAnswer {
    column: usize,
    verdict: Verdict,
    score: Option<f64>,
    /// The number of its mistake, among those of its case.
    mistake: Option<usize>,
    /// The visible fixtures passed and run, and then the hidden ones. None if the code was not run.
    fixtures: Option<[usize; 4]>,
    starter: TextPlace,
    origin: TextPlace,
    message: TextPlace,
    hint: TextPlace,
    behaviour: TextPlace,
    notes: TextPlace,
    repair: TextPlace,
    failures: TextPlace,
    hidden_failures: TextPlace,
    code: TextPlace,
    reply: TextPlace,
}

/// An answer is written as an array, since there are many. `unpack` in `answers.js` names the fields.
impl Serialize for PackedAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let texts = [
            self.starter,
            self.origin,
            self.message,
            self.hint,
            self.behaviour,
            self.notes,
            self.repair,
            self.failures,
            self.hidden_failures,
            self.code,
            self.reply,
        ];
        (self.column, self.verdict, self.score, self.mistake, self.fixtures, texts)
            .serialize(serializer)
    }
}

impl<'a> PageData<'a> {
    /// Lists the students that there is room for, with no answers yet. `shown_columns` are the places
    /// in the plan of the cases that their table has.
    pub fn new(run: &'a RunResults, shown_columns: &[usize]) -> PageData<'a> {
        let plan = &run.plan;
        let mut columns = Vec::new();
        for &place in shown_columns {
            let case = &plan.cases[place];
            columns.push(CaseColumn { place, id: line(&case.id), weight: case.weight });
        }
        let student_limit = STUDENTS_SHOWN.min(ANSWERS_SHOWN / columns.len().max(1));
        let mut students = Vec::new();
        let mut student_places = HashMap::new();
        for row in Cohort::people(&run.tally).members.into_iter().take(student_limit) {
            student_places.insert(row.submitter.as_str(), students.len());
            students.push(ShownStudent {
                id: line(&row.submitter),
                name: row.name.as_deref().map(line),
                late: row.late,
                total: row.points(&plan.cases),
                attention: Vec::new(),
                adjustments: Some(EMPTY),
                adjusted: Vec::new(),
                answers: Vec::new(),
            });
        }
        PageData {
            columns,
            most: number(plan.max_points()),
            signs: BTreeMap::from([(Verdict::Missing, sign(&Verdict::Missing))]),
            verdict_words: Verdict::ALL.map(|verdict| (verdict, verdict_words(verdict))).into(),
            students,
            examples: Vec::new(),
            texts: TextTable::new(STUDENTS_ROOM),
            plan,
            student_places,
            answer_count: 0,
            starters: vec![HashMap::new(); plan.cases.len()],
        }
    }

    /// The submitter's place among the students. None if their answers are not shown.
    pub fn student_place(&self, submitter: &str) -> Option<usize> {
        self.student_places.get(submitter).copied()
    }

    /// Notes a thing that the submitter needs a person for, if they are a student who is shown.
    pub fn add_attention(&mut self, submitter: &str, words: &str) {
        if let Some(student) = self.student_place(submitter)
            && self.students[student].attention.len() < ATTENTION_SHOWN
        {
            let text = self.texts.add(&prose(words));
            self.students[student].attention.push(text);
        }
    }

    /// Notes the steps by which a submitter's points were adjusted, if they are a student who is shown.
    pub fn add_adjustments(&mut self, row: &SubmitterTally, steps: &[String]) {
        let Some(place) = self.student_place(&row.submitter) else { return };
        let student = &mut self.students[place];
        student.adjustments = self.texts.add(&steps.join("\n"));
        for (column, (cell, case)) in row.cells.iter().zip(&self.plan.cases).enumerate() {
            if cell.points(case) != cell.points_from_fixtures(case) {
                student.adjusted.push(column);
            }
        }
    }

    /// Gives the student at this place an answer, unless the page is full.
    pub fn add_answer(
        &mut self,
        student: usize,
        column: usize,
        mistake: Option<usize>,
        answer: &ShownAnswer,
    ) {
        self.answer_count += 1;
        if self.answer_count <= ANSWERS_SHOWN {
            let packed = self.pack(column, mistake, answer);
            self.students[student].answers.push(packed);
        }
    }

    /// Adds the examples' own budget, so that a large class cannot crowd them out.
    pub fn make_room_for_examples(&mut self) {
        self.texts.room += EXAMPLES_ROOM;
        // A starter that there was no room for may fit now.
        for starters in &mut self.starters {
            starters.retain(|_, place| place.is_some());
        }
    }

    /// Adds an example of some of a case's mistakes, and returns its place among the examples.
    pub fn add_example(
        &mut self,
        column: usize,
        mistakes: Vec<usize>,
        answer: &ShownAnswer,
    ) -> usize {
        let packed = self.pack(column, None, answer);
        self.examples.push(MistakeExample {
            who: answer.who.clone(),
            student: self.student_place(&answer.submitter),
            mistakes,
            answer: packed,
        });
        self.examples.len() - 1
    }

    pub fn students_shown(&self) -> usize {
        self.students.len()
    }

    /// Whether any answer or text was left out, to keep the page small.
    pub fn is_short_of_room(&self) -> bool {
        self.answer_count > ANSWERS_SHOWN || self.texts.has_refused
    }

    /// The data as JSON that is safe inside a `script` element.
    pub fn to_json(&self) -> io::Result<String> {
        let json = serde_json::to_string(self)?;
        // These three characters can only be inside strings, where an escape means the same.
        Ok(json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"))
    }

    /// Puts an answer's texts in the table, and its verdict among the signs.
    fn pack(
        &mut self,
        column: usize,
        mistake: Option<usize>,
        answer: &ShownAnswer,
    ) -> PackedAnswer {
        let ShownAnswer { verdict, visible, hidden, detail, .. } = *answer;
        self.signs.insert(verdict, sign(&verdict));
        let fixtures = [visible.passed, visible.total, hidden.passed, hidden.total];
        let no_detail = Detail::default();
        let detail = detail.unwrap_or(&no_detail);
        PackedAnswer {
            column,
            verdict,
            score: answer.score,
            mistake,
            fixtures: if verdict.was_run() { Some(fixtures) } else { None },
            starter: self.starter(column, answer.language),
            origin: self.texts.add(&answer.origin),
            message: self.texts.add(&answer.message),
            hint: self.texts.add(&answer.hint),
            behaviour: self.texts.add(detail.behaviour.as_deref().unwrap_or_default()),
            notes: self.texts.add(&answer.notes),
            repair: self.texts.add(&answer.repair),
            failures: self.texts.add(&detail.failures.join("\n")),
            hidden_failures: self.texts.add(&detail.hidden_failures.join("\n")),
            code: self.texts.add(&detail.code),
            reply: self.texts.add(detail.reply.as_deref().unwrap_or_default()),
        }
    }

    /// The code that an answer in this language started from, cut where a submission's is.
    fn starter(&mut self, column: usize, language: Option<Language>) -> TextPlace {
        let Some(language) = language else { return Some(EMPTY) };
        if let Some(&place) = self.starters[column].get(&language) {
            return place;
        }
        let starter = self.plan.cases[column].starter_for(language);
        let source = starter.map_or("", |starter| &starter.source);
        let place = self.texts.add(&text::shorten(source, CODE_SHOWN));
        self.starters[column].insert(language, place);
        place
    }
}

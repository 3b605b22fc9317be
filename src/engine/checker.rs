//! Asking a case's checker about results.
//!
//! The checker is built and run as a Python solver would be, in a worker of its own. So expected values
//! never enter a process that has run a submission.

use super::health::ToolchainHealth;
use super::ladder::{Job, Ladder};
use crate::build::{Built, Route};
use crate::code::{Code, GivenFile, Language};
use crate::error::MachineError;
use crate::judge::{JudgedCall, Observation, Rule, Ruling};
use crate::limits::Limits;
use crate::run::{Calls, RunSettings};
use crate::suite::{Case, Fixture, layout};
use crate::text;
use crate::value::literal::Literal;
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::verdict::{Failure, SolverError, Verdict};

/// The function that a checker defines, and the names of its arguments.
const ENTRY: &str = "accepts";
const ARGS: [&str; 3] = ["args", "actual", "expected"];

/// The arguments of one call of the checker.
type Question = Vec<Value>;

/// The checker of one case. Where the case has none, it has nothing to say and runs nothing.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub(super) case: &'a Case,
    pub(super) ladder: &'a Ladder,
    pub(super) health: &'a ToolchainHealth,
}

impl Checker<'_> {
    /// Gives a ruling to each of the calls that the case's checker must be asked about.
    pub fn rule_on(self, calls: &mut [JudgedCall]) -> Result<(), MachineError> {
        let case = self.case;
        let Some(checker) = &case.contract.compare.checker else { return Ok(()) };
        let mut asked = Vec::new();
        let mut questions = Vec::new();
        for call in calls {
            if let Some([actual, expected]) = call.question(Rule::of(case)) {
                questions.push(question(case, call.args, actual, expected));
                asked.push(call);
            }
        }
        for (call, ruling) in asked.into_iter().zip(self.rulings_if_sound(checker, &questions)?) {
            call.ruling = Some(ruling);
        }
        Ok(())
    }

    /// For each pair of arguments and a result, whether a fixture could expect that result.
    pub fn accepts_as_expected(
        self,
        results: &[(&[Value], &Value)],
    ) -> Result<Vec<bool>, MachineError> {
        let case = self.case;
        let Some(checker) = &case.contract.compare.checker else {
            return Ok(vec![true; results.len()]);
        };
        let questions: Vec<Question> =
            results.iter().map(|(args, it)| question(case, args, it, it)).collect();
        let rulings = self.rulings_if_sound(checker, &questions)?;
        Ok(rulings.into_iter().map(|ruling| ruling == Ruling::Accepted).collect())
    }

    /// What is wrong with the case's checker, if it does not load or refuses a fixture's expected value.
    pub fn fault(
        self,
        is_asked_about: impl Fn(&Fixture) -> bool,
    ) -> Result<Option<String>, MachineError> {
        let case = self.case;
        let Some(checker) = &case.contract.compare.checker else { return Ok(None) };
        let mut places = Vec::new();
        let mut questions = Vec::new();
        for (file, fixtures) in
            [(layout::VISIBLE_FILE, &case.visible), (layout::HIDDEN_FILE, &case.hidden)]
        {
            for fixture in fixtures {
                if is_asked_about(fixture)
                    && let Some(expected) = fixture.expected.value()
                {
                    places.push(format!("{file}:{}", fixture.line));
                    questions.push(question(case, &fixture.args, expected, expected));
                }
            }
        }
        let rulings = match self.rulings(checker, &questions) {
            Ok(rulings) => rulings,
            Err(error) => return Ok(Some(does_not_load(case, checker, &error.into_failure()?))),
        };
        for (place, ruling) in places.iter().zip(rulings) {
            let what = match ruling {
                Ruling::Accepted => continue,
                Ruling::Refused(why) if why.is_empty() => "refuses it".to_owned(),
                Ruling::Refused(why) => format!("refuses it ({})", text::shorten(&why, 200)),
                Ruling::CheckerFailed(why) => format!("fails on it ({why})"),
            };
            return Ok(Some(format!(
                "{}/{place}: {} must accept the fixture's own expected value, but {what}. Mend one of them",
                layout::case_folder(&case.id),
                checker.path
            )));
        }
        Ok(None)
    }

    /// As [`Checker::rulings`], where a checker that does not load is no submitter's fault.
    fn rulings_if_sound(
        self,
        checker: &GivenFile,
        questions: &[Question],
    ) -> Result<Vec<Ruling>, MachineError> {
        if questions.is_empty() {
            return Ok(Vec::new());
        }
        match self.rulings(checker, questions) {
            Ok(rulings) => Ok(rulings),
            Err(error) => {
                Err(MachineError(does_not_load(self.case, checker, &error.into_failure()?)))
            }
        }
    }

    /// Loads the checker into a new worker, and calls it on each question.
    fn rulings(
        self,
        checker: &GivenFile,
        questions: &[Question],
    ) -> Result<Vec<Ruling>, SolverError> {
        let signature = signature();
        let calls = Calls::new(&signature, questions.iter().map(Vec::as_slice));
        let settings = RunSettings {
            preludes: &self.case.contract.preludes,
            first_calls: Some(&calls),
            ..RunSettings::new(&signature, limits(self.case))
        };
        let code = Code::new(Language::Python, checker.text.as_bytes());
        let job = Job { code: &code, settings, quickest: Route::Full };
        let finished = self.health.climb(self.ladder, job, Built::TryNextRoute, &|solver| {
            let mut rulings = Vec::new();
            solver.call(&calls, |seen| {
                rulings.push(ruling(checker, seen));
                Ok(())
            })?;
            Ok(rulings)
        })?;
        // A student's script may have statements that are skipped. A checker must run whole.
        if let Some(skipped) = finished.remarks.notes.first() {
            return Err(Failure::new(Verdict::Crash, skipped).into());
        }
        Ok(finished.result)
    }
}

fn signature() -> Signature {
    let args = ARGS.map(|name| Field { name: name.to_owned(), ty: Type::Python });
    Signature {
        entry: ENTRY.to_owned(),
        ..Signature::new(args.into(), Returns::Single(Type::Python))
    }
}

/// The case's limits, or the usual ones where those are higher. A tight limit is meant for solvers.
pub fn limits(case: &Case) -> Limits {
    let (own, usual) = (case.contract.limits, Limits::default());
    Limits {
        cpu_ms: own.cpu_ms.max(usual.cpu_ms),
        memory_mb: own.memory_mb.max(usual.memory_mb),
        load_ms: own.load_ms.max(usual.load_ms),
        ..own
    }
}

fn question(case: &Case, args: &[Value], actual: &Value, expected: &Value) -> Question {
    let signature = &case.contract.signature;
    let typed_args = signature.args.iter().zip(args);
    let args =
        Value::List(typed_args.map(|(field, arg)| field.ty.in_python(arg.clone())).collect());
    let result = signature.result_type();
    let plain = [args, result.in_python(actual.clone()), result.in_python(expected.clone())];
    plain.map(|value| Value::Python(Box::new(value))).into()
}

/// What one call of the checker comes to.
fn ruling(checker: &GivenFile, seen: Observation) -> Ruling {
    match seen {
        Observation::Returned(answer) => match Type::Python.in_python(answer) {
            Value::Bool(true) => Ruling::Accepted,
            Value::Bool(false) => Ruling::Refused(String::new()),
            Value::Str(why) => Ruling::Refused(why),
            other => {
                let other = text::shorten(&Literal(&other).to_string(), 60).into_owned();
                Ruling::CheckerFailed(format!("it returned {other}, not True, False or a string"))
            }
        },
        Observation::Raised { failure, .. } | Observation::Failed(failure) => {
            let message = by_its_own_name(checker, &failure);
            Ruling::CheckerFailed(
                text::shorten(message.lines().last().unwrap_or_default(), 200).into_owned(),
            )
        }
        Observation::Unrun => Ruling::CheckerFailed("it had timed out twice".to_owned()),
    }
}

fn does_not_load(case: &Case, checker: &GivenFile, failure: &Failure) -> String {
    let path = layout::given_file(&case.id, &checker.path);
    format!("{path}: the checker does not load: {}", by_its_own_name(checker, failure))
}

fn by_its_own_name(checker: &GivenFile, failure: &Failure) -> String {
    failure.message.replace(&Language::Python.working_name(), checker.name())
}

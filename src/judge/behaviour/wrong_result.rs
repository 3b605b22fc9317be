//! Finding the pattern in wrong results, such as that each is the negative of the expected one.

use super::trial::Trial;
use crate::judge::outcome::{Outcome, expected_result};
use crate::judge::rule::{Likeness, Rule};
use crate::suite::Case;
use crate::value::{Returns, Value};

/// The most characters of a value that a pattern may quote.
const VALUE_WIDTH: usize = 24;

/// A change that may turn each expected result into the wrong one. It gives None where it cannot apply.
struct Distortion {
    words: &'static str,
    apply: fn(&Value) -> Option<Value>,
}

const DISTORTIONS: [Distortion; 8] = [
    Distortion { words: "returns the opposite of the expected value", apply: opposite },
    Distortion {
        words: "returns the negative of the expected value",
        apply: |it| scaled(it, -1.0),
    },
    Distortion { words: "returns twice the expected value", apply: |it| scaled(it, 2.0) },
    Distortion { words: "returns half the expected value", apply: |it| scaled(it, 0.5) },
    Distortion { words: "returns the expected items in reverse", apply: reversed },
    Distortion {
        words: "leaves out the last item",
        apply: |it| Some(with_items(it, it.items().split_last()?.1.to_vec())),
    },
    Distortion {
        words: "leaves out the first item",
        apply: |it| Some(with_items(it, it.items().split_first()?.1.to_vec())),
    },
    Distortion {
        words: "drops the fraction",
        apply: |it| Some(Value::Float(it.as_f64()?.trunc())),
    },
];

/// Wrong results of one case. There is at least one.
struct WrongResults<'a> {
    case: &'a Case,
    trials: &'a [&'a Trial<'a>],
}

/// What is true of each of these trials' wrong results, in words such as "is 1 too high".
pub fn pattern(case: &Case, trials: &[&Trial]) -> Option<String> {
    let results = WrongResults { case, trials };
    if trials.iter().all(|it| matches!(it.outcome, Outcome::Wrong { near_miss: true, .. })) {
        return Some("misses narrowly".to_owned());
    }
    results
        .constant()
        .or_else(|| results.argument())
        .or_else(|| results.distortion())
        .or_else(|| results.offset())
        .or_else(|| results.direction())
        .or_else(|| results.wrong_fields())
}

impl WrongResults<'_> {
    /// Whether each result is what `guess` makes of its trial.
    ///
    /// A hidden fixture keeps only a hash of its result, which is enough to test a guess.
    fn are_all(&self, guess: impl Fn(&Trial) -> Option<Value>) -> bool {
        let rule = Rule::of(self.case);
        self.trials.iter().all(|trial| {
            let Some(guessed) = guess(trial) else { return false };
            let guessed = rule.normalised(guessed);
            rule.digest(&guessed) == trial.outcome.behaviour()
                || trial
                    .outcome
                    .kept_result()
                    .is_some_and(|actual| rule.compare(actual, &guessed) != Likeness::Different)
        })
    }

    fn expected(&self, trial: &Trial) -> Value {
        expected_result(self.case, trial.fixture).unwrapped().clone()
    }

    /// By how much a result is over the expected number. None unless both are numbers, and known.
    fn excess(&self, trial: &Trial) -> Option<f64> {
        Some(trial.outcome.kept_result()?.unwrapped().as_f64()? - self.expected(trial).as_f64()?)
    }

    /// The pattern of results that are all one value.
    fn constant(&self) -> Option<String> {
        let first = self.trials[0].outcome;
        if self.trials.iter().any(|trial| trial.outcome.behaviour() != first.behaviour()) {
            return None;
        }
        let usual = [Value::Null, Value::Int(0), Value::Int(-1), Value::List(Vec::new())];
        let value = first.kept_result().or_else(|| {
            usual.iter().find(|value| Rule::of(self.case).digest(value) == first.behaviour())
        })?;
        if *value.unwrapped() == Value::Null {
            return Some("returns None".to_owned());
        }
        // Things that are no values all have one hash, and need not be alike.
        if value.has_unfit_part() {
            return Some("returns something of the wrong type".to_owned());
        }
        let spelling = value.to_string();
        if spelling.len() > VALUE_WIDTH { None } else { Some(format!("returns {spelling}")) }
    }

    /// The pattern of results that are each one of the arguments.
    fn argument(&self) -> Option<String> {
        for (place, field) in self.case.contract.signature.args.iter().enumerate() {
            if self.are_all(|trial| Some(trial.fixture.args[place].clone())) {
                return Some(format!("returns `{}` unchanged", field.name));
            }
        }
        None
    }

    fn distortion(&self) -> Option<String> {
        for distortion in &DISTORTIONS {
            if self.are_all(|trial| (distortion.apply)(&self.expected(trial))) {
                return Some(distortion.words.to_owned());
            }
        }
        None
    }

    /// The pattern of numbers that are all off by one whole amount.
    fn offset(&self) -> Option<String> {
        let first = self.excess(self.trials[0]).map(f64::round);
        for offset in first.into_iter().chain([1.0, -1.0]) {
            if offset != 0.0 && self.are_all(|trial| shifted(&self.expected(trial), offset)) {
                let direction = if offset > 0.0 { "high" } else { "low" };
                return Some(format!("is {} too {direction}", offset.abs()));
            }
        }
        None
    }

    /// The pattern of numbers that are all too high, or all too low.
    fn direction(&self) -> Option<String> {
        let excesses: Vec<f64> =
            self.trials.iter().map(|trial| self.excess(trial)).collect::<Option<_>>()?;
        if excesses.iter().all(|&excess| excess > 0.0) {
            Some("is too high".to_owned())
        } else if excesses.iter().all(|&excess| excess < 0.0) {
            Some("is too low".to_owned())
        } else {
            None
        }
    }

    /// The pattern of named results of which some are always right.
    fn wrong_fields(&self) -> Option<String> {
        let Returns::Named(fields) = &self.case.contract.signature.returns else { return None };
        // Under other rules, a part that differs from the expected one may still be right.
        if Rule::of(self.case).accepts_other_results() {
            return None;
        }
        let mut is_ever_wrong = vec![false; fields.len()];
        for trial in self.trials {
            let actual = trial.outcome.kept_result()?.items();
            let expected = self.expected(trial);
            for (place, is_wrong) in is_ever_wrong.iter_mut().enumerate() {
                *is_wrong |= actual.get(place) != expected.items().get(place);
            }
        }
        let mut names = Vec::new();
        for (field, is_wrong) in fields.iter().zip(is_ever_wrong) {
            if is_wrong {
                names.push(format!("`{}`", field.name));
            }
        }
        if names.is_empty() || names.len() == fields.len() {
            return None;
        }
        Some(format!("gets only {} wrong", names.join(" or ")))
    }
}

fn opposite(value: &Value) -> Option<Value> {
    if let Value::Bool(truth) = value { Some(Value::Bool(!truth)) } else { None }
}

/// A number, or each number of a list, times `factor`.
fn scaled(value: &Value, factor: f64) -> Option<Value> {
    if let Some(number) = value.as_f64() {
        return Some(Value::Float(number * factor));
    }
    let items =
        value.items().iter().map(|item| scaled(item, factor)).collect::<Option<Vec<_>>>()?;
    if items.is_empty() { None } else { Some(with_items(value, items)) }
}

fn shifted(value: &Value, offset: f64) -> Option<Value> {
    match value {
        Value::Int(n) => n.checked_add(offset as i128).map(Value::Int),
        _ => Some(Value::Float(value.as_f64()? + offset)),
    }
}

fn reversed(value: &Value) -> Option<Value> {
    let items: Vec<Value> = value.items().iter().rev().cloned().collect();
    if items.is_empty() { None } else { Some(with_items(value, items)) }
}

/// A tuple of these items if `like` is a tuple, and otherwise a list.
fn with_items(like: &Value, items: Vec<Value>) -> Value {
    if let Value::Tuple(_) = like { Value::Tuple(items) } else { Value::List(items) }
}

//! How one piece of code did on a case's fixtures. It knows no names, and it is what is cached.

use serde::{Deserialize, Serialize};

use super::Observation;
use super::compare::{Likeness, canonical, differences, likeness, rounded};
use crate::suite::{Case, Fixture};
use crate::value::Value;
use crate::verdict::{Failure, Verdict};
use crate::{digest, protocol, text};

/// About how many bytes of wrong results are kept for showing.
const SHOWN_BYTES: usize = 1 << 20;

/// Which of a case's fixtures to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    All,
    Visible,
    /// One variant of the visible ones.
    Variant(u32),
}

impl Selection {
    pub fn visible(self, case: &Case) -> impl Iterator<Item = &Fixture> {
        case.visible.iter().filter(move |fixture| self.has(fixture))
    }

    pub fn has(self, visible: &Fixture) -> bool {
        !matches!(self, Selection::Variant(variant) if variant != visible.variant)
    }

    pub fn hidden(self, case: &Case) -> &[Fixture] {
        if self == Selection::All { &case.hidden } else { &[] }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Wrong {
        /// A hash of the rounded result.
        digest: u64,
        near_miss: bool,
        /// Only for a visible fixture.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shown: Option<Shown>,
    },
    /// For a hidden fixture the message is empty: the solver may have put the arguments in it.
    Failed(Failure),
    Unrun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    /// The rounded result.
    Result(#[serde(with = "protocol::as_text")] Value),
    /// How it differs, where it is too large to keep.
    Words(String),
}

impl Outcome {
    pub fn passed(&self) -> bool {
        *self == Outcome::Passed
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Outcome::Passed => Verdict::Pass,
            Outcome::Wrong { .. } => Verdict::Wrong,
            Outcome::Failed(failure) => failure.verdict,
            Outcome::Unrun => Verdict::Timeout,
        }
    }

    /// What went wrong, in words.
    pub fn detail(&self, case: &Case, fixture: &Fixture) -> String {
        match self {
            Outcome::Passed | Outcome::Wrong { shown: None, .. } => String::new(),
            Outcome::Wrong { shown: Some(Shown::Result(actual)), .. } => {
                words(case, fixture, actual)
            }
            Outcome::Wrong { shown: Some(Shown::Words(words)), .. } => words.clone(),
            Outcome::Failed(failure) => failure.message.clone(),
            Outcome::Unrun => "not run, after two timeouts".to_owned(),
        }
    }

    /// The rounded result, or null where there is none to show.
    pub fn actual(&self, fixture: &Fixture) -> Value {
        match self {
            Outcome::Passed => rounded(fixture.expected.clone()),
            Outcome::Wrong { shown: Some(Shown::Result(actual)), .. } => actual.clone(),
            _ => Value::Null,
        }
    }

    /// The same for two outcomes of one fixture exactly when the solvers did the same thing.
    pub fn behaviour(&self) -> u64 {
        match self {
            Outcome::Wrong { digest, .. } => *digest,
            other => other.verdict() as u64,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evaluation {
    /// Why no fixture could be run. If there is such a reason, there are no outcomes.
    pub rejection: Option<Failure>,
    pub visible: Vec<Outcome>,
    pub hidden: Vec<Outcome>,
    /// The start of what it printed on the visible fixtures.
    pub printed: String,
    /// The compiler's warnings that the submitter is to see.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip)]
    shown_bytes: usize,
}

impl Evaluation {
    pub fn rejected(failure: Failure) -> Evaluation {
        Evaluation { rejection: Some(failure), ..Evaluation::default() }
    }

    pub fn add_visible(&mut self, case: &Case, fixture: &Fixture, seen: Observation) {
        let mut outcome = outcome(fixture, seen);
        if let Outcome::Wrong { shown: Some(shown), .. } = &mut outcome
            && let Shown::Result(actual) = shown
        {
            let (values, text) = actual.size();
            self.shown_bytes += values * size_of::<Value>() + text;
            if self.shown_bytes > SHOWN_BYTES {
                *shown = Shown::Words(words(case, fixture, actual));
            }
        }
        self.visible.push(outcome);
    }

    pub fn add_hidden(&mut self, fixture: &Fixture, seen: Observation) {
        self.hidden.push(match outcome(fixture, seen) {
            Outcome::Wrong { digest, near_miss, .. } => {
                Outcome::Wrong { digest, near_miss, shown: None }
            }
            Outcome::Failed(failure) => Outcome::Failed(Failure::new(failure.verdict, "")),
            other => other,
        });
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.visible.iter().chain(&self.hidden)
    }

    pub fn verdict(&self) -> Verdict {
        let first_failure =
            || self.outcomes().find(|outcome| !outcome.passed()).map(Outcome::verdict);
        self.rejection
            .as_ref()
            .map(|why| why.verdict)
            .or_else(first_failure)
            .unwrap_or(Verdict::Pass)
    }

    /// Whether it fails, and only ever by one in the sixth decimal.
    pub fn near_miss(&self) -> bool {
        let near =
            |o: &Outcome| matches!(o, Outcome::Passed | Outcome::Wrong { near_miss: true, .. });
        self.verdict() == Verdict::Wrong && self.outcomes().all(near)
    }

    pub fn fails_only_hidden(&self) -> bool {
        self.visible.iter().all(Outcome::passed) && !self.hidden.iter().all(Outcome::passed)
    }

    /// The outcomes that show its mistake: the visible ones, unless all of those pass.
    pub fn telling(&self) -> &[Outcome] {
        if self.fails_only_hidden() { &self.hidden } else { &self.visible }
    }

    /// The same for all code that makes the same mistake, in any language.
    pub fn fingerprint(&self) -> Option<String> {
        let behaviours =
            self.telling().iter().flat_map(|outcome| outcome.behaviour().to_le_bytes());
        let bytes: Vec<u8> = behaviours.chain([u8::from(self.fails_only_hidden())]).collect();
        self.rejection.is_none().then(|| format!("{:016x}", digest::short(&bytes)))
    }
}

fn outcome(fixture: &Fixture, seen: Observation) -> Outcome {
    let actual = match seen {
        Observation::Returned(value) => rounded(value),
        Observation::Failed(failure) => return Outcome::Failed(failure),
        Observation::Unrun => return Outcome::Unrun,
    };
    let near_miss = match likeness(&actual, &rounded(fixture.expected.clone())) {
        Likeness::Equal => return Outcome::Passed,
        other => other == Likeness::NearMiss,
    };
    let mut spelling = Vec::with_capacity(64);
    canonical(&actual, &mut spelling);
    Outcome::Wrong {
        digest: digest::short(&spelling),
        near_miss,
        shown: Some(Shown::Result(actual)),
    }
}

fn words(case: &Case, fixture: &Fixture, actual: &Value) -> String {
    let expected = rounded(fixture.expected.clone());
    let found = differences(&case.contract.signature.returns, actual, &expected);
    let words = found.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
    text::shorten(&words, 400).into_owned()
}

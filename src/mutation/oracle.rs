//! What the reference says of an input, and whether every correct solver would say the same.
//!
//! Another correct solver differs from the reference by rounding errors. Those are imitated in two
//! ways: the reference runs with every operation rounded up and then down, and it runs on inputs that
//! are off by some hundreds of units in the last place. Inputs that are off by a millionth then show
//! any discontinuity that a solver's own small tolerance could cross. The C library always rounds to
//! the nearest, so cancellation after `cos` or `exp` shows in neither way; it shows as a result that
//! moves in steps, which is told by comparing its slope over a millionth and over a thousandth.

use super::Input;
use crate::build::Artifact;
use crate::engine::Engine;
use crate::error::MachineError;
use crate::judge::{Likeness, Observation, likeness, round, rounded};
use crate::run::{Calls, Rounding, RunSettings};
use crate::value::Value;

const SLIGHT: f64 = 1e-13;
const WIDE: f64 = 1e-6;
const COARSE: f64 = 1e-3;
/// Up to this many floats in an input are nudged one at a time. More are nudged only together.
const NUDGED_ALONE: usize = 12;
/// Inputs in one worker. Two timeouts cost the rest of them.
const CHUNK: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// The reference fails, is slow or gives no finite value, or the known-good files disagree.
    NoAnswer,
    /// Rounding errors could change the sixth decimal.
    NearTie,
    Discontinuity,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Inputs are plentiful, so any doubt drops one.
    Drawing,
    /// A person wrote the fixture, and is told only of a real risk.
    Reporting,
}

pub struct Oracle<'a> {
    pub engine: &'a Engine,
    pub terms: RunSettings<'a>,
    /// Every known-good file. The first is the reference.
    pub known_good: Vec<Artifact>,
}

impl Oracle<'_> {
    pub fn calls(&self, inputs: &[Input]) -> Calls {
        Calls::new(self.terms.signature, inputs.iter().map(Vec::as_slice))
    }

    fn ask(
        &self,
        artifact: &Artifact,
        rounding: Rounding,
        inputs: &[Input],
    ) -> Result<Vec<Option<Value>>, MachineError> {
        let terms = RunSettings { rounding, ..self.terms };
        let seen = self.engine.map(inputs.chunks(CHUNK), |chunk| {
            self.engine.observe(artifact, terms, &self.calls(chunk))
        })?;
        let value = |seen| match seen {
            Observation::Returned(value) if is_finite(&value) => Some(value),
            _ => None,
        };
        Ok(seen.into_iter().flatten().map(value).collect())
    }

    /// The reference's results, unrounded and unchecked.
    pub fn answers(&self, inputs: &[Input]) -> Result<Vec<Option<Value>>, MachineError> {
        self.ask(&self.known_good[0], Rounding::Nearest, inputs)
    }

    pub fn same(&self, a: &Value, b: &Value) -> bool {
        a == b || likeness(&rounded(a.clone()), &rounded(b.clone())) == Likeness::Equal
    }

    /// Each input's rounded result, if it is fair.
    pub fn judge(
        &self,
        inputs: &[Input],
        purpose: Purpose,
    ) -> Result<Vec<Result<Value, Doubt>>, MachineError> {
        let answers = self.answers(inputs)?;
        let others =
            self.known_good[1..].iter().map(|other| self.ask(other, Rounding::Nearest, inputs));
        let others: Vec<_> = others.collect::<Result<_, _>>()?;
        let [up, down] =
            [Rounding::Up, Rounding::Down].map(|mode| self.ask(&self.known_good[0], mode, inputs));
        let (up, down) = (up?, down?);
        let probes: Vec<Vec<Input>> = inputs.iter().map(probes).collect();
        let mut nudged = self.answers(&probes.concat())?.into_iter();

        let verdict = |(i, answer): (usize, Option<Value>)| {
            let nudged: Vec<Option<Value>> = nudged.by_ref().take(probes[i].len()).collect();
            let answer = answer.ok_or(Doubt::NoAnswer)?;
            // A probe may fall outside the domain, or a loop may not converge when rounded one way. The
            // reference's failure there says nothing about this input.
            let (sixes, _) = nudged.as_chunks::<6>();
            let slight = sixes.iter().flat_map(|six| &six[..2]).chain([&up[i], &down[i]]).flatten();
            let shaken: Vec<&Value> = slight.chain(others.iter().flat_map(|all| &all[i])).collect();
            let wide = sixes
                .iter()
                .filter_map(|[_, _, above, below, ..]| above.as_ref().zip(below.as_ref()));
            smooth(&answer, wide.collect())?;
            let margins = match purpose {
                Purpose::Drawing => {
                    graininess(&answer, sixes).into_iter().map(|grain| 1e-9 + 3.0 * grain).collect()
                }
                Purpose::Reporting => vec![1e-10; floats(&answer).len()],
            };
            steady(&answer, &shaken, &margins)?;
            if others.iter().all(|all| all[i].is_some()) {
                Ok(rounded(answer))
            } else {
                Err(Doubt::NoAnswer)
            }
        };
        Ok(answers.into_iter().enumerate().map(verdict).collect())
    }
}

/// For each way of nudging the input: up and down slightly, then widely, then coarsely.
fn probes(input: &Input) -> Vec<Input> {
    let count = input.iter().map(|value| floats(value).len()).sum::<usize>();
    let alone = (0..count)
        .filter(|_| count <= NUDGED_ALONE)
        .map(|only| (0..count).map(|i| f64::from(i == only)).collect());
    // Uneven weights, so that the nudges to two floats never cancel in their sum or their ratio.
    let weight = |way: usize, i: usize| {
        ((i + 1) * (i + 3 + 2 * way) * 7919 + way * 104_729) as f64 % 201.0 / 100.5 - 1.0
    };
    let together = (0..if count > NUDGED_ALONE { 8 } else { usize::from(count > 1) })
        .map(|way| (0..count).map(|i| weight(way, i)).collect());
    let nudge = |weights: Vec<f64>| {
        [SLIGHT, -SLIGHT, WIDE, -WIDE, COARSE, -COARSE].map(|by| {
            let mut weights = weights.iter();
            let mut scale = |x: f64| x * (1.0 + by * weights.next().unwrap_or(&0.0));
            input.iter().map(|value| map_floats(value, &mut scale)).collect()
        })
    };
    alone.chain(together).flat_map(nudge).collect()
}

/// Rounding errors of the size that `shaken` shows must be well short of the nearest tie.
fn steady(answer: &Value, shaken: &[&Value], margins: &[f64]) -> Result<(), Doubt> {
    if shaken.iter().any(|other| skeleton(other) != skeleton(answer)) {
        return Err(Doubt::Discontinuity);
    }
    let shaken: Vec<Vec<f64>> = shaken.iter().map(|other| floats(other)).collect();
    let safe = |(i, y): (usize, f64)| {
        let error = shaken.iter().map(|other| (other[i] - y).abs()).fold(0.0, f64::max);
        let to_tie = 0.5e-6 - (y - round(y)).abs();
        to_tie > margins[i] + 3.0 * error + 1e-14 * y.abs()
    };
    floats(answer).into_iter().enumerate().all(safe).then_some(()).ok_or(Doubt::NearTie)
}

/// For each float of the result, how far its wide probes are from where a smooth function would be.
fn graininess(answer: &Value, sixes: &[[Option<Value>; 6]]) -> Vec<f64> {
    let ys = floats(answer);
    let mut grain = vec![0.0_f64; ys.len()];
    for six in sixes {
        let probes: Vec<Vec<f64>> =
            six[2..].iter().flatten().map(floats).filter(|probe| probe.len() == ys.len()).collect();
        let [above, below, far_above, far_below] = &probes[..] else { continue };
        // A reference that rounds its own result moves in steps anyway.
        for i in (0..ys.len()).filter(|&i| probes.iter().any(|probe| round(probe[i]) != probe[i])) {
            let ratio = WIDE / COARSE;
            let bend = |up: &[f64], down: &[f64]| up[i] + down[i] - 2.0 * ys[i];
            let (near, far) = (bend(above, below), bend(far_above, far_below) * ratio * ratio);
            let rise = above[i] - below[i];
            let slip = (rise - (far_above[i] - far_below[i]) * ratio).abs();
            // A steep but smooth result also changes its slope a little over the coarse probe.
            let slip = if slip > 0.01 * rise.abs() { slip } else { 0.0 };
            grain[i] = grain[i].max((near - far).abs()).max(slip);
        }
    }
    grain
}

/// A smooth result moves about as far one way as the other. A jump moves it on one side only.
fn smooth(answer: &Value, wide: Vec<(&Value, &Value)>) -> Result<(), Doubt> {
    let (form, ys) = (skeleton(answer), floats(answer));
    let even = |(above, below): (&Value, &Value)| {
        let even = |((a, b), y): ((f64, f64), &f64)| {
            // A reference that rounds its own result moves in steps.
            let step = if [a, b, *y].iter().all(|&x| round(x) == x) { 1.1e-6 } else { 1e-9 };
            (a + b - 2.0 * y).abs() <= step + 0.5 * ((a - y).abs() + (b - y).abs())
        };
        skeleton(above) == form
            && skeleton(below) == form
            && floats(above).into_iter().zip(floats(below)).zip(&ys).all(even)
    };
    wide.into_iter().all(even).then_some(()).ok_or(Doubt::Discontinuity)
}

/// A value with its floats blanked: the part of it that cannot change a little.
pub fn skeleton(value: &Value) -> Value {
    map_floats(value, &mut |_| 0.0)
}

pub fn floats(value: &Value) -> Vec<f64> {
    let mut all = Vec::new();
    map_floats(value, &mut |x| {
        all.push(x);
        x
    });
    all
}

fn map_floats(value: &Value, change: &mut impl FnMut(f64) -> f64) -> Value {
    match value {
        Value::Float(x) => Value::Float(change(*x)),
        Value::List(items) => {
            Value::List(items.iter().map(|item| map_floats(item, change)).collect())
        }
        Value::Map(entries) => Value::Map(
            entries.iter().map(|(key, v)| (key.clone(), map_floats(v, change))).collect(),
        ),
        other => other.clone(),
    }
}

/// Whether a fixture can expect this value.
fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(x) => x.is_finite(),
        Value::Int(n) => (i128::from(i64::MIN)..=u64::MAX.into()).contains(n),
        Value::Str(text) => !text.contains('\0'),
        Value::Unfit(_) => false,
        Value::Map(entries) => entries.iter().all(|(_, value)| is_finite(value)),
        _ => value.items().iter().all(is_finite),
    }
}

//! Whether an input is fair: whether every correct solver would give the reference's result for it.
//!
//! [`assess`] is the one place that says why an input is dropped.
//!
//! Another correct solver differs from the reference by rounding errors. Those are imitated in two
//! ways: the reference runs with every operation rounded up and then down, and it runs on inputs that
//! are off by some hundreds of units in the last place. Inputs that are off by a millionth then show
//! any discontinuity that a solver's own small tolerance could cross. The C library always rounds to
//! the nearest, so cancellation after `cos` or `exp` shows in neither way; it shows as a result that
//! moves in steps, which is told by comparing its slope over a millionth and over a thousandth.
//!
//! Where no step rounds at all, no solver has rounding errors, and even an exact tie is fair. Such an
//! input is not nudged.

use super::floats::discrete_part;
use super::nudge::{BothWays, COARSE, NudgedResults, WIDE};
use crate::judge::Rule;
use crate::suite::Precision;
use crate::value::Value;

/// Whether an input is fair, and if it is not, why.
#[derive(Clone, Debug, PartialEq)]
pub enum Fairness {
    /// Every correct solver gives this result, which is rounded.
    Fair(Value),
    /// The reference or another known-good file fails, is slow or gives no finite value.
    NoAnswer,
    /// Rounding errors could change the rounded result.
    NearTie,
    /// The result jumps at or beside this input.
    Discontinuity,
}

/// How many inputs were fair, and how many were dropped for each reason.
#[derive(Clone, Copy, Debug, Default)]
pub struct DropCounts {
    pub fair: usize,
    pub no_answer: usize,
    pub near_tie: usize,
    pub discontinuity: usize,
}

impl DropCounts {
    pub fn add(&mut self, fairness: &Fairness) {
        match fairness {
            Fairness::Fair(_) => self.fair += 1,
            Fairness::NoAnswer => self.no_answer += 1,
            Fairness::NearTie => self.near_tie += 1,
            Fairness::Discontinuity => self.discontinuity += 1,
        }
    }
}

/// Where an input came from, which decides how much doubt counts against it.
#[derive(Clone, Copy, PartialEq)]
pub enum InputSource {
    /// Drawn inputs are plentiful, so any doubt drops one.
    Drawn,
    /// The input is a fixture already, and its author is told only of a real risk.
    Fixture,
}

/// What the known-good files gave for one input. A result is absent where the file failed.
pub struct Evidence {
    /// The reference's result.
    pub answer: Option<Value>,
    /// The result of each of the other known-good files.
    pub other_answers: Vec<Option<Value>>,
    /// The reference's results with every operation rounded up, and down. A loop may not converge
    /// when it is rounded one way, so a failure here says nothing about the input.
    pub rounded_one_way: BothWays,
    pub nudged: Vec<NudgedResults>,
    /// Whether the case's checker accepts the answer and every [`perturbed`](Evidence::perturbed) one.
    /// It is true where there is no checker.
    pub checker_accepts: bool,
}

/// Says whether an input is fair under a comparison rule.
pub fn assess(evidence: &Evidence, rule: Rule, source: InputSource) -> Fairness {
    let Some(answer) = &evidence.answer else {
        return Fairness::NoAnswer;
    };
    let doubt = if rule.has_checker() {
        doubt_under_a_checker(evidence, answer)
    } else {
        doubt_under(rule.precision(), evidence, answer, source)
    };
    if let Some(doubt) = doubt {
        return doubt;
    }
    if evidence.other_answers.iter().any(Option::is_none) {
        return Fairness::NoAnswer;
    }
    Fairness::Fair(rule.normalised(answer.clone()))
}

/// Whether every float of an input is a short binary fraction, such as 2.75. Sums and products of a few
/// of those are exact, in any order.
pub fn has_only_short_binary_fractions(input: &[Value]) -> bool {
    input.iter().flat_map(Value::floats).all(|x| (x * 16.0).fract() == 0.0 && x.abs() <= 4096.0)
}

/// Why a correct solver's result might not be near enough to the reference's answer.
fn doubt_under(
    precision: Precision,
    evidence: &Evidence,
    answer: &Value,
    source: InputSource,
) -> Option<Fairness> {
    if !evidence.nudged.iter().all(|nudged| is_smooth(answer, &nudged.wide, precision)) {
        return Some(Fairness::Discontinuity);
    }
    let perturbed = evidence.perturbed();
    let discrete = discrete_part(answer);
    if perturbed.iter().any(|other| discrete_part(other) != discrete) {
        return Some(Fairness::Discontinuity);
    }
    let mut allowances = Vec::new();
    for (y, step) in
        answer.floats().into_iter().zip(step_sizes(answer, &evidence.nudged, precision))
    {
        allowances.push(match source {
            InputSource::Drawn => noise(y, precision) + 3.0 * step,
            InputSource::Fixture => noise(y, precision) / 10.0,
        });
    }
    if !is_clear_of_ties(answer, &perturbed, &allowances, precision) {
        return Some(Fairness::NearTie);
    }
    None
}

/// Why the checker might refuse a correct solver's result. Floats may be whatever it accepts.
fn doubt_under_a_checker(evidence: &Evidence, answer: &Value) -> Option<Fairness> {
    if !evidence.checker_accepts {
        return Some(Fairness::NearTie);
    }
    let discrete = discrete_part(answer);
    let mut beside =
        evidence.nudged.iter().flat_map(|it| [&it.wide.above, &it.wide.below]).flatten();
    if beside.any(|other| discrete_part(other) != discrete) {
        return Some(Fairness::Discontinuity);
    }
    None
}

/// An error in the float `y` that any solver may be taken to have: a small share of what is allowed.
fn noise(y: f64, precision: Precision) -> f64 {
    precision.width(y) / 500.0
}

impl Evidence {
    /// The results that should differ from the reference's answer by no more than rounding errors.
    pub fn perturbed(&self) -> Vec<&Value> {
        let mut results = vec![&self.rounded_one_way.above, &self.rounded_one_way.below];
        for nudged in &self.nudged {
            results.extend([&nudged.slight.above, &nudged.slight.below]);
        }
        results.extend(&self.other_answers);
        results.into_iter().flatten().collect()
    }
}

/// Whether the result moves about as far on one side of the input as on the other. A jump moves it
/// on one side only.
fn is_smooth(answer: &Value, wide: &BothWays, precision: Precision) -> bool {
    let (Some(above), Some(below)) = (&wide.above, &wide.below) else {
        return true;
    };
    let discrete = discrete_part(answer);
    if discrete_part(above) != discrete || discrete_part(below) != discrete {
        return false;
    }
    let sides = above.floats().into_iter().zip(below.floats());
    sides.zip(answer.floats()).all(|((above, below), y)| moves_evenly(above, y, below, precision))
}

/// Whether the float `y` is about halfway between its values on either side of the input.
fn moves_evenly(above: f64, y: f64, below: f64, precision: Precision) -> bool {
    // A reference that rounds its own result moves in steps.
    let is_rounded = [above, below, y].iter().all(|&x| precision.is_rounded(x));
    let step = if is_rounded { precision.rounding_step() } else { noise(y, precision) };
    (above + below - 2.0 * y).abs() <= step + 0.5 * ((above - y).abs() + (below - y).abs())
}

/// Whether, for each float of the answer, rounding errors of the size that `perturbed` shows are
/// well short of the rule's margin. `allowances` has a further error to allow for in each float.
fn is_clear_of_ties(
    answer: &Value,
    perturbed: &[&Value],
    allowances: &[f64],
    precision: Precision,
) -> bool {
    let perturbed: Vec<Vec<f64>> = perturbed.iter().map(|other| other.floats()).collect();
    answer.floats().into_iter().enumerate().all(|(i, y)| {
        let error = perturbed.iter().map(|other| (other[i] - y).abs()).fold(0.0, f64::max);
        precision.margin(y) > allowances[i] + 3.0 * error + 1e-14 * y.abs()
    })
}

/// For each float of the answer, the size of the steps in which it moves. That is how far its values
/// after the wide nudges are from where a smooth function would have them.
fn step_sizes(answer: &Value, nudged: &[NudgedResults], precision: Precision) -> Vec<f64> {
    let ys = answer.floats();
    let mut sizes = vec![0.0_f64; ys.len()];
    for NudgedResults { wide, coarse, .. } in nudged {
        let results = [&wide.above, &wide.below, &coarse.above, &coarse.below];
        let mut around: Vec<Vec<f64>> = results.into_iter().flatten().map(Value::floats).collect();
        around.retain(|result| result.len() == ys.len());
        let [above, below, far_above, far_below] = &around[..] else { continue };
        for (i, &y) in ys.iter().enumerate() {
            // A reference that rounds its own result moves in steps anyway.
            if around.iter().all(|result| precision.is_rounded(result[i])) {
                continue;
            }
            // The coarse nudge shows how a smooth function bends and rises. Those are scaled down.
            let ratio = WIDE / COARSE;
            let bend = above[i] + below[i] - 2.0 * y;
            let smooth_bend = (far_above[i] + far_below[i] - 2.0 * y) * ratio * ratio;
            sizes[i] = sizes[i].max((bend - smooth_bend).abs());

            let rise = above[i] - below[i];
            let rise_error = (rise - (far_above[i] - far_below[i]) * ratio).abs();
            // A steep but smooth result also changes its slope a little over the coarse nudge.
            if rise_error > 0.01 * rise.abs() {
                sizes[i] = sizes[i].max(rise_error);
            }
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::TestCase;
    use crate::mutation::nudge::{Thoroughness, nudged_inputs};

    /// The evidence for a reference that computes `solve`, and is not swayed by the way of rounding.
    fn evidence(solve: fn(f64) -> Value, x: f64) -> Evidence {
        let inputs = nudged_inputs(&vec![Value::Float(x)], Thoroughness::Full);
        let results = inputs.iter().map(|input| input[0].as_f64().map(solve));
        Evidence {
            answer: Some(solve(x)),
            other_answers: Vec::new(),
            rounded_one_way: BothWays { above: None, below: None },
            nudged: NudgedResults::by_direction(results),
            checker_accepts: true,
        }
    }

    fn of_drawn(evidence: &Evidence) -> Fairness {
        assess(evidence, Rule::of(&TestCase::doubling().load()), InputSource::Drawn)
    }

    #[test]
    fn the_margin_is_that_of_the_cases_rule() {
        let case = TestCase::new("args = []\nreturns = 'f64'\ncompare.rel = 1e-9").load();
        let tiny = evidence(|x| Value::Float(x * x), 3e-10);
        let fairness = assess(&tiny, Rule::of(&case), InputSource::Drawn);
        assert_eq!(fairness, Fairness::Fair(Value::Float(3e-10 * 3e-10)));
        let cancels = evidence(|x| Value::Float(1.0 - x.cos()), 1e-5);
        assert_ne!(
            assess(&cancels, Rule::of(&case), InputSource::Drawn),
            Fairness::Fair(cancels.answer.unwrap())
        );
    }

    #[test]
    fn a_smooth_result_away_from_a_tie_is_fair() {
        let fairness = of_drawn(&evidence(|x| Value::Float(x.sqrt() / 3.0), 4.0));
        assert_eq!(fairness, Fairness::Fair(Value::Float(0.666667)));
    }

    #[test]
    fn a_drawn_input_must_be_further_from_a_tie_than_a_fixture() {
        let near = evidence(Value::Float, 0.000_000_499_5);
        assert_eq!(of_drawn(&near), Fairness::NearTie);
        let as_fixture =
            assess(&near, Rule::of(&TestCase::doubling().load()), InputSource::Fixture);
        assert_eq!(as_fixture, Fairness::Fair(Value::Float(0.0)));
    }

    #[test]
    fn a_jump_in_a_float_or_a_label_is_a_discontinuity() {
        assert_eq!(of_drawn(&evidence(|x| Value::Float(x.floor()), 3.0)), Fairness::Discontinuity);
        assert_eq!(of_drawn(&evidence(|x| Value::Bool(x > 1.0), 1.0)), Fairness::Discontinuity);
        let away = evidence(|x| Value::Bool(x > 1.0), 1.01);
        assert_eq!(of_drawn(&away), Fairness::Fair(Value::Bool(true)));
    }

    #[test]
    fn a_result_that_cancellation_makes_move_in_steps_is_unfair() {
        let cancelling = evidence(|x| Value::Float((x + 1e12 - 1e12) / 3.0), 1.0);
        assert_eq!(of_drawn(&cancelling), Fairness::NearTie);
    }

    #[test]
    fn every_known_good_file_must_give_the_same_answer() {
        for (other, fairness) in [
            (Some(Value::Float(2.0 + 1e-12)), Fairness::Fair(Value::Float(2.0))),
            (Some(Value::Float(2.0 + 3e-7)), Fairness::NearTie),
            (Some(Value::Null), Fairness::Discontinuity),
            (None, Fairness::NoAnswer),
        ] {
            let evidence = Evidence { other_answers: vec![other], ..evidence(Value::Float, 2.0) };
            assert_eq!(of_drawn(&evidence), fairness);
        }
        let failed = Evidence { answer: None, ..evidence(Value::Float, 2.0) };
        assert_eq!(of_drawn(&failed), Fairness::NoAnswer);
    }
}

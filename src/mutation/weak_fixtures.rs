//! What `verify` and `harden` warn an author of: fixtures that test little, or that break the contract.

use super::conditions::Conditions;
use super::input::{AnsweredInput, Input};
use super::judging::Judging;
use crate::engine::Engine;
use crate::error::Error;
use crate::judge::{Observation, Rule};
use crate::suite::{Case, DomainKey, Fixture, Precision};
use crate::text;

/// The remedy where a rule of decimal places does not suit the size of the results.
const USE_REL: &str = "Give the contract a relative tolerance: `rel = 1e-9` under [compare]";
/// Correct solvers differ by about this many units in a float's last place.
const LAST_PLACES: f64 = 4.0;

/// Each warning about a case's fixtures. None of them makes the case unsound.
pub fn warnings(engine: &Engine, case: &Case) -> Result<Vec<String>, Error> {
    let mut warnings = Vec::from_iter(constant_answer(Judging { engine, case })?);
    warnings.extend(gathered(case, case.fixtures().map(|fixture| beyond_the_rule(case, fixture))));
    warnings.extend(gathered(case, case.fixtures().map(|fixture| unlisted_error(case, fixture))));
    match breaches(engine, case) {
        Ok(breaches) => warnings.extend(gathered(case, breaches.into_iter())),
        Err(Error::Input(fault)) => warnings.push(fault),
        Err(other) => return Err(other),
    }
    Ok(warnings)
}

/// One warning for each different thing that is said of the fixtures, at the first that it is said of.
fn gathered(case: &Case, of_each: impl Iterator<Item = Option<String>>) -> Vec<String> {
    let of_each: Vec<Option<String>> = of_each.collect();
    let mut warnings = Vec::new();
    for (index, what) in of_each.iter().enumerate() {
        let Some(words) = what else { continue };
        if !of_each[..index].contains(what) {
            let others = of_each.iter().filter(|other| *other == what).count() - 1;
            let others = if others > 0 { format!(" and {others} more") } else { String::new() };
            warnings.push(format!("{}{others}: {words}", case.place_of_fixture(index)));
        }
    }
    warnings
}

/// The warning for a case in which one result passes every fixture.
fn constant_answer(judging: Judging) -> Result<Option<String>, Error> {
    let case = judging.case;
    let inputs: Vec<AnsweredInput> = case.fixtures().map(AnsweredInput::of).collect();
    let Some(first) = inputs.first().and_then(|input| input.expected.value()) else {
        return Ok(None);
    };
    for constant in [first.clone().map_floats(&mut |_| 0.0), first.clone()] {
        // Few fixtures are enough to rule out most constants.
        let seen = vec![Observation::Returned(constant.clone()); inputs.len().min(8)];
        if !judging.failed(seen, &inputs)?.is_empty() {
            continue;
        }
        if judging
            .failed(vec![Observation::Returned(constant.clone()); inputs.len()], &inputs)?
            .is_empty()
        {
            let mut remedy = "Add a fixture with another result".to_owned();
            if !first.floats().is_empty() && !Rule::of(case).has_checker() {
                remedy +=
                    ", or set `rel` under [compare] if the results are too small to tell apart";
            }
            let constant = text::shorten(&constant.to_string(), 80).into_owned();
            return Ok(Some(format!(
                "{}: code that always returns {constant} passes every fixture. {remedy}",
                case.id
            )));
        }
    }
    Ok(None)
}

/// Why the rule cannot hold what a written fixture expects, if it cannot.
fn beyond_the_rule(case: &Case, fixture: &Fixture) -> Option<String> {
    let rule = Rule::of(case);
    if fixture.generated || rule.has_checker() {
        return None;
    }
    let mut sizes: Vec<f64> = fixture.expected.value()?.floats().iter().map(|x| x.abs()).collect();
    sizes.retain(|size| size.is_finite());
    let largest = sizes.into_iter().reduce(f64::max)?;
    let width = rule.precision().width(largest);
    if largest > 0.0 && largest < width {
        return Some(format!("the expected result is so small that zero passes for it. {USE_REL}"));
    }
    let is_exact = rule.precision() == Precision::Tolerance { abs: 0.0, rel: 0.0 };
    if !is_exact && LAST_PLACES * f64::EPSILON * largest > width {
        return Some(format!(
            "the expected result is so large that rounding errors could fail correct code. {USE_REL}"
        ));
    }
    None
}

fn unlisted_error(case: &Case, fixture: &Fixture) -> Option<String> {
    let (listed, class) = (&case.contract.preconditions.raises, fixture.expected.error()?);
    if listed.is_empty() || listed.iter().any(|it| it == class) {
        return None;
    }
    Some(format!(
        "it expects {class}, which the contract's `raises` does not list. Mend one of them"
    ))
}

/// For each fixture, the precondition that it breaks. One that expects an error may break any.
fn breaches(engine: &Engine, case: &Case) -> Result<Vec<Option<String>>, Error> {
    let inputs: Vec<&Input> = case.fixtures().map(|fixture| &fixture.args).collect();
    let breaches = Conditions::of(engine, case)?.breaches(&inputs, DomainKey::is_a_precondition)?;
    let mut all = Vec::new();
    for (fixture, breach) in case.fixtures().zip(breaches) {
        let remedy =
            if fixture.generated { "Run `mutagrade harden` again" } else { "Mend one of them" };
        all.push(match breach {
            Some(breach) if fixture.expected.value().is_some() => {
                Some(format!("its arguments break {breach}. {remedy}"))
            }
            _ => None,
        });
    }
    Ok(all)
}

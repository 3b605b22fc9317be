//! Saying why few hidden fixtures could be drawn, and what would help.

use super::fairness::DropCounts;
use super::harness::Harness;
use crate::error::Error;
use crate::judge::{Observation, named_values};
use crate::random::Random;
use crate::run::Calls;
use crate::text;

/// How many inputs are tried, for an example of the reference's failure.
const TRIED_FOR_AN_EXAMPLE: usize = 20;

/// The warning for a case of which only so many hidden fixtures were `drawn`.
pub fn explain(harness: &Harness, drawn: usize) -> Result<String, Error> {
    let DropCounts { fair, no_answer, near_tie, discontinuity } = harness.dropped();
    let commonest = no_answer.max(near_tie).max(discontinuity);
    let why = if commonest > fair && commonest == no_answer {
        format!(
            "the known-good code gives no usable result on many inputs{}. Keep those out with `range` or \
             `requires`, or list the error under `raises`",
            example_of_failure(harness)?
        )
    } else if commonest > fair && commonest == near_tie {
        "on most inputs, rounding errors could fail correct code. Set `rel` under [compare], or narrow the \
         ranges to where the function is well conditioned".to_owned()
    } else if commonest > fair {
        "on most inputs the known-good files disagree, or the result jumps at the least change. If several \
         answers are right, set `checker` or `order` under [compare]".to_owned()
    } else if let Some(obstacle) = &harness.sampler.obstacle {
        format!(
            "most inputs break {obstacle}. Loosen that, narrow the ranges to where it holds, or write `draw` \
             in an `inputs` file"
        )
    } else if harness.sampler.only_generates {
        "`draw` gives no more different inputs. Make it give more".to_owned()
    } else if harness.sampler.space.assumptions(harness.case).arguments.is_empty() {
        "the domains have no more inputs that are not fixtures already. Widen them for more"
            .to_owned()
    } else {
        "every input that is like the written fixtures is a fixture already. Give each argument a wider \
         `range` or `length`, or say what is valid with `requires`".to_owned()
    };
    let drawn = if drawn == 0 {
        "no hidden fixture".to_owned()
    } else {
        format!("only {}", text::count(drawn, "hidden fixture"))
    };
    Ok(format!("{}: {drawn} could be drawn, since {why}", harness.case.id))
}

/// An input on which the reference fails, and how, in brackets. It is empty if none is found.
fn example_of_failure(harness: &Harness) -> Result<String, Error> {
    let signature = &harness.case.contract.signature;
    let inputs = harness.sampler.draw(
        TRIED_FOR_AN_EXAMPLE,
        harness.sampler.bias(),
        &mut Random::new(0, "example"),
    )?;
    let calls = Calls::new(signature, inputs.iter().map(Vec::as_slice));
    let seen =
        harness.engine.observe(&harness.oracle.reference, harness.oracle.settings, &calls)?;
    for (input, seen) in inputs.iter().zip(seen) {
        let what = match seen {
            Observation::Raised { failure, .. } | Observation::Failed(failure) => {
                failure.message.lines().last().unwrap_or_default().to_owned()
            }
            Observation::Returned(result) if !signature.result_type().admits(&result) => {
                format!("it gives {result}")
            }
            Observation::Returned(_) | Observation::Unrun => continue,
        };
        return Ok(format!(
            " (on {}: {})",
            named_values(&signature.args, input),
            text::shorten(&what, 200)
        ));
    }
    Ok(String::new())
}

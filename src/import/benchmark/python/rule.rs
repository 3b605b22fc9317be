//! How a benchmark's own harness judges a Python task, as a `[compare]` and limits.

use super::facts::Leniency;
use crate::code::GivenFile;
use crate::import::benchmark::task::Task;
use crate::limits::Limits;
use crate::suite::{Compare, Precision};

/// EvalPlus's tolerances. The absolute one holds where a task gives none.
const EVALPLUS_ABS: f64 = 1e-6;
const EVALPLUS_REL: f64 = 1e-7;
/// EvalPlus allows this many times the reference's time, and at least a second.
const EVALPLUS_TIME_FACTOR: f64 = 4.0;
const EVALPLUS_MEMORY_MB: u64 = 4096;

/// The checker of a task that the benchmarks do not judge by its canonical solution's result.
///
/// Both the number and the function must be the published ones, so that no other task gets one.
fn special_checker(task: &Task) -> Option<&'static str> {
    match (task.number()?, task.entry_point.as_str()) {
        (32, "find_zero") => Some(include_str!("templates/root.py")),
        (2, "similar_elements")
        | (7, "find_char_long")
        | (111, "common_in_nested_lists")
        | (140, "extract_singly")
        | (232, "larg_nnum")
        | (579, "find_dissimilar")
        | (769, "Diff") => Some(include_str!("templates/same_items.py")),
        (737, "check_str") | (787, "text_match_three") | (794, "text_starta_endb") => {
            Some(include_str!("templates/found.py"))
        }
        (558, "digit_distance_nums") => Some(include_str!("templates/digit_distance.py")),
        (581, "surface_Area") => Some(include_str!("templates/pyramid.py")),
        _ => None,
    }
}

/// The checker of a task, if it needs one.
pub fn checker(task: &Task, leniency: Leniency) -> Option<&'static str> {
    special_checker(task).or(match leniency {
        Leniency::Truth => Some(include_str!("templates/truth.py")),
        Leniency::Sequence => Some(include_str!("templates/sequence.py")),
        Leniency::Equal | Leniency::Bool => None,
    })
}

/// The task's `[compare]`. `tolerance` is the task's own, or is 0.
pub fn compare(task: &Task, checker: Option<&str>, tolerance: f64, has_floats: bool) -> Compare {
    if let Some(text) = checker {
        let file = GivenFile { path: "check.py".to_owned(), text: text.to_owned() };
        return Compare { checker: Some(file), ..Compare::default() };
    }
    // With no float to expect, the harness asks for equality, so 2.0000001 does not pass for 2.
    let precision = if !task.benchmark.lists_inputs() || (tolerance == 0.0 && !has_floats) {
        Precision::Tolerance { abs: tolerance, rel: 0.0 }
    } else if tolerance == 0.0 {
        Precision::Tolerance { abs: EVALPLUS_ABS, rel: EVALPLUS_REL }
    } else {
        Precision::Tolerance { abs: tolerance, rel: EVALPLUS_REL }
    };
    Compare { precision, ..Compare::default() }
}

/// EvalPlus's limits, for a reference whose slowest call took this many seconds.
///
/// The time is rounded up to 1, 2, 4, ... seconds, so that two imports seldom differ.
pub fn evalplus_limits(slowest: f64) -> Limits {
    let seconds = ((EVALPLUS_TIME_FACTOR * slowest).ceil() as u64).next_power_of_two();
    Limits { cpu_ms: 1000 * seconds, memory_mb: EVALPLUS_MEMORY_MB, ..Limits::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_limit_is_four_times_the_references_and_at_least_a_second() {
        let limits = [0.0, 0.25, 0.26, 0.6, 3.3].map(|slowest| evalplus_limits(slowest).cpu_ms);
        assert_eq!(limits, [1000, 1000, 2000, 4000, 16_000]);
    }
}

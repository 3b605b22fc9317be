//! The generations that bigcode-evaluation-harness saves: a list of texts for each task.
//!
//! The file names no task. A list's place usually is the task's number, but not if the harness
//! started at an offset or has the tasks in another order. So each reading is checked against the
//! functions that the texts define.

use std::collections::BTreeMap;

use crate::intake::SelectedCases;
use crate::language::{self, words};
use crate::suite::Case;

/// Which task each list is for.
pub struct Assignment {
    /// For each list, the name of a case, unless it cannot be told.
    pub names: Vec<Option<String>>,
    /// How they were told, unless that is the format's own rule or the user's choice.
    pub guess: Option<&'static str>,
}

pub fn assign(lists: &[Vec<&str>], wanted: SelectedCases) -> Result<Assignment, String> {
    if let ([_], Some(case)) = (lists, wanted.default_case()) {
        return Ok(Assignment { names: vec![Some(case.id.clone())], guess: None });
    }
    if let Some(benchmark) = benchmark_by_numbers(lists, wanted)? {
        let names = (0..lists.len()).map(|number| Some(format!("{benchmark}/{number}"))).collect();
        return Ok(Assignment { names, guess: None });
    }
    let names: Vec<_> =
        lists.iter().map(|texts| Some(case_by_text(texts, wanted)?.id.clone())).collect();
    if names.iter().any(Option::is_some) {
        let guess = Some("each list was matched to the case whose prompt or function it has");
        return Ok(Assignment { names, guess });
    }
    let mut cases = wanted.cases.to_vec();
    cases.sort_by_key(|case| natural_order(&case.id));
    if cases.len() == lists.len() && mostly_fit(lists.iter().zip(cases.iter().copied())) {
        let names = cases.iter().map(|case| Some(case.id.clone())).collect();
        return Ok(Assignment {
            names,
            guess: Some("the lists were matched to the cases in the order of their ids"),
        });
    }
    Err("its lists of generations name no case, and cannot be matched to the suite's. \
         Name one case for each list with --case, or write lines with `task_id` and `solution`"
        .to_owned())
}

/// The benchmark, such as `HumanEval`, whose task number n is the one that list n answers.
fn benchmark_by_numbers<'a>(
    lists: &[Vec<&str>],
    wanted: SelectedCases<'a>,
) -> Result<Option<&'a str>, String> {
    let mut benchmarks: BTreeMap<&str, Vec<(&Vec<&str>, &Case)>> = BTreeMap::new();
    for case in &wanted.suite.cases {
        for alias in &case.contract.aliases {
            if let Some((benchmark, number)) = alias.name.rsplit_once('/')
                && let Some(texts) = number.parse().ok().and_then(|number: usize| lists.get(number))
            {
                benchmarks.entry(benchmark).or_default().push((texts, case));
            }
        }
    }
    benchmarks.retain(|_, pairs| {
        let is_wanted =
            pairs.iter().any(|(_, case)| wanted.cases.iter().any(|it| it.id == case.id));
        is_wanted && mostly_fit(pairs.iter().copied())
    });
    let names: Vec<&str> = benchmarks.into_keys().collect();
    if names.len() > 1 {
        return Err(format!(
            "its generations could be for the tasks of {}. Grade it with a suite that has only one of those",
            names.join(" or ")
        ));
    }
    Ok(names.first().copied())
}

/// Whether nine in ten of the lists that have any text define the function of their case.
fn mostly_fit<'a>(pairs: impl Iterator<Item = (&'a Vec<&'a str>, &'a Case)>) -> bool {
    let mut written = 0;
    let mut fitting = 0;
    for (texts, case) in pairs {
        written += usize::from(texts.iter().any(|text| !text.trim().is_empty()));
        fitting += usize::from(texts.iter().any(|text| defines_function_of(text, case)));
    }
    fitting > 0 && fitting * 10 >= written * 9
}

/// The one case whose prompt a text starts with, or else the one whose function a text defines.
fn case_by_text<'a>(texts: &[&str], wanted: SelectedCases<'a>) -> Option<&'a Case> {
    for text in texts {
        for test in [starts_with_prompt_of, defines_function_of] {
            let mut cases = wanted.suite.cases.iter().filter(|case| test(text, case));
            if let (Some(case), None) = (cases.next(), cases.next()) {
                return Some(case);
            }
        }
    }
    None
}

fn starts_with_prompt_of(text: &str, case: &Case) -> bool {
    let prompt = case.contract.prompt.as_ref();
    prompt.is_some_and(|prompt| text.trim_start().starts_with(prompt.text.trim()))
}

/// Whether a text defines a case's function, in the language of its prompt if it has one.
fn defines_function_of(text: &str, case: &Case) -> bool {
    let entry = case.contract.signature.entry.as_str();
    if !text.contains(entry) || !words(text).any(|word| word == entry) {
        return false;
    }
    match case.contract.prompt.as_ref().and_then(|prompt| prompt.language()) {
        Some(own) => language::of(own).defines(text, entry),
        None => language::likeliest(text, entry, None, None).is_some(),
    }
}

/// A key by which `task-9` comes before `task-10`.
fn natural_order(id: &str) -> (&str, u128) {
    let name = id.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, id[name.len()..].parse().unwrap_or(0))
}

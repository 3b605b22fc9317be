//! Which prompts are written: for which cases and languages, and from which side of a split.

use std::collections::BTreeMap;

use super::file::Prompt;
use super::split::Split;
use super::task::{MissingReference, Task, benchmarks_prompt};
use super::template::{OptionalSections, Template};
use crate::code::Language;
use crate::error::Error;
use crate::suite::Case;
use crate::text;

/// How many characters of case ids one warning shows.
const IDS_SHOWN: usize = 200;

/// The prompts that `mutagrade prompts` writes when no option changes their wording.
pub fn standard_prompts(
    cases: &[&Case],
    asked: &[Language],
    warn: impl Fn(&str),
) -> Result<Vec<Prompt>, Error> {
    let template = Template::standard(OptionalSections::default());
    let tasks = select_tasks(cases, asked, &template, warn)?;
    tasks.iter().map(|task| task.prompt(&template, "")).collect()
}

/// A task for each case in each language that is `asked` for, or else in each that it has.
///
/// A case that lacks a file which the template shows is left out. `warn` is told of it, since a
/// score would not cover that case.
pub fn select_tasks<'a>(
    cases: &[&'a Case],
    asked: &[Language],
    template: &Template,
    warn: impl Fn(&str),
) -> Result<Vec<Task<'a>>, Error> {
    let mut tasks = Vec::new();
    let mut cases_by_missing_file: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for case in cases {
        let languages = languages_for(case, asked, template);
        if languages.is_empty() {
            let file = if template.needs_broken_code() { "broken.*" } else { "fixed.*" };
            cases_by_missing_file.entry(file.to_owned()).or_default().push(&case.id);
        }
        for language in languages {
            match Task::new(case, language, template) {
                Ok(task) => tasks.push(task),
                Err(MissingReference { file }) => {
                    cases_by_missing_file.entry(file).or_default().push(&case.id);
                }
            }
        }
    }
    for (file, ids) in cases_by_missing_file {
        let count = text::count(ids.len(), "case");
        let ids = ids.join(", ");
        warn(&format!("left out {count} with no {file}: {}", text::shorten(&ids, IDS_SHOWN)));
    }
    if tasks.is_empty() {
        let why = "there are no prompts. Add those files to reference/<case>/, or ask for less";
        return Err(Error::Input(why.to_owned()));
    }
    Ok(tasks)
}

/// The languages that are asked for, or else those in which the case has broken code or a prompt
/// of its own. Failing those, a template that needs neither gets the languages of its other code.
///
/// Each comes once, and their order is always the same.
fn languages_for(case: &Case, asked: &[Language], template: &Template) -> Vec<Language> {
    let mut languages = Vec::new();
    for language in Language::SOURCE {
        let has_a_start = case.starters().any(|code| code.language == language)
            || benchmarks_prompt(case, language).is_some();
        if asked.contains(&language) || (asked.is_empty() && has_a_start) {
            languages.push(language);
        }
    }
    if languages.is_empty() && !template.needs_broken_code() {
        languages = Language::SOURCE.to_vec();
        languages.retain(|&it| case.references.iter().any(|other| other.code.language == it));
    }
    languages
}

/// How to divide prompts into a training set and a test set.
pub struct SplitPlan {
    /// About this share of the groups is for testing.
    pub test_share: f64,
    pub seed: u64,
    /// The one side to keep, unless both are wanted.
    pub only: Option<Split>,
}

impl SplitPlan {
    /// Marks each prompt with its side, and drops those of the side that is not wanted.
    ///
    /// `warn` is told if every prompt is on one side. It is an error if that leaves no prompt.
    pub fn apply(&self, prompts: &mut Vec<Prompt>, warn: impl Fn(&str)) -> Result<(), Error> {
        const ONE_SIDED: &str = "every group fell in the same set; try another --seed or --split";
        for prompt in prompts.iter_mut() {
            prompt.split = Some(Split::of(&prompt.group, self.test_share, self.seed));
        }
        let is_one_sided = prompts.iter().all(|prompt| prompt.split == prompts[0].split);
        if self.only.is_some() {
            prompts.retain(|prompt| prompt.split == self.only);
        }
        if prompts.is_empty() {
            return Err(Error::Input(format!("there are no prompts, since {ONE_SIDED}")));
        }
        if is_one_sided {
            warn(ONE_SIDED);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn prompts_of_groups(groups: impl Iterator<Item = u32>) -> Vec<Prompt> {
        groups
            .map(|group| Prompt {
                task_id: "mean".to_owned(),
                language: Language::C,
                group: format!("g{group}"),
                prompt: String::new(),
                split: None,
            })
            .collect()
    }

    #[test]
    fn the_two_sides_share_out_all_the_prompts() {
        let mut kept = 0;
        for side in [Split::Train, Split::Test] {
            let mut prompts = prompts_of_groups(0..40);
            let plan = SplitPlan { test_share: 0.5, seed: 0, only: Some(side) };
            plan.apply(&mut prompts, |warning| panic!("{warning}")).unwrap();
            assert!(prompts.iter().all(|prompt| prompt.split == Some(side)));
            kept += prompts.len();
        }
        assert_eq!(kept, 40);
    }

    #[test]
    fn a_one_sided_split_is_a_warning_unless_it_leaves_nothing() {
        let warnings = Cell::new(0);
        for (only, is_ok) in [(None, true), (Some(Split::Test), true), (Some(Split::Train), false)]
        {
            let plan = SplitPlan { test_share: 1.0, seed: 0, only };
            let outcome = plan.apply(&mut prompts_of_groups(0..3), |_| warnings.update(|n| n + 1));
            assert_eq!(outcome.is_ok(), is_ok);
        }
        assert_eq!(warnings.get(), 2);
    }
}

//! What `sample --turns` does before its first request: it makes sure that replies can be graded.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use crate::cli::options::Global;
use crate::cli::{setup, terminal};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::judge::Verification;
use crate::model::prompt::Prompt;
use crate::model::sampling::{Ledger, Review, Reviewer, SampleRequest};
use crate::pool;
use crate::report::feedback;
use crate::suite::{Case, FixturePolicy};

/// An engine, and the cases of a run's prompts without their hidden fixtures.
pub struct VisibleCases {
    engine: Engine,
    /// How many replies may be graded at once.
    jobs: usize,
    by_task_id: BTreeMap<String, Case>,
}

impl VisibleCases {
    /// Loads the prompts' cases, and tries the toolchain of each language that is asked for.
    ///
    /// `secrets` are the files that no reply's code may read.
    pub fn load(
        global: &Global,
        prompts: &[Prompt],
        secrets: Vec<PathBuf>,
    ) -> Result<VisibleCases, Error> {
        let task_ids: BTreeSet<String> = prompts.iter().map(|it| it.task_id.clone()).collect();
        let task_ids = Vec::from_iter(task_ids);
        let suite = global.suite_for(FixturePolicy::Required, &task_ids)?;
        let mut by_task_id = BTreeMap::new();
        for task_id in task_ids {
            let mut case = suite.case(&task_id)?.without_hidden_fixtures();
            // The model is told no score, so it does not matter whether one could be counted.
            case.contract.partial_credit = false;
            by_task_id.insert(task_id, case);
        }

        let mut options = global.options();
        options.secrets = secrets;
        let jobs = options.jobs;
        let engine = setup::engine(&suite, options)?;
        for language in prompts.iter().map(|prompt| prompt.language).collect::<BTreeSet<_>>() {
            engine.test_toolchain(language).map_err(|cause| {
                MachineError(format!(
                    "--turns cannot grade {language}, so nothing was asked: {cause}"
                ))
            })?;
        }
        Ok(VisibleCases { engine, jobs, by_task_id })
    }

    /// Runs the references, and refuses a case whose visible fixtures would fail a correct reply.
    ///
    /// Known-bad code may pass here, since a hidden fixture may be what catches it.
    pub fn verify(&self) -> Result<Vec<Verification<'_>>, Error> {
        let verified = setup::verify(&self.engine, &Vec::from_iter(self.by_task_id.values()));
        setup::warn_of_gaps(&verified);
        if let Some(cause) = verified.iter().find_map(Verification::error) {
            return Err(cause.clone().into());
        }
        let faults: Vec<String> =
            verified.iter().flat_map(Verification::faults_for_correct_code).collect();
        if !faults.is_empty() {
            return Err(Error::Input(format!(
                "a case is unsound, so nothing was asked. Mend it, or leave it out:\n{}",
                faults.join("\n")
            )));
        }
        Ok(verified)
    }

    /// `verified` is what [`VisibleCases::verify`] gave.
    pub fn reviewer<'a>(&'a self, verified: &'a [Verification<'a>]) -> Reviewer<'a> {
        let task_ids = self.by_task_id.keys().map(String::as_str);
        let cases: HashMap<_, _> = task_ids.zip(verified).collect();
        Reviewer::new(&self.engine, self.jobs, cases, feedback::on_one_case)
    }

    /// The ids of the saved conversations that have turns left, but need none: their last reply passes.
    pub fn already_passed<'p>(
        &self,
        reviewer: &Reviewer,
        ledger: &Ledger,
        requests: impl Iterator<Item = SampleRequest<'p>>,
    ) -> HashSet<String> {
        let mut saved = Vec::new();
        for request in requests {
            if let Some(conversation) = ledger.open_conversation(request) {
                saved.push((request, &conversation.last_reply));
            }
        }
        let progress = terminal::progress("resuming", saved.len());
        let mut passed = HashSet::new();
        pool::each(
            self.jobs,
            saved.into_iter(),
            |(request, reply), hand_over| {
                if matches!(reviewer.review(request.prompt, reply), Review::Passed) {
                    hand_over(request.id());
                }
                progress.inc(1);
            },
            |id| {
                passed.insert(id);
            },
        );
        passed
    }
}

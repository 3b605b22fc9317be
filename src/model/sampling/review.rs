//! Grading a reply in the middle of a conversation, and wording what the model is told of it.

use std::collections::HashMap;
use std::iter;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::engine::{Engine, Stop};
use crate::judge::{Selection, Verification};
use crate::model::prompt::Prompt;
use crate::model::samples::Sample;
use crate::model::samples::completion::Completion;
use crate::results::{Detail, Grader, Record};
use crate::verdict::Verdict;

/// Lays out the feedback on one record, as a student gets it.
pub type FeedbackLayout = fn(&Record, Option<&Detail>) -> String;

/// What comes of grading a reply.
pub enum Review {
    /// The reply passes every visible fixture, so its conversation is over.
    Passed,
    /// The reply fails, and this is the next message to the model.
    Failed(String),
    /// The grader failed, for this reason. The model is told nothing.
    GraderFailed(String),
}

/// Grades replies for any number of threads.
pub struct Reviewer<'a> {
    engine: &'a Engine,
    /// The case of each prompt, by the prompt's `task_id`.
    cases: HashMap<&'a str, &'a Verification<'a>>,
    layout: FeedbackLayout,
    /// How many more replies may be graded just now. Far more requests may be open than there are cores.
    free_jobs: Mutex<usize>,
    job_freed: Condvar,
}

impl<'a> Reviewer<'a> {
    /// `cases` has the case of each prompt, by its `task_id`. They must have no hidden fixtures, so
    /// that no count, hint or decision can depend on one.
    pub fn new(
        engine: &'a Engine,
        jobs: usize,
        cases: HashMap<&'a str, &'a Verification<'a>>,
        layout: FeedbackLayout,
    ) -> Reviewer<'a> {
        assert!(cases.values().all(|verified| verified.case.hidden.is_empty()));
        Reviewer { engine, cases, layout, free_jobs: Mutex::new(jobs), job_freed: Condvar::new() }
    }

    /// Finds the code in a reply and grades it, just as `grade --visible-only` would.
    pub fn review(&self, prompt: &Prompt, reply: &Completion) -> Review {
        let verified = self.cases[prompt.task_id.as_str()];
        let mut submission =
            Sample::unsaved(verified.case, prompt.language, reply).into_submission();
        // It is graded as a person's answer, since only that is replayed to show what it printed.
        let is_cut_off = submission.reply.take().is_some_and(|reply| reply.cut_off);
        let grader = Grader {
            engine: self.engine,
            cases: verified,
            selection: Selection::Visible,
            stop: Stop::AtTheEnd,
            explainer: None,
        };
        let mut result = None;
        self.take_job();
        grader.grade(iter::once(submission), |graded| graded, |graded| result = Some(graded));
        self.free_job();

        let graded = result.expect("each submission is graded");
        let record = &graded.record;
        tracing::debug!(verdict = record.verdict.name(), "graded a reply on the visible fixtures");
        match record.verdict {
            Verdict::Pass => Review::Passed,
            Verdict::Error => Review::GraderFailed(record.message.clone()),
            _ => {
                let detail = Detail::of(&graded, verified.case, Selection::Visible);
                let feedback = (self.layout)(record, Some(&detail));
                Review::Failed(message(prompt, record.verdict, &feedback, is_cut_off))
            }
        }
    }

    /// Waits until a job is free, and takes it.
    fn take_job(&self) {
        let free_jobs = self.free_jobs.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.job_freed.wait_while(free_jobs, |free_jobs| *free_jobs == 0);
        *waited.unwrap_or_else(PoisonError::into_inner) -= 1;
    }

    fn free_job(&self) {
        *self.free_jobs.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.job_freed.notify_one();
    }
}

/// The message that tells a model of its failed reply, and asks for another.
fn message(prompt: &Prompt, verdict: Verdict, feedback: &str, is_cut_off: bool) -> String {
    let mut message = format!(
        "Your answer did not pass. The grader's verdict is `{verdict}`.\n\n{}\n\n",
        feedback.trim_end()
    );
    if is_cut_off {
        message += "Your reply was cut off before its end, so keep the next one shorter. ";
    }
    message + &format!("Reply with the whole corrected code in one {} code block.", prompt.language)
}

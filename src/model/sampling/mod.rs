//! Collecting a model's replies. A request that fails leaves no sample, so it never lowers a score.

mod endpoint;
mod ledger;
mod model;
mod pace;
mod response;
mod secrets;

pub use endpoint::Endpoint;
pub use ledger::{Ledger, Sample};
pub use model::{Model, Settings};
use pace::Pace;
use response::Fault;

use super::prompt::Prompt;
use super::samples::completion::Completion;
use crate::error::Error;
use crate::pool;

pub struct Sampler<'a> {
    pub endpoint: &'a Endpoint,
    pub model: &'a Model,
    pub jobs: usize,
    pub retries: u32,
}

impl Sampler<'_> {
    /// Asks for each prompt's `n`th sample, and saves each reply as it comes. `done` is given the id
    /// of each request that ends, with the sample or why there is none. The run may stop early.
    pub fn collect<'p>(
        &self,
        requests: impl Iterator<Item = (&'p Prompt, u32)> + Send,
        ledger: &Ledger,
        retrying: impl Fn(&str) + Sync,
        mut done: impl FnMut(&str, Result<&Sample, &str>),
    ) -> Result<(), Error> {
        let pace = Pace::new(self.retries);
        let work = |(prompt, n)| {
            let request = self.model.request(prompt, n);
            let outcome =
                pace.persist(|| self.endpoint.ask(&request), |fault| retrying(&fault.why));
            Some((prompt.id(n), outcome?.map(|reply| self.sample(prompt, n, reply))))
        };
        let mut saved = Ok(());
        let requests = requests.take_while(|_| !pace.stopped());
        pool::each(
            self.jobs,
            requests,
            |request, hand_over| hand_over(work(request)),
            |ended| match ended {
                // Nothing is added after a failed write, which may have left half a line.
                Some((id, Ok(sample))) if saved.is_ok() => {
                    saved = ledger.add(&sample);
                    match saved {
                        Ok(()) => done(&id, Ok(&sample)),
                        Err(_) => pace.stop(),
                    }
                }
                Some((id, Err(Fault { why, .. }))) => done(&id, Err(&why)),
                _ => {}
            },
        );
        saved
    }

    fn sample(&self, prompt: &Prompt, n: u32, reply: Completion) -> Sample {
        Sample {
            task_id: prompt.task_id.clone(),
            language: prompt.language,
            model: self.model.name.clone(),
            id: prompt.id(n),
            completion: reply.text,
            finish_reason: reply.finish_reason,
            settings: self.model.settings_for(prompt),
        }
    }
}

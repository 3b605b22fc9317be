//! The test harness of one case: its reference and mutants, built and ready to be called.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::crowd::Crowd;
use super::effort::{Effort, SLOW_BY_THE_CLOCK};
use super::fairness::{DropCounts, Fairness, InputSource};
use super::input::{AnsweredInput, Input, in_growing_steps, remove_duplicates, until_a_failure};
use super::judging::Judging;
use super::known_good::{build_oracle, choose_known_good, with_cpu_ms, with_part_of_the_time};
use super::mutants::{self, Mutant};
use super::nudge::Thoroughness;
use super::oracle::{Oracle, expected_of};
use super::sampler::Sampler;
use crate::build::{Artifact, Route};
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::judge::Observation;
use crate::random::Random;
use crate::run::{Calls, RunSettings};
use crate::suite::{Case, Reference};
use crate::value::Value;
use crate::verdict::SolverError;

/// The mutants of a quick reference get one part in this many, so that endless ones stop early.
pub const MUTANT_TIME_DIVISOR: u64 = 20;
/// A mutant gets at least this many times as long as the reference needs.
const MUTANT_TIME_MARGIN: u64 = 3;
/// How many drawn inputs a reference is tried on at first, to see how slow it is.
const TRIAL_DRAWS: usize = 40;

/// All that `mutate` and `harden` need to call a case's reference and its mutants.
pub struct Harness<'a> {
    pub engine: &'a Engine,
    pub case: &'a Case,
    /// The known-good file that is mutated.
    pub reference: &'a Reference,
    pub oracle: Oracle<'a>,
    pub sampler: Sampler<'a>,
    pub effort: Effort<'a>,
    /// The real submissions that may dispute an input. There are none unless the user gave some.
    pub crowd: Crowd,
    pub mutants: Vec<BuiltMutant>,
    /// How many more mutants there were, which do not build.
    pub unbuilt: usize,
    /// About how many mutants the reference has, if only a sample of them was made.
    pub sampled_from: Option<usize>,
    /// How mutants and known-bad code are run.
    pub settings: RunSettings<'a>,
    /// How mutants and known-bad code are built.
    pub route: Route,
    /// What has become of the inputs that were assessed so far.
    dropped: Mutex<DropCounts>,
}

pub struct BuiltMutant {
    pub mutant: Mutant,
    pub artifact: Artifact,
}

impl<'a> Harness<'a> {
    /// Builds the case's known-good files, and the mutants of one: of that in `language`, if given.
    pub fn new(
        engine: &'a Engine,
        case: &'a Case,
        language: Option<Language>,
    ) -> Result<Harness<'a>, Error> {
        let mut harness = Harness::without_mutants(engine, case, language)?;
        harness.build_mutants()?;
        tracing::debug!(
            case = case.id,
            reference = harness.reference.file,
            built = harness.mutants.len(),
            unbuilt = harness.unbuilt,
            slowness = harness.effort.slowness,
            cpu_ms = harness.settings.limits.cpu_ms,
            "made the mutants"
        );
        Ok(harness)
    }

    /// A harness with no mutants, for solvers that the caller has built.
    pub fn without_mutants(
        engine: &'a Engine,
        case: &'a Case,
        language: Option<Language>,
    ) -> Result<Harness<'a>, Error> {
        if let Some(fault) = engine.checker(case).fault(|fixture| !fixture.generated)? {
            return Err(Error::Input(fault));
        }
        let known_good = choose_known_good(engine, case, language)?;
        let reference = known_good[0];
        let clues = mutants::clues(&reference.code);
        let oracle = build_oracle(engine, case, &known_good, clues.has_exact_arithmetic)?;
        let sampler = Sampler::new(engine, case, clues)?;
        let trial = sampler.draw(TRIAL_DRAWS, sampler.bias(), &mut Random::new(0, "trial"))?;
        let mut harness = Harness {
            engine,
            case,
            reference,
            oracle,
            sampler,
            effort: Effort::of(engine, case, reference, &trial)?,
            crowd: Crowd::default(),
            mutants: Vec::new(),
            unbuilt: 0,
            sampled_from: None,
            settings: RunSettings::of(&case.contract),
            route: Route::Full,
            dropped: Mutex::default(),
        };
        harness.choose_how_to_run_mutants(trial)?;
        if harness.effort.is_slow() {
            harness.oracle.thoroughness = Thoroughness::Brief;
        }
        Ok(harness)
    }

    pub fn judging(&self) -> Judging<'a> {
        Judging { engine: self.engine, case: self.case }
    }

    /// The reference's answer for each input that is allowed and is not too heavy, fair or not.
    pub fn answers(&self, inputs: &[Input]) -> Result<Vec<Option<Value>>, MachineError> {
        let mut places: Vec<usize> = (0..inputs.len()).collect();
        let allowed = self.sampler.allows(inputs)?;
        places.retain(|&place| allowed[place]);
        let mut light = self.effort.are_light(&at_places(inputs, &places))?.into_iter();
        places.retain(|_| light.next() == Some(true));
        let mut answers = vec![None; inputs.len()];
        for (&place, answer) in places.iter().zip(self.oracle.answers(&at_places(inputs, &places))?)
        {
            answers[place] = answer;
        }
        Ok(answers)
    }

    /// The inputs that have one of the [`answers`](Harness::answers), each with it.
    pub fn answered(&self, inputs: Vec<Input>) -> Result<Vec<AnsweredInput>, MachineError> {
        let answers = self.answers(&inputs)?;
        let mut answered = Vec::new();
        for (args, answer) in inputs.into_iter().zip(answers) {
            if let Some(answer) = answer {
                answered.push(AnsweredInput { args, expected: expected_of(answer) });
            }
        }
        Ok(answered)
    }

    /// The inputs that could be fixtures, each once and with what it expects. Every one comes this way.
    ///
    /// The contract must allow it, the oracle must find it fair, and real submissions must not dispute it.
    pub fn keep_fair(&self, mut inputs: Vec<Input>) -> Result<Vec<AnsweredInput>, MachineError> {
        remove_duplicates(&mut inputs);
        let mut inputs = self.sampler.keep_allowed(inputs)?;
        let mut light = self.effort.are_light(&inputs)?.into_iter();
        inputs.retain(|_| light.next() == Some(true));
        let assessed = self.oracle.assess(&inputs, InputSource::Drawn)?;
        let mut fair = Vec::new();
        for (args, fairness) in inputs.into_iter().zip(assessed) {
            if let Ok(mut dropped) = self.dropped.lock() {
                dropped.add(&fairness);
            }
            if let Fairness::Fair(answer) = fairness {
                fair.push(AnsweredInput { args, expected: expected_of(answer) });
            }
        }
        self.crowd.keep_undisputed(self.judging(), fair)
    }

    pub fn dropped(&self) -> DropCounts {
        self.dropped.lock().map(|dropped| *dropped).unwrap_or_default()
    }

    /// How a mutant or a known-bad file is run on these inputs: until a failure that costs it its worker.
    pub fn settings_for(&self, inputs: &[AnsweredInput]) -> RunSettings<'a> {
        until_a_failure(self.settings, inputs)
    }

    /// What a mutant or a known-bad file does on some inputs, which `calls` has encoded.
    ///
    /// Its time is short, so a timeout is believed only the second time. One stall of the machine must
    /// not change what a seed gives.
    pub fn observe(
        &self,
        solver: &Artifact,
        inputs: &[AnsweredInput],
        calls: &Calls,
    ) -> Result<Vec<Observation>, MachineError> {
        let seen = self.engine.observe(solver, self.settings_for(inputs), calls)?;
        if seen.iter().any(Observation::is_a_timeout) {
            return self.engine.observe(solver, self.settings_for(inputs), calls);
        }
        Ok(seen)
    }

    /// For each solver, the indices of the `inputs` that it fails.
    pub fn failures(
        &self,
        solvers: &[&Artifact],
        inputs: &[AnsweredInput],
    ) -> Result<Vec<Vec<usize>>, MachineError> {
        let calls = self.judging().encode_calls(inputs);
        self.engine.map(solvers, |solver| {
            self.judging().failed(self.observe(solver, inputs, &calls)?, inputs)
        })
    }

    /// For each solver, how many of the `inputs` it fails, up to `enough`. A crash or a timeout is
    /// enough alone, since to count those would take long. A timeout is believed only the second time.
    pub fn count_failures(
        &self,
        solvers: &[&Artifact],
        inputs: &[AnsweredInput],
        enough: usize,
    ) -> Result<Vec<usize>, MachineError> {
        let steps = in_growing_steps(inputs);
        let calls: Vec<Calls> =
            steps.iter().map(|step| self.judging().encode_calls(step)).collect();
        self.engine.map(solvers, |solver| {
            let mut count = 0;
            for _ in 0..2 {
                let mut has_timed_out = false;
                let mut steps = steps.iter();
                count = 0;
                self.engine.observe_in_steps(
                    solver,
                    self.settings_for(inputs),
                    &calls,
                    |seen| {
                        has_timed_out = seen.iter().any(Observation::is_a_timeout);
                        if seen
                            .iter()
                            .any(|it| matches!(it, Observation::Failed(_) | Observation::Unrun))
                        {
                            count = enough;
                        }
                        count += self
                            .judging()
                            .failed(seen, steps.next().copied().unwrap_or_default())?
                            .len();
                        Ok(if count >= enough {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        })
                    },
                )?;
                if !has_timed_out {
                    break;
                }
            }
            Ok(count.min(enough))
        })
    }

    /// Has mutants built unoptimised and stopped early, if the reference itself is none the worse for that.
    /// Otherwise a mutant would count as killed for what it shares with the reference.
    fn choose_how_to_run_mutants(&mut self, mut inputs: Vec<Input>) -> Result<(), MachineError> {
        let full = self.settings;
        let short = with_part_of_the_time(full, MUTANT_TIME_DIVISOR).limits.cpu_ms;
        let short = short.max(MUTANT_TIME_MARGIN * self.effort.heaviest_ms).min(full.limits.cpu_ms);
        let artifact = match self.engine.build(&self.reference.code, full, Route::Shortcut) {
            Ok(artifact) => artifact,
            Err(SolverError::Code(_)) => return Ok(()),
            Err(SolverError::Machine(cause)) => return Err(cause),
        };
        let mut light = self.effort.are_light(&inputs)?.into_iter();
        inputs.retain(|_| light.next() == Some(true));
        inputs.extend(self.case.fixtures().map(|fixture| fixture.args.clone()));
        let mut answered = Vec::new();
        for (args, answer) in inputs.iter().zip(self.oracle.answers(&inputs)?) {
            answered.extend(
                answer.map(|it| AnsweredInput { args: args.clone(), expected: expected_of(it) }),
            );
        }
        let calls = self.judging().encode_calls(&answered);
        let strict = with_cpu_ms(self.settings_for(&answered), short.div_ceil(2));
        // As with a mutant, a failure is believed only the second time.
        for _ in 0..2 {
            if self
                .judging()
                .failed(self.engine.observe(&artifact, strict, &calls)?, &answered)?
                .is_empty()
            {
                self.settings = with_cpu_ms(full, short);
                self.route = Route::Shortcut;
                return Ok(());
            }
        }
        self.effort.slowness = self.effort.slowness.max(SLOW_BY_THE_CLOCK);
        Ok(())
    }

    fn build_mutants(&mut self) -> Result<(), MachineError> {
        let made = mutants::mutate(&self.reference.code, self.effort.most_mutants());
        self.sampled_from = made.sampled_from;
        let codes: Vec<&Code> = made.mutants.iter().map(|mutant| &mutant.code).collect();
        let built =
            self.engine.build_all(&codes, RunSettings::of(&self.case.contract), self.route)?;
        for (mutant, artifact) in made.mutants.into_iter().zip(built) {
            match artifact {
                Some(artifact) => self.mutants.push(BuiltMutant { mutant, artifact }),
                None => self.unbuilt += 1,
            }
        }
        Ok(())
    }

    /// What the user is told if only some of the reference's mutants were made.
    pub fn sampling_note(&self) -> Option<String> {
        let why = if self.effort.is_slow() { "slow" } else { "long" };
        let made = self.mutants.len() + self.unbuilt;
        Some(format!(
            "{} is {why}, so only {made} of its {} or so mutants were made.",
            self.reference.file, self.sampled_from?
        ))
    }
}

fn at_places(inputs: &[Input], places: &[usize]) -> Vec<Input> {
    places.iter().map(|&place| inputs[place].clone()).collect()
}

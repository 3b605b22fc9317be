//! Running a task's Python in the sandbox, through `templates/recorder.py`.

use super::facts::TaskFacts;
use crate::engine::{Engine, PythonFile, PythonFunction};
use crate::error::{Error, MachineError};
use crate::files::MIB;
use crate::import::benchmark::task::Task;
use crate::judge::Observation;
use crate::limits::Limits;
use crate::text;
use crate::value::{Type, Value};
use crate::verdict::Failure;

const RECORDER: &str = include_str!("templates/recorder.py");
/// A result is huge above this size. Of a task's huge results, only the largest is kept.
const HUGE: u64 = MIB;
/// A result above this size would not fit on a fixture's line.
const TOO_LARGE: u64 = 8 * MIB;

/// What the canonical solution gave for one input.
pub struct Recorded {
    pub result: Value,
    /// The call's CPU time.
    pub seconds: f64,
}

/// Why an input makes no fixture.
#[derive(Clone, Debug, PartialEq)]
pub enum LeftOut {
    /// Its result has this many bytes.
    Huge(u64),
    Unfit(String),
}

pub struct Recorder<'a> {
    pub engine: &'a Engine,
    pub task: &'a Task,
    /// The whole file of the canonical solution.
    pub solution: &'a str,
}

impl<'a> Recorder<'a> {
    pub fn describe(&self) -> Result<TaskFacts, Error> {
        let describe = self.load("describe", vec![Type::String, Type::String])?;
        let args = vec![Value::Str(self.task.json.clone()), Value::Str(self.solution.to_owned())];
        match describe.call(&[args])?.remove(0) {
            Observation::Returned(Value::Unfit(why)) => {
                Err(Error::Input(format!("its inputs are {why}")))
            }
            Observation::Returned(described) => Ok(TaskFacts::of(&described)),
            failed => Err(Error::Input(format!(
                "its code or its test fails: {}. Check that the file is the published one",
                cause_of(&failed)
            ))),
        }
    }

    /// What the canonical solution gives for each input, or why that makes no fixture.
    pub fn record(
        &self,
        inputs: &[&Vec<Value>],
        checker: Option<&str>,
    ) -> Result<Vec<Result<Recorded, LeftOut>>, Error> {
        let types = vec![Type::String, Type::String, Type::String, Type::Python, Type::I64];
        let measure = self.load("measure", types)?;
        let calls: Vec<_> = inputs.iter().map(|args| self.call(args, checker, HUGE)).collect();
        let mut all: Vec<_> =
            measure.call(&calls)?.into_iter().map(|seen| read_measurement(seen, HUGE)).collect();

        let mut largest = None;
        for (index, recorded) in all.iter().enumerate() {
            if let Err(LeftOut::Huge(size @ ..=TOO_LARGE)) = recorded {
                largest = largest.max(Some((*size, index)));
            }
        }
        if let Some((_, index)) = largest {
            let seen = measure.call(&[self.call(inputs[index], checker, TOO_LARGE)])?.remove(0);
            all[index] = read_measurement(seen, TOO_LARGE);
        }
        Ok(all)
    }

    /// The arguments of `measure`.
    fn call(&self, args: &[Value], checker: Option<&str>, most_bytes: u64) -> Vec<Value> {
        vec![
            Value::Str(self.solution.to_owned()),
            Value::Str(self.task.entry_point.clone()),
            Value::Str(checker.unwrap_or_default().to_owned()),
            Value::Python(Box::new(Value::List(args.to_vec()))),
            Value::Int(most_bytes.into()),
        ]
    }

    fn load(&self, entry: &str, args: Vec<Type>) -> Result<PythonFunction<'a>, Error> {
        let limits = Limits { cpu_ms: 30_000, memory_mb: 768, ..Limits::default() };
        let file = PythonFile { source: RECORDER, preludes: &[], limits };
        match PythonFunction::new(self.engine, file, entry, args, Type::Python) {
            Ok(function) => Ok(function),
            Err(error) => {
                let Failure { message, .. } = error.into_failure()?;
                Err(MachineError(format!("the recorder does not load: {message}")).into())
            }
        }
    }
}

/// Reads what `measure` gave.
fn read_measurement(seen: Observation, most_bytes: u64) -> Result<Recorded, LeftOut> {
    let Observation::Returned(measured) = seen else {
        return Err(LeftOut::Unfit(format!("the canonical solution fails ({})", cause_of(&seen))));
    };
    let [Value::Float(seconds), Value::Int(size), Value::Bool(is_accepted), result] =
        measured.unwrapped().items()
    else {
        return Err(LeftOut::Unfit(format!("the result is {measured}")));
    };
    if *size as u64 > most_bytes {
        Err(LeftOut::Huge(*size as u64))
    } else if !is_accepted {
        Err(LeftOut::Unfit("the benchmark's rule refuses the canonical result".to_owned()))
    } else if result.has_unfit_part() {
        Err(LeftOut::Unfit("the result is no plain value".to_owned()))
    } else if result.floats().iter().any(|x| x.is_nan()) {
        Err(LeftOut::Unfit("the result has a NaN, which equals nothing".to_owned()))
    } else {
        Ok(Recorded { result: result.clone(), seconds: *seconds })
    }
}

/// The last line of why a call failed.
fn cause_of(seen: &Observation) -> String {
    match seen {
        Observation::Raised { failure, .. } | Observation::Failed(failure) => {
            text::shorten(failure.message.lines().last().unwrap_or_default().trim(), 120)
                .into_owned()
        }
        Observation::Returned(_) | Observation::Unrun => "it had timed out twice".to_owned(),
    }
}

impl LeftOut {
    pub fn reason(&self) -> String {
        match self {
            LeftOut::Huge(_) => format!(
                "the result is over {} MiB, and a case keeps only the largest such result that fits",
                HUGE / MIB
            ),
            LeftOut::Unfit(why) => why.clone(),
        }
    }
}

//! Running what a contract says of its inputs: `requires`, and the `valid` and `draw` of its `inputs`.

use std::sync::atomic::{AtomicBool, Ordering};

use super::input::{Input, can_be_written};
use crate::code::Language;
use crate::engine::{Engine, PythonFile, PythonFunction};
use crate::error::{Error, MachineError};
use crate::judge::Observation;
use crate::random::Random;
use crate::suite::{Case, DomainKey, layout};
use crate::text;
use crate::value::{Type, Value};

/// How many lines the preconditions may run on one input, once they are known to be endless on some.
const MOST_STEPS: i128 = 5000;

/// One thing that a contract asks of every input, and that some input breaks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    /// Its place in the order in which conditions are tried. The domains are first.
    pub place: usize,
    /// Such as `` `len(a) == len(b)` `` or `` `sorted` on `xs` ``.
    pub condition: String,
    /// What the condition raised, if it was neither true nor false. Otherwise it is empty.
    pub error: String,
}

/// A case's domains and preconditions, ready to be applied to inputs.
pub struct Conditions<'a> {
    case: &'a Case,
    /// The Python expressions that must hold. The last may be the call of `valid`.
    expressions: Vec<String>,
    first_broken: Option<PythonFunction<'a>>,
    generator: Option<PythonFunction<'a>>,
    /// Whether the preconditions have run out of time on any input.
    can_be_endless: AtomicBool,
}

impl<'a> Conditions<'a> {
    pub fn of(engine: &'a Engine, case: &'a Case) -> Result<Conditions<'a>, Error> {
        let preconditions = &case.contract.preconditions;
        let args_type = case.contract.signature.args_type();
        let mut conditions = Conditions {
            case,
            expressions: preconditions.requires.clone(),
            first_broken: None,
            generator: None,
            can_be_endless: AtomicBool::new(false),
        };
        if preconditions.has_valid() {
            conditions.expressions.push("valid(*mutagrade_args)".to_owned());
        }
        if preconditions.are_stated() {
            let texts = Type::List(Box::new(Type::String));
            let args = vec![texts.clone(), texts, args_type.clone(), Type::I64];
            let result = Type::Option(Box::new(Type::Tuple(vec![Type::I64, Type::String])));
            conditions.first_broken =
                Some(conditions.load(engine, "mutagrade_broken_condition", args, result)?);
        }
        if preconditions.has_generator() {
            conditions.generator =
                Some(conditions.load(engine, "mutagrade_draw", vec![Type::I64], args_type)?);
        }
        Ok(conditions)
    }

    fn load(
        &self,
        engine: &'a Engine,
        entry: &str,
        args: Vec<Type>,
        result: Type,
    ) -> Result<PythonFunction<'a>, Error> {
        let own = self.case.contract.preconditions.inputs.as_ref().map_or("", |file| &file.text);
        let source = format!("{own}\n{}", include_str!("templates/preconditions.py"));
        let file = PythonFile::new(&source, &self.case.contract.preludes);
        match PythonFunction::new(engine, file, entry, args, result) {
            Ok(function) => Ok(function),
            Err(error) => {
                Err(self.fault(&format!("it does not load: {}", error.into_failure()?.message)))
            }
        }
    }

    /// An error in the case's `inputs` file.
    fn fault(&self, what: &str) -> Error {
        let path = match &self.case.contract.preconditions.inputs {
            Some(file) => layout::given_file(&self.case.id, &file.path),
            None => layout::contract(&self.case.id),
        };
        Error::Input(format!("{path}: {}", what.replace(&Language::Python.working_name(), &path)))
    }

    /// The first condition that each input breaks, if it breaks any. Of the domains, only these `keys` count.
    pub fn breaches(
        &self,
        inputs: &[&Input],
        keys: impl Fn(DomainKey) -> bool,
    ) -> Result<Vec<Option<Breach>>, MachineError> {
        let mut breaches: Vec<Option<Breach>> =
            inputs.iter().map(|input| self.breach_of_domain(input, &keys)).collect();
        let Some(function) = &self.first_broken else { return Ok(breaches) };
        let names = Value::List(
            self.case
                .contract
                .signature
                .args
                .iter()
                .map(|it| Value::Str(it.name.clone()))
                .collect(),
        );
        let expressions = Value::List(self.expressions.iter().cloned().map(Value::Str).collect());
        let counts_steps = self.can_be_endless.load(Ordering::Relaxed);
        let steps = Value::Int(if counts_steps { MOST_STEPS } else { 0 });
        let mut calls = Vec::new();
        for (input, _) in inputs.iter().zip(&breaches).filter(|(_, breach)| breach.is_none()) {
            let args = Value::List(input.to_vec());
            calls.push(vec![names.clone(), expressions.clone(), args, steps.clone()]);
        }
        let all_seen = function.call(&calls)?;
        if !counts_steps && all_seen.iter().any(Observation::is_a_timeout) {
            self.can_be_endless.store(true, Ordering::Relaxed);
            return self.breaches(inputs, keys);
        }
        let unknown = breaches.iter_mut().filter(|breach| breach.is_none());
        for (breach, seen) in unknown.zip(all_seen) {
            *breach = self.breach_of_precondition(seen);
        }
        Ok(breaches)
    }

    fn breach_of_domain(&self, input: &Input, keys: &impl Fn(DomainKey) -> bool) -> Option<Breach> {
        let contract = &self.case.contract;
        for ((field, domain), value) in
            contract.signature.args.iter().zip(&contract.domains).zip(input)
        {
            let mut broken = Vec::new();
            domain.check(&field.ty, value, &mut broken);
            if let Some(key) = broken.into_iter().find(|&key| keys(key)) {
                let condition = format!("`{}` on `{}`", key.name(), field.name);
                return Some(Breach { place: 0, condition, error: String::new() });
            }
        }
        None
    }

    fn breach_of_precondition(&self, seen: Observation) -> Option<Breach> {
        let (index, error) = match &seen {
            Observation::Returned(answer) => match answer.items() {
                [Value::Int(index), Value::Str(error)] => (*index as usize, error.as_str()),
                _ if *answer == Value::Null => return None,
                _ => (usize::MAX, ""),
            },
            Observation::Raised { failure, .. } | Observation::Failed(failure) => {
                (usize::MAX, failure.message.as_str())
            }
            Observation::Unrun => (usize::MAX, "it had timed out twice"),
        };
        let condition = match self.case.contract.preconditions.requires.get(index) {
            Some(expression) => format!("`{}`", text::shorten(expression, 200)),
            None if index < self.expressions.len() => "`valid`".to_owned(),
            None => "a precondition".to_owned(),
        };
        Some(Breach { place: index.saturating_add(1), condition, error: error.to_owned() })
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// So many inputs from the author's `draw`. It is an error if that gives anything else.
    pub fn generate(&self, count: usize, random: &mut Random) -> Result<Vec<Input>, Error> {
        let Some(generator) = &self.generator else { return Ok(Vec::new()) };
        let seeds: Vec<Input> =
            (0..count).map(|_| vec![Value::Int(random.between(0, i64::MAX.into()))]).collect();
        let ty = self.case.contract.signature.args_type();
        let mut inputs = Vec::new();
        for seen in generator.call(&seeds)? {
            match seen {
                Observation::Returned(args) if ty.admits(&args) && can_be_written(&args) => {
                    inputs.push(args.items().to_vec())
                }
                Observation::Returned(other) => {
                    let other = text::shorten(&other.to_string(), 200).into_owned();
                    return Err(self.fault(&format!(
                        "`draw` gave {other}; return a tuple of the arguments, with finite numbers"
                    )));
                }
                Observation::Raised { failure, .. } | Observation::Failed(failure) => {
                    return Err(self.fault(&format!("`draw` fails: {}", failure.message)));
                }
                Observation::Unrun => {}
            }
        }
        Ok(inputs)
    }
}

impl Breach {
    /// Whether the condition cannot be true of any input, since Python cannot make sense of it.
    pub fn is_misspelt(&self) -> bool {
        ["NameError:", "SyntaxError:"].iter().any(|class| self.error.starts_with(class))
    }
}

impl std::fmt::Display for Breach {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.error.is_empty() {
            return f.write_str(&self.condition);
        }
        write!(f, "{} (which raises {})", self.condition, self.error)
    }
}

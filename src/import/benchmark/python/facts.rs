//! What the recorder learns of a task before it takes any result: its inputs, and how it is tested.

use std::collections::HashMap;

use crate::value::Value;

/// Which results a test takes, besides those that equal the canonical solution's.
#[derive(Clone, Copy, PartialEq)]
pub enum Leniency {
    Equal,
    /// Not even 1 for `True`.
    Bool,
    /// Any value of the same truth.
    Truth,
    /// A tuple for a list.
    Sequence,
}

/// What `describe` in `recorder.py` gives.
pub struct TaskFacts {
    pub statement: String,
    /// The prompt's imports and helpers. It may be empty.
    pub prelude: String,
    /// Python that defines `valid`. It may be empty.
    pub precondition: String,
    /// The function's own names for its arguments.
    pub names: Vec<String>,
    /// The arguments of each call, as plain Python values.
    pub visible: Vec<Vec<Value>>,
    pub hidden: Vec<Vec<Value>>,
    pub leniency: Leniency,
    /// The absolute tolerance that the task gives, or 0.
    pub tolerance: f64,
}

/// A Python dict whose keys are strings.
struct Entries(HashMap<String, Value>);

impl TaskFacts {
    pub fn of(described: &Value) -> TaskFacts {
        let mut entries = Entries(HashMap::new());
        for (key, value) in described.unwrapped().clone().into_entries().unwrap_or_default() {
            entries.0.insert(key.as_str().unwrap_or_default().to_owned(), value);
        }
        TaskFacts {
            statement: entries.text("statement"),
            prelude: entries.text("prelude"),
            precondition: entries.text("precondition"),
            names: entries.items("names").iter().map(text_of).collect(),
            visible: entries.inputs("visible"),
            hidden: entries.inputs("hidden"),
            leniency: match entries.text("leniency").as_str() {
                "bool" => Leniency::Bool,
                "truth" => Leniency::Truth,
                "sequence" => Leniency::Sequence,
                _ => Leniency::Equal,
            },
            tolerance: entries.0.get("tolerance").and_then(Value::as_f64).unwrap_or(0.0),
        }
    }
}

impl Entries {
    fn text(&self, key: &str) -> String {
        self.0.get(key).map(text_of).unwrap_or_default()
    }

    fn items(&self, key: &str) -> &[Value] {
        self.0.get(key).map_or(&[], Value::items)
    }

    fn inputs(&self, key: &str) -> Vec<Vec<Value>> {
        self.items(key).iter().map(|args| args.items().to_vec()).collect()
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

//! Running a task's tests on its canonical solution, and recording each call that they make of it.
//!
//! The recorder is an ordinary solver, made of the solution, the tests and a template. In the tests, the
//! function's name stands for a wrapper that notes the arguments and the result. The recorder returns
//! those as JSON, and does so only if every assertion held.

use super::declaration::{self, Declaration};
use crate::build::Route;
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::Error;
use crate::import::draft::CaseDraft;
use crate::judge::Observation;
use crate::limits::Limits;
use crate::run::{Calls, RunSettings};
use crate::suite::Role;
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::verdict::Failure;
use crate::{language, text};

/// The function of the recorder's that runs the tests.
const ENTRY: &str = "record_the_tests";
/// The CPU time for all of a task's tests, which may be built unoptimised.
const CPU_MS: u64 = 20_000;
/// How many seeds are tried for tests that draw random inputs, and the CPU time for each.
const SEEDS: i128 = 20;
const CPU_MS_FOR_A_SEED: u64 = 1000;

/// One call that the tests made. Its values have the signature's types.
pub struct RecordedCall {
    pub args: Vec<Value>,
    pub result: Value,
}

/// The calls that `test` makes of the draft's known-good code, in order.
pub fn record(
    engine: &Engine,
    draft: &mut CaseDraft,
    declaration: &Declaration,
    test: &str,
) -> Result<Vec<RecordedCall>, Error> {
    let tests = if draft.language == Language::Rust {
        rust_tests(declaration, test)
    } else {
        cpp_tests(declaration, test)
    };
    let tests = tests.ok_or(Error::Input("its `test` has no function to run".to_owned()))?;
    let source = format!("{}\n{tests}", draft.references[&Role::Fixed]);
    let is_random = language::of(draft.language).tokens(test).contains(&"rand");
    let Value::List(recorded) = run(engine, draft, &source, is_random)? else {
        return Err(Error::Input("the calls of its tests could not be recorded".to_owned()));
    };
    if recorded.is_empty() {
        return Err(Error::Input(format!("its tests never call {}", declaration.name)));
    }
    let mut calls = Vec::new();
    for call in recorded {
        let call = typed(call, &draft.signature).map_err(|why| {
            Error::Input(format!("no fixture can hold a call of its tests: {why}"))
        })?;
        calls.push(call);
    }
    Ok(calls)
}

/// Builds and calls the recorder, and gives what it returns.
///
/// A canonical solution may fail on some of the inputs that its tests draw at random, as Newton's method
/// does. Such tests are run with one seed after another until they pass, and the draft gains a warning.
fn run(
    engine: &Engine,
    draft: &mut CaseDraft,
    source: &str,
    is_random: bool,
) -> Result<Value, Error> {
    let args = vec![Field { name: "seed".to_owned(), ty: Type::I64 }];
    let signature =
        Signature { entry: ENTRY.to_owned(), ..Signature::new(args, Returns::Single(Type::Json)) };
    let (seeds, cpu_ms) = if is_random { (SEEDS, CPU_MS_FOR_A_SEED) } else { (1, CPU_MS) };
    let limits = Limits { cpu_ms, ..Limits::default() };
    let settings =
        RunSettings { preludes: &draft.preludes, ..RunSettings::new(&signature, limits) };
    let code = Code::new(draft.language, source.as_bytes());
    let artifact = match engine.build(&code, settings, Route::Shortcut) {
        Ok(artifact) => artifact,
        Err(error) => {
            let why = gist(&error.into_failure()?);
            return Err(Error::Input(format!("its solution and tests do not build: {why}")));
        }
    };

    let mut why = String::new();
    for seed in 1..=seeds {
        let calls = Calls::new(&signature, [&[Value::Int(seed)][..]]);
        match engine.observe(&artifact, settings, &calls)?.pop() {
            Some(Observation::Returned(value)) => {
                if seed > 1 {
                    draft.warnings.push(format!(
                        "its tests draw random inputs. Those of each seed below {seed} are left \
                         out, since its canonical solution fails on them: {why}"
                    ));
                }
                return Ok(value);
            }
            Some(Observation::Raised { failure, .. } | Observation::Failed(failure)) => {
                why = text::inert_line(&text::shorten(&failure.message, 400));
            }
            Some(Observation::Unrun) | None => {}
        }
    }
    Err(Error::Input(format!("its canonical solution fails its own tests: {why}")))
}

/// The line of a failed build's message that says most.
fn gist(failure: &Failure) -> String {
    let mut lines = failure.message.lines();
    // A compiler may start by saying which function an error is in.
    text::inert_line(lines.find(|line| !line.ends_with([':', ','])).unwrap_or_default())
}

/// Gives the signature's types to a call, which was recorded as its arguments and then its result.
fn typed(call: Value, signature: &Signature) -> Result<RecordedCall, String> {
    let Value::List(mut values) = call else { return Err("it is no list".to_owned()) };
    let result = signature.result_type().read("the result", values.pop().unwrap_or(Value::Null))?;
    let mut args = Vec::new();
    for (field, value) in signature.args.iter().zip(values) {
        args.push(field.ty.read(&field.name, value)?);
    }
    Ok(RecordedCall { args, result })
}

/// The tests as a module in which the wrapper hides the function, and the rest of the recorder.
fn rust_tests(declaration: &Declaration, test: &str) -> Option<String> {
    let tree = language::parse(Language::Rust, test)?;
    let root = tree.root_node();
    let module = root.named_children(&mut root.walk()).find(|node| node.kind() == "mod_item")?;
    let body = module.child_by_field_name("body")?;
    let mut items = String::new();
    let mut calls = String::new();
    for item in body.named_children(&mut body.walk()) {
        // `#[test]` would remove the function that it is on.
        if item.kind() != "attribute_item" {
            items += &format!("{}\n", &test[item.byte_range()]);
        }
        if item.kind() == "function_item"
            && declaration::parameters_of(item)?.is_empty()
            && item.child_by_field_name("return_type").is_none()
        {
            calls += &format!("{}(); ", declaration::field(item, "name", test)?);
        }
    }

    let Declaration { name, generics, result, .. } = declaration;
    let (mut parameters, mut noted, mut passed) = (String::new(), String::new(), String::new());
    for (i, parameter) in declaration.parameters.iter().enumerate() {
        parameters += &format!("a{i}: {}, ", parameter.ty);
        noted += &format!("recorder::Json::json(&a{i}), ");
        passed += &format!("a{i}, ");
    }
    let template = include_str!("templates/recorder.rs");
    Some(format!(
        "mod recorder {{\n{template}}}
        mod tests {{
            use crate::recorder::{{self, rand, rand::Rng as _}};
            {items}
            fn {name}{generics}({parameters}) -> {result} {{
                recorder::note(vec![{noted}], super::{name}({passed}))
            }}
            pub fn {ENTRY}() {{ {calls} }}
        }}
        fn {ENTRY}(seed: i64) -> String {{
            recorder::rand::seed(seed as u64);
            tests::{ENTRY}();
            recorder::all_calls()
        }}"
    ))
}

/// The tests with a macro that puts the wrapper for the function, and the rest of the recorder.
fn cpp_tests(declaration: &Declaration, test: &str) -> Option<String> {
    let tree = language::parse(Language::Cpp, test)?;
    let root = tree.root_node();
    let main = root.named_children(&mut root.walk()).find(|node| {
        let name = node
            .child_by_field_name("declarator")
            .and_then(|declarator| declaration::field(declarator, "declarator", test));
        name.as_deref() == Some("main")
    })?;
    let around = format!("{}{}", &test[..main.start_byte()], &test[main.end_byte()..]);
    let body = declaration::field(main, "body", test)?;

    let Declaration { name, result, .. } = declaration;
    let (mut parameters, mut noted, mut passed) = (Vec::new(), String::new(), Vec::new());
    for (i, parameter) in declaration.parameters.iter().enumerate() {
        parameters.push(format!("{} a{i}", parameter.ty));
        noted += &format!("noted += recorder::json(a{i}) + ',';\n");
        passed.push(format!("a{i}"));
    }
    let (parameters, passed) = (parameters.join(", "), passed.join(", "));
    let template = include_str!("templates/recorder.cpp");
    // A program starts with the seed 1, so with that the tests draw the benchmark's own inputs.
    Some(format!(
        "{template}
        {result} recorded_call({parameters}) {{
            std::string noted;
            {noted}
            return recorder::note(noted, ::{name}({passed}));
        }}
        #define {name}(...) recorded_call(__VA_ARGS__)
        {around}
        int run_the_tests() {{ {body} return 0; }}
        #undef {name}
        std::string {ENTRY}(unsigned seed) {{
            srand(seed);
            run_the_tests();
            return '[' + recorder::calls + ']';
        }}\n"
    ))
}

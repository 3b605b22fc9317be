//! One line of a sample file: its case, its model, and its replies.
//!
//! A line is a plain sample, with a `task_id`; the result of a batch request, with a `custom_id`; or
//! one of MultiPL-E's problems, with a `name`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::batch;
use super::completion::{self, Completion, ServerFailure};
use super::sample::Sample;
use crate::code::{GivenFile, Language};
use crate::intake::SelectedCases;
use crate::lines::without_lone_surrogates;
use crate::submission::ReplyInfo;
use crate::suite::{Case, Suite, normal};

/// What may stand between the parts of a batch's id. Ours is `<case>/<language>/<n>`, and other
/// tools join such parts in other ways.
const SEPARATORS: [char; 6] = ['/', ':', '#', '|', '_', '-'];
/// How far into a batch's id the name of its case may end.
const LONGEST_CASE_NAME: usize = 200;
/// The most replies in a conversation.
pub const MOST_TURNS: u32 = 1000;

/// Why a whole line is passed over.
#[derive(Debug, PartialEq)]
pub enum Rejection {
    /// The line is no sample, for this reason.
    Unreadable(String),
    /// The line is for another case than that of `--case`.
    OtherCase,
}

impl From<&str> for Rejection {
    fn from(why: &str) -> Rejection {
        Rejection::Unreadable(why.to_owned())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum LineFormat {
    Plain,
    BatchResult,
    MultiplE,
}

impl LineFormat {
    fn of(json: &Json) -> LineFormat {
        if json.get("task_id").is_some() {
            LineFormat::Plain
        } else if json.get("custom_id").is_some() {
            LineFormat::BatchResult
        } else if json.get("name").is_some() && json["completions"].is_array() {
            LineFormat::MultiplE
        } else {
            LineFormat::Plain
        }
    }

    /// The key of the field that names the case.
    fn case_key(self) -> &'static str {
        match self {
            LineFormat::Plain => "task_id",
            LineFormat::MultiplE => "name",
            LineFormat::BatchResult => "custom_id",
        }
    }

    /// The key of the field that identifies the sample.
    fn id_key(self) -> &'static str {
        match self {
            LineFormat::Plain | LineFormat::MultiplE => "id",
            LineFormat::BatchResult => "custom_id",
        }
    }
}

/// What a line's id says that the model was asked.
struct AskedTask<'a> {
    case: &'a Case,
    language: Option<Language>,
}

/// The replies on one line: one, or one for each of its choices or `completions`.
///
/// `line` is the text, or why it could not be read. `default_model` is for a line that names none.
pub fn parse<'a>(
    number: usize,
    line: Result<String, String>,
    default_model: &str,
    wanted: SelectedCases<'a>,
) -> Result<Vec<Result<Sample<'a>, ServerFailure>>, Rejection> {
    let json = parse_object(&line.map_err(Rejection::Unreadable)?)?;
    let format = LineFormat::of(&json);
    let task = asked_task(&json, format, wanted)?;
    let asked_language = language_field(&json)?.or(task.language).or(task.case.sole_language());
    let id = json.get(format.id_key()).filter(|id| !id.is_null());
    let model = json["model"].as_str().or(batch::model(&json));
    let turn = turn_field(&json, "turn")?;
    let max_turns = if turn.is_some() { turn_field(&json, "max_turns")? } else { None };
    let completions = match format {
        LineFormat::Plain | LineFormat::MultiplE => plain_completions(&json)?,
        LineFormat::BatchResult if batch::is_a_result(&json) => batch::completions(&json),
        LineFormat::BatchResult => {
            return Err("it is a batch's request; grade the batch's results".into());
        }
    };
    let prompt = own_prompt(&json, format, asked_language).map(Arc::new);

    let mut samples = Vec::new();
    for outcome in completions {
        samples.push(outcome.map(|Completion { text, finish_reason }| Sample {
            case: task.case,
            model: model.unwrap_or(default_model).to_owned(),
            text: Ok(text),
            prompt: prompt.clone(),
            reply: ReplyInfo {
                line: number,
                id: id.cloned(),
                asked_language,
                cut_off: completion::is_cut_off(finish_reason.as_deref()),
                turn,
                max_turns,
                ..ReplyInfo::default()
            },
        }));
    }
    Ok(samples)
}

fn parse_object(line: &str) -> Result<Json, Rejection> {
    let line = without_lone_surrogates(line.trim_start_matches('\u{feff}'));
    match serde_json::from_str::<Json>(&line) {
        Ok(json) if json.is_object() => Ok(json),
        Ok(_) => Err("not a JSON object; write one with `task_id` and `solution`".into()),
        Err(cause) => Err(Rejection::Unreadable(format!(
            "not valid JSON at column {}; write one object on each line",
            cause.column()
        ))),
    }
}

/// The case that a line names, which must be one of those that are being graded.
fn asked_task<'a>(
    json: &Json,
    format: LineFormat,
    wanted: SelectedCases<'a>,
) -> Result<AskedTask<'a>, Rejection> {
    let suite = wanted.suite;
    let name = match (&json[format.case_key()], wanted.default_case()) {
        (Json::String(name), _) => name.clone(),
        (Json::Number(name), _) => name.to_string(),
        // `--case` has picked one case out of several, so the line need not name it.
        (Json::Null, Some(only)) if suite.cases.len() > 1 => only.id.clone(),
        _ => return Err("`task_id` is missing; it names the case".into()),
    };
    let mut found = suite.find(&name).map(|case| AskedTask { case, language: None });
    if found.is_none() && format == LineFormat::BatchResult {
        found = task_in_batch_id(&name, suite);
    }
    if found.is_none() && format == LineFormat::MultiplE {
        found = case_in_problem_name(&name, suite)?.map(|case| AskedTask { case, language: None });
    }
    let Some(task) = found else {
        // The suite's own error suggests the nearest case.
        let why = suite.case(&name).err().map(|why| why.to_string());
        return Err(Rejection::Unreadable(why.unwrap_or_default()));
    };
    let all_are_wanted = wanted.cases.len() >= suite.cases.len();
    if all_are_wanted || wanted.cases.iter().any(|case| case.id == task.case.id) {
        Ok(task)
    } else {
        Err(Rejection::OtherCase)
    }
}

/// The case with the longest name that a batch's id starts with, and any language after it.
fn task_in_batch_id<'a>(id: &str, suite: &'a Suite) -> Option<AskedTask<'a>> {
    for (end, _) in id.rmatch_indices(SEPARATORS) {
        if end < LONGEST_CASE_NAME
            && let Some(case) = suite.find(&id[..end])
        {
            let language = id[end..].split(SEPARATORS).find_map(source_language);
            return Some(AskedTask { case, language });
        }
    }
    None
}

/// The case that a name such as `HumanEval_0_has_close_elements` stands for. The name must end in
/// the case's function, so that another benchmark's numbers are not taken for this one's.
fn case_in_problem_name<'a>(name: &str, suite: &'a Suite) -> Result<Option<&'a Case>, Rejection> {
    let [benchmark, number, function] = name.splitn(3, '_').collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    let Some(case) = suite.find(&format!("{benchmark}-{number}")) else { return Ok(None) };
    let entry = &case.contract.signature.entry;
    if normal(function) != normal(entry) {
        return Err(Rejection::Unreadable(format!(
            "its `name` is not for the function of {}, which is {entry}; put a case's id there",
            case.id
        )));
    }
    Ok(Some(case))
}

/// The prompt that a MultiPL-E problem's completions continue.
fn own_prompt(json: &Json, format: LineFormat, language: Option<Language>) -> Option<GivenFile> {
    let text = json["prompt"].as_str()?;
    if format != LineFormat::MultiplE || text.trim().is_empty() {
        return None;
    }
    Some(GivenFile { path: format!("prompt.{}", language?.extension()), text: text.to_owned() })
}

/// The language that a line's `language` names, if it has that field.
fn language_field(json: &Json) -> Result<Option<Language>, Rejection> {
    if json["language"].is_null() {
        return Ok(None);
    }
    match json["language"].as_str().and_then(source_language) {
        Some(language) => Ok(Some(language)),
        None => Err("`language` must be rust, c, cpp or python".into()),
    }
}

/// The turn that a line gives under `key`, if it has that field. pandas may write 2 as `2.0`.
fn turn_field(json: &Json, key: &str) -> Result<Option<u32>, Rejection> {
    if json[key].is_null() {
        return Ok(None);
    }
    match json[key].as_f64() {
        Some(turn) if turn.fract() == 0.0 && (1.0..=MOST_TURNS.into()).contains(&turn) => {
            Ok(Some(turn as u32))
        }
        _ => Err(Rejection::Unreadable(format!(
            "`{key}` must be a whole number from 1 to {MOST_TURNS}; the first reply is turn 1"
        ))),
    }
}

fn source_language(name: &str) -> Option<Language> {
    Language::named(name.trim()).filter(|language| Language::SOURCE.contains(language))
}

/// The replies on a plain line, or the one failure that the line records.
fn plain_completions(json: &Json) -> Result<Vec<Result<Completion, ServerFailure>>, Rejection> {
    let finish_reason = json["finish_reason"].as_str();
    let contents: Vec<&Json> =
        ["solution", "completion"].into_iter().filter_map(|key| json.get(key)).collect();
    if let Some(text) = contents.iter().find(|content| content.is_string()) {
        return Ok(vec![Completion::new(text, finish_reason)]);
    }
    if let Some(list) = json["completions"].as_array() {
        // Some versions of MultiPL-E keep each text with its tokens.
        let texts = list.iter().map(|item| item.get("text").unwrap_or(item));
        return Ok(texts.map(|text| Completion::new(text, None)).collect());
    }
    let is_null = !contents.is_empty() && contents.iter().all(|content| content.is_null());
    if is_null && finish_reason.is_some() {
        return Ok(vec![Completion::new(&Json::Null, finish_reason)]);
    }
    if let Err(failure) = completion::check_finish_reason(finish_reason) {
        return Ok(vec![Err(failure)]);
    }
    // Only now is `error` read: beside a reply, it may be another grader's verdict on that reply.
    if let Err(failure) = completion::check_error(json) {
        return Ok(vec![Err(failure)]);
    }
    if is_null {
        return Err("its reply is null, and nothing says why; add its `finish_reason`, such as \
                    \"length\" if the model ran out of tokens or \"error\" if the request failed"
            .into());
    }
    Err("it has no text under `solution` or `completion`".into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::samples::test_suite::suite_of;

    /// Each reply on a line, in words, where `mean` and `mean-2` of three cases are being graded.
    fn replies(line: Json) -> Result<Vec<String>, Rejection> {
        let suite = suite_of(&["mean", "mean-2", "other"]);
        let wanted = SelectedCases { suite: &suite, cases: &[&suite.cases[0], &suite.cases[1]] };
        Ok(parse(1, Ok(line.to_string()), "file", wanted)?.into_iter().map(describe).collect())
    }

    fn describe(reply: Result<Sample, ServerFailure>) -> String {
        match reply {
            Ok(Sample { case, model, text, reply, .. }) => {
                let language = reply.asked_language.map_or("any", Language::key);
                let end = if reply.cut_off { "..." } else { "" };
                format!("{model} {} {language}: {}{end}", case.id, text.unwrap())
            }
            Err(ServerFailure(why)) => format!("failed: {why}"),
        }
    }

    #[test]
    fn a_plain_line_has_one_reply_or_one_failure() {
        for (mut line, wanted) in [
            (json!({"solution": "a", "completion": "b"}), "file mean any: a"),
            (json!({"completion": "b", "model": "m", "language": " C++"}), "m mean cpp: b"),
            (json!({"completion": null, "finish_reason": "length"}), "file mean any: ..."),
            (json!({"solution": "a", "error": "wrong answer"}), "file mean any: a"),
            (json!({"completion": null, "error": "busy"}), "failed: an error: busy"),
            (json!({"finish_reason": "abort"}), "failed: the `finish_reason` abort"),
        ] {
            line["task_id"] = json!("mean");
            assert_eq!(replies(line).unwrap(), [wanted]);
        }
    }

    #[test]
    fn a_batchs_id_names_the_longest_case_and_the_language() {
        let body = json!({"model": "m", "choices": [{"message": {"content": "a"}}, {"text": "b"}]});
        for (id, asked) in
            [("mean/rust/0", "mean rust"), ("mean-2-py-7", "mean-2 python"), ("mean-3", "mean any")]
        {
            let found = replies(json!({"custom_id": id, "response": {"body": body}})).unwrap();
            assert_eq!(found, [format!("m {asked}: a"), format!("m {asked}: b")]);
        }
        let refused = json!({"custom_id": "mean/c/0", "response": {"status_code": 500}});
        assert_eq!(replies(refused).unwrap(), ["failed: HTTP 500"]);
    }

    #[test]
    fn a_line_that_is_no_sample_is_rejected_with_the_reason() {
        for (line, start) in [
            (json!([]), "not a JSON object"),
            (json!({"solution": "a"}), "`task_id` is missing"),
            (json!({"task_id": "mean"}), "it has no text"),
            (json!({"task_id": "mean", "solution": null}), "its reply is null"),
            (json!({"task_id": "mean", "solution": "a", "language": "so"}), "`language` must be"),
            (json!({"task_id": "mean", "solution": "a", "turn": 0}), "`turn` must be"),
            (json!({"task_id": "mean", "solution": "a", "turn": 1.5}), "`turn` must be"),
            (json!({"custom_id": "mean/c/0", "body": {}}), "it is a batch's request"),
        ] {
            let found = replies(line);
            assert!(matches!(&found, Err(Rejection::Unreadable(why)) if why.starts_with(start)));
        }
        assert_eq!(
            replies(json!({"task_id": "other", "solution": "a"})),
            Err(Rejection::OtherCase)
        );
    }
}

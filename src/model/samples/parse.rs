//! One line of a sample file: its case, its model, and its replies.

use serde_json::Value as Json;

use super::Sample;
use super::completion::{self, Completion, ServerFailure};
use crate::code::Language;
use crate::intake::SelectedCases;
use crate::lines::without_lone_surrogates;
use crate::submission::ReplyInfo;
use crate::suite::{Case, Suite};

/// A batch's id is `<case>/<language>/<n>`, and other tools join such parts in other ways.
const SEPARATORS: [char; 6] = ['/', ':', '#', '|', '_', '-'];
/// How far into a batch's id the name of its case may end.
const LONGEST_CASE_NAME: usize = 200;

/// Why a whole line is passed over.
pub enum Rejection {
    Unreadable(String),
    /// It is for another case than that of `--case`.
    OtherCase,
}

impl From<&str> for Rejection {
    fn from(why: &str) -> Rejection {
        Rejection::Unreadable(why.to_owned())
    }
}

/// What a line's id says that the model was asked.
struct Task<'a> {
    case: &'a Case,
    language: Option<Language>,
}

/// The replies on one line: one, or one for each choice of a batch result.
pub fn parse<'a>(
    number: usize,
    line: Result<String, String>,
    default_model: &str,
    wanted: SelectedCases<'a>,
) -> Result<Vec<Result<Sample<'a>, ServerFailure>>, Rejection> {
    let json = object(&line.map_err(Rejection::Unreadable)?)?;
    let is_batch = json.get("custom_id").is_some() && json.get("task_id").is_none();
    let task = task(&json, is_batch, wanted)?;
    let asked_language = match &json["language"] {
        Json::Null => task.language,
        name => {
            let language = name.as_str().and_then(source_language);
            Some(language.ok_or("`language` must be rust, c, cpp or python")?)
        }
    };
    let id = json.get(if is_batch { "custom_id" } else { "id" }).filter(|id| !id.is_null());
    let model = json["model"].as_str().or(json["response"]["body"]["model"].as_str());
    let completions = if is_batch { batch_completions(&json)? } else { vec![completion(&json)?] };

    let mut samples = Vec::new();
    for outcome in completions {
        samples.push(outcome.map(|Completion { text, finish_reason }| Sample {
            case: task.case,
            model: model.unwrap_or(default_model).to_owned(),
            text: Ok(text),
            reply: ReplyInfo {
                line: number,
                id: id.cloned(),
                asked_language,
                extraction: None,
                cut_off: completion::is_cut_off(finish_reason.as_deref()),
            },
        }));
    }
    Ok(samples)
}

fn object(line: &str) -> Result<Json, Rejection> {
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

fn task<'a>(json: &Json, is_batch: bool, wanted: SelectedCases<'a>) -> Result<Task<'a>, Rejection> {
    let key = if is_batch { "custom_id" } else { "task_id" };
    let name = match (&json[key], wanted.default_case()) {
        (Json::String(name), _) => name.clone(),
        (Json::Number(name), _) => name.to_string(),
        (Json::Null, Some(only)) if wanted.suite.cases.len() > 1 => only.id.clone(),
        _ => return Err("`task_id` is missing; it names the case".into()),
    };
    let mut found = wanted.suite.find(&name).map(|case| Task { case, language: None });
    if found.is_none() && is_batch {
        found = task_at_start(&name, wanted.suite);
    }
    let Some(task) = found else {
        let why = wanted.suite.case(&name).err().map(|why| why.to_string());
        return Err(Rejection::Unreadable(why.unwrap_or_default()));
    };
    if wanted.cases.len() < wanted.suite.cases.len()
        && wanted.cases.iter().all(|other| other.id != task.case.id)
    {
        return Err(Rejection::OtherCase);
    }
    Ok(task)
}

/// The case with the longest name that a batch's id starts with, and any language after it.
fn task_at_start<'a>(id: &str, suite: &'a Suite) -> Option<Task<'a>> {
    for (end, _) in id.rmatch_indices(SEPARATORS) {
        if end < LONGEST_CASE_NAME
            && let Some(case) = suite.find(&id[..end])
        {
            let language = id[end..].split(SEPARATORS).find_map(source_language);
            return Some(Task { case, language });
        }
    }
    None
}

fn source_language(name: &str) -> Option<Language> {
    Language::named(name.trim()).filter(|language| Language::SOURCE.contains(language))
}

/// The reply on a plain line.
fn completion(json: &Json) -> Result<Result<Completion, ServerFailure>, Rejection> {
    let finish_reason = json["finish_reason"].as_str();
    let contents: Vec<&Json> =
        ["solution", "completion"].into_iter().filter_map(|key| json.get(key)).collect();
    if let Some(text) = contents.iter().find(|content| content.is_string()) {
        return Ok(Completion::new(text, finish_reason));
    }
    let is_null = !contents.is_empty() && contents.iter().all(|content| content.is_null());
    if is_null && finish_reason.is_some() {
        return Ok(Completion::new(&Json::Null, finish_reason));
    }
    // Only now is `error` read: beside a reply, it may be another grader's verdict on that reply.
    let sound = completion::check_finish_reason(finish_reason).and(completion::check_error(json));
    if let Err(failure) = sound {
        return Ok(Err(failure));
    }
    if is_null {
        return Err("its reply is null, and nothing says why; add its `finish_reason`, such as \
                    \"length\" if the model ran out of tokens or \"error\" if the request failed"
            .into());
    }
    Err("it has no text under `solution` or `completion`".into())
}

/// The replies in a batch's result: one for each choice, or one failure for the whole request.
fn batch_completions(json: &Json) -> Result<Vec<Result<Completion, ServerFailure>>, Rejection> {
    if json.get("response").is_none() && json.get("error").is_none() {
        return Err("it is a batch's request; grade the batch's results".into());
    }
    Ok(match batch_choices(json) {
        Ok(choices) => choices.iter().map(Completion::of_choice).collect(),
        Err(failure) => vec![Err(failure)],
    })
}

fn batch_choices(json: &Json) -> Result<&[Json], ServerFailure> {
    completion::check_error(json)?;
    match json["response"]["status_code"].as_u64() {
        None | Some(200) => completion::choices(&json["response"]["body"]),
        Some(status) => Err(ServerFailure(format!("HTTP {status}"))),
    }
}

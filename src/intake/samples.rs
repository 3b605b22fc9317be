//! Sample files: a model's replies as JSON Lines, in the forms of human-eval, EvalPlus and batch APIs.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use serde_json::Value as Json;

use super::{Wanted, extract};
use crate::error::Error;
use crate::files::{self, Links};
use crate::submission::{Answer, Language, Reply, Submission};
use crate::suite::Case;
use crate::{digest, text};

const MAX_LINE: usize = 16 << 20;
/// A file in the wrong format has a fault on every line; this many show the pattern.
const FAULTS_SHOWN: usize = 20;

pub fn is_sample_file(path: &Path) -> bool {
    let name = text::of_name(path).to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    !path.is_dir() && [".jsonl", ".ndjson", ".json"].iter().any(|ending| name.ends_with(ending))
}

/// One reply, before its code has been pulled out.
pub struct Sample<'a> {
    case: &'a Case,
    model: String,
    text: String,
    reply: Reply,
}

impl Sample<'_> {
    /// Whose it is and what for, without its answer.
    pub fn heading(&self) -> Submission {
        Submission::new(&self.model, &self.case.id, Answer::Missing(String::new()))
    }

    pub fn into_submission(self) -> Submission {
        let heading = self.heading();
        let found = extract::code(&self.text, self.reply.asked_language, self.case);
        let cut_off = self.reply.cut_off || found.as_ref().is_err_and(|nothing| nothing.cut_off);
        let (answer, extraction) = match found {
            Ok((code, rule)) => (Answer::Code(code), Some(rule.to_owned())),
            Err(_) if cut_off => {
                (Answer::Invalid("the reply was cut off before it defined solve".to_owned()), None)
            }
            Err(nothing) => (Answer::Invalid(nothing.why), None),
        };
        Submission { answer, reply: Some(Reply { extraction, cut_off, ..self.reply }), ..heading }
    }
}

/// Why a line holds no sample.
pub enum Rejection {
    Unreadable(String),
    /// A batch's request failed, which is not the model's failure.
    FailedRequest,
    /// It is for another case than that of `--case`.
    OtherCase,
}

impl From<&str> for Rejection {
    fn from(why: &str) -> Rejection {
        Rejection::Unreadable(why.to_owned())
    }
}

/// Each line that is not blank, with its number from 1. It ends after an error of the reader's.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let mut broken = false;
    let next = move |number| {
        let mut bytes = Vec::new();
        let read = reader
            .by_ref()
            .take(if broken { 0 } else { MAX_LINE as u64 + 1 })
            .read_until(b'\n', &mut bytes);
        let line = match read {
            Ok(0) => return None,
            Ok(length) if length > MAX_LINE => {
                broken = !bytes.ends_with(b"\n") && reader.skip_until(b'\n').is_err();
                Err(format!("the line is over the length limit of {} MiB", MAX_LINE >> 20))
            }
            Ok(_) => {
                Ok(String::from_utf8(bytes).unwrap_or_else(|latin| text::decode(latin.as_bytes())))
            }
            Err(cause) => {
                broken = true;
                Err(format!("nothing can be read from here on: {cause}"))
            }
        };
        Some((number, line))
    };
    let blank = |line: &String| line.trim_start_matches('\u{feff}').trim().is_empty();
    (1..).map_while(next).filter(move |(_, line)| !line.as_ref().is_ok_and(blank))
}

/// The samples on one line: one, or one for each choice of a batch result.
pub fn parse<'a>(
    number: usize,
    line: Result<String, String>,
    model: &str,
    wanted: Wanted<'a>,
) -> Result<Vec<Sample<'a>>, Rejection> {
    let line = line.map_err(Rejection::Unreadable)?;
    let mut json: Json =
        serde_json::from_str(&without_lone_surrogates(line.trim_start_matches('\u{feff}')))
            .map_err(|cause| {
                Rejection::Unreadable(format!(
                    "not valid JSON at column {}; write one object on each line",
                    cause.column()
                ))
            })?;
    json.as_object().ok_or("not a JSON object; write one with `task_id` and `solution`")?;
    let is_batch = json.get("custom_id").is_some() && json.get("task_id").is_none();
    let task = match (&json[if is_batch { "custom_id" } else { "task_id" }], wanted.default_case())
    {
        (Json::String(task), _) => task.clone(),
        (Json::Number(task), _) => task.to_string(),
        (Json::Null, Some(only)) if wanted.suite.cases.len() > 1 => only.id.clone(),
        _ => return Err("`task_id` is missing; it names the case".into()),
    };
    // A batch's id is `<case>/<language>/<n>`, and other tools join such parts in other ways.
    let ends = task
        .match_indices(['/', ':', '#', '|', '_', '-'])
        .map(|(at, _)| at)
        .filter(|&at| is_batch && at < 200)
        .chain([task.len()]);
    let named = ends.rev().find_map(|end| Some((wanted.suite.find(&task[..end])?, &task[end..])));
    let Some((case, rest)) = named else {
        return Err(Rejection::Unreadable(
            wanted.suite.case(&task).err().map(|why| why.to_string()).unwrap_or_default(),
        ));
    };
    if wanted.cases.len() < wanted.suite.cases.len()
        && wanted.cases.iter().all(|other| other.id != case.id)
    {
        return Err(Rejection::OtherCase);
    }
    let source_language = |name: &str| {
        Language::named(name.trim()).filter(|language| Language::SOURCE.contains(language))
    };
    let asked_language = match &json["language"] {
        Json::Null => rest.split(['/', ':', '#', '|', '_', '-']).find_map(source_language),
        name => Some(
            name.as_str()
                .and_then(source_language)
                .ok_or("`language` must be rust, c, cpp or python")?,
        ),
    };
    let id =
        Some(json[if is_batch { "custom_id" } else { "id" }].clone()).filter(|id| !id.is_null());
    let model = json["model"]
        .as_str()
        .or(json["response"]["body"]["model"].as_str())
        .unwrap_or(model)
        .to_owned();
    let sample = |text: Json, finish_reason: &Json| Sample {
        case,
        model: model.clone(),
        text: match text {
            Json::String(text) => text,
            parts => parts
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|part| part["text"].as_str())
                .collect(),
        },
        reply: Reply {
            line: number,
            id: id.clone(),
            asked_language,
            extraction: None,
            cut_off: finish_reason == "length",
        },
    };
    if !is_batch {
        let key = ["solution", "completion"].into_iter().find(|&key| json[key].is_string());
        let text = json[key.ok_or("it has no text under `solution` or `completion`")?].take();
        return Ok(vec![sample(text, &json["finish_reason"])]);
    }
    json.get("response")
        .or(json.get("error"))
        .ok_or("it is a batch's request; grade the batch's results")?;
    let succeeded = json["error"].is_null()
        && json["response"]["status_code"].as_u64().is_none_or(|status| status == 200);
    let choices =
        json["response"]["body"]["choices"].as_array().filter(|all| succeeded && !all.is_empty());
    let text = |choice: &Json| choice.get("text").unwrap_or(&choice["message"]["content"]).clone();
    Ok(choices
        .ok_or(Rejection::FailedRequest)?
        .iter()
        .map(|choice| sample(text(choice), &choice["finish_reason"]))
        .collect())
}

/// Python writes half a surrogate pair where a reply was cut inside an emoji. That is no valid text,
/// but the line is still a sample. Whole pairs are left alone.
fn without_lone_surrogates(line: &str) -> std::borrow::Cow<'_, str> {
    if !line.contains("\\ud") && !line.contains("\\uD") {
        return line.into();
    }
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), line);
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let (length, lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.extend([before, if lone { "\\ufffd" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    (mended + rest).into()
}

/// A sample file that has been read through once, keeping nothing of its replies.
pub struct SampleFile {
    path: PathBuf,
    pub samples: usize,
    pub cases: BTreeSet<String>,
    pub sha256: String,
}

impl SampleFile {
    pub fn survey(
        path: &Path,
        wanted: Wanted,
        problems: &mut Vec<Error>,
        warnings: &mut Vec<String>,
    ) -> Result<SampleFile, Error> {
        let mut file = SampleFile {
            path: path.to_owned(),
            samples: 0,
            cases: BTreeSet::new(),
            sha256: String::new(),
        };
        let (mut faults, mut failed, shown, model) = (0, 0, path.display(), file.model());
        for (number, line) in lines(file.open().map_err(|cause| Error::unreadable(path, cause))?) {
            file.sha256 =
                digest::sha256_of_parts([&file.sha256, line.as_deref().unwrap_or_default()]);
            match parse(number, line, &model, wanted) {
                Ok(samples) => {
                    file.samples += samples.len();
                    file.cases.extend(samples.first().map(|sample| sample.case.id.clone()));
                }
                Err(Rejection::Unreadable(why)) => {
                    faults += 1;
                    problems.extend(
                        (faults <= FAULTS_SHOWN)
                            .then(|| Error::Input(format!("{shown}:{number}: {why}"))),
                    );
                }
                Err(Rejection::FailedRequest) => failed += 1,
                Err(Rejection::OtherCase) => {}
            }
        }
        let more = faults.saturating_sub(FAULTS_SHOWN);
        problems.extend(
            (more > 0).then(|| {
                Error::Input(format!("{shown}: and {more} more lines that cannot be read"))
            }),
        );
        warnings.extend((failed > 0).then(|| {
            format!("{shown}: {} failed, and count for nothing", text::count(failed, "request"))
        }));
        problems.extend(
            (file.samples + faults == 0)
                .then(|| Error::Input(format!("{shown}: holds no samples to grade"))),
        );
        Ok(file)
    }

    pub fn read<'a>(
        &self,
        wanted: Wanted<'a>,
    ) -> impl Iterator<Item = Sample<'a>> + Send + use<'a> {
        let model = self.model();
        let all = self.open().into_iter().flat_map(lines);
        // It may have grown since the survey, if a sampler is still writing to it.
        all.flat_map(move |(number, line)| parse(number, line, &model, wanted).unwrap_or_default())
            .take(self.samples)
    }

    /// The submitter of lines that name no model.
    fn model(&self) -> String {
        let name = text::file_name(&self.path);
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(&name);
        super::naming::without_extension(name).to_owned()
    }

    fn open(&self) -> io::Result<impl BufRead + Send + use<>> {
        let mut file =
            BufReader::new(files::open(&self.path, Links::Follow).map_err(io::Error::other)?);
        let plain: Box<dyn Read + Send> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        Ok(BufReader::with_capacity(
            1 << 16,
            DecodeReaderBytesBuilder::new().utf8_passthru(true).build(plain),
        ))
    }
}

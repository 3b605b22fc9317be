//! A person's answer in full, which a run keeps to compare it with the other answers.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::code::Language;
use crate::language::Shape;
use crate::submission::Submission;
use crate::text;

/// The source that was graded for one person and one case. `shard.json` stores these fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradedCode {
    pub language: Language,
    /// Who wrote it: the submitter, or the first member of their team.
    pub author: String,
    /// The main file, and then its helpers.
    pub files: Vec<GradedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradedFile {
    pub name: String,
    pub text: String,
}

impl GradedCode {
    /// A model's reply has none, and neither has a prebuilt library.
    pub fn of(submission: &Submission) -> Option<GradedCode> {
        let code = submission.code()?;
        if submission.reply.is_some() || !code.language.is_source() {
            return None;
        }
        // What is graded of a notebook is a script.
        let path = Path::new(submission.file.as_deref().unwrap_or("solve"));
        let name = text::file_name(&path.with_extension(code.language.extension()));
        let mut files = vec![GradedFile { name, text: code.source().to_owned() }];
        for helper in code.helpers.iter() {
            files.push(GradedFile { name: helper.path.clone(), text: helper.text.clone() });
        }
        let author = submission.team.as_ref().unwrap_or(&submission.submitter).clone();
        Some(GradedCode { language: code.language, author, files })
    }

    pub fn shape(&self) -> Shape<'_> {
        Shape::of(self.language, self.files.iter().map(|file| file.text.as_str()))
    }
}

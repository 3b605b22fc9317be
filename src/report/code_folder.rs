//! `code/<case>/<submitter>/`: the people's graded code, laid out for a tool that finds similar code.

use std::collections::BTreeMap;
use std::io;

use crate::results::folder::{CODE, DraftFolder, SafeNames};
use crate::results::{CaseInfo, GradedCode, RunResults};

/// The folder, beside the submitters', with the code that they were all given.
const STARTER: &str = "starter";

/// Writes a folder for each case that has answers to compare. Models' replies are left out.
pub fn write(run: &RunResults, draft: &DraftFolder) -> io::Result<()> {
    if run.tally.rows.iter().all(|row| row.is_model) {
        return Ok(());
    }
    // The members of a team have one author, and so one folder.
    let mut by_case: BTreeMap<String, BTreeMap<&str, &GradedCode>> = BTreeMap::new();
    for entry in run.records() {
        let (record, detail) = entry?;
        if let Some(code) = detail.and_then(|detail| detail.graded_code.as_ref()) {
            by_case.entry(record.case).or_default().insert(&code.author, code);
        }
    }
    let mut case_names = SafeNames::default();
    for case in &run.plan.cases {
        if let Some(answers) = by_case.get(&case.id)
            && answers.len() > 1
        {
            let folder = format!("{CODE}/{}", case_names.assign(&case.id));
            write_case(&folder, case, answers, draft)?;
        }
    }
    Ok(())
}

fn write_case(
    folder: &str,
    case: &CaseInfo,
    answers: &BTreeMap<&str, &GradedCode>,
    draft: &DraftFolder,
) -> io::Result<()> {
    let mut folder_names = SafeNames::default();
    let starters = format!("{folder}/{}", folder_names.assign(STARTER));
    for (language, starter) in &case.starters {
        let name = format!("{STARTER}.{}", language.extension());
        draft.write_in(&starters, &name, starter.source.as_bytes())?;
    }
    for (author, code) in answers {
        let own_folder = format!("{folder}/{}", folder_names.assign(author));
        let mut file_names = SafeNames::default();
        for file in &code.files {
            let mut name = file_names.assign(&file.name);
            // Tools tell a file's language by its extension.
            if name != file.name {
                name = format!("{name}.{}", code.language.extension());
            }
            draft.write_in(&own_folder, &name, file.text.as_bytes())?;
        }
    }
    Ok(())
}

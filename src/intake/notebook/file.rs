//! The code cells of a notebook's JSON, in nbformat 4 or 3. Outputs and images are passed over.

use serde::Deserialize;

use crate::text;

/// A cell that holds code.
pub struct CodeCell {
    /// Its place among all of the notebook's cells, from 1.
    pub number: usize,
    pub source: String,
}

#[derive(Deserialize)]
struct NotebookJson {
    cells: Option<Vec<CellJson>>,
    /// Where nbformat 3 keeps the cells.
    worksheets: Option<Vec<WorksheetJson>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct WorksheetJson {
    cells: Vec<CellJson>,
}

#[derive(Deserialize)]
struct CellJson {
    cell_type: String,
    /// nbformat 3 calls a code cell's source its `input`.
    #[serde(alias = "input")]
    source: Option<SourceJson>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum SourceJson {
    Whole(String),
    Lines(Vec<String>),
}

/// The code cells, in order. The error says why the file is no Python notebook, and what to do.
pub fn code_cells(bytes: &[u8]) -> Result<Vec<CodeCell>, String> {
    let json = text::decode(bytes);
    let notebook: NotebookJson = serde_json::from_str(&json)
        .or_else(|_| serde_json::from_str(&with_finite_numbers(&json)))
        .map_err(|cause| damaged(&cause.to_string()))?;
    if let Some(language) = other_language(&notebook.metadata) {
        let language = text::shorten(language, 40);
        return Err(format!("the notebook is in {language}, and only Python notebooks are read"));
    }
    let cells = match (notebook.cells, notebook.worksheets) {
        (Some(cells), _) => cells,
        (None, Some(sheets)) => sheets.into_iter().flat_map(|sheet| sheet.cells).collect(),
        (None, None) => return Err(damaged("it has no list of cells")),
    };
    let mut code_cells = Vec::new();
    for (number, cell) in (1..).zip(cells) {
        if cell.cell_type != "code" {
            continue;
        }
        let source = match cell.source {
            Some(SourceJson::Whole(source)) => source,
            Some(SourceJson::Lines(lines)) => lines.concat(),
            None => continue,
        };
        code_cells.push(CodeCell { number, source: text::decode(source.as_bytes()) });
    }
    Ok(code_cells)
}

/// JSON with a 0 for each `NaN` and `Infinity`, which Python writes in outputs and Jupyter reads.
fn with_finite_numbers(json: &str) -> String {
    let mut parts = Vec::new();
    let mut is_in_a_string = false;
    for part in json.split('"') {
        if is_in_a_string {
            parts.push(part.to_owned());
        } else {
            parts.push(part.replace("NaN", "0").replace("Infinity", "0"));
        }
        let backslashes = part.bytes().rev().take_while(|&byte| byte == b'\\').count();
        if backslashes % 2 == 0 {
            is_in_a_string = !is_in_a_string;
        }
    }
    parts.join("\"")
}

/// The notebook's language, if the notebook names one and that is not Python.
fn other_language(metadata: &serde_json::Value) -> Option<&str> {
    for place in ["/kernelspec/language", "/language_info/name", "/language"] {
        let language = metadata.pointer(place).and_then(|name| name.as_str()).unwrap_or_default();
        if language.to_lowercase().contains("python") {
            return None;
        }
        if !language.is_empty() {
            return Some(language);
        }
    }
    None
}

fn damaged(cause: &str) -> String {
    let cause = text::abridge(cause, 120);
    format!("the notebook is damaged ({cause}). Save it again from Jupyter, as .ipynb")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<Vec<(usize, String)>, String> {
        Ok(code_cells(json.as_bytes())?
            .into_iter()
            .map(|cell| (cell.number, cell.source))
            .collect())
    }

    #[test]
    fn both_formats_give_their_code_cells_and_text_cells_are_counted() {
        let new = r#"{"cells": [{"cell_type": "markdown", "source": "a"},
            {"cell_type": "code", "source": ["x = 1\r\n", "y"], "outputs": ["\ud800"]}]}"#;
        let old = r#"{"metadata": {"name": ""}, "worksheets": [{"cells": [
            {"cell_type": "heading", "source": ["a"]}, {"cell_type": "code", "input": "x = 1\ny"}]}]}"#;
        for json in [new, old] {
            assert_eq!(read(json).unwrap(), [(2, "x = 1\ny".to_owned())]);
        }
    }

    #[test]
    fn an_output_may_hold_numbers_that_json_lacks() {
        let json = r#"{"cells": [{"source": "\"NaN\\", "outputs": [NaN, -Infinity], "cell_type": "code"}]}"#;
        assert_eq!(read(json).unwrap(), [(1, "\"NaN\\".to_owned())]);
    }

    #[test]
    fn what_is_no_python_notebook_is_refused_with_the_reason() {
        for (json, why) in [
            ("", "is damaged (EOF"),
            ("<html>", "is damaged (expected value"),
            ("{}", "no list of cells"),
            (r#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#, "is in R,"),
        ] {
            assert!(read(json).unwrap_err().contains(why), "{json}");
        }
    }
}

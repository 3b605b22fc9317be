//! Where each file of a suite is.
//!
//! Every path here is relative to the suite's folder, which is how messages and archives show it.
//! To open a file, join its path to that folder: `suite.root.join(layout::contract(id))`.

/// The suite's settings. The folder that holds this file is the suite's folder.
pub const CONFIG: &str = "grader.toml";
/// The folder with each case's contract and fixtures.
pub const CONTRACTS: &str = "contracts";
/// The folder with each case's known-good and known-bad code.
pub const REFERENCE: &str = "reference";
/// The folder that `grade` reads when the user names none.
pub const SUBMISSIONS: &str = "submissions";
/// The folder that `grade` and `merge` write when the user names none.
pub const RESULTS: &str = "results";

/// The name of a case's contract, in [`case_folder`].
pub const CONTRACT_FILE: &str = "contract.toml";
/// The name of a case's visible fixtures, in [`case_folder`].
pub const VISIBLE_FILE: &str = "fixtures.jsonl";
/// The name of a case's hidden fixtures, in [`case_folder`].
pub const HIDDEN_FILE: &str = "hidden.jsonl";

/// `contracts/<case>`
pub fn case_folder(case_id: &str) -> String {
    format!("{CONTRACTS}/{case_id}")
}

/// `contracts/<case>/contract.toml`
pub fn contract(case_id: &str) -> String {
    format!("{}/{CONTRACT_FILE}", case_folder(case_id))
}

/// `contracts/<case>/fixtures.jsonl`
pub fn visible_fixtures(case_id: &str) -> String {
    format!("{}/{VISIBLE_FILE}", case_folder(case_id))
}

/// `contracts/<case>/hidden.jsonl`
pub fn hidden_fixtures(case_id: &str) -> String {
    format!("{}/{HIDDEN_FILE}", case_folder(case_id))
}

/// The file that a case's contract names by `path`, which may start with one `..`.
pub fn given_file(case_id: &str, path: &str) -> String {
    let folder = if path.starts_with("../") { CONTRACTS.to_owned() } else { case_folder(case_id) };
    let parts: Vec<&str> =
        path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    format!("{folder}/{}", parts.join("/"))
}

/// `reference/<case>`
pub fn reference_folder(case_id: &str) -> String {
    format!("{REFERENCE}/{case_id}")
}

/// `reference/<case>/<file>`, where the file has a name such as `fixed.py`.
pub fn reference(case_id: &str, file_name: &str) -> String {
    format!("{}/{file_name}", reference_folder(case_id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paths_are_those_of_format_1() {
        assert_eq!(contract("mean"), "contracts/mean/contract.toml");
        assert_eq!(visible_fixtures("mean"), "contracts/mean/fixtures.jsonl");
        assert_eq!(hidden_fixtures("mean"), "contracts/mean/hidden.jsonl");
        assert_eq!(given_file("mean", "./lib/a.py"), "contracts/mean/lib/a.py");
        assert_eq!(given_file("mean", "../a.py"), "contracts/a.py");
        assert_eq!(reference("mean", "fixed.py"), "reference/mean/fixed.py");
    }
}

//! Reading the API key from the environment.

use crate::error::Error;

const USUAL_VARIABLE: &str = "OPENAI_API_KEY";

/// The key in the variable of `--key-env`, which must be set, or else any key in the usual one.
///
/// The errors do not quote the variable's name, in case the user gave the key itself as that name.
pub fn key_from_environment(variable: Option<&str>) -> Result<Option<String>, Error> {
    let value = std::env::var_os(variable.unwrap_or(USUAL_VARIABLE)).unwrap_or_default();
    let key = value.to_string_lossy().trim().to_owned();
    if key.is_empty() && variable.is_some() {
        let why = "the variable that --key-env names is not set. Export the key under that name";
        return Err(Error::Input(why.to_owned()));
    }
    if key.is_empty() {
        return Ok(None);
    }
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        let why =
            "the key holds a space, or a character that is not printable ASCII. Copy it again";
        return Err(Error::Input(why.to_owned()));
    }
    Ok(Some(key))
}

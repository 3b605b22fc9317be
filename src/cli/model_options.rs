//! The options that say how a model is sampled.

use clap::value_parser;
use serde_json::{Value as Json, json};

use crate::model::sampling::{Model, ModelSettings};

/// The fields of a request that `--extra` may not set.
const RESERVED_FIELDS: [&str; 4] = ["model", "messages", "n", "stream"];

/// The options that `sample` and `prompts --batch` share.
#[derive(clap::Args)]
#[command(next_help_heading = "The model's settings")]
pub struct ModelOptions {
    /// How many replies for each prompt
    #[arg(short, long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    pub n: u32,
    /// A system message to send before each prompt
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    system: Option<String>,
    /// The sampling temperature
    #[arg(long, value_name = "T", default_value_t = 0.8, value_parser = parse_non_negative)]
    temperature: f64,
    /// Nucleus sampling [default: the server's]
    #[arg(long, value_name = "P", value_parser = parse_non_negative)]
    top_p: Option<f64>,
    /// Where a reply is cut off
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// The seed of each prompt's first reply. The next one gets N + 1, and so on
    #[arg(long, value_name = "N")]
    model_seed: Option<u32>,
    /// More fields for each request, such as '{"top_k": 40}'. A null takes a field out
    #[arg(long, value_name = "JSON", value_parser = parse_extra)]
    extra: Option<ModelSettings>,
}

impl ModelOptions {
    /// The model of this name, with these settings. One that is null is left to the server.
    pub fn model(&self, name: String) -> Model {
        let mut settings = ModelSettings::new();
        settings.insert("temperature".to_owned(), json!(self.temperature));
        settings.insert("top_p".to_owned(), json!(self.top_p));
        settings.insert("max_tokens".to_owned(), json!(self.max_tokens));
        settings.insert("seed".to_owned(), json!(self.model_seed));
        if let Some(extra) = &self.extra {
            settings.extend(extra.clone());
        }
        settings.retain(|_, value| !value.is_null());
        Model { name, system: self.system.clone(), settings, max_turns: None }
    }
}

/// Reads the value of `--temperature` or `--top-p`.
fn parse_non_negative(given: &str) -> Result<f64, &'static str> {
    match given.parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
        _ => Err("use a number from 0 up"),
    }
}

/// Reads the value of `--extra`.
fn parse_extra(given: &str) -> Result<ModelSettings, String> {
    let Ok(Json::Object(fields)) = serde_json::from_str(given) else {
        return Err(r#"use a JSON object, such as '{"top_k": 40}'"#.to_owned());
    };
    for reserved in RESERVED_FIELDS {
        if fields.contains_key(reserved) {
            return Err(format!("mutagrade decides `{reserved}` itself; take it out"));
        }
    }
    Ok(fields)
}

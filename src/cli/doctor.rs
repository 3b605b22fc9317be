//! `mutagrade doctor`: which protections and toolchains this machine has.

use super::options::Global;
use super::terminal;
use crate::code::Language;
use crate::engine::{self, Engine};
use crate::error::{Error, Exit};
use crate::files::MIB;
use crate::sandbox::{self, Protections};
use crate::suite::{Config, Suite};
use crate::{cache, language};

pub fn run(global: &Global) -> Result<Exit, Error> {
    let config = match Suite::locate(global.suite.as_deref()) {
        Ok(root) => Suite::config(&root)?,
        Err(_) if global.suite.is_none() => Config::default(),
        Err(cause) => return Err(cause),
    };
    // Only the grader's own programs run here, so a missing protection does no harm.
    let options =
        engine::Options { allow_weak_sandbox: true, use_cache: false, ..global.options() };
    let jobs = options.jobs;
    let engine = Engine::new(&config, options)?;

    let mut lines = describe_protections(engine.protections);
    lines.push("\nToolchains, each tried in the sandbox".to_owned());
    let mut exit = Exit::Done;
    for language in Language::SOURCE {
        exit = exit.max(try_toolchain(&engine, language, &mut lines));
    }
    let cache = cache::folder().map_or("none".to_owned(), |folder| folder.display().to_string());
    lines.push(format!("\nJobs: {jobs}\nCache: {cache}"));
    terminal::print_line(&lines.join("\n"))?;
    Ok(exit)
}

fn describe_protections(protections: Protections) -> Vec<String> {
    let landlock = match protections.landlock {
        0 => "missing".to_owned(),
        version => format!("yes, ABI {version}"),
    };
    let seccomp = if protections.seccomp { "yes" } else { "missing" };
    let rlimits = if protections.rlimits { "yes" } else { "not on memory, which is only measured" };
    let mut lines = vec![
        "Protections".to_owned(),
        format!("  Landlock  {landlock}"),
        format!("  seccomp   {seccomp}"),
        format!("  rlimits   {rlimits}, with a stack of {} MB", sandbox::worker_stack() / MIB),
    ];
    for missing in protections.missing() {
        lines.push(format!("  Grading needs --allow-weak-sandbox for want of {missing}."));
    }
    lines
}

/// Tries one language's toolchain, and adds what it finds to `lines`.
///
/// A toolchain that is absent is no failure, since a course may not use its language.
fn try_toolchain(engine: &Engine, language: Language, lines: &mut Vec<String>) -> Exit {
    let toolchain = match engine.toolchains.get(language) {
        Ok(toolchain) => toolchain,
        Err(absent) => {
            lines.push(format!("  {language:<9} {absent}"));
            return Exit::Done;
        }
    };
    if let Err(why) = engine.test_toolchain(language) {
        lines.push(format!("  {language:<9} {why}"));
        return Exit::GraderFailed;
    }
    lines.push(format!("  {language:<9} {} ({})", toolchain.version, toolchain.program.display()));
    if let Some(caveat) = language::of(language).caveat(toolchain) {
        lines.push(format!("  {:<9} {caveat}", ""));
    }
    Exit::Done
}

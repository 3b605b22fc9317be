use super::options::Global;
use super::terminal;
use crate::code::Language;
use crate::engine::{self, Engine};
use crate::error::{Error, Exit};
use crate::files::MIB;
use crate::sandbox::{self, Protections};
use crate::suite::{Config, Suite};
use crate::{build, cache};

pub fn run(global: &Global) -> Result<Exit, Error> {
    let config = match Suite::locate(global.suite.as_deref()) {
        Ok(root) => Suite::config(&root)?,
        Err(_) if global.suite.is_none() => Config::default(),
        Err(cause) => return Err(cause),
    };
    let protections = Protections::probe()?;
    let landlock = match protections.landlock {
        0 => "missing".to_owned(),
        version => format!("yes, ABI {version}"),
    };
    let rlimits = if protections.rlimits { "yes" } else { "not on memory, which is only measured" };
    let mut lines = vec![
        "Protections".to_owned(),
        format!("  Landlock  {landlock}"),
        format!("  seccomp   {}", if protections.seccomp { "yes" } else { "missing" }),
        format!("  rlimits   {rlimits}, with a stack of {} MB", sandbox::worker_stack() / MIB),
    ];
    let needs_flag = |what| format!("  Grading needs --allow-weak-sandbox for want of {what}.");
    lines.extend(protections.missing().into_iter().map(needs_flag));

    lines.push("\nToolchains, each tried in the sandbox".to_owned());
    // Only the grader's own programs run here, so a missing protection does no harm.
    let options =
        engine::Options { allow_weak_sandbox: true, use_cache: false, ..global.options() };
    let jobs = options.jobs;
    let engine = Engine::new(&config, options)?;
    let mut exit = Exit::Done;
    for language in Language::SOURCE {
        let toolchain = match engine.toolchains.get(language) {
            Ok(toolchain) => toolchain,
            Err(absent) => {
                lines.push(format!("  {language:<9} {absent}"));
                continue;
            }
        };
        if let Err(why) = engine.prove(language) {
            lines.push(format!("  {language:<9} {why}"));
            exit = Exit::GraderFailed;
            continue;
        }
        let program = toolchain.program.display();
        lines.push(format!("  {language:<9} {} ({program})", toolchain.version));
        if matches!(language, Language::C | Language::Cpp) && !build::fills_variables(toolchain) {
            lines.push(format!("  {:<9} It cannot fill unset variables; gcc 12 can.", ""));
        }
    }
    let cache = cache::folder().map_or("none".to_owned(), |folder| folder.display().to_string());
    lines.push(format!("\nJobs: {jobs}\nCache: {cache}"));
    terminal::print_line(&lines.join("\n")).map(|()| exit)
}

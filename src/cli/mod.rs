//! The command line: a file for each command, and no grading logic.
//!
//! A command's file has its `Args`, whose doc comments are its `--help`, and its `run`.

mod adjust;
mod cache;
mod check;
mod compare;
mod derive;
mod doctor;
mod grade;
mod gradebook;
mod gradescope;
mod handout;
mod harden;
mod header;
mod import;
mod init;
mod logging;
mod merge;
mod model_options;
mod mutate;
mod new;
mod options;
mod prompts;
mod publish;
mod sample;
mod setup;
mod stream;
mod terminal;
mod verify;

use clap::{CommandFactory, Parser, Subcommand};
use options::Global;

use crate::error::{Error, Exit};

/// Grades code repairs in a sandbox, and proves that known-bad code fails.
#[derive(Parser)]
#[command(name = "mutagrade", version, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Check(check::Args),
    Verify(verify::Args),
    Init(init::Args),
    Header(header::Args),
    Import(import::Args),
    /// Say which toolchains and which protections this machine has
    Doctor,
    New(new::Args),
    Mutate(mutate::Args),
    Harden(harden::Args),
    Derive(derive::Args),
    Stream(stream::Args),
    Merge(merge::Args),
    Compare(compare::Args),
    Handout(handout::Args),
    Gradescope(gradescope::Args),
    #[command(name = crate::course::gradescope::results::COMMAND, hide = true)]
    GradescopeResults(gradescope::ResultsArgs),
    Prompts(prompts::Args),
    Sample(sample::Args),
    Cache(cache::Args),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the arguments name, and prints its error if it has one.
pub fn main() -> Exit {
    let Cli { global, command } = Cli::parse();
    if global.verbose {
        logging::start();
    }
    match run(&global, command) {
        Ok(exit) => exit,
        Err(error) => {
            terminal::error(&error.to_string());
            error.exit()
        }
    }
}

fn run(global: &Global, command: Command) -> Result<Exit, Error> {
    match command {
        Command::Grade(args) => grade::run(global, args),
        Command::Check(args) => check::run(global, args),
        Command::Verify(args) => verify::run(global, args),
        Command::Init(args) => init::run(args),
        Command::Header(args) => header::run(global, args),
        Command::Import(args) => import::run(global, args),
        Command::Doctor => doctor::run(global),
        Command::New(args) => new::run(global, args),
        Command::Mutate(args) => mutate::run(global, args),
        Command::Harden(args) => harden::run(global, args),
        Command::Derive(args) => derive::run(global, args),
        Command::Stream(args) => stream::run(global, args),
        Command::Merge(args) => merge::run(global, args),
        Command::Compare(args) => compare::run(args),
        Command::Handout(args) => handout::run(global, args),
        Command::Gradescope(args) => gradescope::run(global, args),
        Command::GradescopeResults(args) => gradescope::results(global, args),
        Command::Prompts(args) => prompts::run(global, args),
        Command::Sample(args) => sample::run(global, args),
        Command::Cache(args) => cache::run(args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mutagrade", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}

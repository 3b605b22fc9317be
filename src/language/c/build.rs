//! Building a C or C++ solver.
//!
//! Most solvers take one compile. The others are tried with other glue and in other surroundings, in an
//! order that is the same by every route.

use std::collections::BTreeSet;

use object::{Object, ObjectSymbol};

use super::compiler::{Compiler, Pass, Surroundings};
use super::form::{self, Callee, Form};
use super::glue::{self, Glue};
use super::items::{self, Items};
use super::prelude::{PreludeUse, Preludes};
use super::variant::Variant;
use super::{abi, includes, messages, natural, outline};
use crate::build::{Artifact, Built, Route};
use crate::language::support::{BuildTools, SolverSource};
use crate::value::DEFAULT_ENTRY;
use crate::verdict::{Cause, Failure, SolverError, Verdict, lacks_function};

const LEETCODE_NOTE: &str = "The code does not compile by itself, so it was given the usual standard \
    headers and `using namespace std`, as on LeetCode.";
const HEADER_NOTE: &str = "The code does not compile by itself, so it was given <stdbool.h>, \
    <stddef.h> and <stdint.h>.";

/// What came of compiling a solver in one form.
enum Compiled {
    /// The workspace holds the compiled code.
    Done(Success),
    /// The solver's own code has errors, which are in this log.
    Errors(String),
    /// The solver's own code compiles, but no glue does.
    NotCallable,
}

struct Success {
    /// The name under which the entry point is exported.
    symbol: &'static str,
    /// The output of the compile that gave warnings.
    log: String,
    /// What the submitter is told of the surroundings.
    note: Option<&'static str>,
}

/// One solver, on its way through the compiler.
struct Build<'a> {
    tools: &'a BuildTools<'a>,
    solver: SolverSource<'a>,
    compiler: Compiler<'a>,
    glue: Glue<'a>,
    /// The tokens of the solver's file, and of the files that it includes.
    tokens: Vec<&'a str>,
    has_preludes: bool,
    /// The names that the solver and a prelude define in different ways.
    clashes: BTreeSet<&'a str>,
}

pub fn build(
    tools: &BuildTools,
    variant: Variant,
    solver: SolverSource,
    quickest: Route,
) -> Result<Built, SolverError> {
    let SolverSource { code, signature, .. } = solver;
    let included = code.helpers.iter().filter(|helper| !helper.linked);
    let mut texts = vec![code.source()];
    texts.extend(included.filter(|file| !file.path.ends_with(abi::HEADER)).map(|file| &*file.text));
    let preludes = Preludes::new(solver.preludes());
    let all_texts = texts.iter().copied().chain(preludes.files.iter().map(|file| &*file.text));
    let files: Vec<Items> = all_texts.map(Items::of).collect();
    let own_files = &files[..texts.len()];

    let mut build = Build {
        tools,
        solver,
        compiler: Compiler::new(tools, variant, solver, &preludes, quickest)?,
        glue: Glue { signature, variant, files: &files },
        tokens: texts.iter().flat_map(|text| outline::tokens(text)).collect(),
        has_preludes: !preludes.files.is_empty(),
        clashes: preludes.clashes(own_files),
    };
    let form = form::of(own_files, &signature.entry, variant);
    let compiled = build.compile(&form)?;
    build.finish(&form, compiled)
}

impl Build<'_> {
    fn compile(&mut self, form: &Form) -> Result<Compiled, SolverError> {
        let compiled = match form {
            Form::Exported => return self.compile_exported(true),
            Form::RenamedAbi(name) => {
                let glue = self.glue.around_renamed_abi(name);
                let surroundings = self.with_preludes(true, false);
                return self.first_that_compiles(&surroundings, &[glue]);
            }
            Form::Natural(callees) => {
                let glues = self.glue.around_natural(callees);
                self.first_that_compiles(&self.natural_surroundings(callees), &glues)?
            }
            Form::Unseen if self.tokens.contains(&DEFAULT_ENTRY) && !self.has_a_visible_solve() => {
                return self.compile_exported(true);
            }
            Form::Unseen => self.first_that_compiles(&self.natural_surroundings(&[]), &[])?,
        };
        // Typedefs can hide that a function's parameters are the C ABI's.
        let may_be_abi = self.tokens.contains(&"solve_args") || self.tokens.contains(&"\"C\"");
        if matches!(compiled, Compiled::NotCallable) && may_be_abi && self.has_a_visible_solve() {
            let exported = self.compile_exported(self.glue.variant == Variant::Cpp)?;
            if matches!(exported, Compiled::Done(_)) {
                return Ok(exported);
            }
        }
        Ok(compiled)
    }

    fn has_a_visible_solve(&self) -> bool {
        let mut functions = self.glue.files.iter().flat_map(Items::functions);
        functions.any(|function| function.name == DEFAULT_ENTRY)
    }

    /// Compiles code that exports `solve`. `may_omit_the_header` lets it declare the structs itself.
    fn compile_exported(&mut self, may_omit_the_header: bool) -> Result<Compiled, SolverError> {
        let tokens = outline::tokens(self.solver.code.source());
        // Without the header, a solve of any type at all would be built and then called.
        let adds_the_header = !outline::includes_the_header(&tokens);
        let mut surroundings = self.with_preludes(adds_the_header, true);
        if adds_the_header && may_omit_the_header && outline::has_a_solve_of_two_pointers(&tokens) {
            // The solver's own structs clash with the header's.
            surroundings.extend(self.with_preludes(false, true));
        }
        let mut glues = vec![String::new()];
        // Glue takes some milliseconds to compile, which code that cannot throw is spared.
        let is_alone = !self.has_preludes && self.solver.code.helpers.is_empty();
        if self.glue.variant == Variant::Cpp && (!is_alone || includes::may_throw(&tokens)) {
            glues.insert(0, self.glue.around_exported());
        }
        self.first_that_compiles(&surroundings, &glues)
    }

    /// The surroundings that differ only in how they give the preludes, from the likeliest on.
    fn with_preludes(&self, adds_the_header: bool, declares_solve: bool) -> Vec<Surroundings> {
        let mut uses = vec![PreludeUse::Before];
        if !self.clashes.is_empty() {
            uses.push(PreludeUse::GivingWay);
        }
        if self.has_preludes {
            uses.push(PreludeUse::OnRequest);
        }
        let mut all = Vec::new();
        for prelude_use in uses {
            all.push(Surroundings {
                prelude_use,
                adds_the_header,
                declares_solve,
                as_on_leetcode: false,
            });
        }
        all
    }

    /// The surroundings for a natural function. The code is first tried as it is.
    fn natural_surroundings(&self, callees: &[Callee]) -> Vec<Surroundings> {
        let needs_the_header = outline::uses_the_headers_structs(&self.tokens);
        let mut all = self.with_preludes(needs_the_header, false);
        let has_a_class = callees.is_empty() && self.tokens.contains(&items::SOLUTION);
        if self.glue.variant == Variant::Cpp
            && (has_a_class || callees.iter().any(Callee::is_method))
        {
            for plain in all.clone() {
                all.push(Surroundings { as_on_leetcode: true, ..plain });
            }
        } else if !needs_the_header
            && outline::may_lack_basic_types(&self.tokens, self.glue.variant)
        {
            all.extend(self.with_preludes(true, false));
        }
        all
    }

    /// Tries each of the surroundings until the solver's own code compiles in one.
    fn first_that_compiles(
        &mut self,
        all: &[Surroundings],
        glues: &[String],
    ) -> Result<Compiled, SolverError> {
        let mut logs = Vec::new();
        for &surroundings in all {
            self.compiler.surround(surroundings, &self.clashes)?;
            match self.try_glues(glues)? {
                Compiled::Errors(log) if crate::build::cause_of(&log) == Cause::Code => {
                    logs.push(log)
                }
                Compiled::Done(mut success) => {
                    if surroundings.as_on_leetcode {
                        success.note = Some(LEETCODE_NOTE);
                    } else if surroundings.adds_the_header && !all[0].adds_the_header {
                        success.note = Some(HEADER_NOTE);
                    }
                    return Ok(Compiled::Done(success));
                }
                other @ (Compiled::Errors(_) | Compiled::NotCallable) => return Ok(other),
            }
        }
        // The surroundings that suit the code best add the fewest errors to its own.
        let fewest = logs.into_iter().min_by_key(|log| messages::count_errors(log));
        Ok(Compiled::Errors(fewest.unwrap_or_default()))
    }

    /// Compiles the solver with each glue until one serves. Empty glue leaves the code as it is.
    fn try_glues(&mut self, glues: &[String]) -> Result<Compiled, SolverError> {
        let file = self.solver.code.language.working_name();
        let mut warnings = String::new();
        for glue in glues {
            let quick = self.compiler.run(glue, Pass::Quick)?;
            if quick.succeeded {
                return Ok(done(glue, quick.log));
            }
            let may_try_another = messages::blames_the_glue(&quick.log, &file);
            warnings = quick.log;
            if !may_try_another {
                break;
            }
        }
        // An error such as a missing brace would otherwise be reported in the glue.
        if !matches!(glues, [only] if only.is_empty()) {
            let alone = self.compiler.run("", Pass::Unlinked)?;
            if !alone.succeeded {
                return Ok(Compiled::Errors(alone.log));
            }
        }
        let mut outcome = Compiled::NotCallable;
        for glue in glues {
            let plain = self.compiler.run(glue, Pass::Plain)?;
            if plain.succeeded {
                return Ok(done(glue, warnings));
            }
            let is_the_codes = crate::build::cause_of(&plain.log) == Cause::Code;
            if !is_the_codes {
                return Ok(Compiled::Errors(plain.log));
            }
            if !messages::blames_the_glue(&plain.log, &file) {
                outcome = Compiled::Errors(plain.log);
            }
        }
        Ok(outcome)
    }

    fn finish(&self, form: &Form, compiled: Compiled) -> Result<Built, SolverError> {
        let SolverSource { code, signature, .. } = self.solver;
        let natural = natural::declaration(signature, self.glue.variant);
        let Success { symbol, log, note } = match compiled {
            Compiled::Done(success) => success,
            Compiled::NotCallable => return Ok(Built::Refused(self.not_callable(form, &natural))),
            Compiled::Errors(log) => {
                let is_abi = matches!(form, Form::Exported | Form::RenamedAbi(_));
                let wanted = if is_abi { abi::declaration(signature) } else { natural };
                return Ok(Built::Refused(messages::compile_error(&log, &wanted)));
            }
        };
        let Some(library) = self.compiler.library()? else { return Ok(Built::TryNextRoute) };
        let route = self.compiler.route;
        if lacks(&library, symbol) {
            return Ok(Built::Refused(self.not_callable(form, &natural)));
        }
        let runtime = &self.tools.toolchain.runtime;
        let artifact = Artifact::new(code.language, &library, route, runtime, natural)?;
        let mut notes: Vec<String> = note.into_iter().map(str::to_owned).collect();
        notes.extend(messages::notes(&log));
        Ok(Built::Ready(Artifact {
            symbol: symbol.to_owned(),
            notes,
            fills_large_locals: self.compiler.fills_locals()
                && messages::warns_of_large_locals(&log),
            ..artifact
        }))
    }

    /// The failure of code that compiles, and has no function that can be called.
    fn not_callable(&self, form: &Form, declaration: &str) -> Failure {
        let entry = &self.solver.signature.entry;
        let unsuited = "cannot be called with the case's arguments, or does not return its result";
        let why = match form {
            Form::Natural(callees) if callees.iter().all(Callee::is_method) => {
                format!("Solution::{entry} is not public, {unsuited}")
            }
            Form::Natural(_) | Form::RenamedAbi(_) => format!("{entry} {unsuited}"),
            Form::Exported => format!("{DEFAULT_ENTRY} {unsuited}"),
            Form::Unseen => {
                let functions = Items::of(self.solver.code.source());
                lacks_function(entry, functions.functions().map(|function| function.name))
            }
        };
        let mut failure = Failure::no_solve(&why, declaration);
        // C has no overloads, so a function of the wrong type is an error there, as it is in Rust.
        if self.glue.variant == Variant::C && !matches!(form, Form::Unseen) {
            failure.verdict = Verdict::CompileError;
        }
        failure
    }
}

fn done(glue: &str, log: String) -> Compiled {
    let symbol = if glue.is_empty() { DEFAULT_ENTRY } else { glue::SYMBOL };
    Compiled::Done(Success { symbol, log, note: None })
}

/// Whether a library is seen not to export a symbol.
fn lacks(library: &[u8], name: &str) -> bool {
    let Ok(file) = object::read::elf::ElfFile64::<object::Endianness>::parse(library) else {
        return false;
    };
    !file.dynamic_symbols().any(|symbol| !symbol.is_undefined() && symbol.name() == Ok(name))
}

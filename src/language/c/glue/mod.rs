//! The code that is added after a solver's own, and that gives it the C ABI's entry point.
//!
//! Glue starts with the few lines that must be read under the solver's macros, since those may spell
//! its types or its name. Then it undefines the macros, so that `#define int long long` harms nothing.

pub mod c;
pub mod cpp;
mod structs;

use std::collections::BTreeSet;

use super::form::Callee;
use super::items::Items;
use super::variant::Variant;
use crate::protocol::MISFIT_STATUS;
use crate::value::Signature;

/// The name under which glue exports the entry point. `solve` may be the solver's own function.
pub const SYMBOL: &str = "mutagrade_entry";
/// The file that the compiler's messages give for glue.
pub const FILE: &str = "mutagrade-glue";
/// The most ways of calling a solver that are tried, since each costs a compile.
const MOST_CALLS: usize = 6;

const CATCH: &str = include_str!("../templates/catch.cpp");

/// What the glue for a natural function starts with, in both languages.
pub fn values() -> String {
    let values = include_str!("../templates/values.h");
    format!("#define MUTAGRADE_MISFIT_STATUS {MISFIT_STATUS}\n{values}")
}

/// Writes the glue for one solver.
pub struct Glue<'a> {
    pub signature: &'a Signature,
    pub variant: Variant,
    /// The solver's file, the files that it includes, and the preludes.
    pub files: &'a [Items<'a>],
}

impl Glue<'_> {
    /// The glue for C++ that exports `solve` itself, which is called by its symbol whatever its type.
    pub fn around_exported(&self) -> String {
        let run = "int mutagrade_run(const void *, void *) __asm__(\"solve\");";
        self.assemble("", &format!("{run}\n{CATCH}"))
    }

    /// The glue for a function of another name that takes the C ABI's structs.
    pub fn around_renamed_abi(&self, name: &str) -> String {
        let call = format!(
            "static int32_t mutagrade_run(const void *mutagrade_args, void *mutagrade_out) {{\n\
             return {name}((solve_args *)mutagrade_args, (solve_result *)mutagrade_out); }}"
        );
        let entry = match self.variant {
            Variant::C => &format!(
                "int {SYMBOL}(const void *args, void *out) {{ return mutagrade_run(args, out); }}"
            ),
            Variant::Cpp => CATCH,
        };
        self.assemble(&call, entry)
    }

    /// The glue for each way in which a natural function might be called, from the likeliest on.
    pub fn around_natural(&self, callees: &[Callee]) -> Vec<String> {
        let values = values();
        let mut all = Vec::new();
        for callee in callees.iter().take(MOST_CALLS) {
            if self.variant == Variant::C {
                for definition in callee.definitions.iter().take(MOST_CALLS) {
                    if let Some(glue) = c::glue(self.signature, self.files, callee, definition) {
                        all.push(self.assemble(&glue.call, &format!("{values}\n{}", glue.entry)));
                    }
                }
            } else {
                let entry = cpp::entry(self.signature, self.files);
                for call in cpp::calls(self.signature, callee).iter().take(MOST_CALLS) {
                    all.push(self.assemble(call, &format!("{values}\n{entry}\n{CATCH}")));
                }
            }
        }
        all.truncate(MOST_CALLS);
        all
    }

    /// Joins the part that is read under the solver's macros to the part that is not.
    fn assemble(&self, under_macros: &str, rest: &str) -> String {
        let macros = self.files.iter().flat_map(|file| &file.macros);
        let names: BTreeSet<&str> = macros.map(|defined| defined.name).collect();
        let mut undefines = String::new();
        // A name such as `_GLIBCXX_DEBUG` is a setting of the library's, and must stay.
        for name in names.iter().filter(|name| name.starts_with(char::is_alphabetic)) {
            undefines += &format!("#undef {name}\n");
        }
        // The assertion cannot complete a declaration that the solver left unfinished.
        let assert = if self.variant == Variant::C { "_Static_assert" } else { "static_assert" };
        format!(
            "\n\n#line 1 \"{FILE}\"\n{assert}(1, \"\");\n#pragma pack()\n{under_macros}\n{undefines}{rest}\n"
        )
    }
}

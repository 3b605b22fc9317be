//! Giving a solver the case's preludes, whether or not it has pasted or copied their definitions.

use std::collections::BTreeSet;

use super::items::{Item, Items};
use crate::code::GivenFile;

/// What a name of a prelude's starts with once it has given way to the solver's.
pub const RENAMED: &str = "mutagrade_given_";

/// How the preludes reach a solver.
#[derive(Clone, Copy, PartialEq)]
pub enum PreludeUse {
    /// They come before the solver, whose exact copies of their definitions are left out.
    Before,
    /// As `Before`, and each name that the solver defines in another way is renamed in the preludes.
    GivingWay,
    /// The solver gets only those that it includes.
    OnRequest,
}

pub struct Preludes<'a> {
    /// The headers come first.
    pub files: Vec<&'a GivenFile>,
    /// The items that define something.
    definitions: Vec<Item<'a>>,
}

impl<'a> Preludes<'a> {
    pub fn new(mut files: Vec<&'a GivenFile>) -> Preludes<'a> {
        files.sort_by_key(|file| !file.extension().starts_with('h'));
        let mut definitions: Vec<Item> =
            files.iter().flat_map(|file| Items::of(&file.text).items).collect();
        definitions.retain(|item| !item.defined_names().is_empty());
        Preludes { files, definitions }
    }

    fn has(&self, item: &Item) -> bool {
        self.definitions
            .iter()
            .any(|given| given.tokens == item.tokens && given.scope == item.scope)
    }

    /// A submitter's text, with spaces in place of each exact copy of a prelude's definition.
    pub fn without_copies(&self, text: &str) -> String {
        let mut kept = String::new();
        let mut end = 0;
        for item in Items::of(text).items.iter().filter(|item| self.has(item)) {
            kept += &text[end..item.span.start];
            let copy = text[item.span.clone()].chars();
            kept.extend(copy.map(|c| if c == '\n' { c } else { ' ' }));
            end = item.span.end;
        }
        kept + &text[end..]
    }

    /// The names that a prelude defines in one way, and these files of a submitter's in another.
    pub fn clashes(&self, files: &[Items]) -> BTreeSet<&'a str> {
        let mut clashes: BTreeSet<&str> =
            self.definitions.iter().flat_map(Item::defined_names).collect();
        if clashes.is_empty() {
            return clashes;
        }
        let items = files.iter().flat_map(|file| &file.items).filter(|item| !self.has(item));
        let own: BTreeSet<&str> = items.flat_map(Item::defined_names).collect();
        clashes.retain(|name| own.contains(name));
        clashes
    }
}

/// A prelude's text as the compiler is to read it: only once, and with these names renamed.
pub fn guarded(file: &GivenFile, renamed: &BTreeSet<&str>) -> String {
    let mut text = "#pragma once\n".to_owned();
    // One prelude may include another, so each puts the macros back as it found them.
    for name in renamed {
        text += &format!("#pragma push_macro(\"{name}\")\n#define {name} {RENAMED}{name}\n");
    }
    text += &format!("#line 1 {:?}\n{}\n\n", file.name(), file.text);
    for name in renamed {
        text += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_blanked_and_another_definition_clashes() {
        let text = "int one(void) { return 1; }\nint two(void) { return 2; }\nint f(int);";
        let given = GivenFile { path: "given.h".into(), text: text.into() };
        let preludes = Preludes::new(vec![&given]);
        let rest = "\nint two(void) { return 1 + 1; }\nint f(int n) { return n; }";
        let own = format!("int one(void)\n{{ return 1; }}{rest}");
        assert_eq!(preludes.without_copies(&own), format!("{0:13}\n{0:13}{rest}", ""));
        assert_eq!(preludes.clashes(&[Items::of(&own)]), BTreeSet::from(["two"]));
    }
}

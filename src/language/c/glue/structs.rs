//! C's declarations of variables and structs. C cannot list a struct's fields, so they are read here.

use crate::language::c::items::{self, Items};

/// How many typedefs may lie between a name and its struct.
const LONGEST_TYPEDEF_CHAIN: usize = 8;

/// A parameter or a field.
pub struct Variable<'a> {
    /// All that comes before its name.
    pub ty: Vec<&'a str>,
    pub name: &'a str,
    /// How many pairs of square brackets follow its name.
    pub dimensions: usize,
}

impl<'a> Variable<'a> {
    pub fn parse(tokens: &[&'a str]) -> Option<Variable<'a>> {
        let mut outside = items::outside_brackets(tokens);
        let end = outside.find(|&at| matches!(tokens[at], "[" | ":" | "__attribute__"));
        let (name, ty) = tokens[..end.unwrap_or(tokens.len())].split_last()?;
        let dimensions = items::outside_brackets(tokens).filter(|&at| tokens[at] == "[").count();
        let ty = ty.iter().copied().filter(|&token| token != "register").collect();
        items::is_word(name).then_some(Variable { ty, name, dimensions })
    }
}

/// The fields, in order, of the struct that a type's tokens define, name or point to.
pub fn fields<'a>(files: &[Items<'a>], ty: &[&'a str]) -> Option<Vec<Variable<'a>>> {
    let mut ty = ty.to_vec();
    for _ in 0..LONGEST_TYPEDEF_CHAIN {
        if let Some(brace) = ty.iter().position(|&token| token == "{") {
            return fields_in(items::inside(&ty, brace));
        }
        ty = definition_of(files, &ty)?;
    }
    None
}

/// The tokens that define the struct, the typedef or the macro that a type names.
fn definition_of<'a>(files: &[Items<'a>], ty: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut all = files.iter().flat_map(|file| &file.items);
    if let Some(keyword) = ty.iter().position(|&token| token == "struct") {
        let opening = ["struct", ty.get(keyword + 1)?, "{"];
        return all.find_map(|item| {
            let start = item.tokens.windows(3).position(|three| three == opening)?;
            let is_local = item.tokens[..start].contains(&")");
            (!is_local).then(|| item.tokens[start..].to_vec())
        });
    }
    for item in all.filter(|item| item.tokens[0] == "typedef") {
        let names = item.defined_names();
        if names.iter().any(|name| ty.contains(name)) {
            // The name and the semicolon are left off.
            return Some(item.tokens.get(1..item.tokens.len() - 2)?.to_vec());
        }
    }
    let mut macros = files.iter().flat_map(|file| &file.macros);
    macros.find(|defined| ty.contains(&defined.name)).map(|defined| defined.body.clone())
}

fn fields_in<'a>(body: &[&'a str]) -> Option<Vec<Variable<'a>>> {
    let mut fields: Vec<Variable> = Vec::new();
    let mut start = 0;
    for end in items::outside_brackets(body).filter(|&at| body[at] == ";") {
        let first = fields.len();
        for declarator in items::split_at_commas(&body[start..end]) {
            let mut field = Variable::parse(declarator)?;
            if let Some(first) = fields.get(first) {
                field.ty = first.ty.clone();
            }
            fields.push(field);
        }
        start = end + 1;
    }
    Some(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_through_tags_and_typedefs() {
        let text = "struct s { double x, *y; char name[N + 1]; struct { int a; } in; };
                    typedef struct s S; typedef S T;";
        let found = fields(&[Items::of(text)], &["static", "T"]).unwrap();
        let names: Vec<&str> = found.iter().map(|field| field.name).collect();
        assert_eq!(names, ["x", "y", "name", "in"]);
        assert!(fields(&[Items::of(text)], &["double"]).is_none());
    }
}

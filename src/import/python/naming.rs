//! Choosing names for arguments and results.

use crate::suite::unfit_for_a_field;

/// A name for each field, which every language accepts and no other field has.
///
/// A field gets the name that is wished for it, or one like that. Where neither will do, it gets
/// `prefix` and its index.
pub fn field_names(wished: impl Iterator<Item = Option<String>>, prefix: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (index, wish) in wished.enumerate() {
        let mut name = match wish.and_then(acceptable_name) {
            Some(name) if !names.contains(&name) => name,
            _ => format!("{prefix}{index}"),
        };
        while names.contains(&name) {
            name.push('_');
        }
        names.push(name);
    }
    names
}

/// The name itself if every language accepts it, or else `type_` for `type` and `x_` for `__x`.
fn acceptable_name(name: String) -> Option<String> {
    let altered = format!("{}_", name.trim_start_matches('_'));
    [name, altered].into_iter().find(|name| unfit_for_a_field(name).is_none())
}

/// The names of the results in a statement's `Return [x, v]`, if that lists `count` of them.
///
/// An item that is not a plain name, such as `x + 1`, gives none.
pub fn results_in_statement(statement: &str, count: usize) -> Option<Vec<Option<String>>> {
    let items = split_items(returned_list(statement)?);
    let is_open_ended = items.iter().any(|item| item.contains("...") || item.contains('…'));
    if items.len() != count || count < 2 || is_open_ended {
        return None;
    }
    Some(items.into_iter().map(plain_name).collect())
}

/// The statement from just inside the last bracket that follows the word "return" or "returns".
fn returned_list(statement: &str) -> Option<&str> {
    statement.to_ascii_lowercase().rmatch_indices("return").find_map(|(start, word)| {
        let after_word = &statement[start + word.len()..];
        after_word.trim_start_matches(['s', ':', ' ']).strip_prefix(['[', '('])
    })
}

/// Splits the inside of a list at its own commas, as far as its closing bracket.
fn split_items(list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut item_start = 0;
    let mut list_end = list.len();
    let mut depth = 0;
    for (offset, c) in list.char_indices() {
        match c {
            '[' | '(' => depth += 1,
            ']' | ')' if depth > 0 => depth -= 1,
            ']' | ')' => {
                list_end = offset;
                break;
            }
            ',' if depth == 0 => {
                items.push(&list[item_start..offset]);
                item_start = offset + 1;
            }
            _ => {}
        }
    }
    items.push(&list[item_start..list_end]);
    items
}

fn plain_name(item: &str) -> Option<String> {
    let word = item.trim();
    let is_name = word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_name { Some(word.to_owned()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_gets_a_name_of_its_own() {
        let wished = [Some("type"), Some("r2"), None, Some("r2"), Some("é")];
        let names = field_names(wished.into_iter().map(|name| name.map(str::to_owned)), "r");
        assert_eq!(names, ["type_", "r2", "r2_", "r3", "r4"]);
    }

    #[test]
    fn a_statement_names_its_results_in_its_last_list() {
        let statement = "Return [] if empty. Otherwise it returns: (x, max(a, b), v_1), rounded.";
        let names = vec![Some("x".to_owned()), None, Some("v_1".to_owned())];
        assert_eq!(results_in_statement(statement, 3), Some(names));
        assert_eq!(results_in_statement(statement, 2), None);
        assert_eq!(results_in_statement("Return [x0, x1, ...]", 3), None);
    }
}

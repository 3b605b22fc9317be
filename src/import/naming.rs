//! Names for arguments and results.

use crate::suite::unfit_for_a_field;

/// Distinct names that every language accepts. Where none will do, it is `prefix` and the place.
pub fn fields(wished: impl Iterator<Item = Option<String>>, prefix: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (at, wish) in wished.enumerate() {
        let tries = wish.into_iter().flat_map(|name| {
            let other = format!("{}_", name.trim_start_matches('_'));
            [name, other]
        });
        let fit = tries.into_iter().find(|name| unfit_for_a_field(name).is_none());
        let mut name = fit.filter(|name| !names.contains(name)).unwrap_or(format!("{prefix}{at}"));
        while names.contains(&name) {
            name.push('_');
        }
        names.push(name);
    }
    names
}

/// The plain names in a contract's `Return [x, v]`, if that has `count` items.
pub fn in_contract(contract: &str, count: usize) -> Option<Vec<Option<String>>> {
    let lower = contract.to_ascii_lowercase();
    let listed = lower.rmatch_indices("return").find_map(|(at, word)| {
        contract[at + word.len()..].trim_start_matches(['s', ':', ' ']).strip_prefix(['[', '('])
    })?;
    let (mut items, mut depth) = (vec![String::new()], 0);
    for c in listed.chars() {
        match c {
            ']' | ')' if depth == 0 => break,
            ',' if depth == 0 => items.push(String::new()),
            _ => {
                depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
                items.last_mut()?.push(c);
            }
        }
    }
    let plain = |item: &String| {
        let word = item.trim();
        let is_name = word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name.then(|| word.to_owned())
    };
    let open_ended = items.iter().any(|item| item.contains("...") || item.contains('…'));
    (items.len() == count && count > 1 && !open_ended).then(|| items.iter().map(plain).collect())
}

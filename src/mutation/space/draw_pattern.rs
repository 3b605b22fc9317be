//! Drawing a string that matches a regular expression.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::random::Random;

/// The most characters that are drawn from of a class that has none in ASCII.
const CHARACTERS_OF_A_CLASS: usize = 64;

/// Appends a match to `text`. A part that may repeat without end does so at most `repeats` more times
/// than it must. Anchors are ignored, so the caller checks the result.
pub fn draw(tree: &Hir, repeats: usize, random: &mut Random, text: &mut String) {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(class) => {
            let members = members(class);
            if !members.is_empty() {
                text.push(*random.pick(&members));
            }
        }
        HirKind::Repetition(repetition) => {
            let fewest = repetition.min as usize;
            let most = repetition.max.map_or(fewest + repeats, |most| most as usize);
            let count = fewest + random.below(most - fewest + 1);
            for _ in 0..count {
                // Or repetitions inside repetitions would make very long texts.
                draw(&repetition.sub, repeats.min(1 + 2 * repeats / count), random, text);
            }
        }
        HirKind::Capture(group) => draw(&group.sub, repeats, random, text),
        HirKind::Concat(parts) => {
            for part in parts {
                draw(part, repeats, random, text);
            }
        }
        HirKind::Alternation(parts) => draw(random.pick(parts), repeats, random, text),
    }
}

/// The characters that [`draw`] may use.
pub fn characters(tree: &Hir) -> Vec<char> {
    match tree.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().collect(),
        HirKind::Class(class) => members(class),
        other => other.subs().iter().flat_map(characters).collect(),
    }
}

/// The characters of a class that are drawn: those of plain ASCII text, if it has any. Whoever writes
/// `\d` or `.` seldom means the rest of Unicode, in which languages differ.
fn members(class: &Class) -> Vec<char> {
    let Class::Unicode(class) = class else { return Vec::new() };
    let mut plain: Vec<char> = (' '..='~').chain(['\t', '\n']).collect();
    plain.retain(|&it| {
        class.iter().take_while(|range| range.start() <= it).any(|range| it <= range.end())
    });
    let all = class.ranges().iter().flat_map(|range| range.start()..=range.end());
    let is_small = all.clone().nth(CHARACTERS_OF_A_CLASS).is_none();
    if plain.is_empty() || is_small && !all.clone().any(char::is_whitespace) {
        return all.filter(|&character| character != '\0').take(CHARACTERS_OF_A_CLASS).collect();
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Pattern;

    #[test]
    fn what_is_drawn_matches_and_is_plain_where_it_can_be() {
        let mut random = Random::new(0, "patterns");
        for written in
            [r"[UD]*", r"^\d{4}-(0[1-9]|1[0-2])$", r"\w+(\s\w+)*", r"[^a]?.+", "(é|ß){2,}"]
        {
            let pattern = Pattern::new(written).unwrap();
            for _ in 0..100 {
                let mut text = String::new();
                draw(&pattern.tree, 8, &mut random, &mut text);
                assert!(pattern.matches(&text), "{text:?} for {written}");
                assert_eq!(text.is_ascii(), written.is_ascii(), "{text:?}");
            }
        }
    }
}

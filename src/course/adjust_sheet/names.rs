//! Comparing a name in a sheet with one that a platform gives.

use unicode_normalization::UnicodeNormalization;

/// A name is near another if it has this many letters for each slip, and no more slips than this.
const LETTERS_FOR_A_SLIP: usize = 6;
const MOST_SLIPS: usize = 2;

/// Whether the two have the same letters, with the surname first or last.
///
/// Canvas runs a name together, as in `lovelaceada`, and a folder's name may be `ada_lovelace`.
/// With a digit it may be an id, whose words must be the same and in order: `1-2` is not `2-1`.
pub fn are_the_same(written: &str, name: &str) -> bool {
    if written.contains(char::is_numeric) {
        return words(written) == words(name);
    }
    orders(written).contains(&words(name).concat())
}

pub fn are_the_same_without_accents(written: &str, name: &str) -> bool {
    are_the_same(&without_accents(written), &without_accents(name))
}

/// The name that `written` is most likely a slip for, if any is near enough.
pub fn nearest<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // An id that differs in one digit is another student's.
    if written.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let orders = orders(&without_accents(written));
    let mut nearest = None;
    let mut fewest_slips = MOST_SLIPS + 1;
    for name in names {
        let letters = words(&without_accents(name)).concat();
        for order in &orders {
            let slips = strsim::osa_distance(order, &letters);
            if slips < fewest_slips && slips * LETTERS_FOR_A_SLIP <= letters.chars().count() {
                nearest = Some(name);
                fewest_slips = slips;
            }
        }
    }
    nearest
}

/// The name's letters, starting from each of its words in turn.
fn orders(name: &str) -> Vec<String> {
    let mut words = words(name);
    let mut orders = Vec::new();
    for _ in 0..words.len() {
        orders.push(words.concat());
        words.rotate_left(1);
    }
    orders
}

fn words(name: &str) -> Vec<String> {
    let name: String = name.nfc().collect();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The marks of scripts such as kana and Devanagari are no accents, and stay.
fn without_accents(name: &str) -> String {
    let accents = '\u{300}'..='\u{36f}';
    let plain: String = name.to_lowercase().nfd().filter(|c| !accents.contains(c)).collect();
    // Unicode does not take these letters apart.
    plain.replace('ø', "o").replace('ł', "l").replace('đ', "d").replace('ı', "i")
}

//! Drawing text, and changing a text a little.

use super::draw_pattern;
use super::value_space::TextShape;
use crate::random::Random;

/// How many texts are drawn for one that has the shape.
const TRIES: usize = 12;
/// The most repeats of a part of a pattern that sets no limit, and the longest text that is aimed at.
const USUAL_REPEATS: usize = 10;
const LONGEST_FOR_A_PATTERN: usize = 200;

impl TextShape {
    /// Draws a text of at most about this length, or of exactly this length if no pattern is in the way.
    pub fn draw(&self, length: usize, random: &mut Random) -> String {
        if let Some(styled) = self.in_one_style(random) {
            return styled.draw(length, random);
        }
        let mut text = String::new();
        for attempt in 0..TRIES {
            text = match &self.pattern {
                // Words that repeat are rare among a pattern's own matches.
                Some(_) if attempt == 0 && random.one_in(3) => {
                    self.free_text(length.min(4 * USUAL_REPEATS), random)
                }
                Some(pattern) => {
                    let repeats = if self.length.high > LONGEST_FOR_A_PATTERN {
                        USUAL_REPEATS.max(self.length.low)
                    } else {
                        length
                    };
                    let mut drawn = String::new();
                    draw_pattern::draw(&pattern.tree, repeats << (attempt % 2), random, &mut drawn);
                    drawn
                }
                None => self.free_text(length, random),
            };
            if self.has(&text) {
                break;
            }
        }
        text
    }

    /// This shape with one of its styles as the whole alphabet, if it has any.
    fn in_one_style(&self, random: &mut Random) -> Option<TextShape> {
        if self.styles.is_empty() {
            return None;
        }
        let alphabet = random.pick(&self.styles).clone();
        let mut words = self.words.clone();
        words.retain(|word| word.chars().all(|character| alphabet.contains(&character)));
        Some(TextShape { alphabet, styles: Vec::new(), words, pattern: None, ..*self })
    }

    /// Draws a sentence, a palindrome, or characters at random.
    fn free_text(&self, length: usize, random: &mut Random) -> String {
        if self.alphabet.is_empty() {
            return String::new();
        }
        let mut characters = Vec::new();
        if self.alphabet.contains(&' ') && !random.one_in(3) {
            characters = self.sentence(length, random).chars().collect();
        } else if random.one_in(3) {
            // Few different characters make runs and repeats.
            let few = [*random.pick(&self.alphabet), *random.pick(&self.alphabet)];
            characters.extend((0..length).map(|_| *random.pick(&few)));
        }
        let mut characters = self.resized(characters, length, random);
        if random.one_in(8) {
            for index in 0..length / 2 {
                characters[length - 1 - index] = characters[index];
            }
        }
        characters.into_iter().collect()
    }

    /// These characters, cut or filled up to a length, and with their spaces tidied if they must be.
    pub fn resized(
        &self,
        mut characters: Vec<char>,
        length: usize,
        random: &mut Random,
    ) -> Vec<char> {
        let visible: Vec<char> = self.alphabet.iter().copied().filter(|&it| it != ' ').collect();
        characters.truncate(length);
        while characters.len() < length && !self.alphabet.is_empty() {
            characters.push(*random.pick(&self.alphabet));
        }
        for index in 0..characters.len() {
            let is_stray = characters[index] == ' '
                && (index == 0 || index + 1 == length || characters[index - 1] == ' ');
            if self.has_tidy_spaces && is_stray && !visible.is_empty() {
                characters[index] = *random.pick(&visible);
            }
        }
        characters
    }

    /// Words from a very small vocabulary, so that they repeat, in whatever cases and with whatever
    /// punctuation and white space the alphabet has. It is at least this long.
    fn sentence(&self, length: usize, random: &mut Random) -> String {
        let vocabulary: Vec<String> = (0..1 + random.below(4)).map(|_| self.word(random)).collect();
        let marks = self.characters_that(|it| it.is_ascii_punctuation());
        let blanks = self.characters_that(char::is_whitespace);
        let mut sentence = String::new();
        while sentence.chars().count() < length {
            while random.one_in(8) {
                sentence.push(*random.pick(&blanks));
            }
            let mut word = random.pick(&vocabulary).clone();
            if random.one_in(4) {
                word = self.in_another_case(&word, random);
            }
            if !marks.is_empty() && random.one_in(4) {
                let place = if random.one_in(4) { 0 } else { word.len() };
                word.insert(place, *random.pick(&marks));
            }
            sentence += &word;
            sentence.push(' ');
        }
        sentence
    }

    fn word(&self, random: &mut Random) -> String {
        let letters = self.characters_that(char::is_alphanumeric);
        if !self.words.is_empty() && (letters.is_empty() || random.one_in(2)) {
            return random.pick(&self.words).clone();
        }
        if self.alphabet.is_empty() {
            return String::new();
        }
        let letters = if letters.is_empty() { &self.alphabet } else { &letters };
        (0..1 + random.below(4)).map(|_| *random.pick(letters)).collect()
    }

    /// The word with the case of its first letter changed, or of all, as far as the alphabet allows.
    fn in_another_case(&self, word: &str, random: &mut Random) -> String {
        let changed = if random.one_in(2) { 1 } else { usize::MAX };
        let mut result = String::new();
        for (index, own) in word.chars().enumerate() {
            let other = if own.is_ascii_lowercase() {
                own.to_ascii_uppercase()
            } else {
                own.to_ascii_lowercase()
            };
            result.push(if index < changed && self.alphabet.contains(&other) {
                other
            } else {
                own
            });
        }
        result
    }

    fn characters_that(&self, is_wanted: impl Fn(char) -> bool) -> Vec<char> {
        self.alphabet.iter().copied().filter(|&character| is_wanted(character)).collect()
    }

    /// The text with one small change. It may no longer have the shape.
    pub fn vary(&self, text: &str, random: &mut Random) -> String {
        if let Some(styled) = self.in_one_style(random) {
            return styled.vary(text, random);
        }
        if text.contains(|it: char| it.is_ascii_digit()) && random.one_in(2) {
            return with_another_number(text, random);
        }
        if text.contains(' ') && random.one_in(2) {
            let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
            let (place, other) = (random.below(words.len()), random.below(words.len()));
            match random.below(6) {
                0 => words.swap(place, other),
                1 => words.insert(place, words[other].clone()),
                2 => words[place] = self.in_another_case(&words[other], random),
                3 => words[place] = self.word(random),
                4 => words.insert(place, self.word(random)),
                _ => drop(words.remove(place)),
            }
            return words.join(" ");
        }
        let mut characters: Vec<char> = text.chars().collect();
        if characters.is_empty() || self.alphabet.is_empty() {
            return self.draw(self.length.low + 1, random);
        }
        let (place, other) = (random.below(characters.len()), random.below(characters.len()));
        let run = place.min(other)..place.max(other) + 1;
        match random.below(9) {
            0 => characters.swap(place, other),
            1 => characters[place] = *random.pick(&self.alphabet),
            2 => characters.insert(place, *random.pick(&self.alphabet)),
            3 => {
                let copy = characters[run].to_vec();
                let at = random.below(characters.len() + 1);
                characters.splice(at..at, copy);
            }
            4 => drop(characters.drain(run)),
            5 => characters.push(*random.pick(&self.alphabet)),
            6 => characters.extend(self.word(random).chars()),
            7 => return self.in_another_case(text, random),
            _ => drop(characters.remove(place)),
        }
        characters.into_iter().collect()
    }
}

/// The text with another number in place of one of its runs of digits, as in a date or a fraction.
fn with_another_number(text: &str, random: &mut Random) -> String {
    let mut runs: Vec<String> = Vec::new();
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        runs.push(String::from_utf8_lossy(run).into_owned());
    }
    let mut numbers: Vec<&mut String> = runs.iter_mut().collect();
    numbers.retain(|run| run.starts_with(|it: char| it.is_ascii_digit()));
    let number = numbers.swap_remove(random.below(numbers.len()));
    let (own, width) = (number.parse::<i64>().map_or(0, i128::from), number.len());
    let choices = [
        (own - 1).max(0),
        own + 1,
        2 * own,
        0,
        random.between(0, 12),
        random.between(0, 32),
        random.between(0, 999),
    ];
    let other = random.pick(&choices);
    *number = if random.one_in(2) { format!("{other:0width$}") } else { other.to_string() };
    runs.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_changes() {
        let mut random = Random::new(0, "test");
        let all: Vec<String> =
            (0..200).map(|_| with_another_number("é 09-7", &mut random)).collect();
        for text in &all {
            assert_eq!(text.replace(|it: char| it.is_ascii_digit(), ""), "é -");
            assert!(text.starts_with("é 09-") || text.ends_with("-7"), "{text}");
        }
        assert!(all.contains(&"é 10-7".to_owned()) && all.contains(&"é 09-8".to_owned()));
    }
}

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
        if text.contains(' ') && random.one_in(2) {
            let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
            let (place, other) = (random.below(words.len()), random.below(words.len()));
            match random.below(4) {
                0 => words.swap(place, other),
                1 => words.insert(place, words[other].clone()),
                2 => words[place] = self.in_another_case(&words[other], random),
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
        match random.below(6) {
            0 => characters.swap(place, other),
            1 => characters[place] = *random.pick(&self.alphabet),
            2 => characters.insert(place, *random.pick(&self.alphabet)),
            3 => {
                let copy = characters[run].to_vec();
                let at = random.below(characters.len() + 1);
                characters.splice(at..at, copy);
            }
            4 => drop(characters.drain(run)),
            _ => drop(characters.remove(place)),
        }
        characters.into_iter().collect()
    }
}

//! Comparing a name in Canvas's download, such as `vargaines`, with a row's, such as `Varga, Ines`.

/// Whether the two are clearly not one name: at most half of the row's words are in the download's.
pub fn differ(in_download: &str, in_row: &str) -> bool {
    let (in_download, in_row) = (letters(in_download), in_row.to_lowercase());
    if letters(&in_row).contains(&in_download) {
        return false;
    }
    // A letter with an accent may be kept, dropped or respelt, so it too ends a word.
    let mut words: Vec<&str> = in_row.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    words.retain(|word| word.len() > 1);
    if words.is_empty() {
        words = in_row.split(|c: char| !c.is_alphanumeric()).collect();
        words.retain(|word| !word.is_empty());
    }
    let found = words.iter().filter(|word| in_download.contains(**word)).count();
    !words.is_empty() && 2 * found <= words.len()
}

/// A name's letters and digits, in lower case.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::differ;

    #[test]
    fn another_spelling_is_the_same_name() {
        for (in_download, in_row) in [
            ("vargaines", "Varga, Ines"),
            ("vargaines", "Ines Varga"),
            ("varga--ines", "Varga, Ines Maria"),
            ("ines", "Varga, Ines"),
            ("oneiljosé", "O'Neil, José"),
            ("oneiljose", "O'Neil, José"),
            ("oneiljos", "O'Neil, José"),
            ("王伟", "伟 王"),
            ("vargaines", ""),
        ] {
            assert!(!differ(in_download, in_row), "{in_download}");
        }
    }

    #[test]
    fn a_group_or_another_person_has_another_name() {
        for (in_download, in_row) in [
            ("teamheron", "Varga, Ines"),
            ("brilliant", "Li, Ann"),
            ("vargabram", "Varga, Ines"),
            ("第一组", "王, 伟"),
        ] {
            assert!(differ(in_download, in_row), "{in_download}");
        }
    }
}

//! Which of a run's submitters an instructor means by an id or a name.

use crate::submission::Person;
use crate::text;

/// The ways in which a cell may name a person, the surest first.
const WAYS: [fn(&str, &Person) -> bool; 4] =
    [is_the_id, is_the_id_retyped, is_the_name, is_the_label];

/// The one person whom `cell` names.
pub fn find<'a>(cell: &str, people: &'a [Person<'a>]) -> Result<&'a Person<'a>, String> {
    for names in WAYS {
        let named: Vec<&Person> = people.iter().filter(|person| names(cell, person)).collect();
        if let [person] = named[..] {
            return Ok(person);
        }
        if !named.is_empty() {
            let labels: Vec<String> = named.iter().map(|person| person.label()).collect();
            return Err(format!("`{cell}` could be {}; write the id", labels.join(" or ")));
        }
    }
    let known = people.iter().flat_map(|person| [Some(person.id), person.name]).flatten();
    let nearest = text::nearest(cell, known).unwrap_or_default();
    Err(format!(
        "nobody who handed in work is `{cell}`; the nearest is `{nearest}`. Correct the row, or \
         enter that mark on your platform"
    ))
}

fn is_the_id(cell: &str, person: &Person) -> bool {
    cell == text::inert_line(person.id)
}

/// Whether the cell is the id in other letter case, or as a spreadsheet saves a number.
fn is_the_id_retyped(cell: &str, person: &Person) -> bool {
    if let (Ok(written), Ok(id)) = (cell.parse::<u64>(), person.id.parse::<u64>()) {
        return written == id;
    }
    cell.to_lowercase() == person.id.to_lowercase()
}

/// Whether the cell has the letters of the person's name, with the surname first or last.
///
/// Canvas runs a name together, as in `lovelaceada`, and a folder's name may be `ada_lovelace`.
fn is_the_name(cell: &str, person: &Person) -> bool {
    let name = words(person.name.unwrap_or(person.id)).concat();
    let mut written = words(cell);
    for _ in 0..written.len() {
        if written.concat() == name {
            return true;
        }
        written.rotate_left(1);
    }
    false
}

fn is_the_label(cell: &str, person: &Person) -> bool {
    cell == person.label()
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASS: [Person; 6] = [
        Person { id: "0042", name: Some("lovelaceada") },
        Person { id: "7", name: Some("Sean O'Neil") },
        Person { id: "8", name: Some("Wei Li") },
        Person { id: "9", name: Some("Li Wei") },
        Person { id: "ben_okri", name: None },
        Person { id: "42x", name: Some("7") },
    ];

    #[test]
    fn a_person_is_found_by_id_or_by_name() {
        for (cell, id) in [
            ("0042", "0042"),
            ("42", "0042"),
            ("Ada Lovelace", "0042"),
            ("Lovelace, Ada", "0042"),
            ("o’neil, sean", "7"),
            ("7", "7"),
            ("Ben_Okri", "ben_okri"),
            ("Okri, Ben", "ben_okri"),
            ("Wei Li (8)", "8"),
        ] {
            assert_eq!(find(cell, &CLASS).map(|person| person.id), Ok(id), "{cell}");
        }
    }

    #[test]
    fn nobody_is_guessed() {
        let error = find("Wei Li", &CLASS).unwrap_err();
        assert_eq!(error, "`Wei Li` could be Wei Li (8) or Li Wei (9); write the id");
        assert!(find("Sean", &CLASS).unwrap_err().contains("the nearest is `Sean O'Neil`"));
        assert!(find("?", &CLASS).is_err());
    }
}

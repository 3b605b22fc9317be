//! The names in Moodle's download.

use crate::intake::Entry;
use crate::intake::download::{Claim, Person};
use crate::intake::naming::is_digits;

/// Reads `<Full Name>_<participant id>_assignsubmission_file[_]`, and then `/<file>` or `<file>`.
pub fn claim(entry: &Entry) -> Option<Claim> {
    if entry.name.starts_with("._") {
        return None;
    }
    let (owner, plugin_and_file) = entry.top().split_once("_assignsubmission_")?;
    let file = match plugin_and_file.split_once('_') {
        Some((_plugin, file)) => file,
        None => "",
    };
    Some(Claim::new(person(owner)?, entry, &format!("{file}{}", entry.below_top())))
}

/// Reads `<Full Name>_<participant id>`.
///
/// A team has its group's name and id there instead, and the default group has only a name.
fn person(owner: &str) -> Option<Person> {
    match owner.rsplit_once('_') {
        Some((name, id)) if is_digits(id) => {
            Some(Person { id: id.to_owned(), name: Some(name.to_owned()) })
        }
        None if !owner.is_empty() => Some(Person { id: owner.to_owned(), name: None }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::{describe, listed, seeded};

    fn read(name: &str) -> String {
        describe(&[claim(&listed(&[name])[0])]).remove(0)
    }

    #[test]
    fn a_name_gives_the_person_and_the_file() {
        for (name, claim) in [
            ("Ada Lee_42_assignsubmission_file/src/a.c", "42 (Ada Lee): src/a.c"),
            ("Ada Lee_42_assignsubmission_file_rk_4.c", "42 (Ada Lee): rk_4.c"),
            ("Ada Lee_42_assignsubmission_onlinetext_/", "42 (Ada Lee): "),
            ("Default group_assignsubmission_file_/a.c", "Default group: a.c"),
            ("Ada_Lee_assignsubmission_file/a.c", "-"),
            ("_assignsubmission_file/a.c", "-"),
            ("._Ada Lee_42_assignsubmission_file_a.c", "-"),
        ] {
            assert_eq!(read(name), claim, "{name}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_name_that_moodle_writes_is_read_back(
            name in "[A-Zé][a-zø0-9_ -]{0,12}",
            id: u32,
            separator in "_|/|_/",
            file in r"[a-z0-9_]{1,12}\.c",
        ) {
            let written = format!("{name}_{id}_assignsubmission_file{separator}{file}");
            prop_assert_eq!(read(&written), format!("{id} ({name}): {file}"));
        }
    }
}

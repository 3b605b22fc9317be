//! Which of a run's submitters an instructor means by an id or a name.

use super::names;
use crate::course::gradebook::Enrolled;
use crate::submission::Person;
use crate::text;

/// The ways in which a cell may name a person, the surest first.
const WAYS: [fn(&str, Person) -> bool; 5] =
    [is_the_id, is_the_id_retyped, is_the_label, is_the_name, is_the_name_without_accents];

/// Everyone whom a sheet may name.
pub struct People<'a> {
    /// The submitters, and then the gradebook's students.
    known: Vec<Known<'a>>,
}

/// A submitter, or one of the gradebook's students.
struct Known<'a> {
    person: Person<'a>,
    /// Whose mark they get. None for a student who handed in nothing.
    submitter: Option<Person<'a>>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Submitter,
    Student,
    TeamMember,
}

impl<'a> People<'a> {
    /// `roster` has the gradebook's students, and is empty if there is no gradebook.
    pub fn new(submitters: &[Person<'a>], roster: &'a [Enrolled]) -> People<'a> {
        let mut known = Vec::new();
        for &person in submitters {
            known.push(Known { person, submitter: Some(person), role: Role::Submitter });
        }
        for student in roster {
            let name = if student.name.is_empty() { None } else { Some(student.name.as_str()) };
            let submitter =
                submitters.iter().find(|it| Some(it.id) == student.submitter.as_deref());
            known.push(Known {
                person: Person { id: &student.id, name },
                submitter: submitter.copied(),
                role: if student.is_in_a_team { Role::TeamMember } else { Role::Student },
            });
        }
        People { known }
    }

    /// The one submitter whom `cell` names. `who` is the row's cell of that title, which tells
    /// whose id it is in a row of `to-adjust.csv`.
    pub fn find(&self, cell: &str, who: &str) -> Result<Person<'a>, String> {
        for Known { person, role, .. } in &self.known {
            if *role == Role::Submitter && is_the_id(cell, *person) && is_the_label(who, *person) {
                return Ok(*person);
            }
        }
        for names in WAYS {
            let mut named: Vec<&Known> = Vec::new();
            for known in self.known.iter().filter(|known| names(cell, known.person)) {
                if !named.iter().any(|earlier| earlier.stands_for(known)) {
                    named.push(known);
                }
            }
            match named[..] {
                [] => {}
                [known] => return known.as_submitter(cell),
                _ => return Err(ambiguous(cell, &named)),
            }
        }
        let submitters = self.known.iter().filter(|known| known.submitter.is_some());
        Err(nobody(cell, names::nearest(cell, submitters.map(|known| name_of(known.person)))))
    }
}

impl<'a> Known<'a> {
    /// Whether a cell that names both of the two means this one, who comes first.
    fn stands_for(&self, later: &Known) -> bool {
        if later.role == Role::Submitter {
            return false;
        }
        if later.submitter.is_some() && later.submitter == self.submitter {
            return true;
        }
        // A folder's name has no other spelling, so it wins over a platform's id.
        let is_a_folder = self.person.name.is_none();
        let is_unmatched_self = later.submitter.is_none()
            && is_the_name_without_accents(name_of(later.person), self.person);
        is_the_id_retyped(later.person.id, self.person) && (is_a_folder || is_unmatched_self)
    }

    fn as_submitter(&self, cell: &str) -> Result<Person<'a>, String> {
        match self.submitter {
            None => Err(nobody(cell, None)),
            Some(team) if self.role == Role::TeamMember => Err(format!(
                "{} is in {}, whose mark is shared. To adjust it for every member, write `{}`",
                self.person.label(),
                name_of(team),
                team.label()
            )),
            Some(submitter) => Ok(submitter),
        }
    }
}

fn ambiguous(cell: &str, named: &[&Known]) -> String {
    let mut meanings = Vec::new();
    let mut remedies = Vec::new();
    for known in named {
        let label = known.person.label();
        meanings.push(match known.submitter {
            Some(team) if known.role == Role::TeamMember => format!("{label} of {}", name_of(team)),
            _ => label,
        });
        remedies.extend(known.submitter.map(|submitter| format!("`{}`", submitter.label())));
    }
    if remedies.is_empty() {
        return nobody(cell, None);
    }
    format!(
        "`{cell}` is ambiguous: it could be {}. Write {}",
        meanings.join(" or "),
        remedies.join(" or ")
    )
}

fn nobody(cell: &str, nearest: Option<&str>) -> String {
    let nearest = nearest.map(|name| format!("; the nearest is `{name}`")).unwrap_or_default();
    format!(
        "nobody who handed in work is `{cell}`{nearest}. Correct the row, or enter that mark on \
         your platform"
    )
}

fn name_of(person: Person<'_>) -> &str {
    person.name.unwrap_or(person.id)
}

fn is_the_id(cell: &str, person: Person) -> bool {
    cell == text::inert_line(person.id)
}

/// Whether the cell is the id in other letter case, or as a spreadsheet saves a number.
fn is_the_id_retyped(cell: &str, person: Person) -> bool {
    if let (Ok(written), Ok(id)) = (cell.parse::<u64>(), person.id.parse::<u64>()) {
        return written == id;
    }
    cell.to_lowercase() == person.id.to_lowercase()
}

fn is_the_label(cell: &str, person: Person) -> bool {
    cell == text::inert_line(&person.label())
}

fn is_the_name(cell: &str, person: Person) -> bool {
    names::are_the_same(cell, name_of(person))
}

fn is_the_name_without_accents(cell: &str, person: Person) -> bool {
    names::are_the_same_without_accents(cell, name_of(person))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASS: [Person; 9] = [
        Person { id: "0042", name: Some("lovelaceada") },
        Person { id: "7", name: Some("Sean O'Neil") },
        Person { id: "8", name: Some("Wei Li") },
        Person { id: "9", name: Some("Li Wei") },
        Person { id: "ben_okri", name: None },
        Person { id: "42x", name: Some("7") },
        Person { id: "10", name: Some("José Ruiz") },
        Person { id: "11", name: Some("Jose Ruiz") },
        Person { id: "12", name: Some("Team A") },
    ];

    fn find(cell: &str, roster: &[Enrolled]) -> Result<String, String> {
        People::new(&CLASS, roster).find(cell, "").map(|person| person.id.to_owned())
    }

    fn student(id: &str, name: &str, submitter: Option<&str>) -> Enrolled {
        let submitter = submitter.map(str::to_owned);
        Enrolled { id: id.to_owned(), name: name.to_owned(), submitter, is_in_a_team: false }
    }

    #[test]
    fn a_person_is_found_by_id_or_by_name() {
        for (cell, id) in [
            ("0042", "0042"),
            ("42", "0042"),
            ("Ada Lovelace", "0042"),
            ("Lovelace, Ada", "0042"),
            ("o’neil, sean", "7"),
            ("O'Neil, Seán", "7"),
            ("7", "7"),
            ("Ben_Okri", "ben_okri"),
            ("Okri, Ben", "ben_okri"),
            ("Wei Li (8)", "8"),
            ("Jose\u{301} Ruiz", "10"),
            ("Jose Ruiz", "11"),
        ] {
            assert_eq!(find(cell, &[]).as_deref(), Ok(id), "{cell}");
        }
    }

    #[test]
    fn nobody_is_guessed() {
        assert_eq!(
            find("Wei Li", &[]).unwrap_err(),
            "`Wei Li` is ambiguous: it could be Wei Li (8) or Li Wei (9). Write `Wei Li (8)` or \
             `Li Wei (9)`"
        );
        assert!(find("Josè Ruiz", &[]).unwrap_err().contains("ambiguous"));
        assert!(find("O'Niel, Sean", &[]).unwrap_err().contains("the nearest is `Sean O'Neil`"));
        for cell in ["Sean", "?", "13", "Team C", "Al One"] {
            assert!(!find(cell, &[]).unwrap_err().contains("nearest"), "{cell}");
        }
    }

    #[test]
    fn an_id_with_its_digits_in_other_places_is_nobodys() {
        let class = ["2-1", "g11-2"].map(|id| Person { id, name: None });
        let people = People::new(&class, &[]);
        for cell in ["1-2", "21", "g1-12"] {
            assert!(people.find(cell, "").is_err(), "{cell}");
        }
        assert_eq!(people.find("G11 2", "").unwrap().id, "g11-2");
    }

    #[test]
    fn a_gradebooks_name_finds_its_submitter_and_no_namesake() {
        let roster = [
            student("42", "King, Augusta", Some("0042")),
            student("7", "Sean O'Neil", Some("7")),
            student("20", "Seán O'Neil", None),
        ];
        assert_eq!(find("Augusta King", &roster).as_deref(), Ok("0042"));
        assert_eq!(find("Sean O'Neil", &roster).as_deref(), Ok("7"));
        assert!(find("Seán O'Neil", &roster).unwrap_err().starts_with("nobody who handed in"));
    }
}

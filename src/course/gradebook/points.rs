//! Numbers as gradebooks spell them: `1,000.50` in one country, and `1.000,50` in the next.

use std::ops::Range;

use super::sheet::Sheet;
use crate::text::number;

/// The marks that stand between thousands whichever decimal mark is used.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The mark that stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    fn decimal_mark(self) -> char {
        match self {
            Decimal::Point => '.',
            Decimal::Comma => ',',
        }
    }

    fn is_thousands_mark(self, mark: char) -> bool {
        let usual = match self {
            Decimal::Point => ',',
            Decimal::Comma => '.',
        };
        mark == usual || SPACES.contains(&mark)
    }

    /// The value of a cell, if it is a number that is spelt in this way.
    pub fn read(self, cell: &str) -> Option<f64> {
        let (whole, fraction) = cell.split_once(self.decimal_mark()).unwrap_or((cell, ""));
        let groups: Vec<&str> = whole.split(|mark| self.is_thousands_mark(mark)).collect();
        if groups.len() > 1 && !are_thousands(&groups) {
            return None;
        }
        let whole = groups.concat();
        if !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
            return None;
        }
        let value: f64 = format!("{whole}.{fraction}").parse().ok()?;
        if value.is_finite() { Some(value) } else { None }
    }

    /// Spells a value in this way, with no mark between thousands.
    pub fn write(self, value: f64) -> String {
        match self {
            Decimal::Point => number(value),
            Decimal::Comma => number(value).replace('.', ","),
        }
    }

    /// The only spelling in which a cell is a number. `10` and `1,000` are numbers in both.
    fn shown_by(cell: &str) -> Option<Decimal> {
        match (Decimal::Point.read(cell), Decimal::Comma.read(cell)) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// The spelling of the numbers in a sheet's `columns`, if they show one and agree on it.
    fn of_sheet(sheet: &Sheet, columns: Range<usize>) -> Option<Decimal> {
        let mut found = None;
        for row in sheet.body() {
            for column in columns.clone() {
                let Some(shown) = Decimal::shown_by(sheet.cell(row, column)) else { continue };
                if found.is_some_and(|earlier| earlier != shown) {
                    return None;
                }
                found = Some(shown);
            }
        }
        // A spreadsheet with decimal commas puts no commas between cells. A semicolon shows
        // nothing, since platforms offer it in every country.
        if found.is_none() && sheet.delimiter == b',' {
            return Some(Decimal::Point);
        }
        found
    }
}

/// Whether the groups of a number's whole part have the lengths that thousands give them.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, rest @ ..] = groups else { return false };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3)
}

/// Whether a cell is a number in either spelling.
pub fn is_number(cell: &str) -> bool {
    Decimal::Point.read(cell).is_some() || Decimal::Comma.read(cell).is_some()
}

/// What a full score is worth, and how the marks are to be spelt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub out_of: f64,
    pub decimal: Decimal,
}

impl Scale {
    /// Reads the cells that state the assignment's points, which must agree.
    ///
    /// The sheet's numbers in `columns` settle what such a cell as `1,000` means.
    pub fn read(stated: &[&str], sheet: &Sheet, columns: Range<usize>) -> Result<Scale, String> {
        let usual = Decimal::of_sheet(sheet, columns);
        let first = stated.first().copied().unwrap_or_default();
        let scale = Scale::of_cell(first, usual)?;
        for other in stated {
            if Scale::of_cell(other, usual)?.out_of != scale.out_of {
                return Err(format!(
                    "the assignment's points are both `{first}` and `{other}`; correct one of them"
                ));
            }
        }
        Ok(scale)
    }

    /// A suite's points on this scale, to two decimals.
    pub fn mark(&self, points: f64, max_points: f64) -> f64 {
        (points * (self.out_of / max_points) * 100.0).round() / 100.0
    }

    /// Reads one cell that states the points. `usual` is the spelling of the sheet's numbers.
    fn of_cell(cell: &str, usual: Option<Decimal>) -> Result<Scale, String> {
        if cell.is_empty() {
            return Err("the assignment's points are blank, so the marks have no scale. \
                        Give the assignment its points, and download the file again"
                .to_owned());
        }
        let known = Decimal::shown_by(cell).or(usual);
        if known.is_none()
            && let Some(one) = Decimal::Point.read(cell)
            && let Some(other) = Decimal::Comma.read(cell)
            && one != other
        {
            return Err(format!(
                "the assignment's points, `{cell}`, could be {one} or {other}, and the other cells \
                 do not say which. Write them with no mark between thousands, and at most two decimals"
            ));
        }
        let decimal = known.unwrap_or(Decimal::Point);
        match decimal.read(cell) {
            Some(out_of) => Ok(Scale { out_of, decimal }),
            None => Err(format!(
                "the assignment's points, `{cell}`, are not a number of 0 or more; correct them"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::seeded;

    /// The points that `cell` states, in a file whose only other number is `other`.
    fn out_of(cell: &str, other: &str, delimiter: char) -> Result<f64, String> {
        let text = format!("a|b|c\n\"{cell}\"|\"{other}\"|\n").replace('|', &delimiter.to_string());
        let sheet = Sheet::parse(text.as_bytes()).unwrap();
        Scale::read(&[cell], &sheet, 0..3).map(|scale| scale.out_of)
    }

    #[test]
    fn most_numbers_have_one_meaning() {
        for (cell, value) in [
            ("0", 0.0),
            ("0,125", 0.125),
            ("12,5", 12.5),
            ("12.50", 12.5),
            ("1,000.00", 1000.0),
            ("1.000,00", 1000.0),
            ("1\u{a0}000", 1000.0),
            ("1'000.5", 1000.5),
            ("1000,000", 1000.0),
            ("1,000,000", 1e6),
        ] {
            for delimiter in [',', ';', '\t'] {
                assert_eq!(out_of(cell, "", delimiter), Ok(value), "{cell}");
            }
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_read_as_the_rest_of_the_file_is() {
        assert_eq!(out_of("1,000", "7.5", ';'), Ok(1000.0));
        assert_eq!(out_of("1,000", "7,5", ','), Ok(1.0));
        assert_eq!(out_of("1.000", "7,5", ';'), Ok(1000.0));
        assert_eq!(out_of("1,000", "7", ','), Ok(1000.0));
        assert_eq!(out_of("10.000", "7", ','), Ok(10.0));
        assert!(out_of("1,000", "7", ';').unwrap_err().contains("could be 1000 or 1"));
        assert!(out_of("1.000", "7", '\t').unwrap_err().contains("could be 1 or 1000"));
    }

    #[test]
    fn anything_else_is_refused() {
        for cell in ["", "-5", "ten", "1,00,0", "1 2", "1e3", "inf", ".", "(read only)"] {
            assert!(out_of(cell, "7.5", ',').is_err(), "{cell}");
        }
    }

    #[test]
    fn a_mark_is_scaled_and_rounded_to_two_decimals() {
        let scale = Scale { out_of: 10.0, decimal: Decimal::Point };
        assert_eq!(scale.mark(2.0, 3.0), 6.67);
        assert_eq!(scale.mark(3.0, 3.0), 10.0);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mark_that_is_written_is_read_back(hundredths in 0..1_000_000) {
            let mark = f64::from(hundredths) / 100.0;
            for decimal in [Decimal::Point, Decimal::Comma] {
                prop_assert_eq!(decimal.read(&decimal.write(mark)), Some(mark));
            }
        }
    }
}

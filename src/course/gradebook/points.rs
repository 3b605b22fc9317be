//! Numbers as gradebooks spell them: `1,000.50` in one country, and `1.000,50` in the next.

use std::ops::Range;

use super::sheet::Sheet;
use crate::text::number;

/// What stands between thousands in any country.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// What stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The value of a cell, if it is a number that is spelt in this way.
    pub fn read(self, cell: &str) -> Option<f64> {
        let (decimal, thousands) = match self {
            Decimal::Point => ('.', ','),
            Decimal::Comma => (',', '.'),
        };
        let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, ""));
        let groups: Vec<&str> = whole.split(|c| c == thousands || SPACES.contains(&c)).collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !starts_well || rest.iter().any(|group| group.len() != 3) {
                return None;
            }
        }
        let whole = groups.concat();
        if !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
            return None;
        }
        format!("{whole}.{fraction}").parse().ok().filter(|value: &f64| value.is_finite())
    }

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

    /// The spelling of a sheet's numbers, if they show one and agree on it.
    fn of_sheet(sheet: &Sheet, columns: Range<usize>) -> Option<Decimal> {
        let cells = sheet.body().flat_map(|row| columns.clone().map(move |c| sheet.cell(row, c)));
        let mut shown = cells.filter_map(Decimal::shown_by);
        match shown.next() {
            Some(first) => shown.all(|other| other == first).then_some(first),
            // A spreadsheet with decimal commas puts none between cells. A semicolon shows
            // nothing, since platforms offer it in every country.
            None => (sheet.delimiter == b',').then_some(Decimal::Point),
        }
    }
}

pub fn is_number(cell: &str) -> bool {
    Decimal::Point.read(cell).or(Decimal::Comma.read(cell)).is_some()
}

/// What a full score is worth, and how the marks are to be spelt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub out_of: f64,
    pub decimal: Decimal,
}

impl Scale {
    /// Reads the cells that state the points, which must agree. The sheet's numbers in `columns`
    /// settle what such a cell as `1,000` means.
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

    fn of_cell(cell: &str, usual: Option<Decimal>) -> Result<Scale, String> {
        if cell.is_empty() {
            return Err("the assignment's points are blank, so the marks have no scale. \
                        Give the assignment its points, and download the file again"
                .to_owned());
        }
        let known = Decimal::shown_by(cell).or(usual);
        if let (Some(one), Some(other)) = (Decimal::Point.read(cell), Decimal::Comma.read(cell))
            && one != other
            && known.is_none()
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
    use super::*;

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
}

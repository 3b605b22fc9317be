//! The numbers in a sheet of adjustments, which may have a decimal point or a decimal comma.

/// More days than this are a slip, such as a date in the wrong column.
const MOST_DAYS: f64 = 10_000.0;

/// A score from 0 to 1, which may be written as a percentage. A blank cell has none.
pub fn score(cell: &str) -> Result<Option<f64>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let score = match cell.strip_suffix('%').or(cell.strip_prefix('%')) {
        Some(percentage) => number(percentage).map(|percentage| percentage / 100.0),
        None => number(cell),
    };
    if score.is_some_and(|score| (0.0..=1.0).contains(&score)) {
        return Ok(score);
    }
    Err(format!(
        "the score `{cell}` is not a share of the case's points. Write a number from 0 to 1, or a \
         percentage such as 75%"
    ))
}

/// The number of days that were begun. A blank cell has none.
pub fn days(cell: &str) -> Result<Option<u32>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    match number(cell) {
        Some(days) if (0.0..=MOST_DAYS).contains(&days) => Ok(Some(days.ceil() as u32)),
        _ => {
            Err(format!("`{cell}` is not a number of days late. Write 0 for work that is on time"))
        }
    }
}

pub fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_share_or_a_percentage() {
        for cell in ["0.75", ".75", "0,75", "75%", "75,00\u{a0}%", "%75", "7.5E-01"] {
            assert_eq!(score(cell), Ok(Some(0.75)), "{cell}");
        }
        for cell in ["75", "101%", "-0.1", "3/4", "NaN", "full"] {
            assert!(score(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_day_that_was_begun_counts() {
        assert_eq!([days("0"), days("2.0"), days("2,1")], [Ok(Some(0)), Ok(Some(2)), Ok(Some(3))]);
        assert!(days("-1").is_err() && days("two").is_err() && days("46000").is_err());
    }
}

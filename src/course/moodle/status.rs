//! The status in a worksheet's row, such as `Submitted for grading - 2 days 3 hours late - Graded`.
//!
//! Moodle joins its remarks with ` - `, in the user's language. It counts lateness from the
//! student's own due date, so an extension that it has granted is already allowed for.

use crate::course::gradebook::form::Lateness;

const DAYS_IN_A_YEAR: u32 = 365;

/// How late a status says that the work is. Only English is read.
pub fn lateness(status: &str) -> Lateness {
    let status = status.to_lowercase();
    let mut lateness = Lateness::OnTime;
    for remark in status.split(" - ").map(str::trim) {
        if let Some(days) = remark.strip_suffix(" late").and_then(days_begun) {
            return Lateness::Days(days);
        }
        // In every language, a remark on lateness has a number.
        if remark.contains(char::is_numeric) && !is_about_another_time(remark) {
            lateness = Lateness::Unknown;
        }
    }
    lateness
}

/// Whether a remark gives a time that is no lateness. Work is overdue only if none was handed in.
fn is_about_another_time(remark: &str) -> bool {
    remark.ends_with(" early")
        || remark.contains("overdue by")
        || remark.starts_with("extension granted")
}

/// The days begun in the length of time that `text` ends with, such as `2 days 3 hours`.
///
/// Moodle gives only the two largest units, so `1 day` is taken for exactly one day.
fn days_begun(text: &str) -> Option<u32> {
    let words: Vec<&str> = text.split_whitespace().skip_while(|word| !is_count(word)).collect();
    let mut whole_days: u32 = 0;
    let mut has_part_of_a_day = false;
    for pair in words.chunks(2) {
        let [count, unit] = pair else { return None };
        let count: u32 = count.parse().ok()?;
        match unit.trim_end_matches('s') {
            "year" => whole_days = whole_days.checked_add(count.checked_mul(DAYS_IN_A_YEAR)?)?,
            "day" => whole_days = whole_days.checked_add(count)?,
            "hour" | "min" | "minute" | "sec" | "second" => has_part_of_a_day |= count > 0,
            _ => return None,
        }
    }
    let days = whole_days.checked_add(u32::from(has_part_of_a_day))?;
    if days == 0 { None } else { Some(days) }
}

fn is_count(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_day_begun_counts() {
        for (length, days) in [
            ("2 days 3 hours", 3),
            ("1 day", 1),
            ("2 days ", 2),
            ("23 hours 59 mins", 1),
            ("5 mins 3 secs", 1),
            ("1 sec", 1),
            ("1 year 3 days", 368),
        ] {
            let status = format!("Submitted for grading - {length} late - Graded");
            assert_eq!(lateness(&status), Lateness::Days(days), "{status}");
        }
    }

    #[test]
    fn other_times_are_no_lateness() {
        for status in [
            "",
            "Submitted for grading - Graded",
            "Submitted for grading - 2 days 3 hours early",
            "No submission - Assignment is overdue by: 4 days 2 hours",
            "Submitted for grading - Extension granted until: Monday, 9 March 2026, 12:00 PM",
            "Zur Bewertung abgegeben - Bewertet",
        ] {
            assert_eq!(lateness(status), Lateness::OnTime, "{status}");
        }
    }

    #[test]
    fn work_may_be_late_even_for_its_extension() {
        let status =
            "Submitted for grading - 3 hours late - Extension granted until: Monday, 9 March 2026";
        assert_eq!(lateness(status), Lateness::Days(1));
    }

    #[test]
    fn a_number_that_is_not_understood_may_be_lateness() {
        for status in [
            "Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät",
            "Submitted for grading - 2 fortnights late",
            "Submitted for grading - 99999999999 days late",
        ] {
            assert_eq!(lateness(status), Lateness::Unknown, "{status}");
        }
    }
}

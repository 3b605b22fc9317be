//! `report.html`: one file that works offline.
//!
//! The headlines are written as HTML, by the template `report.html`. The students' table, code and
//! diffs are made on demand by the files in `script/`, from [`data`]. Every list has a cap, and the page says when
//! it has reached one.

mod adjustments;
mod answer;
mod attention;
mod capped;
mod cohort_section;
mod data;
mod mistake_line;
mod models;
mod page;
mod texts;
mod wording;

pub use page::HtmlReport;

#[cfg(test)]
mod tests;

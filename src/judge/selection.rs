//! Which of a case's fixtures are run.

use crate::suite::{Case, Fixture};

/// Which of a case's fixtures to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    /// The visible fixtures and the hidden ones.
    All,
    Visible,
    /// One variant of the visible fixtures.
    Variant(u32),
}

impl Selection {
    /// The selected visible fixtures, in the order of their file.
    pub fn visible(self, case: &Case) -> impl Iterator<Item = &Fixture> {
        case.visible.iter().filter(move |fixture| self.has(fixture))
    }

    /// Whether this visible fixture is selected.
    pub fn has(self, visible: &Fixture) -> bool {
        match self {
            Selection::All | Selection::Visible => true,
            Selection::Variant(variant) => variant == visible.variant,
        }
    }

    /// The selected hidden fixtures: all of them or none.
    pub fn hidden(self, case: &Case) -> &[Fixture] {
        match self {
            Selection::All => &case.hidden,
            Selection::Visible | Selection::Variant(_) => &[],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::TestCase;

    #[test]
    fn each_selection_has_its_own_fixtures() {
        let case = TestCase::doubling().load();
        for (selection, visible_lines, hidden) in [
            (Selection::All, vec![1, 2, 3], 2),
            (Selection::Visible, vec![1, 2, 3], 0),
            (Selection::Variant(1), vec![1, 2], 0),
            (Selection::Variant(2), vec![3], 0),
            (Selection::Variant(3), vec![], 0),
        ] {
            let lines: Vec<usize> = selection.visible(&case).map(|fixture| fixture.line).collect();
            assert_eq!(lines, visible_lines, "{selection:?}");
            assert_eq!(selection.hidden(&case).len(), hidden, "{selection:?}");
        }
    }
}

//! Pairing off the items of two lists, where an item may fit more than one partner.

use std::collections::VecDeque;

/// Whether `count` items on the left and as many on the right can all be put in pairs that fit.
///
/// This is bipartite matching by augmenting paths. It starts from the pairs that have one index, so it
/// is quick for sorted lists, in which few items need another partner.
pub fn exists(count: usize, fits: impl Fn(usize, usize) -> bool) -> bool {
    let mut partner_of_right: Vec<Option<usize>> = vec![None; count];
    let mut unpaired = Vec::new();
    for (index, partner) in partner_of_right.iter_mut().enumerate() {
        if fits(index, index) {
            *partner = Some(index);
        } else {
            unpaired.push(index);
        }
    }
    unpaired.into_iter().all(|left| find_partner(left, &mut partner_of_right, &fits))
}

/// How a search came to an item on the right.
#[derive(Clone, Copy)]
struct Step {
    /// The item on the left that would take it.
    left: usize,
    /// The item on the right that `left` would give up.
    gives_up: Option<usize>,
}

/// Finds a partner for an item on the left, for which others may have to change theirs.
fn find_partner(
    start: usize,
    partner_of_right: &mut [Option<usize>],
    fits: &impl Fn(usize, usize) -> bool,
) -> bool {
    let mut reached: Vec<Option<Step>> = vec![None; partner_of_right.len()];
    let mut queue = VecDeque::from([Step { left: start, gives_up: None }]);
    while let Some(step) = queue.pop_front() {
        for right in 0..partner_of_right.len() {
            if reached[right].is_some() || !fits(step.left, right) {
                continue;
            }
            reached[right] = Some(step);
            if let Some(displaced) = partner_of_right[right] {
                queue.push_back(Step { left: displaced, gives_up: Some(right) });
                continue;
            }
            let mut free = Some(right);
            while let Some(right) = free
                && let Some(Step { left, gives_up }) = reached[right]
            {
                partner_of_right[right] = Some(left);
                free = gives_up;
            }
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every way to give the items from `left` on a partner that is not `taken`.
    fn by_trying_all(left: usize, taken: u32, fits: &impl Fn(usize, usize) -> bool) -> bool {
        left == 4
            || (0..4).any(|right| {
                taken & 1 << right == 0
                    && fits(left, right)
                    && by_trying_all(left + 1, taken | 1 << right, fits)
            })
    }

    #[test]
    fn every_graph_of_four_and_four_gets_the_answer_of_trying_all_pairings() {
        for edges in 0..1_u32 << 16 {
            let fits = |left: usize, right: usize| edges >> (4 * left + right) & 1 == 1;
            assert_eq!(exists(4, fits), by_trying_all(0, 0, &fits), "{edges:016b}");
        }
    }
}

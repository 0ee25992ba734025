//! The simplest program that is good enough.

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::scenario::builtin;
use crate::study::Estimate;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GoodEnough {
    /// The simplest program whose mean score is within the margin of the best.
    pub agent: String,
    pub best: String,
    /// Whether the intervals too put it within the margin, and every simpler program outside.
    pub settled: bool,
}

/// Indices from the simplest program: by the textbook's ladder, which a user's own programs follow, and
/// then by memory.
pub(super) fn by_simplicity(outcomes: &[&Outcome]) -> Vec<usize> {
    let ladder = builtin::programs();
    let rung = |outcome: &Outcome| ladder.iter().position(|entry| entry.name == outcome.program);
    let mut order: Vec<_> = (0..outcomes.len()).collect();
    order.sort_by_key(|&index| {
        (rung(outcomes[index]).unwrap_or(ladder.len()), outcomes[index].run.mind_bytes)
    });
    order
}

/// `order` goes from the simplest, and `behind(a, b)` is how far `b` is behind `a`.
pub(super) fn good_enough(
    labels: &[String],
    means: &[f64],
    order: &[usize],
    allowance: f64,
    behind: impl Fn(usize, usize) -> Estimate,
) -> GoodEnough {
    let best = order.iter().copied().reduce(|best, next| if means[next] > means[best] { next } else { best });
    let best = best.expect("there is a program");
    let place = order.iter().position(|&index| means[best] - means[index] <= allowance).unwrap_or_default();
    let is_within = |index| behind(best, index).ci95.is_some_and(|[_, high]| high <= allowance);
    let is_outside = |&index: &usize| behind(best, index).ci95.is_some_and(|[low, _]| low > allowance);
    let settled = is_within(order[place]) && order[..place].iter().all(is_outside);
    GoodEnough { agent: labels[order[place]].clone(), best: labels[best].clone(), settled }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simplest_within_the_margin_is_named_and_wide_intervals_leave_it_open() {
        let (labels, means) = (["a", "b", "c", "d"].map(String::from), [0.0, 90.0, 100.0, 97.0]);
        let verdict = |allowance: f64, width: f64| {
            let verdict = good_enough(&labels, &means, &[0, 1, 3, 2], allowance, |a, b| {
                let mean = means[a] - means[b];
                Estimate { mean, ci95: Some([mean - width, mean + width]) }
            });
            assert_eq!(verdict.best, "c");
            (verdict.agent, verdict.settled)
        };
        assert_eq!(verdict(5.0, 1.0), ("d".into(), true));
        assert_eq!(verdict(5.0, 3.0), ("d".into(), false));
        assert_eq!(verdict(9.0, 2.0), ("d".into(), false));
        assert_eq!(verdict(15.0, 1.0), ("b".into(), true));
        assert_eq!(verdict(0.0, 0.0), ("c".into(), true));
    }
}

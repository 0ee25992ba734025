//! Means over replicas, with Student's intervals.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    /// `None` for a single replica.
    pub ci95: Option<[f64; 2]>,
}

/// A mean and a variance, kept in constant memory.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    count: f64,
    /// Sums are of differences from the first value, which keeps the variance from cancelling away.
    first: f64,
    sum: f64,
    squares: f64,
    /// Whether some value was neither 0 nor 1.
    pub has_other_values: bool,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        if self.count == 0.0 {
            self.first = value;
        }
        self.count += 1.0;
        self.has_other_values |= value != 0.0 && value != 1.0;
        self.sum += value - self.first;
        self.squares += (value - self.first).powi(2);
    }

    pub fn mean(&self) -> f64 {
        (self.first * self.count + self.sum) / self.count
    }

    pub fn standard_error(&self) -> f64 {
        ((self.squares - self.sum * self.sum / self.count).max(0.0) / (self.count - 1.0) / self.count).sqrt()
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::around(self.mean(), self.standard_error(), self.count as usize)
    }
}

impl Estimate {
    /// Student's interval, for a standard error that comes from this many replicas.
    pub fn around(mean: f64, standard_error: f64, replicas: usize) -> Self {
        let margin = student(replicas).map(|student| student.inverse_cdf(0.975) * standard_error);
        Self { mean, ci95: margin.map(|margin| [mean - margin, mean + margin]) }
    }
}

/// `None` for a single replica.
pub(super) fn student(replicas: usize) -> Option<StudentsT> {
    // Beyond this the quantile moves by less than a part in 100,000, and computing it gets slow.
    StudentsT::new(0.0, 1.0, (replicas as f64 - 1.0).min(2e5)).ok()
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_tables() {
        // t(4) = 2.776445, and the standard error of 1 to 5 is the root of a half.
        let estimate = (1..=5).map(|n| 1e9 + f64::from(n)).collect::<Moments>().estimate();
        assert_eq!(estimate.mean, 1e9 + 3.0);
        assert!((estimate.ci95.unwrap()[1] - estimate.mean - 2.776445 * 0.5f64.sqrt()).abs() < 1e-5);

        let many: Moments = (0..1_000_000).map(|n| f64::from(n % 2)).collect();
        assert!((many.estimate().ci95.unwrap()[1] - 0.5 - 1.959966 * 0.0005).abs() < 1e-7);
        assert_eq!([7.0].into_iter().collect::<Moments>().estimate(), Estimate { mean: 7.0, ci95: None });
    }
}

//! Recorded answers are those of SciPy 1.17.1, and for Holm's correction of statsmodels 0.15.0.

use super::*;
use crate::study::Moments;

const A: [f64; 10] = [12.1, 9.8, 14.3, 11.0, 10.4, 13.7, 12.9, 8.6, 11.8, 12.2];
const B: [f64; 10] = [11.2, 10.1, 12.6, 10.3, 10.9, 12.0, 11.1, 8.9, 10.2, 11.5];

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

fn normals(random: &mut fastrand::Rng, count: usize) -> Vec<f64> {
    let mut normal =
        || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
    (0..count).map(|_| normal()).collect()
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    estimate.ci95.is_some_and(|[low, high]| (low..=high).contains(&truth))
}

fn rate(trials: usize, mut trial: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| trial()).count() as f64 / trials as f64
}

#[test]
fn figures_agree_with_scipy() {
    let own = A.into_iter().collect::<Moments>().estimate();
    assert_close(&own.ci95.unwrap(), &[10.417868564257514, 12.942131435742489]);

    let pair = paired(&A, &B);
    assert_close(&pair.difference.ci95.unwrap(), &[0.15133960934798463, 1.4486603906520157]);
    assert_close(
        &[pair.p, pair.effect_size.unwrap(), pair.wins],
        &[0.021055791944629688, 0.88225754651, 0.7],
    );

    let nine_to_two = [[1.0; 9].as_slice(), &[-1.0; 2], &[0.0; 4]].concat();
    assert_close(&[paired(&nine_to_two, &[0.0; 15]).p], &[0.0654296875]);

    assert_close(&wilson(0.0, 10).ci95.unwrap(), &[0.0, 0.27753279986288926]);
    assert_close(&wilson(7.0 / 30.0, 30).ci95.unwrap(), &[0.11792388144489496, 0.40928326158122164]);
    assert_close(&wilson(1.0, 30).ci95.unwrap(), &[0.8864866068260312, 1.0]);
    assert_close(&wilson(0.4321, 10_000).ci95.unwrap(), &[0.42241886572565823, 0.44183328125307963]);

    assert_close(&holm(&[0.01, 0.04, 0.03, 0.005, 0.5, 0.012]), &[0.05, 0.09, 0.09, 0.03, 0.5, 0.05]);

    let mut bootstrap = Bootstrap::new(1);
    [A, B].iter().for_each(|scores| bootstrap.add(&[scores.map(|score| score / 10.0 - 0.5).to_vec()]));
    // trim_mean(x, 0.25); the histogram blurs the two bins that hold the quartiles.
    assert!((bootstrap.pooled(0).interquartile_mean.mean - 0.623).abs() < 0.003);
}

#[test]
fn intervals_of_means_and_differences_hold_their_level() {
    let random = &mut fastrand::Rng::with_seed(1);
    for replicas in [5, 10, 30] {
        let means = rate(2000, || covers(Moments::from_iter(normals(random, replicas)).estimate(), 0.0));
        let differences = rate(2000, || {
            let shifted: Vec<_> = normals(random, replicas).iter().map(|value| value + 3.0).collect();
            covers(paired(&shifted, &normals(random, replicas)).difference, 3.0)
        });
        for coverage in [means, differences] {
            assert!((0.93..0.97).contains(&coverage), "{coverage} at {replicas} replicas");
        }
    }
}

#[test]
fn pooled_intervals_hold_their_level() {
    let random = &mut fastrand::Rng::with_seed(2);
    for replicas in [5, 10, 30] {
        let (trials, mut covered) = (150, [0, 0]);
        for _ in 0..trials {
            let mut bootstrap = Bootstrap::new(1);
            for centre in [0.4, 0.5, 0.6] {
                bootstrap
                    .add(&[normals(random, replicas).iter().map(|value| centre + 0.2 * value).collect()]);
            }
            let pooled = bootstrap.pooled(0);
            covered[0] += usize::from(covers(pooled.mean, 0.5));
            covered[1] += usize::from(covers(pooled.interquartile_mean, 0.5));
        }
        assert!(
            covered.iter().all(|&count| 100 * count >= 93 * trials),
            "{covered:?} at {replicas} replicas"
        );
    }
}

#[test]
fn equal_programs_are_called_different_one_time_in_twenty() {
    let random = &mut fastrand::Rng::with_seed(3);
    for replicas in [5, 30] {
        let alone = rate(3000, || paired(&normals(random, replicas), &normals(random, replicas)).p < 0.05);
        assert!((0.035..0.065).contains(&alone), "{alone} at {replicas} replicas");
    }
    let any_of_ten = rate(1000, || {
        let p_values: Vec<_> =
            (0..10).map(|_| paired(&normals(random, 10), &normals(random, 10)).p).collect();
        holm(&p_values).iter().any(|&p| p < 0.05)
    });
    assert!((0.03..0.07).contains(&any_of_ten), "{any_of_ten}");
}

#[test]
fn a_few_identical_samples_settle_nothing() {
    for replicas in 1..=5 {
        assert!(paired(&vec![7.0; replicas], &vec![3.0; replicas]).p > 0.05);
    }
    // These differences are equal but for rounding.
    assert_close(&[paired(&[0.3, 1.3, 100.3], &[0.2, 1.2, 100.2]).p], &[0.25]);
    assert!(paired(&[7.0; 30], &[3.0; 30]).p < 1e-8);

    let itself = paired(&A, &A);
    assert_eq!(itself.difference, Estimate { mean: 0.0, ci95: Some([0.0, 0.0]) });
    assert_eq!((itself.p, itself.wins, itself.effect_size), (1.0, 0.5, None));
}

#[test]
fn pooling_weighs_environments_equally_and_keeps_the_pairing() {
    let mut bootstrap = Bootstrap::new(2);
    let noisy = normals(&mut fastrand::Rng::with_seed(4), 1000);
    bootstrap.add(&[noisy.iter().map(|score| score + 0.01).collect(), noisy.clone()]);
    bootstrap.add(&[vec![0.0; 4], vec![1.0; 4]]);
    assert_close(&bootstrap.difference(0, 1).ci95.unwrap(), &[-0.495, -0.495]);
    assert_close(&[bootstrap.improvement(0, 1).mean], &[0.5]);
    for point in bootstrap.pooled(1).profile {
        let reach = noisy.iter().filter(|&&score| score >= point.threshold).count() as f64 / 1000.0;
        assert_close(&[point.share.mean], &[(reach + f64::from(point.threshold <= 1.0)) / 2.0]);
    }
}

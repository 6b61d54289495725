//! A model's description agrees with its draws.

use polydens::{Table, fit};

use crate::cases::{quick, related};
use crate::checks::{assert_close, mean_and_sd};

/// The correlation of the ranks, where a tie counts as half below.
fn spearman(rows: &Table<'_>, names: &[String; 2]) -> f64 {
    let [first, second] = names.each_ref().map(|name| {
        let values = rows.column(name).unwrap();
        let rank = |x: &f64| {
            values.iter().map(|y| f64::from(y < x) + 0.5 * f64::from(y == x)).sum::<f64>()
        };
        let ranks: Vec<f64> = values.iter().map(rank).collect();
        let (mean, sd) = mean_and_sd(&ranks);
        ranks.iter().map(|rank| (rank - mean) / sd).collect::<Vec<_>>()
    });
    first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>() / (rows.len() - 1) as f64
}

#[test]
fn trends_are_the_rank_correlations_of_draws_with_ties_or_without() {
    let base = related(600, 0);
    let shaped = |name, shape: fn(f64) -> f64| {
        (name, base.column(name).unwrap().iter().copied().map(shape).collect::<Vec<_>>())
    };
    let columns =
        [shaped("x0", f64::exp), shaped("x1", |x| -x), shaped("x2", |x| f64::from(x > 0.5))];
    let model = fit(&Table::new(columns).unwrap(), &quick()).unwrap();

    let (trends, drawn) = (model.info().trends, model.sample(3000, 1).unwrap());
    let found: Vec<f64> = trends.iter().map(|trend| trend.rank_correlation).collect();
    let expected: Vec<f64> = trends.iter().map(|trend| spearman(&drawn, &trend.columns)).collect();
    assert_close(&found, &expected, 0.04);
    assert!(found.len() == 3 && found.is_sorted_by(|a, b| a.abs() >= b.abs()), "{trends:?}");
}

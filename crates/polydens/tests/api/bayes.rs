//! A Bayesian model is the average of its draws, and its bands say how far they differ.

use std::f64::consts::{E, TAU};
use std::sync::LazyLock;

use polydens::{BayesOptions, Column, Method, Model, Options, Prior, Query, Table};
use rand_distr::{StandardNormal, Uniform};

use crate::cases::{by_weight, draw, map, options, weighted};
use crate::checks::{assert_close, assert_uniform, mean_and_sd};

/// A skewed `y`, whose log is normal with sd 0.4 about `x`, and 0.5 higher in the group `b`.
fn skewed(rows: usize, seed: u64) -> Table<'static> {
    let x = draw(Uniform::new(-1.0, 1.0).unwrap(), rows, seed);
    let noise = draw(StandardNormal, rows, seed + 100);
    let y = (0..rows).map(|row| (x[row] + 0.5 * (row % 2) as f64 + 0.4 * noise[row]).exp());
    let groups = Column::labels((0..rows).map(|row| Some(["a", "b"][row % 2])));
    Table::new([("y", Column::from(y.collect::<Vec<_>>())), ("x", x.into()), ("group", groups)])
        .unwrap()
}

/// Numbers in (−1, 1), with `y` leaning on `x`.
fn square(rows: usize) -> Table<'static> {
    let [x, a, b] = [1, 2, 3].map(|seed| draw(Uniform::new(-1.0, 1.0).unwrap(), rows, seed));
    let y = (0..rows).map(|row| 0.2 * x[row] + 0.4 * (a[row] + b[row])).collect();
    Table::new([("y", y), ("x", x)]).unwrap()
}

fn bayes() -> Options {
    Options { method: Some(Method::Bayes), response: Some("y".into()), ..Options::default() }
}

fn short(prior: Prior) -> Options {
    let own = BayesOptions {
        draws: Some(10),
        warmup: Some(60),
        prior: Some(prior),
        ..Default::default()
    };
    Options { bayes: own, bounds: options(&[("x", "-1:1"), ("y", "-1:1")], &[]).bounds, ..bayes() }
}

#[track_caller]
fn assert_converges(x: Vec<f64>, y: Vec<f64>) {
    let model = polydens::fit(&Table::new([("x", x), ("y", y)]).unwrap(), &bayes()).unwrap();
    assert!(model.posterior().unwrap().converged, "{}", model.info());
}

/// A link, and bare series on Legendre's and on Chebyshev's polynomials.
static SMALL: LazyLock<[Model; 3]> = LazyLock::new(|| {
    let references = options(&[], &[("y", "beta:0.5,0.5")]).references;
    let chebyshev = Options { references, order: Some(vec![4]), ..short(Prior::Decay) };
    [short(Prior::Decay), short(Prior::Unit), chebyshev]
        .map(|options| polydens::fit(&square(150), &options).unwrap())
});

#[test]
fn an_ordinary_table_converges_and_scores_as_the_default_estimator_does() {
    let (rows, held) = (skewed(500, 1), skewed(2000, 2));
    let model = polydens::fit(&rows, &bayes()).unwrap();
    let rival = polydens::fit(&rows, &Options { method: None, ..bayes() }).unwrap();
    let [own, other] = [&model, &rival].map(|model| model.query().score(&held).unwrap());
    assert!(own > other - 0.02, "{own} against {other}");

    let posterior = model.posterior().unwrap();
    assert!(posterior.converged, "{}", model.info());
    assert!(
        posterior
            .terms
            .iter()
            .any(|term| term.term == "location: group=b" && term.probability > 0.95)
    );

    // The median's error lies between that of the true model, and that of the 25 nearest rows' own.
    let query = model.given([("x", "0"), ("group", "a")]).unwrap();
    let median = |draw: &Query| Ok(draw.quantiles(&Table::blank(1), &[0.5])?[0][0].ln());
    let (mean, sd) = mean_and_sd(&query.per_draw(median).unwrap());
    let errors = 0.4 / 250f64.sqrt()..1.25 * 0.4 / 25f64.sqrt();
    assert!(mean.abs() < 3.0 * sd && errors.contains(&sd), "{mean} ± {sd}");
}

#[test]
fn a_shape_that_changes_with_a_label_is_found() {
    // One hump in the group `a`, and two in `b`.
    let table = |rows: usize, seed| {
        let noise = draw(StandardNormal, rows, seed);
        let y =
            (0..rows).map(|row| [0.0, 2.0, 0.0, -2.0][row % 4] + [1.0, 0.4][row % 2] * noise[row]);
        let groups = Column::labels((0..rows).map(|row| Some(["a", "b"][row % 2])));
        Table::new([("y", Column::from(y.collect::<Vec<f64>>())), ("group", groups)]).unwrap()
    };
    let entropy = 0.5 * (TAU * E).ln() + 0.5 * (2.0 * 0.4f64).ln();
    let score = polydens::fit(&table(400, 1), &bayes()).unwrap().query().score(&table(4000, 2));
    assert!(*score.as_ref().unwrap() > -entropy - 0.08, "{score:?} against {}", -entropy);
}

#[test]
fn a_strong_curve_in_few_rows_converges() {
    for seed in 1..=3 {
        let x = draw(Uniform::new(0.0, 1.0).unwrap(), 120, seed);
        let swing = |(&x, noise): (&f64, f64)| (13.0 * x).sin() + (0.03 + 0.2 * x) * noise;
        let y: Vec<f64> = x.iter().zip(draw(StandardNormal, 120, seed + 100)).map(swing).collect();
        assert_converges(x, y);
    }
}

#[test]
fn noise_that_jumps_eightfold_converges() {
    for seed in 1..=3 {
        let x = draw(Uniform::new(0.0, 1.0).unwrap(), 120, seed);
        let swing =
            |(&x, noise): (&f64, f64)| (13.0 * x).sin() + if x < 0.5 { 0.03 } else { 0.24 } * noise;
        let y: Vec<f64> = x.iter().zip(draw(StandardNormal, 120, seed + 100)).map(swing).collect();
        assert_converges(x, y);
    }
}

#[test]
fn two_humps_that_a_narrow_or_a_wide_reference_can_make_converge() {
    for seed in 1..=4 {
        let x = draw(Uniform::new(-1.0, 1.0).unwrap(), 1000, seed);
        let picks = draw(Uniform::new(0.0, 1.0).unwrap(), 1000, seed + 100);
        let noise = draw(StandardNormal, 1000, seed + 200);
        let hump =
            |row: usize| if picks[row] < 0.5 + 0.3 * x[row] { 1.0 } else { 0.5 * x[row] - 1.0 };
        let y: Vec<f64> = (0..1000).map(|row| hump(row) + 0.6 * noise[row]).collect();
        assert_converges(x, y);
    }
}

#[test]
fn a_binary_response_converges_at_once() {
    let rows = map(&skewed(400, 1), |name, _, x| if name == "y" { f64::from(x > 1.2) } else { x });
    let model = polydens::fit(&rows, &bayes()).unwrap();
    let posterior = model.posterior().unwrap();
    assert!(posterior.converged && posterior.draws <= 1000, "{}", model.info());
}

#[test]
fn a_gap_in_a_covariate_is_averaged_over_its_likely_values() {
    // `x` is far from its uniform reference, and `z` tells much of it.
    let [a, b, c] = [1, 2, 3].map(|seed| draw(Uniform::new(-1.0, 1.0).unwrap(), 1500, seed));
    let x = |z: f64, noise: f64| 0.2 + 0.5 * z + 0.3 * noise;
    let xs: Vec<f64> = (0..1500).map(|row| x(a[row], b[row])).collect();
    let y = (0..1500).map(|row| 0.5 * xs[row] + 0.25 * (c[row] + c[1499 - row])).collect();
    let rows = Table::new([("x", xs.clone()), ("y", y), ("z", a.clone())]).unwrap();
    let bounds = options(&[("x", "-1:1"), ("y", "-1:1"), ("z", "-1:1")], &[]).bounds;
    let options = Options { bounds, order: Some(vec![4]), ..short(Prior::Unit) };
    let model = Model::from_json(&polydens::fit(&rows, &options).unwrap().to_json()).unwrap();
    let (query, at) = (model.query(), |x: Vec<f64>, y: f64, z: Vec<f64>| {
        Table::new([("y", vec![y; x.len()]), ("x", x), ("z", z)]).unwrap()
    });

    let likely = (b.iter().map(|&noise| x(0.6, noise)).collect(), vec![0.6; 1500]);
    for ((x, z), known) in [(likely, 0.6), ((xs, a), f64::NAN)] {
        let gap = |y: f64| at(vec![f64::NAN], y, vec![known]);
        for y in [-0.2, 0.1, 0.4] {
            let mean = mean_and_sd(&query.cdf(&at(x.clone(), y, z.clone())).unwrap()).0;
            let [low, cdf, high] = [-1e-4, 0.0, 1e-4].map(|by| query.cdf(&gap(y + by)).unwrap()[0]);
            assert!((cdf - mean).abs() < 0.03, "{cdf} below {y}, not {mean}");
            assert_close(&query.pdf(&gap(y)).unwrap(), &[(high - low) / 2e-4], 1e-5);
            assert_close(&query.quantiles(&gap(y), &[cdf]).unwrap()[0], &[y], 1e-7);
            let draws = query.per_draw(|draw| Ok(draw.cdf(&gap(y))?[0])).unwrap();
            assert_close(&[mean_and_sd(&draws).0], &[cdf], 1e-9);
        }
        let gaps = at(vec![f64::NAN; 1000], 0.0, vec![known; 1000]);
        let drawn = query.draws(&gaps, 1, 0).unwrap().next().unwrap();
        let (mean, sd) = mean_and_sd(drawn.get("x").unwrap().values());
        let truth = mean_and_sd(&x);
        assert!((mean - truth.0).abs() < 0.05 && (sd - truth.1).abs() < 0.05, "{mean} ± {sd}");
        assert_uniform(query.cdf(&drawn).unwrap());
    }
}

#[test]
fn a_gap_stops_no_query_and_leaves_other_rows_alone() {
    let rows = map(&square(3), |name, row, x| if (name, row) == ("x", 1) { f64::NAN } else { x });
    for model in &*SMALL {
        let [with, without] = [&rows, &square(3)].map(|rows| model.log_pdf(rows).unwrap());
        assert!(with[1].is_finite() && model.query().summaries(&rows).unwrap()[1].sd > 0.0);
        assert_close(&[with[0], with[2]], &[without[0], without[2]], 1e-12);
    }
}

#[test]
fn every_answer_is_that_of_the_average_of_the_draws() {
    let rows = square(20);
    for model in &*SMALL {
        let query = model.query();
        for answer in [Query::pdf, Query::cdf] {
            let draws = query.per_draw(|draw| answer(draw, &rows)).unwrap();
            let mean = |row: usize| draws.iter().map(|draw| draw[row]).sum::<f64>() / 40.0;
            assert_close(
                &answer(&query, &rows).unwrap(),
                &(0..20).map(mean).collect::<Vec<_>>(),
                1e-9,
            );
        }
        let quantiles = query.quantiles(&rows, &[0.3]).unwrap().remove(0);
        let at = map(&rows, |name, row, x| if name == "y" { quantiles[row] } else { x });
        assert_close(&query.cdf(&at).unwrap(), &[0.3; 20], 1e-7);

        let fixed = model.given([("x", 0.4)]).unwrap();
        let mean = |query: &Query| Ok(query.summaries(&Table::blank(1))?[0].mean);
        assert_close(
            &[mean(&fixed).unwrap()],
            &[mean_and_sd(&fixed.per_draw(mean).unwrap()).0],
            1e-3,
        );
        assert_uniform(fixed.cdf(&fixed.sample(3000, 0).unwrap()).unwrap());
    }
}

#[test]
fn a_band_leaves_its_share_of_the_draws_on_each_side() {
    let (query, rows) = (SMALL[0].query(), square(3));
    let draws = query.per_draw(|draw| draw.pdf(&rows)).unwrap();
    for (row, (lower, upper)) in
        query.band(0.5, |draw| draw.pdf(&rows)).unwrap().into_iter().enumerate()
    {
        assert_eq!(draws.iter().filter(|draw| draw[row] <= lower).count(), 10);
        assert_eq!(draws.iter().filter(|draw| draw[row] >= upper).count(), 10);
    }
    assert!(query.band(1.0, |draw| draw.pdf(&rows)).unwrap_err().is_usage());
}

/// The `k`th of `n` draws has on average `k / (n + 1)` of the posterior below it.
#[test]
fn a_band_ends_at_the_draws_that_come_nearest_to_its_level() {
    let (query, rows) = (SMALL[1].query(), square(1));
    let mut draws = query.per_draw(|draw| draw.pdf(&rows)).unwrap().concat();
    draws.sort_by(f64::total_cmp);
    for level in (1..100).map(|percent| f64::from(percent) / 100.0) {
        let miss = |k: &usize| (1.0 - 2.0 * *k as f64 / 41.0 - level).abs();
        let k = (1..=20).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
        let band = query.band(level, |draw| draw.pdf(&rows)).unwrap();
        assert_eq!(band, [(draws[k - 1], draws[40 - k])], "at {level}");
    }
}

#[test]
fn uneven_weights_widen_the_bands_and_their_unit_does_not_matter() {
    let spread = |weight: fn(usize) -> f64| {
        let options = Options { order: Some(vec![1]), ..bayes() };
        let model = polydens::fit(&weighted(&square(900), weight), &by_weight(options)).unwrap();
        let median = |draw: &Query| Ok(draw.quantiles(&Table::blank(1), &[0.5])?[0][0]);
        mean_and_sd(&model.given([("x", 0.0)]).unwrap().per_draw(median).unwrap()).1
    };
    let ninth = spread(|row| if row.is_multiple_of(9) { 1e6 } else { 1.0 });
    assert!((2.2..4.0).contains(&(ninth / spread(|_| 1e-3))));
}

#[test]
fn a_saved_posterior_answers_bit_for_bit_and_says_that_it_has_not_converged() {
    let rows = square(20);
    for model in &*SMALL {
        let loaded = Model::from_json(&model.to_json()).unwrap();
        let band = |model: &Model| model.query().band(0.9, |draw| draw.cdf(&rows)).unwrap();
        assert_eq!(
            (band(&loaded), loaded.log_pdf(&rows).unwrap()),
            (band(model), model.log_pdf(&rows).unwrap())
        );
        assert_eq!((loaded.to_json(), loaded.info()), (model.to_json(), model.info()));
        assert!(loaded.info().to_string().contains("warning: the chains have not converged"));
    }
}

#[test]
fn tiny_and_degenerate_tables_give_finite_answers() {
    let exact = map(&square(40), |_, row, _| (row as f64).sin());
    let alone = Table::new([("y", draw(Uniform::new(0.0, 1.0).unwrap(), 30, 0))]).unwrap();
    let two_valued =
        map(&square(40), |name, _, x| if name == "y" { f64::from(x > 0.0) } else { 0.5 });
    for rows in [square(2), square(6), exact, alone, two_valued] {
        for prior in [Prior::Decay, Prior::Unit] {
            let mut options = short(prior);
            options.bounds.retain(|(name, _)| rows.get(name).is_some());
            let model = polydens::fit(&rows, &options).unwrap();
            assert!(
                model.log_pdf(&rows).unwrap().iter().all(|log| log.is_finite()),
                "{}",
                model.info()
            );
        }
    }
}

#[test]
fn settings_that_do_not_go_together_are_refused() {
    let pooled = BayesOptions { pool: Some(4), ..Default::default() };
    for (options, words) in [
        (Options { response: None, ..bayes() }, "needs a response"),
        (Options { signed: true, ..bayes() }, "for the method moments"),
        (
            Options { method: Some(Method::Auto), bayes: pooled.clone(), ..bayes() },
            "for the method bayes",
        ),
        (Options { order: Some(vec![3]), bayes: pooled, ..bayes() }, "an order fixes them"),
        (Options { order: Some(vec![11]), ..bayes() }, "order is 11, but must be from 0 to 10"),
    ] {
        let refusal = polydens::fit(&square(30), &options).unwrap_err();
        assert!(refusal.is_usage() && refusal.to_string().contains(words), "{refusal}");
    }
}

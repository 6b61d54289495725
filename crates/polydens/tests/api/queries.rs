//! Queries agree with each other, and answer every row on its own.

use std::collections::HashSet;

use polydens::{BATCH_ROWS, Query, Table};

use crate::cases::{map, shop_model, shops, take};
use crate::checks::{assert_close, assert_uniform};

type Question = fn(&Query, &Table<'_>) -> Vec<f64>;

const LOG_PDF: Question = |query, rows| query.log_pdf(rows).unwrap();
const CDF: Question = |query, rows| query.cdf(rows).unwrap();
const MEDIAN: Question = |query, rows| query.quantiles(rows, &[0.5]).unwrap().concat();
const MEAN: Question =
    |query, rows| query.summaries(rows).unwrap().iter().map(|s| s.mean).collect();

fn without(rows: &Table<'_>, column: &str) -> Table<'static> {
    map(rows, |name, _, x| if name == column { f64::NAN } else { x })
}

#[test]
fn a_gap_gives_the_marginal() {
    let rows = shops(50);
    for model in [shop_model(false), shop_model(true)] {
        let marginal = model.query().of(["share", "score"]).unwrap();
        for (ask, certain) in [(LOG_PDF, 0.0), (CDF, 1.0)] {
            assert_eq!(ask(&model.query(), &without(&rows, "size")), ask(&marginal, &rows));
            let blank = ask(&model.query(), &map(&rows, |_, _, _| f64::NAN));
            assert_close(&blank, &[certain; 50], 1e-12);
        }
        let given =
            |names: &[&str]| model.query().of(["score"]).unwrap().given_columns(names).unwrap();
        let (both, one) = (given(&["share", "size"]), given(&["share"]));
        for ask in [LOG_PDF, CDF, MEDIAN, MEAN] {
            assert_eq!(ask(&both, &without(&rows, "size")), ask(&one, &rows));
        }
        assert_eq!((both.tally().gaps, one.tally().gaps), (200, 0));
    }
}

#[test]
fn the_joint_is_a_marginal_times_a_conditional() {
    let (model, rows) = (shop_model(false), shops(200));
    for given in [&["share"][..], &["score"], &["size", "score"]] {
        let marginal = LOG_PDF(&model.query().of(given).unwrap(), &rows);
        let conditional = LOG_PDF(&model.query().given_columns(given).unwrap(), &rows);
        let sums: Vec<f64> = marginal.iter().zip(conditional).map(|(a, b)| a + b).collect();
        assert_close(&sums, &model.log_pdf(&rows).unwrap(), 1e-10);
    }
}

#[test]
fn a_rows_answer_does_not_depend_on_the_other_rows() {
    let rows = map(&shops(3000), |name, row, x| match (name, row % 7) {
        ("size", 1) | ("share", 2) => f64::NAN,
        ("size", 3) => 1e200,
        ("share", 4) => -1.0,
        _ => x,
    });
    for model in [shop_model(false), shop_model(true)] {
        let conditional = model.query().given_columns(["share", "size"]).unwrap();
        let joint = [LOG_PDF, CDF].map(|ask| (ask, model.query()));
        let questions = joint.iter().map(|(ask, query)| (*ask, query));
        for (ask, query) in
            questions.chain([LOG_PDF, CDF, MEDIAN, MEAN].map(|ask| (ask, &conditional)))
        {
            let together = ask(query, &rows);
            for row in (0..3000).step_by(97) {
                assert_close(&ask(query, &take(&rows, row..row + 1)), &together[row..=row], 1e-10);
            }
        }
    }
}

#[test]
fn far_tails_have_finite_log_densities_and_usable_conditionals() {
    let model = shop_model(false);
    let far = [1e2, 1e4, 1e10, 1e100, 1e300];
    for sign in [-1.0, 1.0] {
        let rows = Table::new([("score", far.map(|x| sign * x).to_vec())]).unwrap();
        let logs = LOG_PDF(&model.query().of(["score"]).unwrap(), &rows);
        assert!(logs[4].is_finite() && logs.is_sorted_by(|a, b| a > b), "{logs:?}");
        let medians =
            MEDIAN(&model.query().of(["share"]).unwrap().given_columns(["score"]).unwrap(), &rows);
        assert!(medians.iter().all(|median| (0.01..0.99).contains(median)), "{medians:?}");
    }
}

#[test]
fn only_a_value_outside_the_bounds_has_no_density() {
    let query = shop_model(false).query().of(["share"]).unwrap();
    let rows = Table::new([("share", vec![-1e-300, 0.0, 1.0, 1f64.next_up()])]).unwrap();
    let finite: Vec<bool> = LOG_PDF(&query, &rows).into_iter().map(f64::is_finite).collect();
    assert_eq!((finite, query.tally().outside), (vec![false, true, true, false], 2));
    assert_close(&CDF(&query, &rows), &[0.0, 0.0, 1.0, 1.0], 1e-14);
}

#[test]
fn rows_drawn_under_a_condition_keep_it_and_follow_its_cdf() {
    let query = shop_model(false).given([("share", 0.6)]).unwrap();
    let rows = query.sample(4000, 1).unwrap();
    assert!(rows.column("share").unwrap().iter().all(|&share| share == 0.6));
    assert_ne!(rows, query.sample(4000, 2).unwrap());
    assert_uniform(CDF(&query.of(["score"]).unwrap(), &rows));
}

#[test]
fn no_draw_comes_twice_in_any_task_batch_or_later_call() {
    let (query, once) = (shop_model(false).query().of(["score"]).unwrap(), Table::blank(1));
    let count = BATCH_ROWS + 100;
    let first = query.draws(&once, count, 0).unwrap();
    let later = query.draws(&once, 100, 0).unwrap().starting_at(count as u64);
    let mut distinct = HashSet::new();
    for batch in first.chain(later) {
        distinct.extend(batch.column("score").unwrap().iter().map(|x| x.to_bits()));
    }
    assert_eq!(distinct.len(), count + 100);
}

#[test]
fn a_summarys_region_holds_nine_tenths() {
    let query = shop_model(false).query().of(["score"]).unwrap();
    let mass = |&(low, high): &(f64, f64)| {
        let cdf = CDF(&query, &Table::new([("score", vec![low, high])]).unwrap());
        cdf[1] - cdf[0]
    };
    let summary = &query.summaries(&Table::blank(1)).unwrap()[0];
    assert_close(&[summary.region.iter().map(mass).sum()], &[0.9], 1e-3);
}

#[test]
fn no_rows_have_no_answers() {
    let query = shop_model(false).query().given_columns(["share", "size"]).unwrap();
    assert!([LOG_PDF, CDF, MEDIAN, MEAN].iter().all(|ask| ask(&query, &shops(0)).is_empty()));
    assert!(shop_model(false).sample(0, 0).unwrap().is_empty());
}

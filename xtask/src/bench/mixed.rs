//! Imputing and synthesis on tables with labels and gaps, beside two peers made of trees.

use anyhow::{Result, ensure};
use polydens::{Column, Options, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

use super::exchange::ask;
use super::folder::{Split, measure_each};
use super::markdown::{print_table, rounded, with_ratio};
use super::timing::{TIMED_ROWS, timed};

const MOST_IMPUTED_ROWS: usize = 1_500;
const HIDDEN_SHARE: f64 = 0.2;
/// The tree imputer's training rows are capped, which favours its time.
const MOST_PEER_ROWS: usize = 6_000;
const LEAST_JUDGED_ROWS: usize = 1_000;

struct Comparison {
    /// Seconds to fit and impute.
    impute: f64,
    /// Seconds per row.
    sample: f64,
    trees: TreeImputer,
    cart: Cart,
}

#[derive(Deserialize)]
struct TreeImputer {
    seconds: f64,
    peer_error: f64,
    polydens_error: f64,
}

#[derive(Deserialize)]
struct Cart {
    sample: f64,
    peer_auc: f64,
    polydens_auc: f64,
}

pub fn run(splits: &[Split]) -> Result<()> {
    let comparisons = measure_each(splits, compare)?;
    println!(
        "\nOne thread each, and no time includes reading or writing files. A ratio is the peer's \
         time over that of polydens, and its target is 2×. The peers get only the complete \
         training rows; the imputer gets at most {MOST_PEER_ROWS}, and the rows that it fills."
    );
    print_table(
        &format!(
            "Fitting, then filling {:.0}% of the cells of up to {MOST_IMPUTED_ROWS} complete test \
             rows. Filling in medians and commonest labels has an error of 1:",
            100.0 * HIDDEN_SHARE
        ),
        ["polydens s", "extra trees s (ratio)", "polydens error", "extra trees error"],
        (splits, &comparisons),
        |Comparison { impute, trees, .. }| {
            [
                rounded(*impute),
                with_ratio(trees.seconds, *impute),
                format!("{:.3}", trees.polydens_error),
                format!("{:.3}", trees.peer_error),
            ]
        },
    );
    print_table(
        &format!(
            "Sampling {TIMED_ROWS} rows from a fitted model. The AUC is 0.5 if boosted trees \
             cannot tell drawn rows from test rows:"
        ),
        ["polydens µs per row", "CART µs per row (ratio)", "polydens AUC", "CART AUC"],
        (splits, &comparisons),
        |Comparison { sample, cart, .. }| {
            [
                rounded(1e6 * sample),
                with_ratio(1e6 * cart.sample, 1e6 * sample),
                format!("{:.3}", cart.polydens_auc),
                format!("{:.3}", cart.peer_auc),
            ]
        },
    );
    Ok(())
}

fn compare(split: &Split) -> Result<Comparison> {
    let Split { train, test, .. } = split;
    let (truth, holes) = (complete_rows(test, 0.0)?, complete_rows(test, HIDDEN_SHARE)?);
    let ((model, filled), impute) = timed(|| {
        let model = split.fit(&Options::default())?;
        let filled = model.impute(&holes)?;
        Ok((model, filled))
    })?;
    let tables = [("train", train), ("truth", &truth), ("holes", &holes), ("filled", &filled)];
    let trees = ask("tree_imputer.py", &tables, &[MOST_PEER_ROWS])?;

    let (_, seconds) = timed(|| Ok(model.sample(TIMED_ROWS, 0)?))?;
    let drawn = model.sample(test.len().max(LEAST_JUDGED_ROWS), 0)?;
    let tables = [("train", train), ("test", test), ("drawn", &drawn)];
    let cart = ask("cart_synthesis.py", &tables, &[TIMED_ROWS])?;
    Ok(Comparison { impute, sample: seconds / TIMED_ROWS as f64, trees, cart })
}

/// The first rows that have no gap, with each cell then emptied by this chance.
fn complete_rows(table: &Table<'_>, hidden_share: f64) -> Result<Table<'static>> {
    let is_complete = |&row: &usize| table.columns().all(|(_, values)| !values[row].is_nan());
    let rows: Vec<_> = (0..table.len()).filter(is_complete).take(MOST_IMPUTED_ROWS).collect();
    ensure!(!rows.is_empty(), "no test row is complete");
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let columns = table.iter().map(|(name, column)| {
        let cell = |&row: &usize| {
            if rng.random_bool(hidden_share) { f64::NAN } else { column.values()[row] }
        };
        let values: Vec<f64> = rows.iter().map(cell).collect();
        Ok((name, Column::new(values, column.meaning().clone())?))
    });
    Ok(Table::new(columns.collect::<Result<Vec<_>>>()?)?)
}

//! Example 6.1: the CDFs of the series of order 6, and new rows drawn from it.

use anyhow::Result;
use polydens::{Model, Table};

use super::grid::{Grid, Side};
use super::orders::ROWS;
use super::statistics::{covariance, mean_and_sd};
use super::truths::{NORMAL_GAMMA, Truth};
use crate::page::Page;
use crate::plot::{Chart, GREY, INK, Point};

/// The order that the paper finds best.
pub const ORDER: usize = 6;
const BINS: usize = 16;
const SEED: u64 = 0;
/// The values of `x` that the plotted CDFs of `t` are given: the centre, and the tail.
const CONDITIONS: [f64; 2] = [2.0, 6.5];

pub fn study(page: &mut Page) -> Result<()> {
    let truth = Truth::new(NORMAL_GAMMA);
    let rows = truth.draw(ROWS, SEED);
    let signed = polydens::fit(&rows, &truth.signed(ORDER))?;
    let squared = polydens::fit(&rows, &truth.options())?;

    let [x, t] = [NORMAL_GAMMA.sides[0], NORMAL_GAMMA.sides[1]];
    let cdfs = [
        marginal_cdf(x, &rows, &signed)?,
        marginal_cdf(t, &rows, &signed)?,
        joint_cdf(&rows, &signed)?,
        conditional_cdfs(&truth, &signed, &squared)?,
    ];
    page.figure("cdfs", &cdfs, 2)?;

    let tables = [
        ("original rows", rows),
        ("signed, order 6", signed.sample(ROWS, SEED)?),
        ("squared fit", squared.sample(ROWS, SEED)?),
    ];
    page.figure("sampled-rows", &[x, t].map(|side| histograms(side, &tables)), 2)?;
    let heading =
        ["rows", "mean x", "sd x", "quartiles x", "mean t", "sd t", "quartiles t", "correlation"];
    page.table("sampled", &heading, &tables.map(|(name, rows)| statistics(name, &rows)))
}

fn sorted(rows: &Table<'_>, name: &str) -> Vec<f64> {
    let mut values = rows.column(name).expect("the rows have every side").to_vec();
    values.sort_by(f64::total_cmp);
    values
}

fn across((_, low, high): Side, steps: usize) -> Vec<f64> {
    (0..=steps).map(|k| (low + (high - low) * k as f64 / steps as f64).min(high)).collect()
}

fn marginal_cdf(side: Side, rows: &Table<'_>, signed: &Model) -> Result<Chart> {
    let (name, places, values) = (side.0, across(side, 100), sorted(rows, side.0));
    let fitted = signed.query().of([name])?.cdf(&Table::new([(name, &places)])?)?;
    let empirical = |&at: &f64| (at, values.partition_point(|&v| v <= at) as f64 / ROWS as f64);
    Ok(Chart::new(&format!("CDF of {name}"), name, "probability")
        .legend_left()
        .line("empirical", places.iter().map(empirical))
        .colour(GREY)
        .paths("signed, order 6", vec![places.iter().copied().zip(fitted).collect()])
        .colour(0))
}

fn joint_cdf(rows: &Table<'_>, signed: &Model) -> Result<Chart> {
    const LEVELS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
    let grid = Grid::even(NORMAL_GAMMA.sides, 60);
    let columns: Vec<&[f64]> = rows.columns().map(|(_, values)| values).collect();
    let share_below = |corner: &Vec<f64>| {
        let below = |&row: &usize| columns.iter().zip(corner).all(|(c, &at)| c[row] <= at);
        (0..ROWS).filter(below).count() as f64 / ROWS as f64
    };
    let empirical: Vec<f64> = grid.points.iter().map(share_below).collect();
    let [(_, left, right), (_, bottom, top)] = [0, 1].map(|j| NORMAL_GAMMA.sides[j]);
    Ok(Chart::new("Joint CDF at 0.1, 0.3, …, 0.9", "x", "t")
        .within(left..right, bottom..top)
        .paths("", grid.contours(&empirical, &LEVELS)?)
        .colour(GREY)
        .paths("", grid.contours(&signed.query().cdf(&grid.table())?, &LEVELS)?)
        .colour(0))
}

fn conditional_cdfs(truth: &Truth, signed: &Model, squared: &Model) -> Result<Chart> {
    let places = across(NORMAL_GAMMA.sides[1], 100);
    let points = Table::new([("t", &places)])?;
    let curve = |cdf: Vec<f64>| -> Vec<Point> { places.iter().copied().zip(cdf).collect() };
    let fitted = |model: &Model| -> Result<Vec<_>> {
        CONDITIONS.iter().map(|&x| Ok(curve(model.given([("x", x)])?.cdf(&points)?))).collect()
    };
    let exact = |x: f64| {
        let mut masses = vec![0.0];
        for (k, step) in places.windows(2).enumerate() {
            masses.push(masses[k] + truth.pdf(&[x, step[0].midpoint(step[1])]));
        }
        curve(masses.iter().map(|mass| mass / masses[masses.len() - 1]).collect())
    };
    let title = format!("CDF of t given x = {} (left) and {}", CONDITIONS[1], CONDITIONS[0]);
    Ok(Chart::new(&title, "t", "probability")
        .legend_low()
        .paths("signed, order 6", fitted(signed)?)
        .paths("squared fit", fitted(squared)?)
        .paths("true", CONDITIONS.map(exact).into())
        .colour(INK))
}

fn histograms(side: Side, tables: &[(&str, Table<'_>); 3]) -> Chart {
    let edges = across(side, BINS);
    let mut chart = Chart::new(&format!("Rows by {}", side.0), side.0, "rows");
    for ((name, rows), colour) in tables.iter().zip([GREY, 0, 1]) {
        let values = sorted(rows, side.0);
        let bar = |bin: &[f64]| {
            let count = values.iter().filter(|&&v| bin[0] < v && v <= bin[1]).count() as f64;
            [(bin[0], count), (bin[1], count)]
        };
        // The skewed column leaves room for the legend.
        let label = if side.0 == "t" { name } else { "" };
        chart = chart.line(label, edges.windows(2).flat_map(bar)).colour(colour);
    }
    chart
}

fn statistics(name: &str, rows: &Table<'_>) -> Vec<String> {
    let mut cells = vec![name.to_owned()];
    for (column, values) in rows.columns() {
        let ((mean, sd), values) = (mean_and_sd(values), sorted(rows, column));
        let quartiles = [1, 2, 3].map(|k| format!("{:.2}", values[k * values.len() / 4]));
        cells.extend([format!("{mean:.3}"), format!("{sd:.3}"), quartiles.join(", ")]);
    }
    let [x, t] = ["x", "t"].map(|name| rows.column(name).expect("the rows have every side"));
    cells.push(format!("{:.3}", covariance(x, t) / (covariance(x, x) * covariance(t, t)).sqrt()));
    cells
}

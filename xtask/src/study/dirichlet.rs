//! Example 3.1: a Dirichlet density from its moments.

use anyhow::{Context, Result, ensure};
use polydens::{KnownMoments, Model, Table};

use super::grid::Grid;
use super::statistics::sum_of_squares;
use super::truths::{DIRICHLET, Truth};
use crate::page::Page;
use crate::plot::{Chart, GREY};

const ORDERS: [usize; 6] = [2, 3, 4, 6, 8, 12];
const LEVELS: [f64; 4] = [0.5, 2.0, 4.0, 5.5];
/// `∫f²`, exactly.
const SQUARED_NORM: f64 = 42.0 / 11.0;

pub fn study(page: &mut Page) -> Result<()> {
    let truth = Truth::new(DIRICHLET);
    let values = exact_values(&series(&truth, 2)?)?;
    page.table("dirichlet", &["quantity", "exact", "polydens"], &values)?;

    let grid = Grid::even(DIRICHLET.sides, 48);
    let density: Vec<f64> = grid.points.iter().map(|point| truth.pdf(point)).collect();
    let mut charts = Vec::new();
    for order in ORDERS {
        let model = series(&truth, order)?;
        let fitted = model.query().pdf(&grid.table())?;
        let title = format!("order {order}: N = {:.4}", SQUARED_NORM - sum_of_squares(&model));
        let label = |text| if charts.len() + 1 == ORDERS.len() { text } else { "" };
        let chart = Chart::new(&title, "x", "y")
            .within(0.0..1.0, 0.0..1.0)
            .paths(label("density"), grid.contours(&density, &LEVELS)?)
            .colour(GREY)
            .paths(label("series"), grid.contours(&fitted, &LEVELS)?)
            .colour(0)
            .paths(label("series at −0.1"), grid.contours(&fitted, &[-0.1])?)
            .colour(1);
        charts.push(chart);
    }
    page.figure("dirichlet", &charts, 3)
}

/// The signed series from `E[XᵐYⁿ] = (3)ₘ (3)ₙ / (8)ₘ₊ₙ`.
fn series(truth: &Truth, order: usize) -> Result<Model> {
    let rising = |from: u128, count: usize| (from..).take(count).product::<u128>();
    let moment = |m, n| format!("{}/{}", rising(3, m) * rising(3, n), rising(8, m + n));
    let rows = (0..=order).flat_map(|m| (0..=order).map(move |n| (vec![m, n], moment(m, n))));
    let known = KnownMoments::parse(vec!["x".into(), "y".into()], rows)?;
    Ok(polydens::fit_moments(&known, &truth.signed(order))?)
}

/// Each quantity as a fraction and as computed. The study stops if they differ.
fn exact_values(model: &Model) -> Result<Vec<Vec<String>>> {
    let at = |x: f64, y: f64| Table::new([("x", vec![x]), ("y", vec![y])]);
    let signed_square = |term: [usize; 2]| -> Result<f64> {
        let series = model.series().context("the model is not a series")?;
        let position = series.terms().position(&term).context("a term is missing")?;
        let coefficient = series.coefficients()[position];
        Ok(coefficient * coefficient.abs())
    };
    let quantities = [
        ("±C² at (0, 1)", -3, 16, signed_square([0, 1])?),
        ("±C² at (0, 2)", -5, 16, signed_square([0, 2])?),
        ("±C² at (1, 1)", 0, 1, signed_square([1, 1])?),
        ("±C² at (1, 2)", 3, 20, signed_square([1, 2])?),
        ("±C² at (2, 2)", 9, 121, signed_square([2, 2])?),
        ("ΣC² over the nine terms", 2873, 1210, sum_of_squares(model)),
        ("f(0, 0)", -18, 11, model.query().pdf(&at(0.0, 0.0)?)?[0]),
        ("F(1/2, 1/2)", 7, 16, model.query().cdf(&at(0.5, 0.5)?)?[0]),
        ("F(1/2 given y = 1/4)", 32, 49, model.given([("y", 0.25)])?.cdf(&at(0.5, 0.25)?)?[0]),
    ];
    let row = |(name, above, below, found): (&str, i32, i32, f64)| {
        let exact = f64::from(above) / f64::from(below);
        ensure!((found - exact).abs() < 1e-13, "{name} is {found}, not {above}/{below}");
        let fraction = if above == 0 { "0".into() } else { format!("{above}/{below}") };
        Ok(vec![name.into(), fraction, format!("{found:.12}")])
    };
    quantities.into_iter().map(row).collect()
}

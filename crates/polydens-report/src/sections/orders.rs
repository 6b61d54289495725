//! How the moment estimator chose the order of its series.

use polydens::{OrderCheck, Origin, Result};

use crate::axis::Ruler;
use crate::chart::{CLASSES, Chart, MODEL, curve};
use crate::subject::Subject;
use crate::summaries::extent;
use crate::view::{Block, Key, Panel};

pub fn blocks(subject: &Subject<'_>) -> Result<Vec<Block>> {
    let report = &subject.info.report;
    let mut blocks = Vec::new();
    if !report.order_losses.is_empty() {
        blocks.push(by_column(subject)?);
    }
    if !report.order_checks.is_empty() {
        blocks.push(by_common_order(&report.order_checks)?);
    }
    if blocks.is_empty() && subject.model.series().is_some() {
        let reading = match report.origin {
            Origin::Moments { .. } => "The known moments fix the order, so none was chosen.",
            _ => "The order was given, so none was chosen.",
        };
        blocks.push(Block { reading: reading.into(), ..Block::default() });
    }
    Ok(blocks)
}

fn by_column(subject: &Subject<'_>) -> Result<Block> {
    let report = &subject.info.report;
    let columns: Vec<usize> = (0..report.order_losses.len().min(subject.axes.len())).collect();
    let panels = super::panels(&columns, |column| {
        let losses = &report.order_losses[column];
        let best = least(losses);
        let excess: Vec<f64> = losses.iter().map(|loss| loss - losses[best]).collect();
        let (orders, mut chart) = frame(&excess, best, &[]);
        chart.line(curve(&orders, &excess), MODEL);
        chart.markers(excess.get(best).map(|&loss| (best as f64, loss)), MODEL);
        let kept = subject.info.columns[column].order.filter(|&order| order != best);
        let kept = kept.map(|order| format!("; the model has {order}")).unwrap_or_default();
        let note = format!("least at order {best}{kept}");
        Ok(Panel::new(subject.name(column), &chart)?.noted(note).footed("order"))
    })?;
    let mut reading = String::from(
        "The estimated loss above its least, as one column's order moves. It falls while terms add \
         shape, and rises once they add noise. A least at the right edge means that the series \
         could use more detail than it may have, as with rounded values or sharp edges.",
    );
    if report.order_checks.is_empty() {
        reading += " Fit with splits to get standard errors and Kolmogorov-Smirnov distances too.";
    }
    Ok(Block { heading: "Loss by column", panels, reading, ..Block::default() })
}

fn by_common_order(checks: &[OrderCheck]) -> Result<Block> {
    let each = |figure: fn(&OrderCheck) -> f64| checks.iter().map(figure).collect::<Vec<_>>();
    let (splits, closed_form) = (each(|check| check.splits), each(|check| check.closed_form));
    let lower = each(|check| check.splits - 2.0 * check.standard_error);
    let upper = each(|check| check.splits + 2.0 * check.standard_error);
    let best = least(&splits);

    let (orders, mut losses) = frame(&upper, best, &[lower[best], closed_form[best]]);
    losses.band(&orders, &lower, &upper);
    losses.line(curve(&orders, &closed_form), CLASSES[1]);
    losses.line(curve(&orders, &splits), MODEL);
    losses.markers([(best as f64, splits[best])], MODEL);

    let distances = each(|check| check.kolmogorov_smirnov);
    let (orders, mut distance) = frame(&distances, best, &[0.0]);
    distance.line(curve(&orders, &distances), MODEL);
    distance.markers([(best as f64, distances[best])], MODEL);

    let panels = vec![
        Panel::new("Loss, less a constant", &losses)?.footed("order"),
        Panel::new("Kolmogorov-Smirnov distance", &distance)?.footed("order"),
    ];
    let keys = vec![
        Key::new("line", "random splits"),
        Key::new("pale", "two standard errors"),
        Key::coloured(CLASSES[1], "closed form"),
    ];
    let reading = "The signed series, with one order for all columns; the marker is at the least \
        loss. The distance is the largest gap between its CDF and that of the fitted rows. It does \
        not punish noise, so look for where it levels off.";
    Ok(Block {
        heading: "Splits and distances",
        keys,
        panels,
        reading: reading.into(),
        ..Block::default()
    })
}

fn least(losses: &[f64]) -> usize {
    (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0)
}

/// The orders up to well past the `best`, and an empty chart for their `values` and some `others`.
fn frame(values: &[f64], best: usize, others: &[f64]) -> (Vec<f64>, Chart) {
    let values = &values[..values.len().min(2 * best + 12)];
    let (low, high) = extent(values.iter().chain(others).copied());
    let across = Ruler::counts(0, values.len().saturating_sub(1)).padded(0.02);
    let orders = (0..values.len()).map(|order| order as f64).collect();
    (orders, Chart::new(across, Ruler::numbers(low, high).padded(0.05)))
}

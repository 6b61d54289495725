//! Credible bands of a Bayesian model's density and median.

use polydens::Result;

use super::fan::{Curves, draw_fan, sweep};
use crate::axis::Ruler;
use crate::chart::Chart;
use crate::subject::Subject;
use crate::summaries::{extent, quantile, sorted};
use crate::view::{Block, Key, Panel};

/// The edges of the 90% and 50% bands, around the middle draw.
const LIMITS: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
const DENSITY_POINTS: usize = 100;
const MEDIAN_POINTS: usize = 36;
const MOST_COVARIATES: usize = 11;

pub fn block(subject: &Subject<'_>, y: usize) -> Result<Block> {
    let covariates = subject.covariates();
    let shown = &covariates[..covariates.len().min(MOST_COVARIATES)];
    let mut panels = vec![density(subject, y)?];
    panels.extend(super::panels(shown, |x| median(subject, x, y))?);

    let held: Vec<String> = shown
        .iter()
        .map(|&x| format!("{}\u{a0}{}", subject.name(x), subject.axes[x].write(subject.typical[x])))
        .collect();
    let mut reading = String::from(
        "How sure the model is of a curve, point by point, which is not how widely rows spread.",
    );
    if !held.is_empty() {
        reading += &format!(
            " Covariates that do not move are held at a typical row: {}.",
            held.join(", ")
        );
    }
    if shown.len() < covariates.len() {
        reading += &format!(" These are the first {} of {}.", shown.len(), covariates.len());
    }
    let keys = vec![
        Key::new("line", "middle draw"),
        Key::new("middling", "50% credible"),
        Key::new("pale", "90%"),
    ];
    Ok(Block { heading: "Credible bands", keys, panels, reading, ..Block::default() })
}

fn density(subject: &Subject<'_>, y: usize) -> Result<Panel> {
    let (axis, (places, rows)) = (&subject.axes[y], sweep(subject, y, DENSITY_POINTS));
    let table = rows.table(subject.model)?;
    let draws = subject.model.query().per_draw(|draw| draw.pdf(&table))?;
    let curves = limits(&places, &draws, |place, pdf| pdf * axis.stretch(place));
    let (_, most) = extent(curves.iter().flat_map(|point| point.1.clone()));
    let mut chart = Chart::new(axis.ruler(), Ruler::numbers(0.0, 1.05 * most));
    draw_fan(&mut chart, axis, &curves);
    Ok(Panel::new("Density in a typical row", &chart)?.footed(subject.name(y)))
}

fn median(subject: &Subject<'_>, x: usize, y: usize) -> Result<Panel> {
    let (across, up) = (&subject.axes[x], &subject.axes[y]);
    let (places, rows) = sweep(subject, x, MEDIAN_POINTS);
    let table = rows.table(subject.model)?;
    let draws =
        subject.model.query().per_draw(|draw| Ok(draw.quantiles(&table, &[0.5])?.concat()))?;
    let mut chart = Chart::new(across.ruler(), up.ruler()).turned(across.has_slots());
    draw_fan(&mut chart, across, &limits(&places, &draws, |_, median| up.place(median)));
    Panel::against(&format!("median {}", subject.name(y)), &subject.name(x), &chart)
}

/// At each of the `places`, the [`LIMITS`] of the draws' answers, as `plot` places them.
fn limits(places: &[f64], draws: &[Vec<f64>], plot: impl Fn(f64, f64) -> f64) -> Curves {
    let at = |(k, &place): (usize, &f64)| {
        let answers = sorted(draws.iter().map(|draw| draw[k]));
        (place, LIMITS.map(|p| plot(place, quantile(&answers, p))).to_vec())
    };
    places.iter().enumerate().map(at).collect()
}

//! A Bayesian model's chains and terms.

use polydens::{PosteriorReport, Result};

use super::bands;
use super::score::Scores;
use crate::axis::Ruler;
use crate::chart::{CLASSES, Chart};
use crate::rows::Rows;
use crate::subject::Subject;
use crate::summaries::{extent, mean_and_error};
use crate::text::{self, count, counted};
use crate::view::{Bar, Block, Figure, Key, Panel};

const TRACED_ROWS: usize = 200;
const MOST_TERMS: usize = 24;
const TERMS_IN_PANEL: usize = 6;

pub fn blocks(subject: &Subject<'_>, scores: Option<&Scores<'_>>) -> Result<Vec<Block>> {
    let (Some(posterior), Some(y)) = (subject.model.posterior(), subject.response) else {
        return Ok(Vec::new());
    };
    Ok(vec![bands::block(subject, y)?, traces(subject, posterior, y, scores)?, terms(posterior)])
}

fn traces(
    subject: &Subject<'_>,
    posterior: &PosteriorReport,
    y: usize,
    scores: Option<&Scores<'_>>,
) -> Result<Block> {
    let (model, name) = (subject.model, subject.name(y));
    let typical = Rows::along(&subject.typical, y, &[f64::NAN]);
    let median = model.query().quantiles(&typical.table(model)?, &[0.5])?[0][0];
    let typical = typical.with(y, vec![median]);
    let table = typical.table(model)?;
    // Unlike quantiles, these do not stick to the response's grid.
    let figures =
        model.query().per_draw(|draw| Ok([draw.cdf(&table)?[0], draw.log_pdf(&table)?[0]]))?;
    let at = format!("of {name} at {}, in a typical row", subject.axes[y].write(median));
    let mut panels = Vec::new();
    for (k, title) in ["CDF", "Log density"].into_iter().enumerate() {
        let values: Vec<f64> = figures.iter().map(|figures| figures[k]).collect();
        panels.push(trace(title, &values, posterior)?.noted(&at));
    }
    if let Some((rows, _)) = scores.map(Scores::complete).filter(|(rows, _)| rows.len() > 0) {
        let rows = rows.take(0..rows.len().min(TRACED_ROWS));
        let table = rows.table(model)?;
        let means = model
            .query()
            .per_draw(|draw| Ok(mean_and_error(&draw.log_pdf(&table)?, &rows.weights).0))?;
        let note = format!("of {}", counted(rows.len(), "row"));
        panels.push(trace("Mean log density", &means, posterior)?.noted(note));
    }

    let size = posterior.bulk_size.min(posterior.tail_size);
    let verdict = if posterior.converged { "converged" } else { "not converged" };
    let figures = vec![
        Figure::new(text::number(posterior.r_hat, 4), format!("worst R-hat: {verdict}")),
        Figure::new(count(size as u64), "effective draws, at the least"),
        Figure::new(count(posterior.divergences), "divergences"),
    ];
    let keys = CLASSES.into_iter().zip(1..=posterior.chains);
    let keys =
        keys.map(|(colour, chain)| Key::coloured(colour, format!("chain {chain}"))).collect();
    let reading = "The draws that the model keeps, in the order of sampling. Chains should overlap \
        like noise. One that drifts or sits apart has not converged, and then the bands are not to \
        be trusted; R-hat should be at most 1.05, and the effective draws at least 100.";
    Ok(Block {
        heading: "Traces",
        keys,
        figures,
        panels,
        reading: reading.into(),
        ..Block::default()
    })
}

/// The saved draws are evenly spaced through one chain after another.
fn trace(title: &str, values: &[f64], posterior: &PosteriorReport) -> Result<Panel> {
    let (low, high) = extent(values.iter().copied());
    let mut chart =
        Chart::new(Ruler::counts(0, posterior.draws), Ruler::numbers(low, high).padded(0.05));
    let position = |k: usize| k as f64 * posterior.chains as f64 / values.len() as f64;
    let draws: Vec<usize> = (0..values.len()).collect();
    let chains = draws.chunk_by(|&a, &b| position(a).floor() == position(b).floor());
    for (chain, &colour) in chains.zip(CLASSES.iter().cycle()) {
        let point = |&k: &usize| (position(k).fract() * posterior.draws as f64, values[k]);
        chart.thin_line(chain.iter().map(point), colour);
    }
    Ok(Panel::new(title, &chart)?.footed("draw"))
}

fn terms(posterior: &PosteriorReport) -> Block {
    let mut terms: Vec<_> = posterior.terms.iter().collect();
    let mut block = Block { heading: "Term probabilities", ..Block::default() };
    if terms.iter().all(|term| term.probability == 1.0) {
        block.reading = format!("Every draw has the same {}.", counted(terms.len(), "term"));
        return block;
    }
    terms.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    terms.truncate(MOST_TERMS);
    let bar = |term: &&polydens::TermProbability| Bar {
        label: text::name(&term.term),
        value: format!("{:.2}", term.probability),
        model: 100.0 * term.probability,
        data: None,
    };
    let panel = |terms: &[_]| Panel { bars: terms.iter().map(bar).collect(), ..Panel::default() };
    block.panels = terms.chunks(TERMS_IN_PANEL).map(panel).collect();
    block.reading = format!(
        "The share of the draws that have each term, for the {} likeliest of {}. Pk is the \
         polynomial of degree k. Terms that can stand in for each other split their probability, \
         and some, such as constants, are in every draw by design.",
        terms.len(),
        count(posterior.terms.len() as u64),
    );
    block
}

//! The rows' log densities, beside those of the model's own draws.

use polydens::Result;

use crate::axis::Ruler;
use crate::chart::{Chart, MODEL, curve};
use crate::rows::Rows;
use crate::subject::{Data, Subject};
use crate::summaries::{
    bin, bins_for, even_edges, extent, mean_and_error, middles, quantile, shares, sorted,
};
use crate::text::{counted, decimal};
use crate::view::{Block, Figure, Key, Panel};

/// The most rows to score, and the most of them with gaps, which cost hundreds of times as much.
const BUDGET: (usize, usize) = (20_000, 500);
/// A posterior answers for each of its draws.
const POSTERIOR_BUDGET: (usize, usize) = (2000, 100);
/// The model's own draws need only outline a histogram.
const OWN_DRAWS: usize = 8000;

/// The log densities of as many of the data's rows as can be afforded.
pub struct Scores<'a> {
    pub data: &'a Data,
    /// The first rows of the sample.
    pub rows: Rows,
    pub logs: Vec<f64>,
}

impl<'a> Scores<'a> {
    pub fn new(subject: &Subject<'_>, data: &'a Data) -> Result<Self> {
        let (all, (most, most_with_gaps)) = (&data.cloud.rows, budget(subject));
        let too_costly = (0..all.len()).filter(|&row| all.has_gap(row)).nth(most_with_gaps);
        let rows = all.take(0..too_costly.unwrap_or(all.len()).min(most));
        let logs = subject.model.log_pdf(&rows.table(subject.model)?)?;
        Ok(Self { data, rows, logs })
    }

    /// The mean log density, with its standard error.
    pub fn headline(&self) -> Figure {
        let value = mean(&self.logs, &self.rows.weights);
        match self.logs.iter().filter(|log| !log.is_finite()).count() {
            0 => Figure::new(value, "mean log density"),
            count => Figure::new(
                value,
                format!("mean log density, without {} at −∞", counted(count, "row")),
            ),
        }
    }

    /// The rows without gaps, whose log densities can be compared with each other.
    pub fn complete(&self) -> (Rows, Vec<f64>) {
        let rows = (0..self.rows.len()).filter(|&row| !self.rows.has_gap(row));
        (self.rows.take(rows.clone()), rows.map(|row| self.logs[row]).collect())
    }
}

pub fn block(subject: &Subject<'_>, scores: &Scores<'_>) -> Result<Block> {
    let (model, (complete, logs)) = (subject.model, scores.complete());
    let mut block =
        Block { heading: "Log density", figures: vec![scores.headline()], ..Block::default() };
    block.reading = format!(
        "Higher is better, but only between models of the same columns and rows. It is a held-out \
         score only if the fit never saw these rows. The mean is over {}, ± its standard error.",
        counted(scores.rows.len(), "row")
    );
    if !logs.iter().any(|log| log.is_finite()) {
        return Ok(block);
    }

    let most = budget(subject).0.min(OWN_DRAWS);
    let draws = match subject.response {
        Some(_) => complete.redrawn(model, (most / complete.len()).max(1), subject.seed)?,
        None => subject.draws.rows.take(0..most.min(subject.draws.rows.len())),
    };
    let own = model.log_pdf(&draws.table(model)?)?;
    let has_gaps = complete.len() < scores.rows.len();
    if has_gaps {
        block.figures.push(Figure::new(mean(&logs, &complete.weights), "of the rows without gaps"));
    }
    block.figures.push(Figure::new(mean(&own, &draws.weights), "of the model's own draws"));
    let chart = histograms((&logs, &complete.weights), (&own, &draws.weights));
    block.panels.push(Panel::new("Share of the rows", &chart)?.footed("log density"));
    block.keys = vec![
        Key::new("line", "the model's own draws"),
        Key::new("data", if has_gaps { "rows without gaps" } else { "rows" }),
    ];
    block.reading += " New rows score as the model's own draws do if it is right. Rows to the left \
        of the curve surprise it; rows to the right mean that it is too vague, or has seen them. \
        The first bar also holds all that are lower.";
    Ok(block)
}

fn budget(subject: &Subject<'_>) -> (usize, usize) {
    if subject.model.posterior().is_some() { POSTERIOR_BUDGET } else { BUDGET }
}

fn mean(logs: &[f64], weights: &[f64]) -> String {
    match mean_and_error(logs, weights) {
        (mean, _) if mean.is_nan() => "none".into(),
        (mean, error) => {
            let decimals = if error < 0.02 { 3 } else { 2 };
            format!("{} ± {}", decimal(mean, decimals), decimal(error, decimals))
        }
    }
}

/// Each argument is some log densities and their weights. The first bin takes all that are lower.
fn histograms(data: (&[f64], &[f64]), model: (&[f64], &[f64])) -> Chart {
    let ends = |logs: &[f64]| {
        let logs = sorted(logs.iter().copied().filter(|log| log.is_finite()));
        [quantile(&logs, 0.01), quantile(&logs, 1.0)]
    };
    let (low, high) = extent([data.0, model.0].into_iter().flat_map(ends));
    let across = Ruler::numbers(low, high).padded(0.04);
    let bins = bins_for(data.0.len()).min(30);
    let edges = even_edges(across.low, across.high, bins);
    let count = |(logs, weights)| shares(logs, weights, bins, |log| bin(&edges, log.max(edges[0])));
    let (data, model) = (count(data), count(model));
    let (_, most) = extent(data.iter().chain(&model).copied());
    let mut chart = Chart::new(across, Ruler::percentages(1.05 * most));
    chart.histogram(&edges, &data);
    chart.line(curve(&middles(&edges), &model), MODEL);
    chart
}

//! Everything that the page's sections are drawn from.

use polydens::{Error, Info, Meaning, Model, Result, Source};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::axis::Axis;
use crate::chart::Point;
use crate::rows::Rows;
use crate::sample::{Sample, rows_of};
use crate::summaries::{quantile, sorted};
use crate::{Options, text};

/// A mixture's plots count its draws, which are cheap, where its marginals are not.
const MIXTURE_CELLS: usize = 6 << 20;
const MOST_MIXTURE_DRAWS: usize = 1 << 18;
/// A series' plots are exact, and its draws only choose the ranges and the pairs.
const SERIES_DRAWS: usize = 4096;
/// The draws that are sorted to find a column's range.
const RANGED_DRAWS: usize = 1 << 15;
/// The dots of one section, which set the size of the file.
const SECTION_DOTS: usize = 6000;

/// What has a random stream of its own, for each column.
#[derive(Clone, Copy)]
pub enum Stream {
    Sample,
    Dither,
    Dots,
    Ties,
}

/// A model, its draws, and any data.
pub struct Subject<'a> {
    pub model: &'a Model,
    pub info: Info,
    pub response: Option<usize>,
    pub axes: Vec<Axis>,
    pub draws: Cloud,
    pub data: Option<Data>,
    /// The row of each column's median or commonest label.
    pub typical: Vec<f64>,
    pub seed: u64,
}

/// Rows, and where each of their cells is plotted.
pub struct Cloud {
    pub rows: Rows,
    /// Values on a grid are spread over their cells, so that they do not hide each other.
    pub places: Vec<Vec<f64>>,
}

/// The rows that the model is compared with.
pub struct Data {
    pub sample: Sample,
    pub cloud: Cloud,
    pub is_weighted: bool,
    /// The rows that may get a dot.
    dotted: Vec<usize>,
}

impl<'a> Subject<'a> {
    pub fn new(model: &'a Model, source: Option<&dyn Source>, options: &Options) -> Result<Self> {
        let (weights, seed, width) =
            (options.weights.as_ref(), options.seed, model.columns().len());
        if weights.is_some() && source.is_none() {
            return Err(Error::Usage("weights need the rows that they belong to".into()));
        }
        let read = |source| Sample::read(model, source, weights, rng(seed, Stream::Sample, 0));
        let sample = source.map(read).transpose()?;
        let rows = sample.as_ref().map(|sample| rows_of(&sample.records, width));
        let (info, draws) = (model.info(), draws(model, rows.as_ref(), seed)?);

        let axis = |j: usize| {
            let data = rows.as_ref().map_or(&[][..], |rows| &rows.columns[j]);
            let ranged = &draws.columns[j][..draws.len().min(RANGED_DRAWS)];
            let axis = Axis::new(&info.columns[j], ranged, data);
            match model.bounds(&model.columns()[j]).filter(|_| model.series().is_some()) {
                Some(bounds) => axis.out_to(bounds),
                None => axis,
            }
        };
        let axes: Vec<Axis> = (0..width).map(axis).collect();
        let data = sample.zip(rows).map(|(sample, rows)| Data {
            sample,
            dotted: thinned(&rows.weights, seed),
            cloud: Cloud::new(rows, &axes, seed),
            is_weighted: weights.is_some(),
        });
        let response = model.columns().iter().position(|name| Some(&**name) == model.response());
        let typical = draws.columns.iter().zip(model.meanings()).map(typical_value).collect();
        let draws = Cloud::new(draws, &axes, seed);
        Ok(Self { model, info, response, axes, draws, data, typical, seed })
    }

    /// A column's name, safe to put in a sentence.
    pub fn name(&self, column: usize) -> String {
        text::name(&self.model.columns()[column])
    }

    /// The columns that have more than one value.
    pub fn varying(&self) -> impl Iterator<Item = usize> + Clone {
        let columns = &self.info.columns;
        (0..columns.len()).filter(|&j| {
            columns[j].kind != "constant" && columns[j].meaning.labels().is_none_or(|l| l.len() > 1)
        })
    }

    /// The columns other than the response that have more than one value.
    pub fn covariates(&self) -> Vec<usize> {
        self.varying().filter(|&column| Some(column) != self.response).collect()
    }

    /// Whether the model is a bare Bayesian series, which says nothing of its covariates.
    pub fn is_bare(&self) -> bool {
        is_bare(self.model)
    }

    /// The response, if there is one and it has more than one value.
    pub fn varying_response(&self) -> Option<usize> {
        self.varying().find(|&column| Some(column) == self.response)
    }

    /// The data's dots in one of a section's `panels`.
    pub fn dots(&self, x: usize, y: usize, panels: usize) -> Vec<Point> {
        let Some(Data { cloud, dotted, .. }) = &self.data else { return Vec::new() };
        let points = dotted.iter().map(|&row| (cloud.places[x][row], cloud.places[y][row]));
        let is_shown = |&(a, b): &Point| self.axes[x].shows(a) && self.axes[y].shows(b);
        points.filter(is_shown).take((SECTION_DOTS / panels).clamp(100, 1000)).collect()
    }
}

impl Cloud {
    fn new(rows: Rows, axes: &[Axis], seed: u64) -> Self {
        let place = |(j, axis): (usize, &Axis)| {
            let mut rng = rng(seed, Stream::Dither, j);
            rows.columns[j].iter().map(|&x| axis.dithered(x, rng.random::<f64>() - 0.5)).collect()
        };
        Self { places: axes.iter().enumerate().map(place).collect(), rows }
    }
}

/// Draws use the streams from 0 up, so these count down.
pub fn rng(seed: u64, stream: Stream, column: usize) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(!((stream as u64) << 32 | column as u64));
    rng
}

/// Rows, each kept with a chance in proportion to its weight. The few heaviest are all kept, so that
/// one huge weight does not empty the plots.
fn thinned(weights: &[f64], seed: u64) -> Vec<usize> {
    let heavy = quantile(&sorted(weights.iter().copied()), 0.99);
    let mut rng = rng(seed, Stream::Dots, 0);
    (0..weights.len()).filter(|&row| heavy * rng.random::<f64>() <= weights[row]).collect()
}

fn typical_value((draws, meaning): (&Vec<f64>, &Meaning)) -> f64 {
    match meaning.labels() {
        Some(_) => 0.0,
        None => quantile(&sorted(draws.iter().copied().take(SERIES_DRAWS)), 0.5),
    }
}

fn is_bare(model: &Model) -> bool {
    model.mixture().is_none() && model.series().is_none()
}

fn draws(model: &Model, data: Option<&Rows>, seed: u64) -> Result<Rows> {
    if let Some(rows) = data.filter(|_| is_bare(model)) {
        let rows = rows.take(0..rows.len().min(SERIES_DRAWS));
        return rows.redrawn(model, SERIES_DRAWS / rows.len(), seed);
    }
    let width = model.columns().len();
    let count = match model.mixture() {
        Some(_) => (MIXTURE_CELLS / width).clamp(SERIES_DRAWS, MOST_MIXTURE_DRAWS),
        None => SERIES_DRAWS,
    };
    Rows::unweighted(vec![vec![f64::NAN]; width]).redrawn(model, count, seed)
}

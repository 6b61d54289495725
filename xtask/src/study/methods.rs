//! The mean loss of whole methods, on the paper's density and on others.

use anyhow::Result;
use polydens::{Options, Table};
use rayon::prelude::*;

use super::kernel;
use super::orders::ROWS;
use super::sampling::ORDER;
use super::statistics::mean_and_sd;
use super::truths::{NORMAL_GAMMA, OTHERS, Truth};
use crate::page::Page;
use crate::plot::{Chart, GREY, Point};

const PAPER_SAMPLES: u64 = 100;
/// Each number of rows, and how many samples of it are drawn.
const SIZES: [(usize, u64); 3] = [(200, 40), (1000, 20), (10_000, 8)];

enum Method {
    Kernel,
    Series(Box<Options>),
}

pub fn study(page: &mut Page) -> Result<()> {
    page.table("methods", &["method", "mean N", "standard error"], &on_the_papers_density()?)?;
    on_other_densities(page)
}

fn on_the_papers_density() -> Result<Vec<Vec<String>>> {
    let truth = Truth::new(NORMAL_GAMMA);
    let signed_with_splits = Options { splits: Some(100), signed: true, ..truth.options() };
    let methods = [
        ("Gaussian kernel, Scott's rule", Method::Kernel),
        ("signed series, order 6", Method::series(truth.signed(ORDER))),
        ("signed series, orders chosen by 100 splits", Method::series(signed_with_splits)),
        ("signed series, orders chosen by the closed form", Method::signed(&truth)),
        (
            "squared series, order 6",
            Method::series(Options { signed: false, ..truth.signed(ORDER) }),
        ),
        ("**the squared fit**", Method::series(truth.options())),
    ];
    let row = |(name, method): &(&str, Method)| {
        let (mean, error) = method.mean_loss(&truth, ROWS, PAPER_SAMPLES)?;
        Ok(vec![name.to_string(), format!("{mean:.4}"), format!("{error:.4}")])
    };
    methods.iter().map(row).collect()
}

fn on_other_densities(page: &mut Page) -> Result<()> {
    let (mut table, mut charts) = (Vec::new(), Vec::new());
    for truth in OTHERS.map(Truth::new) {
        let (name, columns) = (truth.shape.name, truth.shape.sides.len());
        let methods = [Method::Kernel, Method::signed(&truth), Method::series(truth.options())];
        let mut curves: [Vec<Point>; 3] = Default::default();
        for (rows, samples) in SIZES {
            let mut cells = vec![name.into(), columns.to_string(), rows.to_string()];
            for (method, curve) in methods.iter().zip(&mut curves) {
                let (mean, error) = method.mean_loss(&truth, rows, samples)?;
                cells.push(format!("{mean:.4} ± {error:.4}"));
                curve.push((rows as f64, mean));
            }
            table.push(cells);
        }
        let labels = if charts.is_empty() { ["kernel", "signed", "squared"] } else { [""; 3] };
        let mut chart = Chart::new(name, "rows", "mean N").log_x().log_y();
        for ((label, curve), colour) in labels.into_iter().zip(curves).zip([GREY, 0, 1]) {
            chart = chart.line(label, curve).colour(colour).marked();
        }
        charts.push(chart);
    }
    page.figure("other-densities", &charts, 3)?;
    page.table("densities", &["density", "columns", "rows", "kernel", "signed", "squared"], &table)
}

impl Method {
    fn series(options: Options) -> Self {
        Self::Series(Box::new(options))
    }

    fn signed(truth: &Truth) -> Self {
        Self::series(Options { signed: true, ..truth.options() })
    }

    fn loss(&self, truth: &Truth, rows: &Table<'_>) -> Result<f64> {
        Ok(truth.loss(&match self {
            Self::Kernel => kernel::density(rows, &truth.grid.points),
            Self::Series(options) => {
                polydens::fit(rows, options)?.query().pdf(&truth.grid.table())?
            }
        }))
    }

    /// The mean and its standard error, over samples that are the same for every method.
    fn mean_loss(&self, truth: &Truth, rows: usize, samples: u64) -> Result<(f64, f64)> {
        let loss = |seed| self.loss(truth, &truth.draw(rows, seed));
        let losses: Vec<f64> = (0..samples).into_par_iter().map(loss).collect::<Result<_>>()?;
        let (mean, sd) = mean_and_sd(&losses);
        Ok((mean, sd / (samples as f64).sqrt()))
    }
}

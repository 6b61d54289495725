//! One column's density at one row, as a sum over the chains that matter there.

use polydens_basis::{Block, lanes};

use super::blend::Subject;
use super::evidence::Rows;
use super::logs::log_sum;
use super::profile::Profile;
use super::sketch::{Easel, Sketch};
use crate::mixture::Placed;
use crate::mixture::integral::{Coordinates, Route, Site, Visit};

/// Chains with less than this share are left out.
const NEGLIGIBLE: f64 = 1e-7;
/// The same for a chain that is known only by a cloud, which at such a share is a few points.
const NEGLIGIBLE_CLOUD: f64 = 1e-5;

#[derive(Debug, Default)]
pub struct Section {
    /// The chains that are kept.
    kept: Vec<usize>,
    sketches: Vec<Sketch>,
    /// By chain, its link at this row, if it has a closed form; and copies of one of them.
    links: Vec<Placed>,
    copies: Placed,
    easel: Easel,
    /// By frame, the values being tried, and the logs of the warp's slopes there.
    warped: Block,
    slopes: Block,
    standard: Block,
    logs: Block,
}

impl Section {
    /// Traces the density at one `row`, whose shares and clouds are in `rows`.
    ///
    /// Chain `k` is evaluated exactly along `lines[k]` if the column is its only unknown.
    pub fn trace(
        &mut self,
        subject: Subject,
        lines: &[Option<Route>],
        row: usize,
        rows: &mut Rows,
        profile: &mut Profile,
    ) {
        let least = |k: usize| if lines[k].is_some() { NEGLIGIBLE } else { NEGLIGIBLE_CLOUD };
        let greatest = rows.shares.iter().copied().fold(0.0, f64::max);
        self.kept.clear();
        self.kept.extend((0..lines.len()).filter(|&k| rows.shares[k] >= least(k).min(greatest)));
        self.sketches.resize_with(self.sketches.len().max(lines.len()), Sketch::default);
        self.links.resize_with(self.links.len().max(lines.len()), Placed::default);
        for &k in &self.kept {
            let (site, sketch) = (subject.given.site(k, &rows.warped, row), &mut self.sketches[k]);
            let (link, scaling, warp) = subject.link(k);
            match &lines[k] {
                Some(route) if site.route.is_closed() => {
                    self.standard.fill(1, 1, 0.0);
                    let origin = (&self.standard, Coordinates::Values);
                    rows.tools.walker.walk(
                        Site { route, ..site },
                        origin,
                        &mut [0.0],
                        |Visit { placed, .. }| {
                            self.links[k].repeat(1, placed);
                            (sketch.centre, sketch.spread) =
                                (placed.locations()[0], placed.inverse_scales()[0].recip());
                        },
                    );
                }
                Some(_) => sketch.locate(&rows.clouds[k]),
                None => {
                    sketch.locate(&rows.clouds[k]);
                    sketch.fit(&rows.clouds[k], link.ends, &mut self.easel);
                }
            }
            profile.seed(|r| warp.invert(scaling.invert(r.mul_add(sketch.spread, sketch.centre))));
        }
        profile.trace(|values, out| self.log_pdf(subject, lines, (row, rows), values, out));
    }

    fn log_pdf(
        &mut self,
        subject: Subject,
        lines: &[Option<Route>],
        (row, rows): (usize, &mut Rows),
        values: &[f64],
        out: &mut [f64],
    ) {
        let Self { kept, sketches, links, copies, easel, warped, slopes, standard, logs } = self;
        subject.warp(values, warped, slopes);
        standard.reshape(values.len(), 1);
        logs.reshape(values.len(), kept.len());
        for (index, &k) in kept.iter().enumerate() {
            let (site, frame) =
                (subject.given.site(k, &rows.warped, row), subject.given.parts[k].frame);
            let ((link, scaling, _), logs) = (subject.link(k), logs.column_mut(index));
            lanes::update(standard.column_mut(0), warped.column(frame), move |_, z| {
                scaling.apply(z)
            });
            let mut log_scale = (rows.shares[k] / scaling.spread).ln();
            match &lines[k] {
                Some(_) if site.route.is_closed() => {
                    copies.repeat(values.len(), &links[k]);
                    logs.fill(0.0);
                    link.add_log_pdf(copies, standard.column(0), logs);
                }
                Some(route) => {
                    let points = (&*standard, Coordinates::Values);
                    rows.tools.walker.walk(Site { route, ..site }, points, logs, |_| ());
                    log_scale -= rows.clouds[k].log_mass();
                }
                None => sketches[k].log_pdf(link.ends, standard.column(0), logs, easel),
            }
            lanes::update(logs, slopes.column(frame), move |log, slope| log + slope + log_scale);
        }
        log_sum(logs, 0..kept.len(), out);
    }
}

//! Completing the rows that have gaps, so that they count in the fit.
//!
//! Each column's gaps are drawn in turn from its link to all the others, as in multiple imputation
//! by chained equations. Values that are missing at random then leave no bias.

use polydens_basis::Block;
use polydens_dist::mixture::{LabelLink, Step};
use rand::RngExt;
use rand::distr::Open01;
use rand::rngs::ChaCha8Rng;

use super::chain::fit_step;
use super::frame::Frame;
use super::parents::Parents;
use super::parts::Part;
use super::placing::Placing;
use super::sample::Sample;
use super::warping::Warping;
use crate::Error;

/// The most turns that each column gets. Rows with several gaps need the time to forget their start.
const SWEEPS: usize = 8;
/// The most rows that a link is fitted to, or as many as it has gaps to fill.
const FITTED_ROWS: usize = 4000;

/// A sample's gaps, ready to be drawn again.
pub(super) struct Completion<'a> {
    all: Vec<Gaps>,
    /// The frame that they are drawn in, unless there are none.
    frame: Option<Frame<'a>>,
}

/// One column's rows with a value, and those without.
struct Gaps {
    column: usize,
    seen: Part,
    rows: Vec<usize>,
}

impl<'a> Completion<'a> {
    /// Fills the gaps of `sample`.
    pub fn new(sample: &mut Sample<'a>, rng: &mut ChaCha8Rng) -> Result<Self, Error> {
        let (mut all, mut gaps_by_row) = (Vec::new(), vec![0; sample.len()]);
        for (column, values) in sample.columns.iter_mut().enumerate() {
            let (rows, mut seen): (Vec<usize>, Vec<usize>) =
                (0..values.len()).partition(|&row| values[row].is_nan());
            rows.iter()
                .for_each(|&row| values[row] = values[seen[rng.random_range(0..seen.len())]]);
            if !rows.is_empty() && sample.varying.contains(&column) {
                rows.iter().for_each(|&row| gaps_by_row[row] += 1);
                seen.truncate(FITTED_ROWS.max(rows.len()));
                all.push(Gaps { column, seen: Part::of(seen, &sample.weights), rows });
            }
        }
        if all.is_empty() {
            return Ok(Self { all, frame: None });
        }
        let share =
            gaps_by_row.iter().filter(|&&gaps| gaps > 0).count() as f64 / sample.len() as f64;
        let sweeps = if all.len() == 1 { 1 } else { (2 + (10.0 * share) as usize).min(SWEEPS) };
        let mut frame = Frame::new(sample, Warping::Bent)?;
        for gaps in all.iter().cycle().take(sweeps * all.len()) {
            gaps.draw(&mut frame, sample, rng)?;
        }
        Ok(Self { all, frame: Some(frame) })
    }

    /// Draws the gaps of a completed `sample` once more.
    pub fn redraw(&self, sample: &mut Sample, rng: &mut ChaCha8Rng) -> Result<(), Error> {
        let Some(mut frame) = self.frame.clone() else { return Ok(()) };
        self.all.iter().try_for_each(|gaps| gaps.draw(&mut frame, sample, rng))
    }
}

impl Gaps {
    fn draw(
        &self,
        frame: &mut Frame,
        sample: &mut Sample,
        rng: &mut ChaCha8Rng,
    ) -> Result<(), Error> {
        let others = sample.varying.iter().filter(|&&other| other != self.column);
        let scalings: Vec<_> =
            others.map(|&other| (other, frame.scaling(other, &self.seen))).collect();
        let parents = |rows: &[usize]| {
            let mut parents = Parents::new(rows.len(), frame.columns.len());
            scalings.iter().for_each(|&(other, scaling)| parents.push(frame, other, scaling, rows));
            parents
        };
        let step = fit_step(frame, self.column, &parents(&self.seen.rows), &self.seen)?;
        let (domain, warp) = (&frame.domains[self.column], &frame.warps[self.column]);
        let mut placing = Placing::default();
        for rows in self.rows.chunks(Block::ROWS) {
            let mut drawn: Vec<f64> = rows.iter().map(|_| rng.sample(Open01)).collect();
            placing.place(&step, rows.len(), &parents(rows).tables);
            match &step {
                Step::Number(link, _) => link.invert(&mut placing.placed, &mut drawn),
                Step::Label(_) => LabelLink::invert(&placing.probabilities, &mut drawn),
            }
            for (&row, value) in rows.iter().zip(drawn) {
                sample.columns[self.column][row] = match &step {
                    Step::Number(_, scaling) => domain.snap(warp.invert(scaling.invert(value))),
                    Step::Label(_) => value,
                };
            }
        }
        frame.columns[self.column] = frame.read(self.column, sample);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Measure;
    use crate::testing::{assert_close, noise, rng};
    use crate::weights::mean_and_sd;

    #[test]
    fn gaps_are_drawn_around_the_regression_with_its_spread() {
        const ROWS: usize = 3000;
        let (x, line) = (noise(ROWS, 1), |x: f64| 10.0 + 3.0 * x);
        // Only rows with a positive covariate have gaps.
        let respond = |(row, error): (usize, f64)| {
            if x[row] > 0.0 && row % 2 == 0 { f64::NAN } else { line(x[row]) + error }
        };
        let y: Vec<f64> = noise(ROWS, 2).into_iter().enumerate().map(respond).collect();
        let mut sample = Sample::of(&[&x, &y], &[1.0; ROWS], Measure::Continuous);
        let completion = Completion::new(&mut sample, &mut rng(0)).unwrap();

        let error = |&row: &usize| sample.columns[1][row] - line(sample.columns[0][row]);
        let errors: Vec<f64> = completion.all[0].rows.iter().map(error).collect();
        let (mean, sd) = mean_and_sd(&errors, &vec![1.0; errors.len()]);
        assert_close(mean, 0.0, 0.15);
        assert_close(sd, 1.0, 0.1);
    }
}

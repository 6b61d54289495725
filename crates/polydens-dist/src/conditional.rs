//! One column given others: the curves behind its CDF, quantiles, summaries and draws.

use polydens_basis::{Block, Split, lanes};

use crate::curves::{CurveSpace, Curves};
use crate::ensemble::Company;
use crate::factor::Contraction;
use crate::fibres::fibres;
use crate::inversion::Precision;
use crate::stand_ins::StandIns;
use crate::workspace::{Rows, blocks};
use crate::{Error, Form, Series, Workspace, checks};

/// The distribution of one column given others.
#[derive(Debug)]
pub struct Conditional {
    pub(crate) series: Series,
    pub(crate) column: usize,
    pub(crate) given: Vec<usize>,
    contraction: Contraction,
    /// That of each other series that it is averaged with.
    others: Vec<Contraction>,
    stand_ins: Option<StandIns>,
    /// A squared series' conditional is a sum of squares, one for each fibre.
    fibres: Vec<Vec<usize>>,
    /// With nothing given, the one curve that all rows share.
    shared: Option<Curves>,
}

impl Series {
    /// Plans the distribution of `column` given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn conditional(&self, column: usize, given: &[usize]) -> Result<Conditional, Error> {
        self.conditional_with(Company::default(), column, given)
    }

    /// The same, averaged with its `company`.
    pub(crate) fn conditional_with(
        &self,
        company: Company,
        column: usize,
        given: &[usize],
    ) -> Result<Conditional, Error> {
        let read = self.distinct(&[column], given)?;
        let stand_ins = company.stand_ins(&[column], given)?;
        let filled = stand_ins.as_ref().map_or(given, |stand_ins| &stand_ins.covariates);
        let (contraction, fibres) = if self.form() == Form::Signed {
            let (terms, coefficients) = self.signed_marginal(&read);
            let split = Split::new(&terms, given, &[column]);
            let fibres = fibres(&terms, &split, column);
            (Contraction::new(split, &coefficients), fibres)
        } else {
            let contraction = Contraction::given(self, filled);
            let fibres = fibres(self.terms(), &contraction.split, column);
            (contraction, fibres)
        };
        let others =
            company.others().iter().map(|other| Contraction::given(other, filled)).collect();
        let (series, given) = (self.clone(), given.to_vec());
        let mut conditional = Conditional {
            series,
            column,
            given,
            contraction,
            others,
            stand_ins,
            fibres,
            shared: None,
        };
        if conditional.given.is_empty() {
            let (mut rows, mut curves) = (Rows::default(), Curves::default());
            rows.begin(1, self.axes().len());
            conditional.prepare(&mut rows, &mut curves);
            conditional.shared = Some(curves);
        }
        Ok(conditional)
    }
}

impl Conditional {
    /// Writes each row's quantiles at `probabilities`, one row after another.
    ///
    /// Where a signed series' CDF is not monotone, the quantile is its first crossing.
    ///
    /// # Errors
    ///
    /// If a probability is not strictly between 0 and 1, a given column holds a NaN, or the
    /// lengths disagree.
    pub fn quantiles(
        &self,
        points: &[&[f64]],
        probabilities: &[f64],
        out: &mut [f64],
        Workspace { rows, curves, values, .. }: &mut Workspace,
    ) -> Result<(), Error> {
        let (len, width) = (checks::quantile_rows(probabilities, out.len())?, probabilities.len());
        self.series.check_points(points, &self.given, len)?;
        for span in blocks(len, Block::ROWS) {
            self.series.load(points, &self.given, span.clone(), rows);
            let space = self.prepare(rows, curves);
            for (k, &p) in probabilities.iter().enumerate() {
                values.fill(span.len(), 1, p);
                space.invert(curves, values.column_mut(0), Precision::Full);
                for (row, &u) in span.clone().zip(values.column(0)) {
                    out[row * width + k] = space.axis.restore(u);
                }
            }
        }
        Ok(())
    }

    /// Makes each row's curve from the given columns' tables.
    pub(crate) fn prepare(&self, rows: &mut Rows, curves: &mut Curves) -> &CurveSpace {
        let space = self.series.curve_space(self.column);
        if let Some(shared) = &self.shared {
            curves.factor.broadcast(rows.len(), &shared.factor);
            curves.primitive.broadcast(rows.len(), &shared.primitive);
            return space;
        }
        let floor = if let Form::Squared { floor } = self.series.form() { floor } else { 0.0 };
        curves.samples.fill(rows.len(), space.nodes.len(), 0.0);
        let floors = &mut [if self.is_average() { 0.0 } else { floor }; Block::ROWS];
        StandIns::for_each(self.stand_ins.as_ref(), &self.series, rows, |rows| {
            for contraction in std::iter::once(&self.contraction).chain(&self.others) {
                contraction.apply(rows);
                if self.is_average() {
                    normalise(&mut rows.remainder, floor, floors);
                }
                for fibre in &self.fibres {
                    curves.fibre.reshape(rows.len(), fibre.len());
                    for (degree, &position) in fibre.iter().enumerate() {
                        curves
                            .fibre
                            .column_mut(degree)
                            .copy_from_slice(rows.remainder.column(position));
                    }
                    self.add_fibre(space, curves);
                }
            }
        });
        for node in 0..space.nodes.len() {
            lanes::update(curves.samples.column_mut(node), floors, |sum, floor| sum + floor);
        }
        space.fit(curves);
        space
    }

    /// Like [`prepare`](Self::prepare), but each curve is one square of the sum, picked by its mass.
    ///
    /// A draw from such a curve is a draw from the conditional, at a fraction of the cost.
    pub(crate) fn prepare_draw(
        &self,
        rows: &mut Rows,
        curves: &mut Curves,
        uniform: &mut impl FnMut() -> f64,
    ) -> &CurveSpace {
        let (Form::Squared { floor }, None, 2.., false) =
            (self.series.form(), &self.shared, self.fibres.len(), self.is_average())
        else {
            return self.prepare(rows, curves);
        };
        let space = self.series.curve_space(self.column);
        self.contraction.apply(rows);
        let (remainder, masses) = (&rows.remainder, &mut curves.spare);
        // Column `k` is the mass of the floor and the first `k` fibres.
        masses.reshape(rows.len(), self.fibres.len() + 1);
        masses.column_mut(0).fill(floor);
        for (k, fibre) in self.fibres.iter().enumerate() {
            let (mass, [before]) = masses.column_from(k + 1, [k]);
            lanes::sum_products(mass, fibre.len(), |n| {
                (remainder.column(fibre[n]), remainder.column(fibre[n]))
            });
            lanes::update(mass, before, |mass, before| mass + before);
        }
        let [cut, passed] = &mut [[0.0; Block::ROWS]; 2];
        for (cut, total) in cut.iter_mut().zip(masses.column(self.fibres.len())) {
            *cut = uniform() * total;
        }
        for k in 0..self.fibres.len() {
            lanes::combine(passed, masses.column(k), cut, |passed, mass, cut| {
                if mass < cut { passed + 1.0 } else { passed }
            });
        }
        curves.fibre.fill(rows.len(), space.synthesis.nrows(), 0.0);
        for (row, &passed) in passed[..rows.len()].iter().enumerate() {
            let Some(picked) = (passed as usize).checked_sub(1) else {
                curves.fibre.column_mut(0)[row] = 1.0;
                continue;
            };
            for (degree, &position) in self.fibres[picked].iter().enumerate() {
                curves.fibre.column_mut(degree)[row] = remainder.column(position)[row];
            }
        }
        curves.samples.fill(rows.len(), space.nodes.len(), 0.0);
        self.add_fibre(space, curves);
        space.fit(curves);
        space
    }

    fn is_average(&self) -> bool {
        !self.others.is_empty() || self.stand_ins.is_some()
    }

    fn add_fibre(&self, space: &CurveSpace, curves: &mut Curves) {
        let Curves { samples, fibre, spare: values, .. } = curves;
        values.set_product(fibre, space.synthesis.as_ref().subrows(0, fibre.columns()));
        let signed = self.series.form() == Form::Signed;
        for node in 0..samples.columns() {
            lanes::update(samples.column_mut(node), values.column(node), |sum, value| {
                value.mul_add(if signed { 1.0 } else { value }, sum)
            });
        }
    }
}

/// Scales each row's square to mass 1, so that the series of an average count alike, and adds
/// what becomes of its `floor` to the `floors`.
fn normalise(coefficients: &mut Block, floor: f64, floors: &mut [f64]) {
    let scales = &mut [0.0; Block::ROWS][..coefficients.rows()];
    coefficients.row_dots(coefficients, scales);
    lanes::map(scales, move |mass| (mass + floor).sqrt().recip());
    lanes::update(floors, scales, move |sum, scale| (scale * scale).mul_add(floor, sum));
    for k in 0..coefficients.columns() {
        lanes::update(coefficients.column_mut(k), scales, |value, scale| value * scale);
    }
}

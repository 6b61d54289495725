//! Joint, marginal and conditional CDFs.

use polydens_basis::{Block, Integrals, lanes};

use crate::ensemble::Company;
use crate::factor::{Contraction, Divisor, Factor};
use crate::fibres::fibres;
use crate::workspace::{Rows, blocks};
use crate::{Conditional, Error, Form, Series, Workspace};

/// A joint CDF keeps a whole series for each row, so its blocks are shorter.
const ORTHANT_ROWS: usize = 64;

/// The probability that some columns are all at or below a point, given other columns.
#[derive(Debug)]
pub struct Cumulative {
    series: Series,
    of: Vec<usize>,
    given: Vec<usize>,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// About no column, the probability is 1.
    Certain,
    /// A signed series integrates term by term.
    Termwise {
        integrals: Vec<Integrals>,
        joint: Box<Factor>,
        divisor: Divisor,
    },
    OneColumn(Box<Conditional>),
    Orthant(Orthant),
}

/// The mass of a squared series below a point in several columns.
///
/// It is `bᵀ(H₁ ⊗ H₂ ⊗ …)b`, where each `H` holds one column's partial integrals of products. With
/// `H = LLᵀ` that is `‖(L₁ᵀ ⊗ L₂ᵀ ⊗ …)b‖²`. A triangular factor only moves weight to lower degrees,
/// so it applies in place to any index set, one column at a time.
#[derive(Debug)]
struct Orthant {
    contraction: Contraction,
    columns: Vec<(Integrals, Vec<Vec<usize>>)>,
    floor: f64,
}

impl Series {
    /// Plans the CDF of the columns `of`, given the columns `given`.
    ///
    /// # Errors
    ///
    /// If a column is out of range or named twice.
    pub fn cumulative(&self, of: &[usize], given: &[usize]) -> Result<Cumulative, Error> {
        self.cumulative_with(Company::default(), of, given)
    }

    /// The same, where one column's CDF is averaged with that of its `company`.
    pub(crate) fn cumulative_with(
        &self,
        company: Company,
        of: &[usize],
        given: &[usize],
    ) -> Result<Cumulative, Error> {
        let read = self.distinct(of, given)?;
        let integrals =
            |j: usize| Integrals::new(self.axes()[j].reference(), self.basis(j).degree());
        let method = match (self.form(), of) {
            (_, []) => Method::Certain,
            (Form::Signed, _) => Method::Termwise {
                integrals: of.iter().map(|&j| integrals(j)).collect(),
                joint: Box::new(Factor::new(self, &read)),
                divisor: Divisor::new(self, given),
            },
            (_, &[column]) => {
                Method::OneColumn(Box::new(self.conditional_with(company, column, given)?))
            }
            (Form::Squared { floor }, _) => {
                let contraction = Contraction::given(self, given);
                let plan = |&j: &usize| (integrals(j), fibres(self.terms(), &contraction.split, j));
                let columns = of.iter().map(plan).collect();
                Method::Orthant(Orthant { contraction, columns, floor })
            }
        };
        Ok(Cumulative { series: self.clone(), of: of.to_vec(), given: given.to_vec(), method })
    }
}

impl Cumulative {
    /// Writes each row's probability. A signed series' can leave \[0, 1\].
    ///
    /// # Errors
    ///
    /// If a column that is read holds a NaN, or is not as long as `out`.
    pub fn cdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let series = &self.series;
        series.check_points(points, &self.of, out.len())?;
        series.check_points(points, &self.given, out.len())?;
        let size =
            if matches!(self.method, Method::Orthant(_)) { ORTHANT_ROWS } else { Block::ROWS };
        for span in blocks(out.len(), size) {
            series.load(points, &self.given, span.clone(), &mut workspace.rows);
            for &column in &self.of {
                let (axis, u) = (series.axes()[column], workspace.rows.standard.column_mut(column));
                axis.standardise(&points[column][span.clone()], u);
                let (low, high) = axis.reference().extent();
                lanes::map(u, |u| u.max(low).min(high));
            }
            self.answer(workspace, &mut out[span]);
        }
        Ok(())
    }

    fn answer(&self, workspace: &mut Workspace, out: &mut [f64]) {
        let Workspace { rows, curves, spare, .. } = workspace;
        match &self.method {
            Method::Certain => out.fill(1.0),
            Method::Termwise { integrals, joint, divisor } => {
                // Products take degree 0 to be 1, so each table's first entry is factored out.
                let masses = &mut [1.0; Block::ROWS][..out.len()];
                for (&column, integrals) in self.of.iter().zip(integrals) {
                    let table = &mut rows.tables[column];
                    integrals.tabulate(rows.standard.column(column), table, spare);
                    lanes::update(masses, table.column(0), |all, mass| all * mass);
                    for degree in 1..table.columns() {
                        let (entry, [mass]) = table.column_from(degree, [0]);
                        lanes::update(entry, mass, |entry, mass| {
                            entry / mass.max(f64::MIN_POSITIVE)
                        });
                    }
                    table.column_mut(0).fill(1.0);
                }
                joint.evaluate(rows, out);
                lanes::update(out, masses, |mean, mass| mean * mass + 0.0);
                divisor.divide(rows, out);
            }
            Method::OneColumn(conditional) => {
                let space = conditional.prepare(rows, curves);
                space.cdf(curves, rows.standard.column(self.of[0]), out);
                lanes::map(out, |mass| mass.clamp(0.0, 1.0));
            }
            Method::Orthant(orthant) => orthant.mass(&self.of, workspace, out),
        }
    }
}

impl Orthant {
    fn mass(&self, of: &[usize], workspace: &mut Workspace, out: &mut [f64]) {
        let Workspace { rows, integrals: products, spare, .. } = workspace;
        let [total, floor, sum] = &mut [[self.floor; ORTHANT_ROWS]; 3];
        let (total, floor, sum) =
            (&mut total[..out.len()], &mut floor[..out.len()], &mut sum[..out.len()]);
        self.contraction.apply(rows);
        let Rows { standard, remainder, .. } = rows;
        remainder.row_dots(remainder, total);

        for (&column, (integrals, fibres)) in of.iter().zip(&self.columns) {
            integrals.tabulate_products(standard.column(column), products, spare);
            lanes::update(floor, products.column(0), |floor, mass| floor * mass);
            factorise(products, integrals.degree(), sum);
            for fibre in fibres {
                for (low, &position) in fibre.iter().enumerate() {
                    lanes::sum_products(sum, fibre.len() - low, |k| {
                        let entry = Integrals::product_column(low + k, low);
                        (products.column(entry), remainder.column(fibre[low + k]))
                    });
                    remainder.column_mut(position).copy_from_slice(sum);
                }
            }
        }
        remainder.row_dots(remainder, out);
        lanes::combine(out, floor, total, |mass, floor, total| {
            ((mass + floor) / (total + self.floor)).clamp(0.0, 1.0)
        });
    }
}

/// Replaces each row's packed matrix by its Cholesky factor.
///
/// The matrices are singular to rounding, so their diagonals are first lifted just clear of it.
fn factorise(matrix: &mut Block, degree: usize, sum: &mut [f64]) {
    let at = Integrals::product_column;
    let lift = &mut [0.0; ORTHANT_ROWS][..sum.len()];
    for n in 0..=degree {
        lanes::update(lift, matrix.column(at(n, n)), |lift, entry| lift + 4e-15 * entry.abs());
    }
    for m in 0..=degree {
        for n in 0..=m {
            lanes::sum_products(sum, n, |k| (matrix.column(at(m, k)), matrix.column(at(n, k))));
            if n == m {
                lanes::combine(matrix.column_mut(at(m, m)), sum, lift, |entry, sum, lift| {
                    (entry - sum + lift).max(lift).sqrt()
                });
            } else {
                let (entry, [pivot]) = matrix.column_from(at(m, n), [at(n, n)]);
                lanes::combine(entry, sum, pivot, |entry, sum, pivot| {
                    if pivot > 0.0 { (entry - sum) / pivot } else { 0.0 }
                });
            }
        }
    }
}

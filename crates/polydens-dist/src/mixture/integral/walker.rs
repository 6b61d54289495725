//! Evaluating a route's links, across rows or across the points of one row.

use polydens_basis::{Block, lanes};

use super::{Role, Route};
use crate::mixture::buffer::Buffer;
use crate::mixture::strand::Strand;
use crate::mixture::{Chain, LabelLink, Placed, Step};

/// A block of rows as one frame's links see them.
#[derive(Debug, Default)]
pub struct Readings {
    /// By column, each cell's warped middle or each label's class.
    pub middles: Block,
    /// Each cell's warped half width, for the columns that have cells.
    pub radii: Block,
    pub has_cells: Vec<bool>,
}

impl Readings {
    /// Sets the shape, with every column a point.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        self.middles.reshape(rows, columns);
        self.radii.reshape(rows, columns);
        self.has_cells.clear();
        self.has_cells.resize(columns, false);
    }

    /// The standardised middle and radius of a `step`'s column at one row.
    #[inline]
    pub fn standard(&self, step: &Step, row: usize) -> (f64, f64) {
        let (column, scaling) = (step.column(), step.scaling());
        let radius = if self.has_cells[column] { self.radii.column(column)[row] } else { 0.0 };
        (scaling.apply(self.middles.column(column)[row]), radius * scaling.spread.recip())
    }
}

/// One chain's integrand at one row.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub strand: Strand<'a>,
    pub route: &'a Route,
    pub readings: &'a Readings,
    pub row: usize,
    /// The dependent steps that are [blurred](super::Tangent::find_blurs), each with its least scale.
    pub blurs: &'a [(usize, f64)],
}

/// What a point's coordinates are, and so what its density is per unit of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coordinates {
    /// The hidden links' residuals.
    Residuals,
    /// The same, with no rounding to cells, so that the integrand has slopes.
    Smooth,
    /// The hidden columns' standardised values.
    Values,
}

/// A number's link in a walk, placed, with its standardised values and their cells' radius.
pub struct Visit<'a> {
    pub step: usize,
    pub role: Role,
    pub placed: &'a Placed,
    pub values: &'a [f64],
    pub radius: f64,
}

/// What a walk along a chain carries from link to link.
#[derive(Debug, Default)]
pub struct Walker {
    pub tables: Vec<Block>,
    /// The current step, if it is a number.
    pub placed: Placed,
    /// The current step, if it is a label.
    pub probabilities: Block,
    /// Its standardised values, and their cells' radii.
    pub values: Buffer,
    pub radii: Buffer,
    spare: Block,
}

impl Walker {
    /// Makes room for this many rows and columns.
    pub fn begin(&mut self, rows: usize, columns: usize) {
        self.tables.resize_with(self.tables.len().max(columns), Block::default);
        self.values.resize(rows);
        self.radii.resize(rows);
    }

    /// Puts the recorded parents in a `step`.
    pub fn place(&mut self, step: &Step) {
        let rows = self.values.len();
        match step {
            Step::Number(link, _) => link.place(rows, &self.tables, &mut self.placed),
            Step::Label(link) => link.place(rows, &self.tables, &mut self.probabilities),
        }
    }

    /// Adds the placed `step`'s log density at the values, or its mean over their cells, to `sums`.
    pub fn observe(&mut self, step: &Step, has_cells: bool, sums: &mut [f64]) {
        let Self { placed, probabilities, values, radii, .. } = self;
        match step {
            Step::Number(link, _) if has_cells => link.add_log_mean(placed, values, radii, sums),
            Step::Number(link, _) => link.add_log_pdf(placed, values, sums),
            Step::Label(_) => LabelLink::add_log_probability(probabilities, values, sums),
        }
    }

    /// Makes the values of `step` known to the links after it.
    pub fn record(&mut self, chain: &Chain, step: usize) {
        chain.record(step, &self.values, &mut self.tables, &mut self.spare);
    }

    /// Adds the standardised log density of the route's direct links at every row to `sums`.
    pub fn score(&mut self, Site { strand, route, readings, .. }: Site, sums: &mut [f64]) {
        let chain = strand.chain;
        self.begin(sums.len(), readings.middles.columns());
        for &(index, role) in &route.walk {
            if role == Role::Dependent && route.direct.last() > Some(&index) {
                self.load(&chain.steps()[index], route, readings);
                self.record(chain, index);
            }
        }
        for &index in &route.direct {
            let step = &chain.steps()[index];
            self.load(step, route, readings);
            self.place(step);
            self.observe(step, readings.has_cells[step.column()], sums);
            self.record(chain, index);
        }
    }

    fn load(&mut self, step: &Step, route: &Route, readings: &Readings) {
        let (column, scaling) = (step.column(), step.scaling());
        if let Some(class) = route.assumption(column) {
            return self.values.fill(class);
        }
        lanes::update(&mut self.values, readings.middles.column(column), move |_, z| {
            scaling.apply(z)
        });
        if readings.has_cells[column] {
            let inverse = scaling.spread.recip();
            lanes::update(&mut self.radii, readings.radii.column(column), move |_, radius| {
                radius * inverse
            });
        }
    }

    /// Writes the log of the standardised integrand at each of the `points`.
    ///
    /// `visit` sees each number's link that it includes.
    pub fn walk(
        &mut self,
        Site { strand, route, readings, row, blurs }: Site,
        (points, coordinates): (&Block, Coordinates),
        logs: &mut [f64],
        mut visit: impl FnMut(Visit),
    ) {
        let chain = strand.chain;
        self.begin(logs.len(), readings.middles.columns());
        logs.fill(0.0);
        for &(index, role) in &route.walk {
            let (step, mut radius) = (&chain.steps()[index], 0.0);
            if let Role::Hidden(variable) = role {
                self.place(step);
                self.values.copy_from_slice(points.column(variable));
                if step.label().is_some() {
                    self.choose_classes(route, variable, Some(logs));
                    self.record(chain, index);
                    continue;
                }
                if coordinates != Coordinates::Values {
                    self.placed.restore(&mut self.values);
                    lanes::update(logs, self.placed.log_scales(), |log, stretch| log + stretch);
                }
            } else {
                let value;
                (value, radius) = match route.assumption(step.column()) {
                    Some(class) => (class, 0.0),
                    None => readings.standard(step, row),
                };
                chain.record_repeated(index, value, logs.len(), &mut self.tables, &mut self.spare);
                if role == Role::Known {
                    continue;
                }
                self.place(step);
                let blur = blurs.iter().find(|blur| blur.0 == index);
                if let Some((link, &(_, least))) = step.number().zip(blur) {
                    link.blur(least, &mut self.placed);
                }
                self.values.fill(value);
                self.radii.fill(radius);
            }
            self.observe(step, radius > 0.0, logs);
            if step.number().is_some() {
                visit(Visit {
                    step: index,
                    role,
                    placed: &self.placed,
                    values: &self.values,
                    radius,
                });
            }
            if role != Role::Dependent {
                if strand.coarse[index] && coordinates != Coordinates::Smooth {
                    strand.rounding(index).apply(&mut self.values);
                }
                self.record(chain, index);
            }
        }
    }

    /// Replaces the values, which are a placed label's stand-in residuals, by classes. Adds the
    /// stand-in's log density to any `logs`.
    pub fn choose_classes(&mut self, route: &Route, variable: usize, logs: Option<&mut [f64]>) {
        let student = route.hidden[variable];
        if let Some(logs) = logs {
            lanes::update(
                logs,
                &self.values,
                #[inline(always)]
                move |log, r| log + student.log_pdf(r),
            );
        }
        student.to_unit(&mut self.values);
        lanes::map(&mut self.values, |v| 0.5 + 0.5 * v);
        LabelLink::invert(&self.probabilities, &mut self.values);
    }
}

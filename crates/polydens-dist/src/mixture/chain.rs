//! A product of links, in some order of the columns.

use polydens_basis::{Block, lanes};

use super::{Link, Placed, tabulate_parent};
use crate::Error;

/// How a chain standardises one warped column: `y = (z − centre)/spread`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    /// The `z` that becomes 0.
    pub centre: f64,
    /// The distance that becomes 1.
    pub spread: f64,
}

impl Scaling {
    /// The `y` of `z`.
    #[inline(always)]
    pub fn apply(self, z: f64) -> f64 {
        (z - self.centre) * self.spread.recip()
    }

    /// The `z` of `y`.
    #[inline(always)]
    pub fn invert(self, y: f64) -> f64 {
        y.mul_add(self.spread, self.centre)
    }
}

/// A joint density of warped columns, as each one's link to those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    weight: f64,
    links: Vec<Link>,
    scalings: Vec<Scaling>,
    /// For each link, the highest degree of its column that a later link reads, if any does.
    degrees: Vec<Option<usize>>,
}

impl Chain {
    /// A chain with a `weight` in its member, and one scaling for each link.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or a link reads a column that does not come before it.
    pub fn new(weight: f64, links: Vec<Link>, scalings: Vec<Scaling>) -> Result<Self, Error> {
        Error::unless((1e-100..1e100).contains(&weight), "a chain's weight must be positive")?;
        Error::unless_len("scalings", links.len(), scalings.len())?;
        let sound = |scaling: &Scaling| {
            scaling.centre.abs() < 1e15 && (1e-15..1e15).contains(&scaling.spread)
        };
        Error::unless(
            scalings.iter().all(sound),
            "a chain's scalings must be finite and positive",
        )?;
        let mut degrees = vec![None; links.len()];
        for (step, link) in links.iter().enumerate() {
            link.check()?;
            for factor in link.factors() {
                let parent = links[..step].iter().position(|parent| parent.column == factor.column);
                let parent =
                    parent.ok_or(Error::Malformed("a link's parents must come before it"))?;
                degrees[parent] = degrees[parent].max(Some(factor.degree));
            }
        }
        Ok(Self { weight, links, scalings, degrees })
    }

    /// Its share of its member, up to scale.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The links, in order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Each link's scaling.
    pub fn scalings(&self) -> &[Scaling] {
        &self.scalings
    }

    /// Makes the standardised `values` of link `step` known to the links after it.
    pub fn record(&self, step: usize, values: &[f64], tables: &mut [Block], spare: &mut Block) {
        if let Some(degree) = self.degrees[step] {
            tabulate_parent(values, degree, &mut tables[self.links[step].column], spare);
        }
    }

    /// Records one standardised `value` of link `step` for each of `rows` rows.
    pub(super) fn record_repeated(
        &self,
        step: usize,
        value: f64,
        rows: usize,
        tables: &mut [Block],
        spare: &mut Block,
    ) {
        if let Some(degree) = self.degrees[step] {
            let table = &mut tables[self.links[step].column];
            tabulate_parent(&[value], degree, spare, table);
            table.broadcast(rows, spare);
        }
    }

    /// Adds link `step`'s log density at the `warped` values to `sums`, and records them.
    ///
    /// Its parents must be recorded already. `tables` has a block for each column.
    pub fn observe(
        &self,
        step: usize,
        warped: &[f64],
        sums: &mut [f64],
        tables: &mut [Block],
        (placed, [values, spare]): (&mut Placed, &mut [Block; 2]),
    ) {
        let (link, scaling) = (&self.links[step], self.scalings[step]);
        values.reshape(warped.len(), 1);
        lanes::update(values.column_mut(0), warped, move |_, z| scaling.apply(z));
        link.place(warped.len(), tables, placed);
        link.add_log_pdf(placed, values.column(0), sums);
        let log_spread = scaling.spread.ln();
        lanes::map(sums, move |sum| sum - log_spread);
        self.record(step, values.column(0), tables, spare);
    }
}

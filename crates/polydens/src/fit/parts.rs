//! Choosing the references of a sketch for a table whose parts are in different places.

use polydens_estimate::{Extent, Scan, Survey};

use super::Setup;
use crate::{Options, Result, Sketch, Source};

/// Plans the [`Sketch`] of a table in parts, with the references that it would get in one piece.
///
/// ```
/// use polydens::{Options, Parts, Sketch, Table};
///
/// let depths = [1.2, 3.4, 2.2, 2.9, 4.1, 2.8, 3.3];
/// let tables = [Table::new([("depth", &depths[..4])])?, Table::new([("depth", &depths[4..])])?];
/// let parts = Parts::new(&tables[0], &Options::default())?;
///
/// let counts = [parts.look(&tables[0], &[])?, parts.look(&tables[1], &[])?].map(|l| l.extent.rows);
/// let wanted = parts.positions(&counts);
/// let looks = [parts.look(&tables[0], &wanted[0])?, parts.look(&tables[1], &wanted[1])?];
/// let mut sketch = parts.template(&looks)?;
/// for table in &tables {
///     sketch.merge(&Sketch::like(&sketch, table, None)?)?;
/// }
///
/// let whole = Sketch::new(&Table::new([("depth", &depths)])?, &Options::default())?;
/// assert_eq!(sketch.info(), whole.info());
/// # Ok::<(), polydens::Error>(())
/// ```
#[derive(Debug)]
pub struct Parts {
    setup: Setup,
    options: Options,
}

/// What one pass shows of a part's usable rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// Their number, weight and ranges.
    pub extent: Extent,
    /// The values, and then the weight, of each row that was wanted.
    pub sampled: Vec<Vec<f64>>,
}

impl Parts {
    /// Chooses the columns and their kinds by the table's first rows, its `head`.
    ///
    /// # Errors
    ///
    /// If the options are wrong, or no column can be sketched.
    pub fn new(head: &impl Source, options: &Options) -> Result<Self> {
        Ok(Self { setup: Setup::for_sketch(head, options)?, options: options.clone() })
    }

    /// Whether some reference has to be fitted. If not, the template needs no looks.
    pub fn needs_looks(&self) -> bool {
        self.setup.needs_survey()
    }

    /// Counts the usable rows of `part`, and keeps those at the ascending positions `wanted`.
    ///
    /// # Errors
    ///
    /// As [`Sketch::like`].
    pub fn look(&self, part: &impl Source, wanted: &[u64]) -> Result<Look> {
        let (mut extent, mut sampled) = (Extent::new(self.setup.kinds.names.len()), Vec::new());
        self.setup.rows(part, &self.options)?.scan(&mut |rows| {
            let first = extent.rows;
            extent.add(rows)?;
            let here = wanted.iter().filter(|position| (first..extent.rows).contains(position));
            sampled.extend(here.map(|at| rows.weighted_row((at - first) as usize).collect()));
            Ok(())
        })?;
        Ok(Look { extent, sampled })
    }

    /// The rows that are wanted from each part, given each one's number of usable rows.
    pub fn positions(&self, counts: &[u64]) -> Vec<Vec<u64>> {
        let all = Survey::positions(counts.iter().sum(), self.options.seed);
        let (mut rest, mut first) = (all.as_slice(), 0);
        let of_part = |count: &u64| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&at| at < first + count));
            let own = own.iter().map(|at| at - first).collect();
            first += count;
            own
        };
        counts.iter().map(of_part).collect()
    }

    /// A sketch of no rows, [like](Sketch::like) which every part is to be sketched.
    ///
    /// # Errors
    ///
    /// If the `looks` are not of all parts at their [`positions`](Self::positions), or as
    /// [`Sketch::new`].
    pub fn template(&self, looks: &[Look]) -> Result<Sketch> {
        let mut extent = Extent::new(self.setup.kinds.names.len());
        looks.iter().try_for_each(|look| extent.merge(&look.extent))?;
        let sampled: Vec<_> = looks.iter().flat_map(|look| look.sampled.iter().cloned()).collect();
        let survey = Survey::assemble(extent, &sampled, self.options.seed)?;
        let (axes, terms) = self.setup.fitted(&survey)?;
        Sketch::empty(&self.setup.kinds, axes, terms)
    }
}

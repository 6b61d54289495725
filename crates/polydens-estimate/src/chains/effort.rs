//! How much a fit may spend.

use polydens_dist::mixture::Domain;

use super::sample::Sample;

/// How much time to spend on accuracy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Few, small members.
    Quick,
    /// A model that scores rows about as fast as a Gaussian mixture of 32 components.
    #[default]
    Normal,
    /// Many members, of any size that the rows support.
    Thorough,
}

/// What an [`Effort`] allows on a table of some size.
pub(super) struct Budget {
    pub pilots: usize,
    pub pilot_rows: usize,
    /// The turns of holding some rows out.
    pub folds: usize,
    pub members: usize,
    /// How often a member's rows are shared out again by its own chains.
    pub refits: usize,
    /// The most parts in one member.
    pub parts: usize,
    /// The [`cost`] that a model may have for nothing.
    pub allowance: f64,
    /// The held-out log density that each doubling of the cost beyond that must gain.
    pub doubling_price: f64,
}

impl Budget {
    pub const MOST_FOLDS: usize = 5;
}

/// The time to score a row, in bare links, by so many links with so many terms and factors in all.
pub(super) fn cost(links: f64, terms_and_factors: f64) -> f64 {
    links + terms_and_factors / 38.0
}

impl Effort {
    pub(super) fn budget(self, sample: &Sample) -> Budget {
        let (rows, columns, is_conditional) =
            (sample.len(), sample.varying.len(), sample.response.is_some());
        // A member takes time in proportion to this, so a small table can afford more of them.
        let work = (rows * columns * columns).max(1);
        let folds = (1 + 60_000 / work).min(Budget::MOST_FOLDS);
        // A Gaussian mixture's conditional takes two passes. It would need a column for each class,
        // and few rows gain most by averaging.
        let passes = if is_conditional { 2.0 } else { 1.0 };
        let width = |&j: &usize| match &sample.layouts[j].domain {
            Domain::Labels(labels) => labels.classes() - 1,
            _ => 1,
        };
        let bare = |columns: usize| 140.0 + 36.0 * columns as f64;
        let widening = bare(sample.varying.iter().map(width).sum()) / bare(columns);
        let averaging = (widening.powi(2) + (2500.0 / rows as f64).powi(2)).min(12.0 / passes);
        let allowance = bare(columns) * passes * averaging;
        let parts = |cost: f64| (0.55 * cost) as usize / columns.max(4);
        match self {
            Self::Quick => Budget {
                pilots: 6,
                pilot_rows: 1500,
                folds: folds.min(2),
                members: 2,
                refits: 0,
                parts: parts(0.25 * allowance),
                allowance: 0.5 * allowance,
                doubling_price: 1.0,
            },
            Self::Normal => Budget {
                pilots: if folds > 2 { 18 } else { 12 },
                pilot_rows: (300_000 * rows / work).max(3000).max(rows / 6),
                folds,
                members: (1_500_000 / work).clamp(3, 20),
                refits: (50 / columns.pow(2).max(1)).clamp(usize::from(widening > 1.0), 2),
                parts: parts(0.45 * allowance / averaging.sqrt()),
                allowance,
                // Other conditional estimators come close, so there accuracy may buy some time.
                doubling_price: if is_conditional { 0.07 } else { 1.0 },
            },
            Self::Thorough => Budget {
                pilots: 18,
                pilot_rows: 20_000,
                folds,
                members: 24,
                refits: 2,
                parts: 512 / columns.max(4),
                allowance: 50.0 * allowance,
                doubling_price: 0.0,
            },
        }
    }

    /// The [`Survey`](crate::Survey) sample limit that suits this effort and so many `columns`.
    pub fn sample_limit(self, columns: usize) -> usize {
        let cells = match self {
            Self::Quick => 200_000,
            Self::Normal => 1_200_000,
            Self::Thorough => 2_400_000,
        };
        cells / columns.max(8)
    }
}

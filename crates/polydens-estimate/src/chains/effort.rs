//! How much a fit may spend.

/// How much time to spend on accuracy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Few, small members.
    Quick,
    /// A large model only where held-out rows show that it pays.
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
    /// The most links in one member, and in them all.
    pub member_links: usize,
    pub links: usize,
    /// The held-out log density that each doubling of a large model must gain.
    pub doubling_price: f64,
}

impl Budget {
    pub const MOST_FOLDS: usize = 5;
}

impl Effort {
    pub(super) fn budget(self, rows: usize, columns: usize) -> Budget {
        // A member takes time in proportion to this, so a small table can afford more of them.
        let work = (rows * columns * columns).max(1);
        let folds = (1 + 60_000 / work).min(Budget::MOST_FOLDS);
        let links = 400 + 25 * columns;
        match self {
            Self::Quick => Budget {
                pilots: 6,
                pilot_rows: 1500,
                folds: folds.min(2),
                members: 2,
                refits: 0,
                member_links: links / 8,
                links: links / 4,
                doubling_price: 0.0,
            },
            Self::Normal => Budget {
                pilots: if folds > 2 { 18 } else { 12 },
                pilot_rows: (300_000 * rows / work).max(3000).max(rows / 6),
                folds,
                members: (1_500_000 / work).clamp(3, 10),
                refits: (50 / columns.pow(2).max(1)).min(2),
                member_links: links / 3,
                links,
                doubling_price: 0.02,
            },
            Self::Thorough => Budget {
                pilots: 18,
                pilot_rows: 20_000,
                folds,
                members: 16,
                refits: 2,
                member_links: links,
                links: 16 * links,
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

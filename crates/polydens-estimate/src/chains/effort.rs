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

/// What an [`Effort`] allows.
pub(super) struct Budget {
    pub pilots: usize,
    pub members: usize,
    /// The most links in one member, and in them all.
    pub member_links: usize,
    pub links: usize,
    /// The held-out log density that each doubling of a large model must gain.
    pub doubling_price: f64,
}

impl Effort {
    pub(super) fn budget(self) -> Budget {
        let (pilots, members, member_links, links, doubling_price) = match self {
            Self::Quick => (6, 3, 64, 128, 0.0),
            Self::Normal => (12, 10, 256, 1024, 0.02),
            Self::Thorough => (18, 16, 512, 8192, 0.0),
        };
        Budget { pilots, members, member_links, links, doubling_price }
    }

    /// The [`Survey`](crate::Survey) sample limit that suits this effort and so many `columns`.
    pub fn sample_limit(self, columns: usize) -> usize {
        let cells = match self {
            Self::Quick => 200_000,
            Self::Normal => 600_000,
            Self::Thorough => 2_400_000,
        };
        cells / columns.max(8)
    }
}

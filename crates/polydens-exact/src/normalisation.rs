//! Which multiple of each orthogonal polynomial is meant.

use std::fmt;

/// Which multiple of each orthogonal polynomial is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Normalisation {
    /// `E[Pₙ²] = 1` under the probability distribution, and the leading coefficient is positive.
    #[default]
    Orthonormal,
    /// The leading coefficient is 1.
    Monic,
    /// A named family's usual form, as in SciPy and SymPy: Legendre's `Pₙ(1) = 1`, for example.
    /// On another interval the values move with the points.
    Textbook,
}

impl Normalisation {
    /// Every normalisation.
    pub const ALL: [Self; 3] = [Self::Orthonormal, Self::Monic, Self::Textbook];

    fn name(self) -> &'static str {
        match self {
            Self::Orthonormal => "orthonormal",
            Self::Monic => "monic",
            Self::Textbook => "textbook",
        }
    }
}

impl fmt::Display for Normalisation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[cfg(feature = "rational")]
impl std::str::FromStr for Normalisation {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            let allowed = "orthonormal, monic or textbook";
            crate::Error::parameter("the normalisation", format!("{text:?}"), allowed)
        })
    }
}

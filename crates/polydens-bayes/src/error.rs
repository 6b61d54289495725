//! What the models and the sampler refuse.

/// A posterior that cannot be set up or sampled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A draw does not make a distribution.
    #[error(transparent)]
    Distribution(#[from] polydens_dist::Error),
    /// A setting is out of range.
    #[error("{what} is {found}, but must be from {least} to {most}")]
    Setting {
        /// Which setting.
        what: &'static str,
        /// Its value.
        found: f64,
        /// The least value allowed.
        least: f64,
        /// The greatest value allowed.
        most: f64,
    },
    /// The rows or a draw do not suit the model.
    #[error("{0}")]
    Mismatch(&'static str),
    /// The likelihood or its information overflows.
    #[error("the posterior overflows on these rows; try a lower order, or bounded references")]
    Overflow,
}

impl Error {
    pub(crate) fn unless(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Mismatch(rule)) }
    }

    pub(crate) fn unless_within(
        what: &'static str,
        found: f64,
        (least, most): (usize, usize),
    ) -> Result<(), Self> {
        let (least, most) = (least as f64, most as f64);
        if (least..=most).contains(&found) {
            Ok(())
        } else {
            Err(Self::Setting { what, found, least, most })
        }
    }
}

//! One column of a chain: a number or a label.

use super::{Domain, Factor, LabelLink, Link, Polynomial};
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
    /// Changes nothing.
    pub const IDENTITY: Self = Self { centre: 0.0, spread: 1.0 };

    /// The `y` of `z`.
    #[inline(always)]
    pub fn apply(self, z: f64) -> f64 {
        (z - self.centre) * self.spread.recip()
    }

    /// The `z` of `y`.
    #[inline(always)]
    pub fn invert(self, y: f64) -> f64 {
        y * self.spread + self.centre
    }
}

/// One column of a chain, given those before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// A number, which its link sees warped and then standardised.
    Number(Link, Scaling),
    /// A label, which its link sees as a class.
    Label(LabelLink),
}

impl Step {
    pub(super) fn check(&self) -> Result<(), Error> {
        let Scaling { centre, spread } = self.scaling();
        let sound = centre.abs() < 1e15 && (1e-15..1e15).contains(&spread);
        Error::unless(sound, "a chain's scalings must be finite and positive")?;
        match self {
            Self::Number(link, _) => link.check(),
            Self::Label(link) => link.check(),
        }
    }

    /// Puts the link's terms in the order in which they are summed fastest.
    pub(super) fn arrange(&mut self) {
        match self {
            Self::Number(Link { location, log_scale, series, .. }, _) => {
                [location, log_scale, series].into_iter().for_each(Polynomial::arrange);
            }
            Self::Label(link) => link.log_odds.arrange(),
        }
    }

    /// The column.
    pub fn column(&self) -> usize {
        match self {
            Self::Number(link, _) => link.column,
            Self::Label(link) => link.column,
        }
    }

    /// How the column is standardised; a label's class is left as it is.
    pub fn scaling(&self) -> Scaling {
        match self {
            Self::Number(_, scaling) => *scaling,
            Self::Label(_) => Scaling::IDENTITY,
        }
    }

    /// The link, if the column is a number.
    pub fn number(&self) -> Option<&Link> {
        if let Self::Number(link, _) = self { Some(link) } else { None }
    }

    /// The link, if the column is a label.
    pub fn label(&self) -> Option<&LabelLink> {
        if let Self::Label(link) = self { Some(link) } else { None }
    }

    /// Every factor that the link reads.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        let of_label = self.label().into_iter().flat_map(|link| link.log_odds.factors());
        self.number().into_iter().flat_map(Link::factors).chain(of_label)
    }

    /// How many terms the link has.
    pub fn terms(&self) -> usize {
        match self {
            Self::Number(Link { location, log_scale, series, .. }, _) => {
                location.terms.len() + log_scale.terms.len() + series.terms.len()
            }
            Self::Label(link) => link.log_odds.terms.len(),
        }
    }

    /// Whether the column, as a parent, has a factor of this `degree`.
    pub(super) fn offers(&self, degree: usize) -> bool {
        match self {
            Self::Number(..) => degree <= Factor::MAX_DEGREE,
            Self::Label(link) => (1..link.classes).contains(&degree),
        }
    }

    /// Whether it is the kind of step that `domain` needs.
    pub(super) fn suits(&self, domain: &Domain) -> bool {
        match (self, domain) {
            (Self::Number(..), Domain::Range { .. }) => true,
            (Self::Label(link), Domain::Labels(labels)) => link.classes == labels.classes(),
            _ => false,
        }
    }
}

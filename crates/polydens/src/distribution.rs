//! The kinds of distribution that a model can hold, behind one set of questions.

use polydens_dist::mixture::{self, Domain, Link, Mixture};
use polydens_dist::{Ensemble, Error, Series, Summary, Workspace};
use rand::Rng;

#[derive(Clone, Debug)]
pub(crate) enum Distribution {
    Series(Series),
    Mixture(Mixture),
    Ensemble(Ensemble),
}

/// The plan of one question to a series or an ensemble, or to a mixture of chains.
#[derive(Clone, Debug)]
pub(crate) enum Either<S, M> {
    Series(S),
    Mixture(M),
}

pub(crate) type Density = Either<polydens_dist::Density, mixture::Density>;
pub(crate) type Cumulative = Either<polydens_dist::Cumulative, mixture::Cumulative>;
pub(crate) type Conditional = Either<polydens_dist::Conditional, mixture::Conditional>;
pub(crate) type Sampler = Either<polydens_dist::Sampler, mixture::Sampler>;

/// Makes the same call on either kind of plan or, with `plan`, on any distribution.
macro_rules! either {
    (plan $self:ident.$($call:tt)*) => {
        match $self {
            Distribution::Series(series) => series.$($call)*.map(Either::Series),
            Distribution::Ensemble(ensemble) => ensemble.$($call)*.map(Either::Series),
            Distribution::Mixture(mixture) => mixture.$($call)*.map(Either::Mixture),
        }
    };
    ($self:ident.$($call:tt)*) => {
        match $self {
            Either::Series(series) => series.$($call)*,
            Either::Mixture(mixture) => mixture.$($call)*,
        }
    };
}

impl Distribution {
    /// The least and greatest finite value of `column` that is within its bounds.
    pub fn support(&self, column: usize) -> (f64, f64) {
        match self {
            Self::Series(series) => series.axes()[column].finite_support(),
            Self::Ensemble(ensemble) => ensemble.draws()[0].axes()[column].finite_support(),
            Self::Mixture(mixture) => match mixture.domains()[column] {
                Domain::Range { low, high, .. } => (low.max(f64::MIN), high.min(f64::MAX)),
                Domain::Labels(_) | Domain::Constant(_) => (f64::MIN, f64::MAX),
            },
        }
    }

    pub fn response(&self) -> Option<usize> {
        match self {
            Self::Series(_) => None,
            Self::Mixture(mixture) => mixture.response(),
            Self::Ensemble(ensemble) => Some(ensemble.response()),
        }
    }

    /// A posterior's draws, each on its own.
    pub fn draws(&self) -> Result<Vec<Self>, Error> {
        match self {
            Self::Series(_) => Ok(Vec::new()),
            Self::Mixture(mixture) => {
                let alone = |link: &Link| mixture.with_response_links([link.clone()]);
                mixture.response_links().map(|link| alone(link).map(Self::Mixture)).collect()
            }
            Self::Ensemble(ensemble) => Ok(ensemble.split().map(Self::Ensemble).collect()),
        }
    }

    pub fn density(&self, of: &[usize], given: &[usize]) -> Result<Density, Error> {
        either!(plan self.density(of, given))
    }

    pub fn cumulative(&self, of: &[usize], given: &[usize]) -> Result<Cumulative, Error> {
        either!(plan self.cumulative(of, given))
    }

    pub fn conditional(&self, column: usize, given: &[usize]) -> Result<Conditional, Error> {
        either!(plan self.conditional(column, given))
    }

    pub fn sampler(&self, of: &[usize], given: &[usize]) -> Result<Sampler, Error> {
        either!(plan self.sampler(of, given))
    }
}

impl Density {
    pub fn log_pdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        either!(self.log_pdf(points, out, workspace))
    }

    pub fn pdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        either!(self.pdf(points, out, workspace))
    }
}

impl Cumulative {
    pub fn cdf(
        &self,
        points: &[&[f64]],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        either!(self.cdf(points, out, workspace))
    }
}

impl Conditional {
    pub fn quantiles(
        &self,
        points: &[&[f64]],
        probabilities: &[f64],
        out: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        either!(self.quantiles(points, probabilities, out, workspace))
    }

    pub fn summaries(
        &self,
        points: &[&[f64]],
        mass: f64,
        out: &mut [Summary],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        either!(self.summaries(points, mass, out, workspace))
    }
}

impl Sampler {
    pub fn fill<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
        columns: &mut [impl AsRef<[f64]> + AsMut<[f64]>],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        either!(self.fill(rng, columns, workspace))
    }
}

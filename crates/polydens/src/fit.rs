//! Fitting a model to rows.

mod auto;
mod bayes;
mod bounds;
mod kinds;
mod known;
mod moments;
mod options;
mod parts;
mod setup;
mod sketch;
mod usable;

pub use self::bounds::Bounds;
use self::kinds::Kinds;
pub use self::known::{KnownMoments, fit_moments};
pub use self::options::{BayesOptions, Effort, Kind, Method, Options, Prior, ReferenceChoice};
pub use self::parts::{Look, Parts};
use self::setup::Setup;
pub use self::sketch::{Sketch, SketchInfo, fit_sketch};
use self::usable::UsableRows;
use crate::{Error, Model, Result, Source};

/// Fits a distribution to the rows of `source`, which is read a few times and never held whole.
///
/// Each column's kind is detected, and row numbers, identifiers and free text are set aside. The
/// moment estimator also leaves out labels, and rows with gaps. The model's [`info`](Model::info)
/// tells of all these.
///
/// # Errors
///
/// If the options are wrong, a cell is infinite or out of bounds, a weight is negative or missing,
/// the moment estimator has a constant column's reference to fit, or fewer than two rows can be used.
///
/// ```
/// use polydens::{Options, Table};
///
/// let table = Table::new([("share", vec![0.2, 0.7, 1.5])])?;
/// let options = Options { bounds: vec![("share".into(), "0:1".parse()?)], ..Options::default() };
/// let refusal = polydens::fit(&table, &options).unwrap_err();
/// assert_eq!(refusal.to_string(), r#"row 3, column "share": 1.5 is outside the bounds [0, 1]"#);
/// # Ok::<(), polydens::Error>(())
/// ```
pub fn fit(source: &impl Source, options: &Options) -> Result<Model> {
    fit_with_progress(source, options, &|_, _| ())
}

/// Told, from any thread, how many of how many steps of a long fit are done. It may be told the same
/// again, as a sign of life.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Does [`fit`], and reports its progress.
///
/// # Errors
///
/// As [`fit`].
pub fn fit_with_progress(
    source: &impl Source,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Model> {
    fit_rows(source, options, None, progress)
}

/// Does [`fit`] under the Bayesian bootstrap: each row's weight is multiplied by an exponential draw.
///
/// The models of different `replicate`s vary as fits to new samples would. One
/// [random completion](crate::Imputer::random) from each is a multiple imputation to which Rubin's
/// rules apply.
///
/// # Errors
///
/// As [`fit`].
pub fn fit_bootstrap(source: &impl Source, options: &Options, replicate: u64) -> Result<Model> {
    fit_bootstrap_with_progress(source, options, replicate, &|_, _| ())
}

/// Does [`fit_bootstrap`], and reports its progress.
///
/// # Errors
///
/// As [`fit`].
pub fn fit_bootstrap_with_progress(
    source: &impl Source,
    options: &Options,
    replicate: u64,
    progress: Progress<'_>,
) -> Result<Model> {
    fit_rows(source, options, Some(replicate), progress)
}

fn fit_rows(
    source: &impl Source,
    options: &Options,
    replicate: Option<u64>,
    progress: Progress<'_>,
) -> Result<Model> {
    let method = options.method_for_rows()?;
    // From inside the pool, handing out each batch does not have to wake a thread and wait for it.
    rayon::scope(|_| {
        // A bare series takes its columns as the moment estimator does.
        let columns_as =
            if method == Method::Bayes && options.is_bare() { Method::Moments } else { method };
        let setup = Setup::for_source(source, options, columns_as)?;
        let mut rows = setup.rows(source, options)?.with_any_weight_unit();
        if let Some(replicate) = replicate {
            rows = rows.bootstrapped(options.seed, replicate);
        }
        match method {
            Method::Auto => auto::fit(&setup, &rows.keeping_gaps(), options, progress),
            Method::Moments => moments::fit(&setup, &rows, options),
            Method::Bayes => bayes::fit(&setup, rows, options, progress),
        }
    })
}

impl From<polydens_estimate::Error> for Error {
    fn from(error: polydens_estimate::Error) -> Self {
        use polydens_estimate::Error as Fit;
        match error {
            Fit::Basis(_)
            | Fit::Series(polydens_dist::Error::Basis(_))
            | Fit::Splits(_)
            | Fit::NotSketched(_)
            | Fit::TooLargeToSquare { .. }
            | Fit::TooManyMoments { .. } => Self::usage(error),
            _ => Self::Data(error.to_string()),
        }
    }
}

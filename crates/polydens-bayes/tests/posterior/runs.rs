//! What a run promises besides its distribution.

use polydens_bayes::{Draw, LinkModel, Settings, Terms};
use polydens_dist::mixture::Recording;
use rayon::ThreadPoolBuilder;

use crate::cases::{OPEN, UNIFORM, labelled, leaning, sample, series_model, slices, start};

#[test]
fn the_draws_do_not_depend_on_the_threads() {
    let terms = Terms::Varying { degree: 4, penalty: 0.0 };
    let model = LinkModel::new(&start(OPEN, Recording::Continuous), &terms).unwrap();
    let posterior = model.posterior(&slices(&labelled(150)), &[1.0; 150]).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sample(&posterior, 50))
    });
    assert!(one == three);
    assert!(one.chains[0] != one.chains[1]);
}

#[test]
fn a_short_run_has_not_converged_and_the_default_has() {
    let model = series_model(&[UNIFORM; 2], 4, None);
    let posterior = model.posterior(&slices(&leaning(400)), &[1.0; 400]).unwrap();
    assert!(!sample(&posterior, 10).convergence.is_reached());
    assert!(posterior.sample(&Settings::default(), &|_, _| ()).unwrap().convergence.is_reached());
}

#[test]
fn unsuitable_rows_draws_and_settings_are_refused() {
    let model = series_model(&[UNIFORM; 2], 2, None);
    assert!(model.posterior(&[&[0.0]], &[1.0]).is_err());
    assert!(model.posterior(&[&[0.0], &[]], &[1.0]).is_err());
    assert!(model.posterior(&[&[0.0], &[f64::NAN]], &[1.0]).is_err());
    assert!(model.posterior(&[&[0.0], &[0.0]], &[-1.0]).is_err());

    let posterior = model.posterior(&[&[0.0], &[0.0]], &[1.0]).unwrap();
    let stray = Draw { terms: vec![9], coefficients: vec![0.0], reference: 0 };
    assert!(posterior.log_density(&stray).is_err() && model.series(&[&stray]).is_err());
    let refusal = posterior.sample(&Settings { chains: 0, ..Settings::default() }, &|_, _| ());
    assert_eq!(
        refusal.unwrap_err().to_string(),
        "the number of chains is 0, but must be from 1 to 64"
    );
}

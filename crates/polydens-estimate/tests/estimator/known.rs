//! References and densities from known moments.

use polydens_basis::{Axis, Family, GaussRule, Law};
use polydens_dist::Workspace;
use polydens_estimate::{Choice, fit_known};
use polydens_exact::Moments;

use crate::cases::assert_close;

/// One column's moments, from the first.
fn sequence(values: &[&str]) -> Moments {
    Moments::parse(1, values.iter().enumerate().map(|(k, value)| (vec![k + 1], value))).unwrap()
}

#[test]
fn a_references_own_mean_and_variance_give_it_back() {
    let open = f64::INFINITY;
    for (choice, support, moments, expected) in [
        (Choice::Beta(None), (1.0, 6.0), ["3", "10"], "beta(2, 3) on [1, 6]"),
        (Choice::Gamma(None), (1.0, open), ["7", "61"], "gamma(3, 2) from 1"),
        (Choice::Normal(None), (-open, open), ["-1", "10"], "normal(-1, 3)"),
    ] {
        let axis = choice.fit_to_moments(support, &sequence(&moments), 0).unwrap();
        assert_eq!(format!("{:.10}", axis.law()), expected);
    }
}

#[test]
fn a_true_density_has_the_moments_that_it_was_given() {
    // Those of the density (x − 1)/2.
    let moments = sequence(&["7/3", "17/3", "71/5"]);
    let axes = [Axis::new(Law::Uniform { low: 1.0, high: 3.0 }).unwrap()];
    let density =
        fit_known(&moments, &axes, None, false).unwrap().series.density(&[0], &[]).unwrap();
    let rule = GaussRule::of_family_on(Family::Legendre, [1.0, 3.0], 140).unwrap();
    let pdf = |x: f64| {
        let mut log = [0.0];
        density.log_pdf(&[&[x]], &mut log, &mut Workspace::default()).unwrap();
        log[0].exp()
    };
    for (power, expected) in (0..).zip([1.0, 7.0 / 3.0, 17.0 / 3.0, 71.0 / 5.0]) {
        assert_close(2.0 * rule.mean(|x| x.powi(power) * pdf(x)), expected, 1e-10);
    }
}

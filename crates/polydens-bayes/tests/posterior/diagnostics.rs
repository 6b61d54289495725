//! R-hat and the effective sizes, against ArviZ.

use polydens_bayes::Convergence;

/// Four autoregressions, from Lehmer's generator, each shifted and stretched more than the last.
fn chains(
    (memory, shift, stretch, length, has_ties): (f64, f64, f64, usize, bool),
) -> [Vec<f64>; 4] {
    let mut state = 1_u64;
    [0.0, 1.0, 2.0, 3.0].map(|chain| {
        let mut value = 0.0;
        let step = |_| {
            state = state * 48_271 % 2_147_483_647;
            value = memory * value + state as f64 / 2_147_483_647.0 - 0.5;
            let x: f64 = value * (1.0 + stretch * chain) + shift * chain;
            if has_ties { (4.0 * x).floor() } else { x }
        };
        (0..length).map(step).collect()
    })
}

/// The figures are those of ArviZ 0.23.4's `rhat` and `ess` on the same numbers.
#[test]
fn the_figures_are_those_of_arviz() {
    for (recipe, recorded) in [
        ((0.0, 0.0, 0.0, 200, false), [1.0009215, 748.4016, 736.4061]),
        ((0.9, 0.0, 0.0, 301, false), [1.0621670, 62.7716, 195.8096]),
        ((-0.6, 0.0, 0.0, 200, false), [1.0036645, 2322.4720, 759.6225]),
        ((0.5, 0.3, 0.0, 200, false), [1.4519408, 8.2801, 64.1982]),
        ((0.3, 0.0, 1.0, 200, false), [1.1883501, 446.1499, 115.1831]),
        ((0.7, 0.0, 0.0, 200, true), [1.0037837, 140.2249, 301.2110]),
    ] {
        let found = Convergence::of(&crate::cases::slices(&chains(recipe))).unwrap();
        let figures = [found.r_hat, found.bulk_size, found.tail_size];
        let agrees =
            figures.iter().zip(recorded).all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 1e-5);
        assert!(agrees, "{recipe:?}: {figures:?}, not {recorded:?}");
    }
}

#[test]
fn chains_that_never_move_have_not_converged() {
    assert_eq!(Convergence::of(&[&[1.0; 20], &[1.0; 20]]), None);
    assert!(!Convergence::of(&[&[1.0; 400], &[2.0; 400]]).unwrap().is_reached());
    assert!(!Convergence::worst([]).is_reached());
}

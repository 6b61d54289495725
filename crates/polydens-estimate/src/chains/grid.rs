//! Finding the grid that a column was recorded on.

use num_integer::Integer;
use polydens_dist::mixture::Grid;

/// Up to this many decimals are kept however fine they are: nobody wants a price to the nanocent.
const PLAIN_DECIMALS: u32 = 3;
const MOST_DECIMALS: u32 = 18;
/// Any other grid counts only if the values span fewer of its steps.
const MOST_STEPS: f64 = 1e5;
/// How far a value may miss the grid, as a share of a step.
const STEP_MISS: f64 = 1e-3;
/// The same as a share of itself, which allows for a passage through single precision.
const OWN_MISS: f64 = 2e-7;
/// Below this, a float tells a whole number from its neighbours with room to spare.
const EXACT: f64 = (1u64 << 51) as f64;

/// The coarsest grid through the `distinct`, ascending values of so many `rows`, if they have one.
pub(super) fn find_grid(distinct: &[f64], rows: usize) -> Option<Grid> {
    let is_tied = 10 * distinct.len() < 9 * rows;
    decimal(distinct, is_tied).or_else(|| rescaled(distinct).filter(|_| is_tied))
}

/// The grid of values that were written with a fixed number of decimals.
fn decimal(distinct: &[f64], is_tied: bool) -> Option<Grid> {
    let numerators = |decimals: u32| {
        let numerator = |&value: &f64| {
            let scaled = value * 10u64.pow(decimals) as f64;
            let is_whole =
                (scaled - scaled.round()).abs() <= STEP_MISS.min(OWN_MISS * scaled.abs());
            (is_whole && scaled.abs() < EXACT).then_some(scaled.round() as i64)
        };
        Some((decimals, distinct.iter().map(numerator).collect::<Option<Vec<i64>>>()?))
    };
    let (decimals, numerators) = (0..=MOST_DECIMALS).find_map(numerators)?;
    let common = numerators.iter().fold(0, |step: i64, other| step.gcd(&(other - numerators[0])));
    // A few values share a factor by chance.
    let step = if is_tied || distinct.len() > 8 { common.max(1) } else { 1 };
    let steps = (numerators[numerators.len() - 1] - numerators[0]) / step;
    let is_wanted = common > 0 && (decimals <= PLAIN_DECIMALS || (steps as f64) < MOST_STEPS);
    Grid::new(numerators[0] % step, step as u64, 10u64.pow(decimals)).ok().filter(|_| is_wanted)
}

/// The grid of rounded values that were then put in other units.
fn rescaled(distinct: &[f64]) -> Option<Grid> {
    let (first, last) = (*distinct.first()?, *distinct.last()?);
    let least = distinct.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min)?;
    let steps = ((last - first) / least).round();
    let step = (last - first) / steps;
    let is_on = |value: &f64| {
        let place = (value - first) / step;
        (place - place.round()).abs() <= STEP_MISS
    };
    let bits = (0.25 * EXACT / first.abs().max(last.abs())).log2().floor().min(63.0);
    let unit = bits.exp2();
    let is_held = bits >= 0.0 && step * unit * STEP_MISS > steps;
    let grid = Grid::new((first * unit).round() as i64, (step * unit).round() as u64, unit as u64);
    grid.ok().filter(|_| is_held && steps < MOST_STEPS && distinct.iter().all(is_on))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(values: &[f64], rows: usize) -> Option<f64> {
        find_grid(values, rows).map(|grid| grid.step())
    }

    #[test]
    fn grids_are_found_as_people_and_programs_write_them() {
        assert_eq!(step(&[169.9, 170.1, 170.2], 3), Some(0.1));
        assert_eq!(step(&[2700.0, 2725.0, 3050.0], 30), Some(25.0));
        assert_eq!(step(&[2700.0, 2725.0, 3050.0], 3), Some(1.0));
        assert_eq!(step(&[0.1, 0.1 + 0.2, f64::from(170.1_f32)], 3), Some(0.1));
        let inches = [60.0, 61.0, 63.0, 70.0].map(|inches| inches / 39.37);
        assert!((step(&inches, 40).unwrap() * 39.37 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn measured_values_have_none() {
        let values: Vec<f64> = (1..50).map(|k| f64::from(k).sqrt()).collect();
        for scale in [1.0, 1e-12, 1e12] {
            let scaled: Vec<f64> = values.iter().map(|value| value * scale).collect();
            assert_eq!(step(&scaled, 500), None);
        }
    }
}

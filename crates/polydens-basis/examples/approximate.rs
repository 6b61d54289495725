//! Expands `eˣ` on [0, 2] in Legendre polynomials, then differentiates and integrates the series.

use polydens_basis::{Error, Family, GaussRule, Normalisation, Polynomials};

const INTERVAL: [f64; 2] = [0.0, 2.0];
const DEGREE: usize = 14;

fn main() -> Result<(), Error> {
    let legendre = Polynomials::on(Family::Legendre, INTERVAL, Normalisation::Orthonormal, DEGREE)?;
    let rule = GaussRule::of_family_on(Family::Legendre, INTERVAL, DEGREE + 1)?;
    let project = |n| rule.mean(|x| x.exp() * legendre.values().at(x)[n]);
    let series: Vec<f64> = (0..=DEGREE).map(project).collect();

    let x = 1.5_f64;
    let value = legendre.values().series_at(&series, x)?;
    let slope = legendre.derivatives().series_at(&series, x)?;
    // Integrals are taken against the uniform density, which is 1/2 here.
    let area = 2.0 * legendre.integrals().series_at(&series, x)?;
    println!("value    {value:.13}, against {:.13}", x.exp());
    println!("slope    {slope:.13}, against {:.13}", x.exp());
    println!("integral {area:.13}, against {:.13}", x.exp_m1());
    Ok(())
}

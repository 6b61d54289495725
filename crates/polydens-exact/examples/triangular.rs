//! Orthonormal polynomials and a Gauss rule for a distribution that no classical family covers.

use polydens_exact::{Error, Measure, Normalisation, Rational, Table};

/// `E[Xᵏ]` for the density `1 − |x|` on (−1, 1).
fn moment(k: u32) -> Rational {
    let numerator = if k.is_multiple_of(2) { 2 } else { 0 };
    Rational::new(numerator.into(), ((k + 1) * (k + 2)).into())
}

fn main() -> Result<(), Error> {
    let triangular = Measure::from_moments((0..=10).map(moment).collect())?;

    let table = Table::new(triangular.basis(Normalisation::Orthonormal, 5)?);
    table.prove()?;
    for (n, row) in table.rows().iter().enumerate() {
        println!("P{n} = {}", row.polynomial);
    }

    let rule = triangular.gauss_rule(5)?;
    println!("\n{:>20} {:>20}", "node", "weight");
    for (node, weight) in rule.nodes.iter().zip(&rule.weights) {
        println!("{node:>20} {weight:>20}");
    }
    Ok(())
}

//! Tables and rules as Rust source, with each number rounded to the nearest `f64`.

use polydens_exact::{GaussRule, Row, Surd, Table, nearest_f64};

pub fn table(table: &Table, subject: &str) -> String {
    let (rows, normalisation) = (table.rows(), table.basis().normalisation());
    let coefficients = |row: &Row| {
        let values: Vec<_> =
            row.polynomial.coefficients().iter().map(Surd::to_f64).map(literal).collect();
        format!("&[{}]", values.join(", "))
    };
    [
        format!("// The {normalisation} polynomials of {subject}, from `polydens table`.\n"),
        array("Each polynomial's coefficients, constant first.", "COEFFICIENTS", "&[f64]", rows.iter().map(coefficients)),
        floats("`ALPHAS[n]` in the monic recurrence `p[n+1] = (x - ALPHAS[n]) p[n] - BETAS[n] p[n-1]`.", "ALPHAS", rows.iter().filter_map(|row| row.alpha.as_ref()).map(nearest_f64)),
        floats("`BETAS[n]` in that recurrence.", "BETAS", rows.iter().map(|row| nearest_f64(&row.beta))),
        floats("The mean of each polynomial's square.", "SQUARED_NORMS", rows.iter().map(|row| nearest_f64(&row.squared_norm))),
    ]
    .join("\n")
}

pub fn rule(rule: &GaussRule, subject: &str) -> String {
    [
        format!("// A Gauss rule for {subject}, from `polydens table`.\n"),
        floats("The nodes, ascending.", "NODES", rule.nodes.iter().copied()),
        floats("The weights, which sum to 1.", "WEIGHTS", rule.weights.iter().copied()),
    ]
    .join("\n")
}

fn floats(comment: &str, name: &str, values: impl Iterator<Item = f64>) -> String {
    array(comment, name, "f64", values.map(literal))
}

fn array(comment: &str, name: &str, kind: &str, items: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = items.map(|item| format!("    {item},\n")).collect();
    // Clippy refuses a literal such as √2 by default.
    let allow = "#[allow(clippy::approx_constant, clippy::large_const_arrays)]";
    format!(
        "/// {comment}\n{allow}\npub const {name}: [{kind}; {}] = [\n{}];\n",
        lines.len(),
        lines.concat()
    )
}

fn literal(value: f64) -> String {
    match value {
        f64::INFINITY => "f64::INFINITY".into(),
        f64::NEG_INFINITY => "f64::NEG_INFINITY".into(),
        _ => format!("{value:?}"),
    }
}

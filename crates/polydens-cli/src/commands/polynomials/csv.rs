//! Tables and rules as CSV. No cell holds a comma or a quote.

use polydens_exact::{GaussRule, Rational, Table};

pub fn table(table: &Table) -> String {
    let count = table.rows().len();
    let powers: String = (0..count).map(|power| format!(",c{power}")).collect();
    let mut text = format!("degree,alpha,beta,squared_norm{powers}\n");
    for (n, row) in table.rows().iter().enumerate() {
        let alpha = row.alpha.as_ref().map(Rational::to_string).unwrap_or_default();
        text += &format!("{n},{alpha},{},{}", row.beta, row.squared_norm);
        text.extend(row.polynomial.coefficients().iter().map(|c| format!(",{c}")));
        text += &",0".repeat(count - 1 - n);
        text += "\n";
    }
    text
}

pub fn rule(rule: &GaussRule) -> String {
    let rows =
        rule.nodes.iter().zip(&rule.weights).map(|(node, weight)| format!("{node:?},{weight:?}\n"));
    format!("node,weight\n{}", rows.collect::<String>())
}

//! Tables and rules as LaTeX, for a document that uses amsmath.

use polydens_exact::{GaussRule, Polynomial, Table};

pub fn table(table: &Table) -> String {
    let rows = || table.rows().iter().enumerate();
    let equations: Vec<_> =
        rows().map(|(n, row)| format!("P_{{{n}}}(x) &= {}", polynomial(&row.polynomial))).collect();
    let constants = rows().map(|(n, row)| {
        let alpha = row.alpha.as_ref().map(number).unwrap_or_default();
        [n.to_string(), alpha, number(&row.beta), number(&row.squared_norm)]
    });
    let constants = array(["n", r"\alpha_n", r"\beta_n", r"\lVert P_n \rVert^2"], constants);
    format!("\\begin{{align*}}\n{}\n\\end{{align*}}\n{constants}", equations.join(" \\\\\n"))
}

pub fn rule(rule: &GaussRule) -> String {
    let rows =
        rule.nodes.iter().zip(&rule.weights).map(|(&node, &weight)| [node, weight].map(float));
    array(["x_i", "w_i"], rows)
}

fn array<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let (columns, heading) = ("r".repeat(N), heading.join(" & "));
    let body = rows.map(|row| row.join(" & ")).collect::<Vec<_>>().join(" \\\\\n");
    format!("\\[\\begin{{array}}{{{columns}}}\n{heading} \\\\ \\hline\n{body}\n\\end{{array}}\\]\n")
}

/// Typesets the plain form, such as `sqrt(5/4) (3 x^2 - 1)`, word by word.
fn polynomial(polynomial: &Polynomial) -> String {
    let word = |word: &str| match word.split_once('^') {
        Some((base, rest)) => {
            let power = rest.trim_end_matches(')');
            format!("{base}^{{{power}}}{}", &rest[power.len()..])
        }
        None => number(word),
    };
    polynomial.to_string().split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Typesets `-3/4` or `sqrt(5/4)`, and leaves anything else as it is.
fn number(plain: impl ToString) -> String {
    let plain = plain.to_string();
    let (sign, size) = plain.split_at(usize::from(plain.starts_with('-')));
    if let Some(square) = size.strip_prefix("sqrt(") {
        format!("{sign}\\sqrt{{{}}}", number(square.trim_end_matches(')')))
    } else if let Some((numerator, denominator)) = size.split_once('/') {
        format!("{sign}\\frac{{{numerator}}}{{{denominator}}}")
    } else {
        plain
    }
}

fn float(value: f64) -> String {
    let plain = format!("{value:?}");
    match plain.split_once('e') {
        Some((digits, exponent)) => format!("{digits} \\times 10^{{{exponent}}}"),
        None => plain,
    }
}

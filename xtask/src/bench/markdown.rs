//! Printing measurements as Markdown.

use super::folder::Split;

/// Prints a row of `cells` for each table that was measured.
pub fn print_table<T, const N: usize>(
    caption: &str,
    headings: [&str; N],
    (splits, results): (&[Split], &[T]),
    cells: impl Fn(&T) -> [String; N],
) {
    println!("\n{caption}\n\n| table | rows × columns | {} |", headings.join(" | "));
    println!("|{}", "---|".repeat(N + 2));
    for (Split { name, train, .. }, result) in splits.iter().zip(results) {
        let (rows, columns) = (train.len(), train.iter().count());
        println!("| {name} | {rows} × {columns} | {} |", cells(result).join(" | "));
    }
}

/// To three significant digits, or a whole number.
pub fn rounded(number: f64) -> String {
    let places = (2.0 - number.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{number:.places$}")
}

/// A peer's time, and its ratio to ours.
pub fn with_ratio(peer: f64, own: f64) -> String {
    format!("{} ({:.2}×)", rounded(peer), peer / own)
}

//! Names, labels and numbers as they are written on the page. The template does the escaping.

use polydens::Meaning;

const LONGEST_NAME: usize = 64;
/// Between these, text of either direction cannot reorder the words around it.
const ISOLATES: [char; 2] = ['\u{2068}', '\u{2069}'];

/// Text from a file, without the characters that would steer the text after it.
pub fn plain(text: &str) -> String {
    let steers = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(char::is_control, " ").replace(steers, "\u{fffd}")
}

/// A column's name or a label.
pub fn name(text: &str) -> String {
    shortened(text, LONGEST_NAME)
}

/// A name of at most `longest` characters. Its middle goes, as long names often differ at the end.
pub fn shortened(text: &str, longest: usize) -> String {
    let mut letters: Vec<char> = plain(text).chars().collect();
    if letters.len() > longest {
        let tail = longest / 3;
        letters.splice(longest - tail - 1..letters.len() - tail, ['…']);
    }
    let short = String::from_iter(letters);
    if text.is_ascii() { short } else { format!("{}{short}{}", ISOLATES[0], ISOLATES[1]) }
}

/// `x` to so many significant `digits`.
pub fn number(x: f64, digits: usize) -> String {
    let x: f64 = format!("{x:.*e}", digits.clamp(1, 17) - 1).parse().unwrap_or(x) + 0.0;
    let (plain, scientific) = (x.to_string(), format!("{x:e}"));
    let is_long = plain.len() > 7 && plain.len() > scientific.len() + 2;
    if is_long { scientific } else { plain }.replace("inf", "∞").replace('-', "−")
}

/// `x` to the digit of `unit`.
pub fn to_nearest(x: f64, unit: f64) -> String {
    let digits = x.abs().log10().floor() - unit.log10().floor() + 1.0;
    if digits < 0.0 { "0".into() } else { number(x, digits as usize) }
}

/// `x` with so many `decimals`, or in short if it is huge.
pub fn decimal(x: f64, decimals: usize) -> String {
    if x.abs() < 1e6 { format!("{x:.decimals$}").replace('-', "−") } else { number(x, 3) }
}

/// A cell, with a number given to the digit of `unit`.
pub fn cell(value: f64, meaning: &Meaning, unit: f64) -> String {
    match meaning {
        _ if value.is_nan() => "empty".into(),
        Meaning::Number => to_nearest(value, unit.min(value.abs() / 100.0)),
        Meaning::Integer => to_nearest(value, 1.0),
        Meaning::Labels(_) => name(&meaning.show(value).to_string()),
        _ => meaning.show(value.round()).to_string(),
    }
}

pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent <= 0.0 => "0%".into(),
        percent if percent < 0.1 => "<0.1%".into(),
        percent if percent < 9.95 || (99.0..99.95).contains(&percent) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// A whole number in groups of three digits.
pub fn count(n: u64) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", count(n / 1000), n % 1000) }
}

/// So many of a thing, such as `1,024 rows`.
pub fn counted(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(n as u64), if n == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let written = [0.1 + 0.2, -1234.56, 2e9, 3e-7, -0.0].map(|x| number(x, 4));
        assert_eq!(written, ["0.3", "−1235", "2e9", "3e−7", "0"]);
        assert_eq!(to_nearest(1e9 + 0.26, 0.5), "1000000000.3");
        assert_eq!(counted(1_002_003, "row"), "1,002,003 rows");
    }

    #[test]
    fn a_name_keeps_its_ends_and_cannot_turn_the_text_around() {
        assert_eq!(shortened("measurement_number_12", 9), "measu…_12");
        assert_eq!(name("a\u{202e}b\n"), "\u{2068}a\u{fffd}b \u{2069}");
    }
}

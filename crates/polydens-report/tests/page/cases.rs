//! Tables to fit, and ways to read a page.

use polydens::{Column, Effort, Meaning, Model, Options, Table};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Names and labels that would be markup if they were not escaped.
pub const AWKWARD: [&str; 5] = [
    "<script>document.title='ran'</script>",
    "\"><img src=\"missing.png\">",
    "a &amp; b </text></svg><hr>",
    "שם (1) مرحبا",
    "an_extremely_long_name_with_nowhere_to_break_it_that_goes_on_and_on_and_on_and_on_to_the_end",
];

/// Nearly normal numbers.
pub fn noise(rows: usize, seed: u64) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..rows).map(|_| (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0).collect()
}

/// `y` is `x` and noise of this `spread`.
pub fn line(rows: usize, spread: f64, seed: u64) -> Table<'static> {
    let x = noise(rows, 2 * seed);
    let y: Vec<f64> =
        x.iter().zip(noise(rows, 2 * seed + 1)).map(|(x, e)| x + spread * e).collect();
    Table::new([("x", x), ("y", y)]).unwrap()
}

/// A column of each kind, with gaps and a wild value.
pub fn mixed(rows: usize) -> Table<'static> {
    let z = noise(rows, 0);
    let of = |seed, value: fn(f64) -> f64| -> Vec<f64> {
        z.iter().zip(noise(rows, seed)).map(|(z, e)| value(z + e)).collect()
    };
    let mut wild = of(1, |x| if x > 2.0 { f64::NAN } else { x });
    wild[6] = 1e9;
    Table::new([
        ("wild", Column::from(wild)),
        ("income", of(2, |x| (9.0 + x).exp()).into()),
        ("rain", of(3, |x| x.max(0.0)).into()),
        ("stars", of(4, |x| (3.0 + x).round().clamp(1.0, 5.0)).into()),
        ("day", Column::new(of(5, |x| (18_800.0 + 200.0 * x).round()), Meaning::Date).unwrap()),
        (
            "size",
            Column::labels(
                of(6, |x| x).iter().map(|&x| Some(if x > 0.0 { "big" } else { "small" })),
            ),
        ),
        ("fixed", vec![7.5; rows].into()),
    ])
    .unwrap()
}

/// Columns with the [`AWKWARD`] names, the first of which has them as labels too.
pub fn awkward(rows: usize) -> Table<'static> {
    let labels = Column::labels((0..rows).map(|row| Some(AWKWARD[row % AWKWARD.len()])));
    let numbers = (1..).map(|seed| {
        let own = noise(rows, seed).into_iter().enumerate();
        Column::from(own.map(|(row, e)| e + (row % AWKWARD.len()) as f64).collect::<Vec<_>>())
    });
    Table::new(AWKWARD.into_iter().zip([labels].into_iter().chain(numbers))).unwrap()
}

pub fn quick() -> Options {
    Options { effort: Some(Effort::Quick), ..Options::default() }
}

pub fn of_response(name: &str) -> Options {
    Options { response: Some(name.into()), ..quick() }
}

/// The options of a short Bayesian fit.
pub fn bayes(name: &str) -> Options {
    let mut options = of_response(name);
    (options.bayes.chains, options.bayes.warmup, options.bayes.draws) =
        (Some(2), Some(30), Some(20));
    options
}

pub fn fit(rows: &Table<'_>, options: &Options) -> Model {
    polydens::fit(rows, options).unwrap()
}

/// The page, which must have no number that failed.
#[track_caller]
pub fn page(model: &Model, rows: Option<&Table<'_>>) -> String {
    let html = polydens_report::page(model, rows.map(|rows| rows as _), 0).unwrap();
    assert!(!html.contains("NaN"), "{html}");
    html
}

/// The text between the first `start` and the next `end`.
#[track_caller]
pub fn between<'a>(html: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = html.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {html}"));
    rest.split_once(end).unwrap().0
}

/// How many charts a section has.
#[track_caller]
pub fn charts(html: &str, section: &str) -> usize {
    between(html, &format!("<section id=\"{section}\">"), "</section>").matches("<svg").count()
}

/// How many rows are drawn as dots.
pub fn dots(html: &str) -> usize {
    html.matches(" r=\"6\"/>").count()
}

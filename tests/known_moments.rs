//! A density from moments alone: the Dirichlet(3, 3, 2) distribution on the unit square.

use crate::harness::{Folder, assert_near};

const FIT: &str = "fit --moments moments.csv --order 2 --bounds x=0:1 --bounds y=0:1 -o model.json";

/// The moments up to order 2 in each column, with `line` given the powers and the fraction.
fn dirichlet(header: &str, line: impl Fn(u32, u32, u32, u32) -> String) -> Folder {
    let rising = |from: u32, count: u32| (from..from + count).product::<u32>();
    let powers = (0..3).flat_map(|i| (0..3).map(move |j| (i, j)));
    let lines = powers.map(|(i, j)| line(i, j, rising(3, i) * rising(3, j), rising(8, i + j)));
    let folder = Folder::new();
    folder.write("moments.csv", format!("{header}\n{}\n", lines.collect::<Vec<_>>().join("\n")));
    folder
}

fn as_fractions() -> Folder {
    dirichlet("x,y,value", |i, j, above, below| format!("{i},{j},{above}/{below}"))
}

#[test]
fn the_signed_series_has_its_exact_values() {
    let with_decimal_commas = dirichlet("x;y;Value", |i, j, above, below| {
        format!("{i}.0;{j};{}", f64::from(above) / f64::from(below)).replace('.', ",")
    });
    for folder in [as_fractions(), with_decimal_commas] {
        folder.run(&format!("{FIT} --method moments --signed"));
        let pdf = folder.pipe("x,y\n0,0\n", "pdf model.json -");
        assert_near(pdf.numbers("pdf")[0], -18.0 / 11.0, 1e-11);
        let cdf = folder.pipe("x,y\n0.5,0.5\n", "cdf model.json -");
        assert_near(cdf.numbers("cdf")[0], 7.0 / 16.0, 1e-12);
        let conditional = folder.pipe("x,y\n0.5,0.25\n", "cdf model.json - --given y");
        assert_near(conditional.numbers("cdf")[0], 32.0 / 49.0, 1e-12);
    }
}

#[test]
fn the_default_form_is_a_true_distribution() {
    let folder = as_fractions();
    folder.run(FIT);
    let points = "x,y\n0,0\n1,1\n1.5,0.5\n";
    let pdf = folder.pipe(points, "pdf model.json -").numbers("pdf");
    assert!(pdf[0] >= 0.0 && pdf[1] >= 0.0 && pdf[2] == 0.0, "{pdf:?}");
    assert_near(folder.pipe(points, "cdf model.json -").numbers("cdf")[1], 1.0, 1e-12);
    assert_near(folder.run("summary model.json --of x").numbers("mean")[0], 3.0 / 8.0, 0.02);
}

#[test]
fn a_faulty_file_of_moments_is_refused() {
    let folder = Folder::new();
    for (text, words) in [
        ("x,y,moment\n0,0,1\n", ["moments.csv", "\"value\""]),
        ("x,y,value\n0,0,1\n0,-1,1/2\n", ["line 3, column \"y\"", "\"-1\" is not a power"]),
        ("x,y,value\n0,0,1\n0,1,1/2\n1,0,half\n", ["moments.csv", "half"]),
    ] {
        folder.write("moments.csv", text);
        folder.refuses(FIT, 1, &words);
    }
}

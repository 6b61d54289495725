//! A Bayesian model's bands and draws, from the command line.

use crate::harness::{Folder, assert_near, mean, pairs};

#[test]
fn bands_and_draws_agree_with_the_plain_answers() {
    let folder = Folder::with_model();
    folder.write("points.csv", pairs(500..503));
    let fit =
        folder.run("fit pairs.csv --response y --chains 2 --draws 10 --warmup 50 -o few.json");
    assert!(fit.stderr.contains("NOT CONVERGED"), "{}", fit.stderr);

    let band = folder.run("pdf few.json points.csv --band 0.9 --append");
    assert_eq!(band.header(), "x,y,pdf,pdf_lower,pdf_upper");
    assert!(band.stderr.contains("have not converged"));
    let draws = folder.run("pdf few.json points.csv --per-draw");
    assert_eq!(draws.header(), "draw,row,pdf");
    assert_eq!((draws.numbers("draw")[21], draws.numbers("row")[21]), (2.0, 2.0));
    for (row, own) in draws.numbers("pdf").chunks(20).enumerate() {
        assert_near(band.numbers("pdf")[row], mean(own), 1e-9);
        assert_eq!(band.numbers("pdf_lower")[row], own.iter().copied().fold(f64::MAX, f64::min));
        assert_eq!(band.numbers("pdf_upper")[row], own.iter().copied().fold(0.0, f64::max));
    }

    let quantiles = folder.run("quantile few.json points.csv --p 0.1,0.9 --band 0.8");
    assert_eq!(quantiles.header(), "q0.1,q0.9,q0.1_lower,q0.1_upper,q0.9_lower,q0.9_upper");
    assert!(quantiles.numbers("q0.1_upper")[2] < quantiles.numbers("q0.9_lower")[2]);
    let summary = folder.run("summary few.json --given x=0.5 --band 0.9");
    assert!(
        (summary.numbers("mean_lower")[0]..summary.numbers("mean_upper")[0])
            .contains(&summary.numbers("mean")[0])
    );
    let sample = folder.run("sample few.json points.csv -n 2 --per-draw");
    assert_eq!((sample.header(), sample.numbers("draw")[119]), ("draw,x,y", 20.0));

    folder.refuses("pdf model.json points.csv --band 0.9", 2, &["method bayes"]);
    folder.refuses("cdf few.json points.csv --band 90", 2, &["between 0 and 1"]);
    folder.refuses(
        "fit penguins.csv --response sex --method bayes -o x.json",
        1,
        &["sex", "numbers"],
    );
}

//! The main job on a real table: fit it, and check the answers against the data and each other.

use crate::harness::{Folder, PENGUINS, assert_near, mean};

const MEASURES: &str = "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g";

fn fitted() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("fit penguins.csv --columns {MEASURES} -o model.json"));
    folder
}

#[test]
fn the_table_fits_as_it_is_and_info_repeats_the_summary() {
    let folder = Folder::new();
    let fit = folder.run("fit penguins.csv -o model.json");
    assert_eq!(fit.stdout, "");
    assert!(fit.stderr.contains("3 labels: Adelie, Gentoo, Chinstrap"), "{}", fit.stderr);
    assert!(fit.stderr.contains("344 (11 with gaps)") && fit.stderr.contains("in steps of 25"));
    assert_eq!(folder.run("sample model.json -n 1").header(), PENGUINS.lines().next().unwrap());

    let info = folder.run("info model.json").stdout;
    assert!(MEASURES.split(',').all(|name| info.contains(name)), "{info}");
    let found = fit.stderr.lines().skip(1).take_while(|line| !line.starts_with("saved:"));
    assert!(info.contains(found.collect::<Vec<_>>().join("\n").trim_end()), "{info}");
    let json = folder.run("info model.json --json").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["method"], "auto");
}

#[test]
fn every_row_is_scored_and_kept() {
    let folder = fitted();
    let scored = folder.run("logpdf model.json penguins.csv --append");
    assert_eq!(scored.stdout.lines().count(), PENGUINS.lines().count());
    for (output, input) in scored.stdout.lines().zip(PENGUINS.lines()) {
        assert_eq!(output.rsplit_once(',').unwrap().0, input);
    }
    assert!(scored.stderr.contains("gap"), "{}", scored.stderr);

    let densities = folder.run("pdf model.json penguins.csv").numbers("pdf");
    for (log_density, density) in scored.numbers("logpdf").into_iter().zip(densities) {
        assert_near(density.ln(), log_density, 1e-9);
    }
}

#[test]
fn the_score_is_the_mean_log_density_and_obeys_the_chain_rule() {
    let folder = fitted();
    let measured = PENGUINS.lines().filter(|line| !line.contains("NA,NA"));
    folder.write("measured.csv", measured.collect::<Vec<_>>().join("\n"));
    let score = |options| folder.run(&format!("score model.json measured.csv {options}")).number();
    let log_densities = folder.run("logpdf model.json measured.csv").numbers("logpdf");
    assert_near(score(""), mean(&log_densities), 1e-9);
    assert_near(score(""), score("--of body_mass_g") + score("--given body_mass_g"), 1e-9);
}

#[test]
fn intervals_cover_the_measured_masses() {
    let call = "quantile model.json penguins.csv --of body_mass_g --p 0.05,0.95 --append";
    let limits = fitted().run(call);
    assert!(limits.stderr.contains("on bill_length_mm, bill_depth_mm, flipper_length_mm\n"));
    let [mass, low, high] = ["body_mass_g", "q0.05", "q0.95"].map(|name| limits.numbers(name));
    let inside = (0..mass.len()).filter(|&row| (low[row]..high[row]).contains(&mass[row]));
    assert_near(inside.count() as f64 / mass.len() as f64, 0.91, 0.07);
}

#[test]
fn quantile_cdf_summary_and_sample_agree_on_a_conditional() {
    let folder = fitted();
    let question = "--of body_mass_g --given flipper_length_mm=215";
    let median = folder.run(&format!("quantile model.json {question} --p 0.5")).numbers("q0.5")[0];
    assert_near(median, 5000.0, 300.0);

    // Masses are recorded in steps of 25 g, and the median is the first to reach a half.
    let points = format!("flipper_length_mm,body_mass_g\n215,{}\n215,{median}\n", median - 25.0);
    let cdf = folder.pipe(&points, "cdf model.json - --of body_mass_g --given flipper_length_mm");
    let cdf = cdf.numbers("cdf");
    assert!(median % 25.0 == 0.0 && cdf[0] < 0.5 && 0.5 <= cdf[1], "{median} {cdf:?}");

    let summary = folder.run(&format!("summary model.json {question}"));
    assert_eq!(summary.header(), "mean,sd,median,mode,region");
    assert_near(summary.numbers("median")[0], median, 1e-3);

    let masses =
        folder.run(&format!("sample model.json {question} -n 20000")).numbers("body_mass_g");
    assert_near(mean(&masses), summary.numbers("mean")[0], 0.03 * summary.numbers("sd")[0]);
    let in_piece = |piece: &str| {
        let (low, high) = piece.split_once(':').unwrap();
        let range = low.parse::<f64>().unwrap()..=high.parse().unwrap();
        masses.iter().filter(|mass| range.contains(mass)).count()
    };
    let in_region: usize = summary.texts("region")[0].split(';').map(in_piece).sum();
    // The region ends on whole cells, so it may hold part of one more than 90%.
    assert_near(in_region as f64 / masses.len() as f64, 0.903, 0.01);
}

#[test]
fn samples_follow_the_model_and_the_seed() {
    let folder = fitted();
    let rows = folder.run("sample model.json -n 5000");
    assert_eq!(rows.header(), MEASURES);
    assert_eq!(rows.numbers("body_mass_g").len(), 5000);
    let expected = folder.run("summary model.json --of body_mass_g").numbers("mean")[0];
    assert_near(mean(&rows.numbers("body_mass_g")), expected, 60.0);
    assert_near(expected, 4202.0, 100.0);
    assert_eq!(rows.stdout, folder.run("sample model.json -n 5000 --seed 0").stdout);
    assert_ne!(rows.stdout, folder.run("sample model.json -n 5000 --seed 1").stdout);
}

#[test]
fn each_point_gets_its_own_draws() {
    let points = "name,flipper_length_mm\nsmall,185\n\"large, very\",225\n";
    let rows = fitted().pipe(points, "sample model.json - -n 200 --append");
    assert_eq!(rows.header(), "name,flipper_length_mm,bill_length_mm,bill_depth_mm,body_mass_g");
    assert_eq!(rows.texts("name"), [["small"; 200], ["large, very"; 200]].concat());
    let masses = rows.numbers("body_mass_g");
    assert!(mean(&masses[200..]) > mean(&masses[..200]) + 1000.0);
}

#[test]
fn an_answer_never_takes_the_name_of_a_kept_column() {
    let summary =
        fitted().pipe("region\nnorth\n", "summary model.json - --of body_mass_g --append");
    assert_eq!(summary.header(), "region,mean,sd,median,mode,region_2");
    assert!(summary.stderr.contains("region_2"));
}

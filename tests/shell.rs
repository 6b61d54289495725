//! The command behaves well in a shell: hints, completions, pipes and plain output.

use std::process::Stdio;

use crate::harness::{Folder, PENGUINS, assert_near};

#[test]
fn a_misspelt_column_gets_a_suggestion() {
    let folder = Folder::new();
    folder.run("fit penguins.csv --columns species,sex,body_mass_g --effort quick -o model.json");
    for (call, meant) in [
        ("fit penguins.csv --response bodymass", "body_mass_g"),
        ("fit penguins.csv --drop sxe", "sex"),
        ("fit penguins.csv --bounds bill_lenght_mm=0:", "bill_length_mm"),
        ("fit penguins.csv --columns sxe,year", "sex"),
        ("fit penguins.csv --kind yaer=category", "year"),
        ("fit penguins.csv --weights yaer", "year"),
        ("fit penguins.csv --reference yaer=normal", "year"),
        ("sketch penguins.csv --drop yaer", "year"),
        ("impute penguins.csv --drop yaer", "year"),
        ("cdf model.json penguins.csv --of body_mass_g --given sxe", "sex"),
        ("pdf model.json penguins.csv --of Species", "species"),
        ("sample model.json -n 1 --given speices=Gentoo", "species"),
    ] {
        folder.refuses(call, 2, &[&format!("did you mean {meant:?}?")]);
    }
    let unlike = folder.attempt("fit penguins.csv --drop colour", "").stderr;
    assert!(unlike.contains("\"colour\"") && !unlike.contains("did you mean"), "{unlike}");
}

#[test]
fn a_misspelt_header_gets_a_suggestion() {
    let folder = Folder::new();
    folder.run("fit penguins.csv --columns sex,body_mass_g --effort quick -o model.json");
    folder.run("sketch penguins.csv --columns body_mass_g -o sketch.json");
    folder.write("slip.csv", PENGUINS.replacen("body_mass_g", "bodymass", 1));
    for (call, meant) in [
        ("pdf model.json slip.csv", "bodymass"),
        ("score model.json slip.csv", "bodymass"),
        ("unusual model.json slip.csv", "bodymass"),
        ("impute slip.csv --model model.json", "bodymass"),
        ("report model.json slip.csv", "bodymass"),
        ("sketch slip.csv --like sketch.json", "bodymass"),
        ("sketch penguins.csv --like sketch.json --weights yaer", "year"),
        ("report model.json penguins.csv --weights yaer", "year"),
    ] {
        folder.refuses(call, 1, &[&format!("did you mean {meant:?}?")]);
    }
    let notes = |points| folder.run(&format!("sample model.json {points} --of sex -n 1")).stderr;
    assert!(notes("slip.csv").contains(r#"no column "bodymass"; did you mean "body_mass_g"?"#));
    assert!(!notes("penguins.csv").contains("did you mean"));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.run(&format!("completions {shell}")).stdout;
        assert!(script.contains("report") && script.contains("min-count"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    let folder = Folder::with_model();
    for call in [
        "--help",
        "completions bash",
        "info model.json",
        "report model.json",
        "sample model.json -n 100000",
        "table legendre --degree 3",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(call).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*stderr), (Some(0), ""), "{call}");
    }
}

#[test]
fn off_a_terminal_there_is_no_colour_or_progress() {
    let folder = Folder::new();
    for call in ["--help", "fit --nonsense", "fit penguins.csv -o model.json"] {
        let output = folder.command(call).env_remove("CLICOLOR_FORCE").output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        assert!(
            !printed.is_empty() && !printed.contains(&0x1b) && !printed.contains(&b'\r'),
            "{call}"
        );
    }
}

#[test]
fn a_fit_is_summed_up_in_a_few_lines_and_info_has_the_rest() {
    let folder = Folder::with_model();
    for (options, detail) in [
        ("--method moments", "estimated loss"),
        ("--response y --chains 2 --draws 10 --warmup 20", "probability"),
    ] {
        let summary = folder.run(&format!("fit pairs.csv {options} -o fitted.json")).stderr;
        let lines = summary.lines().filter(|line| !line.is_empty()).count();
        assert!(lines <= 9 && !summary.contains(detail), "{summary}");
        assert!(folder.run("info fitted.json").stdout.contains(detail));
    }
}

#[test]
fn the_summary_tells_which_columns_move_together() {
    let folder = Folder::new();
    let row = |k: u32| {
        let [x, slip, apart] = [2.0, 3.0, 5.0].map(|p: f64| (f64::from(k) * p.sqrt()).fract());
        format!("{x},{},{apart},7\n", slip - x)
    };
    folder
        .write("rows.csv", format!("x,y,apart,fixed\n{}", (1..1000).map(row).collect::<String>()));
    let summary = folder.run("fit rows.csv --effort quick -o rows.json").stderr;
    assert!(summary.starts_with("model:   the joint distribution of 4 columns"), "{summary}");
    assert!(summary.contains("saved:   rows.json") && !summary.contains("link"), "{summary}");
    assert_eq!(summary.matches("rank correlation").count(), 1, "{summary}");
    let (_, rest) = summary.split_once("x falls with y (rank correlation ").unwrap();
    // Spearman's correlation of a uniform with its sum with another is exactly 0.7.
    assert_near(rest[..5].parse().unwrap(), -0.7, 0.04);

    let given = |name| folder.run(&format!("fit rows.csv --effort quick --response {name}")).stderr;
    assert!(given("y").contains("y falls with x") && !given("apart").contains("trends"));
}

#[test]
fn the_library_runs_the_command_again_and_again() {
    let folder = Folder::with_model();
    let run = |model: &str, threads: &str| {
        let paths = [model, "rows.csv"].map(|name| folder.path(name).display().to_string());
        polydens_cli::run([
            "polydens",
            "sample",
            &paths[0],
            "-n",
            "3",
            "--threads",
            threads,
            "-o",
            &paths[1],
        ])
    };
    assert_eq!([run("model.json", "1"), run("model.json", "2")], [0, 0]);
    assert_eq!(folder.read("rows.csv"), folder.run("sample model.json -n 3").stdout);
    assert_eq!([run("absent.json", "1"), run("model.json", "0")], [1, 2]);
}

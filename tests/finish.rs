//! The command behaves well in a shell: hints, completions, pipes and plain output.

use std::process::Stdio;

use crate::harness::Folder;

#[test]
fn a_misspelt_column_gets_a_suggestion() {
    let folder = Folder::new();
    folder.run("fit penguins.csv --columns species,sex,body_mass_g --effort quick -o model.json");
    for (call, meant) in [
        ("fit penguins.csv --response bodymass", "body_mass_g"),
        ("fit penguins.csv --drop sxe", "sex"),
        ("fit penguins.csv --bounds bill_lenght_mm=0:", "bill_length_mm"),
        ("pdf model.json penguins.csv --of Species", "species"),
        ("sample model.json -n 1 --given speices=Gentoo", "species"),
    ] {
        folder.refuses(call, 2, &[&format!("did you mean {meant:?}?")]);
    }
    folder.write("points.csv", "spcies\nGentoo\n");
    folder.refuses("pdf model.json points.csv --of species", 1, &["did you mean \"spcies\"?"]);
    let unlike = folder.attempt("fit penguins.csv --drop colour", "").stderr;
    assert!(unlike.contains("\"colour\"") && !unlike.contains("did you mean"), "{unlike}");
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
        assert!(summary.lines().count() <= 11 && !summary.contains(detail), "{summary}");
        assert!(folder.run("info fitted.json").stdout.contains(detail));
    }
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

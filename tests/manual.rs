//! The examples in the help and in the manual work as written.

use crate::harness::{Folder, PENGUINS};

const MANUAL: &str = include_str!("../docs/command-line.md");

/// The files that the examples take for granted.
fn prepared() -> Folder {
    let folder = Folder::new();
    for (name, parity) in [("north.csv", 0), ("south.csv", 1)] {
        let lines = PENGUINS.lines().enumerate().filter(|&(row, _)| row == 0 || row % 2 == parity);
        folder.write(name, lines.map(|(_, line)| format!("{line}\n")).collect::<String>());
    }
    let (_, moments) = MANUAL.split_once("```csv\n").unwrap();
    folder.write("moments.csv", moments.split_once("```").unwrap().0);
    folder
}

fn examples(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.trim().strip_prefix("polydens ")).collect()
}

#[test]
fn every_command_has_an_example_that_runs_and_options_that_are_documented() {
    let folder = prepared();
    let overview = folder.run("--help").stdout;
    let listed = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&command| command != "help").collect();
    assert!(commands.contains(&"fit"), "{overview}");
    assert!(!examples(&overview).is_empty());
    for call in examples(&overview) {
        folder.run(call);
    }

    for command in commands {
        let help = folder.run(&format!("{command} --help")).stdout;
        assert!(examples(&help).iter().any(|call| call.starts_with(command)), "{help}");
        for call in examples(&help) {
            folder.run(call);
        }
        let words = help.split(|letter: char| !letter.is_alphabetic() && letter != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(MANUAL.contains(option), "{command} {option} is not in the manual");
        }
    }
}

#[test]
fn the_examples_in_the_manual_run() {
    let folder = prepared();
    assert!(!examples(MANUAL).is_empty());
    for call in examples(MANUAL) {
        folder.run(call);
    }
}

//! A scratch folder to run the command in, and a reader for what it prints.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const PENGUINS: &str = include_str!("../docs/data/penguins.csv");

/// A folder that holds `penguins.csv`, and is removed afterwards.
pub struct Folder(TempDir);

/// How a call ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("penguins.csv", PENGUINS);
        folder
    }

    /// A folder that also holds `pairs.csv` and `model.json`, a small model of it.
    pub fn with_model() -> Self {
        let folder = Self::new();
        folder.write("pairs.csv", pairs(0..500));
        folder.run("fit pairs.csv --order 3 -o model.json");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// The command with the arguments in `call`, which are separated by spaces.
    pub fn command(&self, call: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_polydens"));
        command.current_dir(&self.0).args(call.split_whitespace());
        command
    }

    pub fn attempt(&self, call: &str, stdin: &(impl AsRef<[u8]> + ?Sized)) -> Outcome {
        let mut command = assert_cmd::Command::from_std(self.command(call));
        let output = command.write_stdin(stdin.as_ref()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a call that must succeed, with text on standard input.
    #[track_caller]
    pub fn pipe(&self, stdin: &(impl AsRef<[u8]> + ?Sized), call: &str) -> Outcome {
        let outcome = self.attempt(call, stdin);
        assert_eq!(outcome.status, Some(0), "polydens {call}\n{}", outcome.stderr);
        outcome
    }

    /// Runs a call that must succeed.
    #[track_caller]
    pub fn run(&self, call: &str) -> Outcome {
        self.pipe("", call)
    }

    /// Runs a call that must fail with `status`, print no data, and mention all of `words`.
    #[track_caller]
    pub fn refuses(&self, call: &str, status: i32, words: &[&str]) {
        let outcome = self.attempt(call, "");
        assert_eq!(outcome.status, Some(status), "polydens {call}\n{}", outcome.stderr);
        assert_eq!(outcome.stdout, "", "polydens {call}");
        let (_, error) = outcome.stderr.split_once("error: ").unwrap();
        for word in words {
            assert!(error.contains(word), "polydens {call}\nno {word:?} in: {error}");
        }
    }
}

impl Outcome {
    pub fn header(&self) -> &str {
        self.stdout.lines().next().unwrap()
    }

    #[track_caller]
    pub fn texts(&self, column: &str) -> Vec<String> {
        let mut table = csv::Reader::from_reader(self.stdout.as_bytes());
        let position = table.headers().unwrap().iter().position(|name| name == column);
        let position = position.unwrap_or_else(|| panic!("no {column} in {}", self.header()));
        table.records().map(|row| row.unwrap()[position].to_owned()).collect()
    }

    /// A column's numbers, with NaN for anything else.
    #[track_caller]
    pub fn numbers(&self, column: &str) -> Vec<f64> {
        self.texts(column).iter().map(|text| text.parse().unwrap_or(f64::NAN)).collect()
    }

    /// The output of `score`.
    pub fn number(&self) -> f64 {
        self.stdout.trim().parse().unwrap()
    }
}

/// Rows of a table of `x`, evenly spread over (0, 1), and `y`, which rises with it.
pub fn pairs(rows: std::ops::Range<u32>) -> String {
    let spread = |row: u32, step: f64| (f64::from(row + 1) * step).fract();
    let line = |row| {
        let x = spread(row, 2f64.sqrt());
        format!("{x},{}\n", (x + spread(row, 3f64.sqrt()) + spread(row, 5f64.sqrt())) / 3.0)
    };
    std::iter::once("x,y\n".to_owned()).chain(rows.map(line)).collect()
}

/// A table with a column of each kind, two that only name the rows, and gaps in three.
pub fn visits(rows: u32) -> String {
    let line = |row: u32| {
        let spread = |prime: f64| (f64::from(row) * prime.sqrt()).fract();
        let (room, rate) = if spread(2.0) < 0.4 { ("suite", 250.0) } else { ("single", 80.0) };
        let day = polydens::Meaning::Date.show(18_628.0 + 360.0 * spread(3.0)).to_string();
        let (member, nights) = (spread(5.0) < 0.6, (1.0 + 5.0 * spread(7.0)).floor());
        let bill = format!("{:.2}", rate * nights + 100.0 * spread(11.0));
        let cell = |text, gap: u32| if row % 23 == gap { "" } else { text };
        let (room, day, bill) = (cell(room, 5), cell(&day, 9), cell(&bill, 14));
        format!("{row},guest-{row},{room},{day},{member},{nights},{bill}\n")
    };
    std::iter::once("n,guest,room,day,member,nights,bill\n".to_owned())
        .chain((1..=rows).map(line))
        .collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

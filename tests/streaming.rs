//! Pipes, threads and batch boundaries change no answer.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use polydens::BATCH_ROWS;

use crate::harness::{Folder, pairs};

#[test]
fn one_thread_and_two_print_the_same_bytes() {
    let folder = Folder::with_model();
    folder.write("long.csv", pairs(0..BATCH_ROWS as u32 + 5000));
    for call in [
        "fit long.csv",
        "fit pairs.csv --splits 10 --seed 3",
        "sketch long.csv",
        "logpdf model.json long.csv --append",
        "cdf model.json long.csv",
        "score model.json long.csv",
        "quantile model.json long.csv --of y --p 0.3",
        "summary model.json pairs.csv --of y",
        "sample model.json -n 150000",
    ] {
        let [one, two] =
            [1, 2].map(|count| folder.run(&format!("{call} --threads {count}")).stdout);
        assert!(!one.is_empty() && one == two, "polydens {call}");
    }
}

#[test]
fn rows_keep_their_order_across_batches() {
    let folder = Folder::with_model();
    let end = BATCH_ROWS as u32 + 3;
    let all = folder.pipe(&pairs(0..end), "cdf model.json - --append").stdout;
    let last = folder.pipe(&pairs(end - 6..end), "cdf model.json - --append").stdout;
    assert_eq!(all.lines().count(), 1 + end as usize);
    assert!(all.ends_with(last.split_once('\n').unwrap().1));
}

#[test]
fn draws_do_not_start_again_with_each_batch() {
    let points = format!("x\n{}", "0.5\n".repeat(BATCH_ROWS + 100));
    let draws = Folder::with_model().pipe(&points, "sample model.json - -n 1").texts("y");
    assert_eq!(draws.iter().collect::<HashSet<_>>().len(), BATCH_ROWS + 100);
}

#[test]
fn standard_input_serves_as_a_file() {
    let folder = Folder::with_model();
    let rows = folder.read("pairs.csv");
    assert_eq!(folder.pipe(&rows, "fit - --order 3").stdout, folder.read("model.json"));
    let score = folder.run("score model.json pairs.csv").stdout;
    assert_eq!(folder.pipe(&rows, "score model.json -").stdout, score);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::with_model();
    let mut command = folder.command("sample model.json -n 1000000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(header.unwrap().unwrap(), "x,y");
    let outcome = child.wait_with_output().unwrap();
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{outcome:?}");
}

#[test]
fn a_fit_reads_each_row_once_whatever_it_keeps_between_scans() {
    let folder = Folder::new();
    for rows in [BATCH_ROWS, BATCH_ROWS + 7] {
        folder.write("long.csv", pairs(0..rows as u32));
        let summary = folder.run("fit long.csv --order 2 -o model.json").stderr;
        assert!(summary.contains(&format!("rows:    {rows}\n")), "{summary}");
    }
}

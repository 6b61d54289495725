//! Every operation through each interface, at several sizes, beside a peer.

mod catalogue;
mod machine;
mod workbench;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use self::catalogue::{OPERATIONS, Operation};
use self::workbench::Workbench;
use super::markdown::rounded;
use super::timing::timed;
use crate::{python, root};

/// A size is left out if the one before suggests that it would take longer.
const MOST_SECONDS: f64 = 20.0;

#[derive(clap::Args)]
pub struct Choice {
    /// The operations for `operations`; all by default
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,

    /// The numbers of columns for `operations`
    #[arg(long, value_name = "N,M", value_delimiter = ',', default_value = "1,3,10,30")]
    columns: Vec<usize>,

    /// The numbers of rows for `operations`, ascending
    #[arg(long, value_name = "N,M", value_delimiter = ',', default_value = "1,200,20000,2000000")]
    rows: Vec<usize>,
}

/// One size's input, and its seconds in Rust and on the command line.
struct Measured {
    rows: usize,
    bytes: usize,
    in_rust: f64,
    by_command: f64,
}

/// What `operations.py` measured at each size, in seconds.
#[derive(Deserialize)]
struct InPython {
    own: Vec<f64>,
    peer: Vec<Option<f64>>,
    peer_name: Option<String>,
    /// The name of a loss, and its values for polydens and for the peer.
    loss: Option<(String, f64, f64)>,
}

pub fn run(choice: &Choice) -> Result<()> {
    let is_known = |name: &String| OPERATIONS.iter().any(|operation| operation.name == name);
    let names: Vec<_> = OPERATIONS.iter().map(|operation| operation.name).collect();
    ensure!(choice.only.iter().all(is_known), "the operations are {}", names.join(", "));
    let program = build_command()?;
    python::install_package()?;

    let bandwidth = machine::describe()?;
    println!(
        "\nMilliseconds on one thread. The ratio is the peer's time over that of Python. Where there is no peer, `memory` is the time to read the input once.\n"
    );
    println!(
        "| operation | columns | rows | Rust | command | Python | peer (ratio) | loss: ours, the peer's |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for &columns in &choice.columns {
        let bench = Workbench::new(columns, choice.rows.iter().copied().max().unwrap_or(0))?;
        let is_chosen = |name| choice.only.is_empty() || choice.only.iter().any(|own| own == name);
        for operation in OPERATIONS.iter().filter(|own| is_chosen(own.name)) {
            compare(operation, &bench, &choice.rows, &program, bandwidth)
                .with_context(|| format!("measuring {} in {columns} columns", operation.name))?;
        }
    }
    Ok(())
}

fn compare(
    operation: &Operation,
    bench: &Workbench,
    sizes: &[usize],
    program: &Path,
    bandwidth: f64,
) -> Result<()> {
    let mut measured: Vec<Measured> = Vec::new();
    for &rows in sizes.iter().filter(|&&rows| (operation.suits)(rows, bench.columns())) {
        if let Some(&Measured { rows: fewer, in_rust: seconds, .. }) =
            measured.last().filter(|last| last.rows > 1)
            && operation.is_linear
            && seconds * rows as f64 > MOST_SECONDS * fewer as f64
        {
            break;
        }
        let case = bench.case(operation, rows)?;
        let (_, in_rust) = timed(|| (operation.in_rust)(&case))?;
        let (_, by_command) = timed(|| {
            let mut command = Command::new(program);
            command.current_dir(bench.folder()).args(case.arguments(operation.call));
            let done = command.args(["--threads", "1", "-o", "answer"]).output()?;
            ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
            Ok(())
        })?;
        measured.push(Measured { rows, bytes: case.bytes(), in_rust, by_command });
    }
    if measured.is_empty() {
        return Ok(());
    }

    let arguments = [bench.folder().display().to_string(), operation.name.into()];
    let counts = [bench.columns()].into_iter().chain(measured.iter().map(|size| size.rows));
    let arguments = arguments.into_iter().chain(counts.map(|count| count.to_string()));
    let InPython { own, peer, peer_name, mut loss } = python::run("operations.py", arguments)?;
    for (size, (own, peer)) in measured.iter().zip(own.iter().zip(peer)) {
        let Measured { rows, bytes, in_rust, by_command } = *size;
        let (name, seconds) = match &peer_name {
            Some(name) => (name.as_str(), peer),
            None => ("memory", Some(bytes as f64 / bandwidth)),
        };
        let peer = seconds.map_or("–".into(), |peer| {
            format!("{name} {} ({}×)", rounded(1e3 * peer), rounded(peer / own))
        });
        let loss = loss.take().map(|(name, own, peer)| format!("{name}: {own:.3}, {peer:.3}"));
        let times = [in_rust, by_command, *own].map(|seconds| rounded(1e3 * seconds)).join(" | ");
        let (name, columns, loss) = (operation.name, bench.columns(), loss.unwrap_or_default());
        println!("| {name} | {columns} | {rows} | {times} | {peer} | {loss} |");
    }
    Ok(())
}

/// The command's own executable, which lies beside this one.
fn build_command() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    python::output(cargo.current_dir(root()).args(["build", "--release", "--bin", "polydens"]))?;
    Ok(std::env::current_exe()?.with_file_name(format!("polydens{}", std::env::consts::EXE_SUFFIX)))
}

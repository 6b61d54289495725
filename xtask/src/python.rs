//! Running the scripts in `xtask/peers`, which drive other people's libraries.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use crate::root;

/// Runs `script` on one thread, and reads the JSON that it prints.
pub fn run<T: DeserializeOwned>(
    script: &str,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<T> {
    let mut command = Command::new(interpreter()?);
    command.arg(root().join("xtask/peers").join(script)).args(arguments);
    command.envs(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"].map(|name| (name, "1")),
    );
    // A pinned kernel could slow the peer down.
    command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    serde_json::from_slice(&output(&mut command)?)
        .with_context(|| format!("reading what {script} printed"))
}

/// Installs this checkout's package beside the peers.
pub fn install_package() -> Result<()> {
    let mut command = Command::new(interpreter()?);
    output(command.args(["-m", "pip", "install", "--quiet"]).arg(root())).map(drop)
}

/// `POLYDENS_PYTHON`, or else an environment under `target` with the peers installed.
fn interpreter() -> Result<PathBuf> {
    if let Some(path) = env::var_os("POLYDENS_PYTHON") {
        return Ok(path.into());
    }
    let (home, wanted) = (root().join("target/peers"), root().join("xtask/peers/requirements.txt"));
    let python = home.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let installed = home.join("requirements.txt");
    if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
        eprintln!("installing the peers in {}", home.display());
        output(Command::new("python3").args(["-m", "venv"]).arg(&home))?;
        output(Command::new(&python).args(["-m", "pip", "install", "--quiet", "-r"]).arg(&wanted))?;
        fs::copy(wanted, installed)?;
    }
    Ok(python)
}

/// What a `command` prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let done = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("starting {command:?}"))?;
    ensure!(done.status.success(), "{command:?} failed");
    Ok(done.stdout)
}

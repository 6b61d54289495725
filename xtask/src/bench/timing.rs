//! Timing work, as the peers' scripts time theirs.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use rayon::ThreadPoolBuilder;

/// The least number of rows over which a time per row is taken.
pub const TIMED_ROWS: usize = 20_000;
const MOST_RUNS: usize = 5;
const PATIENCE_SECONDS: f64 = 3.0;

/// The least time in seconds that `work` takes over several runs.
pub fn fastest<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

/// The result and the least seconds of a few runs on one thread. Slow work, which is steadier,
/// runs once.
pub fn timed<T: Send>(work: impl Fn() -> Result<T> + Sync) -> Result<(T, f64)> {
    ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let mut times = Vec::new();
        loop {
            let start = Instant::now();
            let result = black_box(work()?);
            times.push(start.elapsed().as_secs_f64());
            if times.len() == MOST_RUNS || times.iter().sum::<f64>() > PATIENCE_SECONDS {
                return Ok((result, times.into_iter().fold(f64::INFINITY, f64::min)));
            }
        }
    })
}

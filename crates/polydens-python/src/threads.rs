//! Running work without the GIL, on so many threads, until it ends or Ctrl-C stops it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{exception, value_error};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const MOST_POOLS: usize = 4;

/// Tells running work that nobody wants its result any more.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Unwinds, with no message, out of work that is no longer wanted.
    pub fn check(&self) {
        if self.0.load(Ordering::Relaxed) {
            panic::resume_unwind(Box::new(()));
        }
    }
}

/// Runs `work` on a pool of `threads`, or of one for each core if that is 0.
///
/// Only Python's main thread can see a signal, so the caller stays free to look for one.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Stop) -> polydens::Result<T> + Send,
) -> PyResult<T> {
    let (pool, stop) = (pool(py, threads)?, &Stop::default());
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, outcome) = mpsc::channel();
            scope.spawn(move |_| {
                sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(stop)))).ok();
            });
            loop {
                match outcome.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(Ok(result)) => return result.map_err(exception),
                    Ok(Err(panic)) => panic::resume_unwind(panic),
                    Err(RecvTimeoutError::Disconnected) => unreachable!("the work always reports"),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?,
                }
            }
        })
    })
}

/// Runs `work` on the caller's thread. It must be too short to want another, or to be stopped.
pub fn run_here<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> polydens::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| work(&Stop::default())).map_err(exception)
}

/// A forked child inherits pools but not their threads, so each process makes its own, and rayon's
/// global one is never used. Holding the GIL keeps a fork from finding the list locked.
fn pool(_: Python<'_>, threads: usize) -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<Vec<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let (mut pools, process) =
        (POOLS.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    // Dropping an inherited pool would wait for locks that its lost threads may hold.
    pools.extract_if(.., |pool| pool.0 != process).for_each(std::mem::forget);
    if let Some((.., pool)) = pools.iter().find(|pool| pool.1 == threads) {
        return Ok(Arc::clone(pool));
    }
    let pool =
        Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().map_err(value_error)?);
    pools.truncate(MOST_POOLS - 1);
    pools.insert(0, (process, threads, Arc::clone(&pool)));
    Ok(pool)
}

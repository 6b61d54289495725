//! Containing the panics of other libraries' readers.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::TableError;

/// Runs a library's reader, some of which panic on a damaged file, and reports that as damage.
pub fn guarded<T>(
    format: &'static str,
    read: impl FnOnce() -> Result<T, TableError>,
) -> Result<T, TableError> {
    thread_local!(static GUARDED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static QUIETENED: Once = Once::new();
    QUIETENED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !GUARDED.get() {
                report(panic);
            }
        }));
    });
    GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    GUARDED.set(false);
    outcome.unwrap_or_else(|_| {
        Err(TableError::Damaged { format, cause: "its parts contradict each other".into() })
    })
}

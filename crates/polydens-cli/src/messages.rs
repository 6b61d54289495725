//! What goes to standard error, and the exit status that goes with it.

use std::fmt::Display;
use std::io::{self, Write};

pub const SUCCESS: u8 = 0;
const BAD_DATA: u8 = 1;
const WRONG_CALL: u8 = 2;

/// A call that no data could make right.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

/// Prints a message on standard error.
pub fn say(message: impl Display) {
    // With standard error closed there is nobody left to tell, and the work may still succeed.
    let _ = writeln!(io::stderr(), "{}", message.to_string().trim_end());
}

/// Tells the user of something that was assumed or left out.
pub fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

/// Prints a failure and gives its exit status. A reader that has seen enough is no failure.
pub fn report(error: &anyhow::Error) -> u8 {
    if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) {
        return SUCCESS;
    }
    say(format_args!("error: {error:#}"));
    let wrong_call =
        error.is::<WrongCall>() || error.downcast_ref().is_some_and(polydens::Error::is_usage);
    if wrong_call { WRONG_CALL } else { BAD_DATA }
}

/// Prints the help, the version or what is wrong with the arguments, and gives the exit status.
pub fn report_parse(outcome: &clap::Error) -> u8 {
    // A reader that has seen enough of the help is no failure either.
    let _ = outcome.print().and_then(|()| io::stdout().flush());
    if outcome.use_stderr() { WRONG_CALL } else { SUCCESS }
}

//! End-to-end tests, which drive the built command as a user does.
//!
//! They are a test target of `polydens-cli`, so that Cargo rebuilds the command before each run.

mod bands;
mod file_forms;
mod formats;
mod harness;
mod kinds;
mod known_moments;
mod manual;
mod output_files;
mod penguins;
mod polynomial_tables;
mod refusals;
mod report;
mod shell;
mod sketches;
mod streaming;

//! The page of each kind of model and column, read as text, and in a browser if asked.

mod browser;
mod cases;
mod checks;
mod kinds;
mod names;

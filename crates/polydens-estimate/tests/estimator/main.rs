//! The estimator's fast sums and closed forms, each against a slow and obvious twin.

mod cases;
mod known;
mod orders;
mod sums;

//! The posterior and its sampler, against slow and independent routes to the same answers.

mod cases;
mod diagnostics;
mod exactness;
mod gradients;
mod oracle;
mod runs;

//! What a user of the crate can rely on, tested through its public interface alone.

mod auto;
mod awkward;
mod bayes;
mod cases;
mod cells;
mod checks;
mod damage;
mod dates;
mod files;
mod fits;
mod gaps;
mod info;
mod invariance;
mod kinds;
mod known;
mod labels;
mod missing;
mod queries;
mod refusals;
mod sampler;
mod sketches;
mod unusual;
mod weights;

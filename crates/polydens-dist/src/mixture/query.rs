//! The questions that a mixture answers, each planned once for any number of rows.

mod blend;
mod conditional;
mod cumulative;
mod density;
mod discrete;
mod evidence;
mod filler;
mod logs;
mod profile;
mod sampler;
mod section;
mod sketch;
mod support;
mod warped;

use polydens_basis::Block;

pub use self::conditional::Conditional;
pub use self::cumulative::Cumulative;
pub use self::density::Density;
pub use self::filler::Filler;
pub use self::sampler::Sampler;

/// The buffers of a mixture's queries.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    rows: evidence::Rows,
    logs: [Block; 2],
    blend: blend::Blend,
    section: section::Section,
    profile: profile::Profile,
    draws: sampler::Draws,
    search: filler::Search,
    /// The columns of the points that a joint CDF counts.
    counted: Vec<Vec<f64>>,
}

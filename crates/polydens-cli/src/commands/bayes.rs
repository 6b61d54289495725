//! The options of `fit --method bayes`.

use polydens::{BayesOptions, Prior};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of the method bayes, which imply it")]
pub struct Bayes {
    /// The draws that each chain keeps [default: 500, doubled until the chains agree]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,

    /// The sweeps that tune each chain [default: 300]
    #[arg(long, value_name = "N")]
    warmup: Option<usize>,

    /// The number of chains [default: 4]
    #[arg(long, value_name = "N")]
    chains: Option<usize>,

    /// The coefficients' prior: decay, or unit for the paper's bare series [default: decay]
    #[arg(long)]
    prior: Option<Prior>,

    /// What each term costs in log prior [default: 0, or 1 for a bare series]
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    term_penalty: Option<f64>,

    /// The highest total degree of the terms that come and go [default: 15]
    #[arg(long, value_name = "K")]
    pool: Option<usize>,
}

impl Bayes {
    pub fn into_options(self) -> BayesOptions {
        let Self { draws, warmup, chains, prior, term_penalty, pool } = self;
        BayesOptions { draws, warmup, chains, prior, term_penalty, pool }
    }
}

//! `polydens table`: exact polynomials, or a Gauss rule.

mod csv;
mod latex;
mod rust;

use anyhow::{Result, bail};
use polydens_exact::{
    Error, Family, GaussRule, Measure, Normalisation, Rational, Table, nearest_f64, parse_rational,
};
use serde_json::json;

use super::known_moments;
use crate::input::Input;
use crate::messages::{WrongCall, note};
use crate::output::Destination;
use crate::table::Reading;

/// Up to here a rule in exact arithmetic takes no noticeable time.
const MOST_EXACT_NODES: usize = 100;
/// Up to here a proof takes a few seconds at most.
const QUICKLY_PROVED: usize = 200;

#[derive(clap::Args)]
pub struct MakeTable {
    /// legendre, chebyshev-t, chebyshev-u, gegenbauer:L, jacobi:A,B, laguerre, laguerre:A, hermite
    /// or hermite-e. Parameters are fractions or decimals
    #[arg(required_unless_present = "moments")]
    family: Option<Family>,

    /// The highest degree, or with --gauss the number of nodes
    #[arg(long, value_name = "N")]
    degree: usize,

    /// In place of FAMILY, the distribution that has these moments: rows of a power and its value
    #[arg(long, value_name = "FILE", conflicts_with_all = ["family", "interval"])]
    moments: Option<Input>,

    /// Move the family from -1:1 to here, or Laguerre from 0:1
    #[arg(long, value_name = "LO:HI", value_parser = interval, allow_hyphen_values = true)]
    interval: Option<[Rational; 2]>,

    /// orthonormal, monic or textbook
    #[arg(long, value_name = "KIND", default_value_t, alias = "normalization")]
    normalisation: Normalisation,

    /// Give the Gauss rule of N nodes, with weights that sum to 1
    #[arg(long)]
    gauss: bool,

    /// Skip the proof of the table, whose time grows as the fourth power of the degree
    #[arg(long, conflicts_with = "gauss")]
    no_proof: bool,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Csv,
    Json,
    Latex,
    Rust,
}

impl MakeTable {
    pub fn run(self) -> Result<()> {
        let output = self.destination.open(&self.moments)?;
        let measure = self.measure()?;
        output.finish_with(if self.gauss {
            let rule = self.rule(&measure)?;
            if rule.nodes.iter().any(|node| node.is_infinite()) {
                bail!(WrongCall("the nodes are too large for 64-bit floats".into()));
            }
            match self.format {
                Format::Csv => csv::rule(&rule),
                Format::Json => rule_as_json(&rule),
                Format::Latex => latex::rule(&rule),
                Format::Rust => rust::rule(&rule, &describe(&measure)),
            }
        } else {
            let table = self.table(&measure).map_err(blame)?;
            match self.format {
                Format::Csv => csv::table(&table),
                Format::Json => table.to_json(),
                Format::Latex => latex::table(&table),
                Format::Rust => rust::table(&table, &describe(&measure)),
            }
        })
    }

    fn measure(&self) -> Result<Measure> {
        let Some(input) = &self.moments else {
            let family = self.family.clone().expect("clap requires a family or moments");
            let [low, high] = self.interval.clone().unwrap_or_else(|| family.standard_interval());
            return Measure::family_on(family, low, high).map_err(blame);
        };
        let known = known_moments::read(input, &Reading::default())?;
        let moments = known.as_exact();
        if moments.columns() != 1 {
            bail!("{input} has moments of {} columns, but a table needs one", moments.columns());
        }
        if moments.is_rounded() {
            note(
                "the decimals are taken as exact; high degrees magnify their rounding, so prefer fractions",
            );
        }
        Ok(moments.marginal(0)?)
    }

    fn table(&self, measure: &Measure) -> Result<Table, Error> {
        let table = Table::new(measure.basis(self.normalisation, self.degree)?);
        if !self.no_proof {
            if self.degree > QUICKLY_PROVED {
                note("proving the table, which is slow at this degree; --no-proof skips it");
            }
            table.prove()?;
        }
        Ok(table)
    }

    fn rule(&self, measure: &Measure) -> Result<GaussRule> {
        let is_small = (1..=MOST_EXACT_NODES).contains(&self.degree);
        let Some((family, interval)) = measure.as_family().filter(|_| !is_small) else {
            return measure.gauss_rule(self.degree).map_err(blame);
        };
        let (family, interval) = (family.map(nearest_f64), interval.each_ref().map(nearest_f64));
        let rule = polydens_basis::GaussRule::of_family_on(family, interval, self.degree)
            .map_err(|error| WrongCall(error.to_string()))?;
        Ok(GaussRule { nodes: rule.nodes().to_vec(), weights: rule.weights().to_vec() })
    }
}

fn rule_as_json(GaussRule { nodes, weights }: &GaussRule) -> String {
    let document =
        json!({"format": "polydens-gauss-rule", "version": 1, "nodes": nodes, "weights": weights});
    format!("{document:#}")
}

fn interval(text: &str) -> Result<[Rational; 2]> {
    let Some((low, high)) = text.split_once(':') else { bail!("expected LO:HI, such as 0:1") };
    Ok([parse_rational(low)?, parse_rational(high)?])
}

/// Tells a wrong call from bad moments.
fn blame(error: Error) -> anyhow::Error {
    match error {
        Error::OutOfRange { .. } | Error::Parameter { .. } | Error::Needs { .. } => {
            WrongCall(error.to_string()).into()
        }
        _ => error.into(),
    }
}

fn describe(measure: &Measure) -> String {
    match measure.as_family() {
        Some((family, interval)) if *interval == family.standard_interval() => family.to_string(),
        Some((family, [low, high])) => format!("{family} on {low}:{high}"),
        None => "the given moments".into(),
    }
}

//! What later links read of a drawn number: the middle of its cell.

use polydens_basis::lanes;

use super::{Chain, Domain, Polynomial, Recording, Scaling, Spline, Step};

/// Rounding that moves no later link by more than this many of its scales changes an integral by
/// about a sixth of the square, and is ignored there.
const UNNOTICED: f64 = 0.05;

/// The way from a standardised number to its cell.
#[derive(Clone, Copy)]
pub struct Rounding<'a> {
    pub domain: &'a Domain,
    pub warp: &'a Spline,
    pub scaling: Scaling,
}

impl Rounding<'_> {
    /// Replaces each standardised number by the middle of its cell.
    pub fn apply(self, values: &mut [f64]) {
        lanes::map(
            values,
            #[inline(always)]
            move |y| {
                let (low, high) = self.domain.cell(self.restore(y));
                if low < high { self.middle((low, high)) } else { y }
            },
        );
    }

    /// The number in the column's own units.
    #[inline(always)]
    pub fn restore(self, y: f64) -> f64 {
        self.warp.invert(self.scaling.invert(y))
    }

    /// The standardised middle of a `cell`.
    #[inline(always)]
    pub fn middle(self, cell: (f64, f64)) -> f64 {
        self.scaling.apply(self.domain.read_cell(self.warp, cell).middle)
    }

    /// The standardised half width of the widest cell that the chain is likely to draw.
    fn radius(self) -> f64 {
        let radius = |x: f64| self.domain.read(self.warp, x).radius / self.scaling.spread;
        match self.domain {
            Domain::Range { recording: Recording::Heaps(heaps), .. } => {
                heaps.values().iter().map(|&heap| radius(heap)).fold(0.0, f64::max)
            }
            _ => (-4..=4).map(|k| radius(self.restore(0.5 * f64::from(k)))).fold(0.0, f64::max),
        }
    }
}

/// For each step, whether later links can tell its cells' middles from the numbers behind them.
pub fn coarse_steps(chain: &Chain, domains: &[Domain], frame: &[Spline]) -> Vec<bool> {
    let is_coarse = |step: &Step| {
        let column = step.column();
        let (domain, warp) = (&domains[column], &frame[column]);
        let most = || chain.steps().iter().map(|later| pull(later, column)).fold(0.0, f64::max);
        domain.has_cells()
            && Rounding { domain, warp, scaling: step.scaling() }.radius() * most() > UNNOTICED
    };
    chain.steps().iter().map(is_coarse).collect()
}

/// Roughly how many of its own scales a `step` moves for each standardised unit of `column`.
fn pull(step: &Step, column: usize) -> f64 {
    let slope = |polynomial: &Polynomial| {
        let slopes = polynomial.terms.iter().flat_map(|(term, coefficient)| {
            let own = term.factors.iter().filter(|factor| factor.column == column);
            own.map(move |factor| coefficient * factor.degree.max(1) as f64)
        });
        slopes.map(|slope| slope * slope).sum::<f64>().sqrt()
    };
    match step {
        Step::Number(link, _) => {
            let (least, most) = link.log_scale_limits;
            let constants = link.log_scale.terms.iter().filter(|(term, _)| term.factors.is_empty());
            let log_scale = constants.map(|(_, value)| value).sum::<f64>().clamp(least, most);
            slope(&link.location) / log_scale.exp() + slope(&link.log_scale) + slope(&link.series)
        }
        Step::Label(link) => slope(&link.log_odds),
    }
}

//! A mixture of chains, as the model format stores it.

use polydens_dist::mixture as dist;
use serde::{Deserialize, Serialize};

use super::Damage;

/// Two ends, with `null` for an infinite one.
type Ends = (Option<f64>, Option<f64>);
/// Each term's output, its factors as `[column, degree]`, and its coefficient.
type Polynomial = Vec<(usize, Vec<(usize, usize)>, f64)>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mixture {
    domains: Vec<Domain>,
    response: Option<usize>,
    frames: Vec<Vec<Warp>>,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Domain {
    Range(Ends),
    Constant(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Warp {
    inputs: Vec<f64>,
    outputs: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Member {
    weight: f64,
    frame: usize,
    chains: Vec<Chain>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chain {
    weight: f64,
    links: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    column: usize,
    centre: f64,
    spread: f64,
    location: Polynomial,
    log_scale: Polynomial,
    log_scale_limits: (f64, f64),
    freedom: usize,
    series: Polynomial,
    ends: Ends,
}

fn write_ends((low, high): (f64, f64)) -> Ends {
    (low.is_finite().then_some(low), high.is_finite().then_some(high))
}

fn read_ends((low, high): Ends) -> (f64, f64) {
    (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))
}

pub(super) fn write(mixture: &dist::Mixture) -> Mixture {
    let domain = |domain: &dist::Domain| match *domain {
        dist::Domain::Range { low, high } => Domain::Range(write_ends((low, high))),
        dist::Domain::Constant(value) => Domain::Constant(value),
    };
    let warp = |spline: &dist::Spline| Warp {
        inputs: spline.knots().0.to_vec(),
        outputs: spline.knots().1.to_vec(),
    };
    let chain = |chain: &dist::Chain| Chain {
        weight: chain.weight(),
        links: chain.links().iter().zip(chain.scalings()).map(write_link).collect(),
    };
    let member = |member: &dist::Member| Member {
        weight: member.weight,
        frame: member.frame,
        chains: member.chains.iter().map(chain).collect(),
    };
    Mixture {
        domains: mixture.domains().iter().map(domain).collect(),
        response: mixture.response(),
        frames: mixture.frames().iter().map(|frame| frame.iter().map(warp).collect()).collect(),
        members: mixture.members().iter().map(member).collect(),
    }
}

fn write_link((link, scaling): (&dist::Link, &dist::Scaling)) -> Link {
    let term = |(term, value): &(dist::Term, f64)| {
        (
            term.output,
            term.factors.iter().map(|factor| (factor.column, factor.degree)).collect(),
            *value,
        )
    };
    let polynomial = |polynomial: &dist::Polynomial| polynomial.terms.iter().map(term).collect();
    Link {
        column: link.column,
        centre: scaling.centre,
        spread: scaling.spread,
        location: polynomial(&link.location),
        log_scale: polynomial(&link.log_scale),
        log_scale_limits: link.log_scale_limits,
        freedom: link.student.freedom(),
        series: polynomial(&link.series),
        ends: write_ends(link.ends),
    }
}

pub(super) fn read(
    Mixture { domains, response, frames, members }: Mixture,
) -> Result<dist::Mixture, Damage> {
    let domain = |domain| match domain {
        Domain::Range(ends) => {
            let (low, high) = read_ends(ends);
            dist::Domain::Range { low, high }
        }
        Domain::Constant(value) => dist::Domain::Constant(value),
    };
    let frame = |warps: Vec<Warp>| {
        warps.into_iter().map(|warp| dist::Spline::new(warp.inputs, warp.outputs)).collect()
    };
    let chain = |Chain { weight, links }| {
        let (links, scalings) = links.into_iter().map(read_link).collect::<Result<_, _>>()?;
        dist::Chain::new(weight, links, scalings)
    };
    let member = |Member { weight, frame, chains }| {
        chains.into_iter().map(chain).collect::<Result<_, _>>().map(|chains| dist::Member {
            weight,
            frame,
            chains,
        })
    };
    Ok(dist::Mixture::new(
        domains.into_iter().map(domain).collect(),
        frames.into_iter().map(frame).collect::<Result<_, _>>()?,
        members.into_iter().map(member).collect::<Result<_, _>>()?,
        response,
    )?)
}

fn read_link(link: Link) -> Result<(dist::Link, dist::Scaling), polydens_dist::Error> {
    let factor = |(column, degree)| dist::Factor { column, degree };
    let term = |(output, factors, value): (usize, Vec<_>, f64)| {
        (dist::Term { output, factors: factors.into_iter().map(factor).collect() }, value)
    };
    let polynomial =
        |terms: Polynomial| dist::Polynomial { terms: terms.into_iter().map(term).collect() };
    let read = dist::Link {
        column: link.column,
        location: polynomial(link.location),
        log_scale: polynomial(link.log_scale),
        log_scale_limits: link.log_scale_limits,
        student: dist::Student::new(link.freedom)?,
        series: polynomial(link.series),
        ends: read_ends(link.ends),
    };
    Ok((read, dist::Scaling { centre: link.centre, spread: link.spread }))
}

//! A mixture of chains, as the model format stores it.

use polydens_dist::{Error, mixture as dist};
use serde::{Deserialize, Serialize};

use super::{Damage, Ends, check_draws, read_ends, write_ends};

/// Each term as `[output, column, degree, column, degree, …]`, with its coefficient.
type Polynomial = Vec<(Vec<usize>, f64)>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mixture {
    domains: Vec<Domain>,
    response: Option<usize>,
    frames: Vec<Vec<Warp>>,
    members: Vec<Member>,
}

/// A posterior's mixture: its first member whole, and what each member has of its own.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Draws {
    first: Mixture,
    /// The response's location, log-scale and series.
    draws: Vec<[Polynomial; 3]>,
    /// Its degrees of freedom, unless all have those of the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    freedoms: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Domain {
    Range(Ends),
    Grid { bounds: Ends, origin: i64, step: u64, denominator: u64 },
    Heaps { bounds: Ends, values: Vec<f64>, radius: f64 },
    Labels { shares: Vec<f64>, unseen: f64 },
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

/// Links are most of a file, so their fields go by position.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Link {
    /// The column; its centre and spread; the degrees of freedom; the location, the log-scale and
    /// the series; the log-scale's limits; and the ends.
    Number(usize, (f64, f64), usize, [Polynomial; 3], (f64, f64), Ends),
    /// The column, its number of classes, and their log odds.
    Label(usize, usize, Polynomial),
}

pub(super) fn write(mixture: &dist::Mixture) -> Mixture {
    write_members(mixture, mixture.members())
}

pub(super) fn write_draws(mixture: &dist::Mixture) -> Draws {
    let draws = mixture.response_links().map(write_polynomials).collect();
    let mut freedoms: Vec<usize> =
        mixture.response_links().map(|link| link.student.freedom()).collect();
    if freedoms.windows(2).all(|pair| pair[0] == pair[1]) {
        freedoms.clear();
    }
    Draws { first: write_members(mixture, &mixture.members()[..1]), draws, freedoms }
}

fn write_members(mixture: &dist::Mixture, members: &[dist::Member]) -> Mixture {
    let warp = |spline: &dist::Spline| Warp {
        inputs: spline.knots().0.to_vec(),
        outputs: spline.knots().1.to_vec(),
    };
    let chain = |chain: &dist::Chain| Chain {
        weight: chain.weight(),
        links: chain.steps().iter().map(write_link).collect(),
    };
    let member = |member: &dist::Member| Member {
        weight: member.weight,
        frame: member.frame,
        chains: member.chains.iter().map(chain).collect(),
    };
    Mixture {
        domains: mixture.domains().iter().map(write_domain).collect(),
        response: mixture.response(),
        frames: mixture.frames().iter().map(|frame| frame.iter().map(warp).collect()).collect(),
        members: members.iter().map(member).collect(),
    }
}

fn write_domain(domain: &dist::Domain) -> Domain {
    let bounds = write_ends(domain.bounds());
    match domain {
        dist::Domain::Range { recording, .. } => match recording {
            dist::Recording::Continuous => Domain::Range(bounds),
            dist::Recording::Grid(grid) => {
                let (origin, step, denominator) = grid.parts();
                Domain::Grid { bounds, origin, step, denominator }
            }
            dist::Recording::Heaps(heaps) => {
                Domain::Heaps { bounds, values: heaps.values().to_vec(), radius: heaps.radius() }
            }
        },
        dist::Domain::Labels(labels) => {
            Domain::Labels { shares: labels.shares().to_vec(), unseen: labels.unseen() }
        }
        dist::Domain::Constant(value) => Domain::Constant(*value),
    }
}

fn write_link(step: &dist::Step) -> Link {
    match step {
        dist::Step::Number(link, scaling) => Link::Number(
            link.column,
            (scaling.centre, scaling.spread),
            link.student.freedom(),
            write_polynomials(link),
            link.log_scale_limits,
            write_ends(link.ends),
        ),
        dist::Step::Label(link) => {
            Link::Label(link.column, link.classes, write_polynomial(&link.log_odds))
        }
    }
}

fn write_polynomials(link: &dist::Link) -> [Polynomial; 3] {
    [&link.location, &link.log_scale, &link.series].map(write_polynomial)
}

fn write_polynomial(polynomial: &dist::Polynomial) -> Polynomial {
    let term = |(term, value): &(dist::Term, f64)| {
        let factors = term.factors.iter().flat_map(|factor| [factor.column, factor.degree]);
        (std::iter::once(term.output).chain(factors).collect(), *value)
    };
    polynomial.terms.iter().map(term).collect()
}

pub(super) fn read(
    Mixture { domains, response, frames, members }: Mixture,
) -> Result<dist::Mixture, Damage> {
    let frame = |warps: Vec<Warp>| {
        warps.into_iter().map(|warp| dist::Spline::new(warp.inputs, warp.outputs)).collect()
    };
    let chain = |Chain { weight, links }| {
        dist::Chain::new(weight, links.into_iter().map(read_link).collect::<Result<_, _>>()?)
    };
    let member = |Member { weight, frame, chains }| {
        chains.into_iter().map(chain).collect::<Result<_, _>>().map(|chains| dist::Member {
            weight,
            frame,
            chains,
        })
    };
    Ok(dist::Mixture::new(
        domains.into_iter().map(read_domain).collect::<Result<_, _>>()?,
        frames.into_iter().map(frame).collect::<Result<_, _>>()?,
        members.into_iter().map(member).collect::<Result<_, _>>()?,
        response,
    )?)
}

pub(super) fn read_draws(Draws { first, draws, freedoms }: Draws) -> Result<dist::Mixture, Damage> {
    let first = read(first)?;
    let shared = first.response_links().next().ok_or("draws need a response of numbers")?;
    let link = |polynomials: [Polynomial; 3]| {
        let [location, log_scale, series] = polynomials.map(read_polynomial);
        Ok(dist::Link { location: location?, log_scale: log_scale?, series: series?, ..*shared })
    };
    check_draws(draws.len())?;
    if !freedoms.is_empty() && freedoms.len() != draws.len() {
        return Err("each draw needs its degrees of freedom".into());
    }
    let mut links = draws.into_iter().map(link).collect::<Result<Vec<_>, Error>>()?;
    for (link, freedom) in links.iter_mut().zip(freedoms) {
        link.student = dist::Student::new(freedom)?;
    }
    Ok(first.with_response_links(links)?)
}

fn read_domain(domain: Domain) -> Result<dist::Domain, Error> {
    let (bounds, recording) = match domain {
        Domain::Range(bounds) => (bounds, dist::Recording::Continuous),
        Domain::Grid { bounds, origin, step, denominator } => {
            (bounds, dist::Recording::Grid(dist::Grid::new(origin, step, denominator)?))
        }
        Domain::Heaps { bounds, values, radius } => {
            (bounds, dist::Recording::Heaps(dist::Heaps::new(values, radius)?))
        }
        Domain::Labels { shares, unseen } => {
            return dist::Labels::new(shares, unseen).map(dist::Domain::Labels);
        }
        Domain::Constant(value) => return Ok(dist::Domain::Constant(value)),
    };
    let (low, high) = read_ends(bounds);
    Ok(dist::Domain::Range { low, high, recording })
}

fn read_link(link: Link) -> Result<dist::Step, Error> {
    Ok(match link {
        Link::Number(column, (centre, spread), freedom, polynomials, log_scale_limits, ends) => {
            let [location, log_scale, series] = polynomials.map(read_polynomial);
            let link = dist::Link {
                column,
                location: location?,
                log_scale: log_scale?,
                log_scale_limits,
                student: dist::Student::new(freedom)?,
                series: series?,
                ends: read_ends(ends),
            };
            dist::Step::Number(link, dist::Scaling { centre, spread })
        }
        Link::Label(column, classes, log_odds) => {
            let log_odds = read_polynomial(log_odds)?;
            dist::Step::Label(dist::LabelLink { column, classes, log_odds })
        }
    })
}

fn read_polynomial(terms: Polynomial) -> Result<dist::Polynomial, Error> {
    let term = |(key, value): (Vec<usize>, f64)| {
        let split = key.split_first().map(|(&output, factors)| (output, factors.as_chunks()));
        let Some((output, (pairs, []))) = split else {
            return Err(Error::Malformed("a term needs an output, then columns with degrees"));
        };
        let factors = pairs.iter().map(|&[column, degree]| dist::Factor { column, degree });
        Ok((dist::Term { output, factors: factors.collect() }, value))
    };
    Ok(dist::Polynomial { terms: terms.into_iter().map(term).collect::<Result<_, _>>()? })
}

#[cfg(test)]
mod tests {
    use super::{read, write};

    const EVERY_KIND: &str = concat!(
        r#"{"domains":[{"labels":{"shares":[3.0,1.0],"unseen":0.001}},"#,
        r#"{"grid":{"bounds":[0.0,null],"origin":0,"step":5,"denominator":10}},"#,
        r#"{"heaps":{"bounds":[null,null],"values":[0.0],"radius":0.25}},{"constant":7.0}],"#,
        r#""response":null,"frames":[[WARP,WARP,WARP,WARP]],"#,
        r#""members":[{"weight":1.0,"frame":0,"chains":[{"weight":1.0,"links":["#,
        r#"{"label":[0,2,[[[0],-1.0]]]},"#,
        r#"{"number":[1,[0.0,1.0],8,[[[[0,0,1],0.5]],[],[]],[0.0,0.0],[0.0,null]]},"#,
        r#"{"number":[2,[0.0,1.0],4,[[],[],[[[1,0,1,1,2],0.5]]],[0.0,0.0],[null,null]]}]}]}]}"#,
    );

    fn every_kind() -> String {
        EVERY_KIND.replace("WARP", r#"{"inputs":[0.0,1.0],"outputs":[0.0,1.0]}"#)
    }

    fn reload(text: &str) -> Option<String> {
        let mixture = read(serde_json::from_str(text).unwrap()).ok()?;
        serde_json::to_string(&write(&mixture)).ok()
    }

    #[test]
    fn every_kind_of_column_is_written_as_it_was_read() {
        assert_eq!(reload(&every_kind()), Some(every_kind()));
    }

    #[test]
    fn parts_that_do_not_fit_are_refused() {
        for (sound, damaged) in [
            ("[0,0,1]", "[0,0,2]"),
            ("[0,0,1]", "[0,0,0]"),
            ("[0,0,1]", "[0,0]"),
            ("[[0],-1.0]", "[[],-1.0]"),
            ("[[0],-1.0]", "[[1],-1.0]"),
            (r#""label":[0,2"#, r#""label":[0,3"#),
            (r#""step":5"#, r#""step":0"#),
            (r#""bounds":[0.0,null]"#, r#""bounds":[0.1,0.2]"#),
            (r#""radius":0.25"#, r#""radius":0.0"#),
        ] {
            assert_eq!(reload(&every_kind().replace(sound, damaged)), None, "{damaged}");
        }
    }
}

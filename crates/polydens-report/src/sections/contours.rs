//! Two columns as highest-density contours.

use contour::ContourBuilder;
use polydens::{Result, Table};

use crate::chart::{Chart, MODEL, Point};
use crate::drawing_failed;
use crate::subject::Subject;
use crate::summaries::{bin, blurred, even_edges, middles};
use crate::view::Panel;

/// The model's shares that the contours hold, from the outermost in.
const SHARES: [f64; 3] = [0.95, 0.8, 0.5];
/// The cells along each side of the plot.
const SIDE: usize = 72;
const BLURS: usize = 2;
/// A ring with fewer points than this is a speck of grain.
const LEAST_RING: usize = 8;

pub fn panel(subject: &Subject<'_>, x: usize, y: usize, panels: usize) -> Result<Panel> {
    let (across, up) = (&subject.axes[x], &subject.axes[y]);
    let edges = [across, up].map(|axis| even_edges(axis.low, axis.high, SIDE));
    let (masses, heights) = if subject.model.series().is_some() {
        let masses = exact_masses(subject, [x, y], &edges)?;
        (masses.clone(), masses)
    } else {
        let masses = counted_masses(subject, [x, y], &edges);
        let blur = |heights: Vec<f64>, _| blurred(&blurred(&heights, 1, SIDE), SIDE, SIDE * SIDE);
        (masses.clone(), (0..BLURS).fold(masses, blur))
    };

    let mut chart = Chart::new(across.roomy_ruler(), up.roomy_ruler());
    let place = |(i, j): Point| {
        let (i, j) = (i / SIDE as f64, j / SIDE as f64);
        (across.low + i * (across.high - across.low), up.low + j * (up.high - up.low))
    };
    let levels = levels(&masses, &heights);
    for line in
        ContourBuilder::new(SIDE, SIDE, true).lines(&heights, &levels).map_err(drawing_failed)?
    {
        let rings = line.geometry().iter().filter(|ring| ring.0.len() >= LEAST_RING);
        let rings: Vec<Vec<Point>> =
            rings.map(|ring| ring.coords().map(|point| place(point.x_y())).collect()).collect();
        // Holes wind the other way, so one outline through all the rings leaves them open.
        chart.shade(rings.iter().flat_map(|ring| ring.iter().chain([&rings[0][0]])).copied());
        rings.into_iter().for_each(|ring| chart.thin_line(ring, MODEL));
    }
    chart.dots(subject.dots(x, y, panels));
    Panel::against(&subject.name(y), &subject.name(x), &chart)
}

/// The share of the draws in each cell, row after row.
fn counted_masses(subject: &Subject<'_>, [x, y]: [usize; 2], edges: &[Vec<f64>; 2]) -> Vec<f64> {
    let (places, mut masses) = (&subject.draws.places, vec![0.0; SIDE * SIDE]);
    for (&a, &b) in places[x].iter().zip(&places[y]) {
        if let (Some(i), Some(j)) = (bin(&edges[0], a), bin(&edges[1], b)) {
            masses[j * SIDE + i] += 1.0 / places[x].len() as f64;
        }
    }
    masses
}

/// The same from the density in the middle of each cell.
fn exact_masses(
    subject: &Subject<'_>,
    columns: [usize; 2],
    edges: &[Vec<f64>; 2],
) -> Result<Vec<f64>> {
    let (mut masses, mut points) = (vec![1.0; SIDE * SIDE], Vec::new());
    for ((column, edges), stride) in columns.into_iter().zip(edges).zip([1, SIDE]) {
        let (axis, middles) = (&subject.axes[column], middles(edges));
        let place = |cell: usize| middles[cell / stride % SIDE];
        for (cell, mass) in masses.iter_mut().enumerate() {
            *mass *= axis.stretch(place(cell)) * (edges[1] - edges[0]);
        }
        let values: Vec<f64> = (0..masses.len()).map(|cell| axis.value(place(cell))).collect();
        points.push((&subject.model.columns()[column], values));
    }
    let query = subject.model.query().of(points.iter().map(|(name, _)| name))?;
    let densities = query.pdf(&Table::new(points)?)?;
    Ok(masses.iter().zip(densities).map(|(area, density)| (area * density).max(0.0)).collect())
}

/// For each of the [`SHARES`] that the plot holds, the height above which the cells have that mass.
fn levels(masses: &[f64], heights: &[f64]) -> Vec<f64> {
    let mut cells: Vec<usize> = (0..masses.len()).filter(|&cell| heights[cell] > 0.0).collect();
    cells.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let level = |share: f64| {
        let mut held = 0.0;
        let last = cells.iter().find(|&&cell| {
            held += masses[cell];
            held >= share
        });
        last.or(cells.last()).map(|&cell| heights[cell])
    };
    SHARES.into_iter().filter_map(level).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_level_holds_its_share() {
        let masses = [0.02, 0.55, 0.13, 0.3, 0.0];
        assert_eq!(super::levels(&masses, &masses), [0.13, 0.3, 0.55]);
    }
}

//! The counting and sorting that turn many values into a few marks.

/// The values that are not NaN, ascending.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|x| !x.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The value that a share `p` of the `sorted` ones lie below, or NaN if there are none.
pub fn quantile(sorted: &[f64], p: f64) -> f64 {
    let rank = (p * sorted.len() as f64) as usize;
    sorted.get(rank).or(sorted.last()).copied().unwrap_or(f64::NAN)
}

/// The least and the greatest finite value; the wrong way round if there is none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|x| x.is_finite());
    finite.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)))
}

/// The edges of `bins` equal bins.
pub fn even_edges(low: f64, high: f64, bins: usize) -> Vec<f64> {
    let edge = |k| if k == bins { high } else { low + (high - low) * (k as f64 / bins as f64) };
    (0..=bins).map(edge).collect()
}

/// How many bins suit a histogram of so many `values`.
pub fn bins_for(values: usize) -> usize {
    (3.0 * (values as f64).cbrt()).clamp(8.0, 60.0) as usize
}

/// The middle of each bin.
pub fn middles(edges: &[f64]) -> Vec<f64> {
    edges.windows(2).map(|ends| ends[0].midpoint(ends[1])).collect()
}

/// The bin that holds `x`. The last one includes its upper edge.
pub fn bin(edges: &[f64], x: f64) -> Option<usize> {
    let inner = &edges[1..edges.len() - 1];
    (edges[0]..=edges[edges.len() - 1]).contains(&x).then(|| inner.partition_point(|&e| e <= x))
}

/// Of the weight of the `values` that are not NaN, the share that `sort` puts in each of `count` bins.
pub fn shares(
    values: &[f64],
    weights: &[f64],
    count: usize,
    sort: impl Fn(f64) -> Option<usize>,
) -> Vec<f64> {
    let (mut sums, mut total) = (vec![0.0; count], f64::MIN_POSITIVE);
    for (&x, &weight) in values.iter().zip(weights).filter(|(x, _)| !x.is_nan()) {
        total += weight;
        if let Some(sum) = sort(x).and_then(|bin| sums.get_mut(bin)) {
            *sum += weight;
        }
    }
    sums.into_iter().map(|sum| sum / total).collect()
}

/// Of the weight of the `values` that are not NaN, the share that pass the `test`.
pub fn share(values: &[f64], weights: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    shares(values, weights, 1, |x| test(x).then_some(0))[0]
}

/// The number of equally weighted rows that these weights are worth.
pub fn effective_size(weights: &[f64]) -> f64 {
    weights.iter().sum::<f64>().powi(2) / weights.iter().map(|w| w * w).sum::<f64>()
}

/// The weighted mean of the finite `values`, and its standard error.
pub fn mean_and_error(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let pairs = || values.iter().zip(weights).filter(|(x, _)| x.is_finite());
    let total: f64 = pairs().map(|(_, w)| w).sum();
    let mean = pairs().map(|(x, w)| w * x).sum::<f64>() / total;
    (mean, pairs().map(|(x, w)| (w * (x - mean)).powi(2)).sum::<f64>().sqrt() / total)
}

/// Averages each value with those `stride` to either side, within runs of `run` values. It takes
/// the grain out of counts of draws.
pub fn blurred(values: &[f64], stride: usize, run: usize) -> Vec<f64> {
    let blur = |k: usize| {
        let before = if k % run >= stride { k - stride } else { k };
        let after = if k % run + stride < run { k + stride } else { k };
        0.5 * values[k] + 0.25 * (values[before] + values[after])
    };
    (0..values.len()).map(blur).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_follow_the_weights_and_leave_out_gaps() {
        let (values, weights) = ([0.0, 1.0, 2.0, 7.0, f64::NAN], [1.0, 2.0, 4.0, 1.0, 9.0]);
        let edges = even_edges(0.0, 2.0, 2);
        assert_eq!(shares(&values, &weights, 2, |x| bin(&edges, x)), [0.125, 0.75]);
    }

    #[test]
    fn blurring_keeps_the_total_of_each_run() {
        assert_eq!(blurred(&[4.0, 0.0, 0.0, 0.0, 8.0, 0.0], 1, 3), [3.0, 1.0, 0.0, 2.0, 4.0, 2.0]);
    }
}

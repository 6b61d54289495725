//! Small SVG figures, each a grid of [`Chart`]s, drawn by plotters.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

/// Plotters rounds to whole units, so curves are smooth only if a pixel holds several.
const UNIT: u32 = 4;
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which stay distinct under colour blindness, and then two greys.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(30, 30, 30),
    RGBColor(170, 170, 170),
];
/// The colour of a truth or a bound, for [`Chart::colour`].
pub const INK: usize = 6;
/// The colour of a backdrop, for [`Chart::colour`].
pub const GREY: usize = 7;

/// An `(x, y)` pair.
pub type Point = (f64, f64);

/// One panel. Its layers take the colours in turn, and those with a label are in its legend.
#[derive(Default)]
pub struct Chart {
    title: String,
    labels: [String; 2],
    logs: [bool; 2],
    ranges: [Option<Range<f64>>; 2],
    legend: Option<SeriesLabelPosition>,
    layers: Vec<Layer>,
}

struct Layer {
    label: String,
    paths: Vec<Vec<Point>>,
    colour: usize,
    width: u32,
    marked: bool,
}

impl Chart {
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self { title: title.into(), labels: [x_label.into(), y_label.into()], ..Self::default() }
    }

    pub fn log_x(mut self) -> Self {
        self.logs[0] = true;
        self
    }

    pub fn log_y(mut self) -> Self {
        self.logs[1] = true;
        self
    }

    /// Fixes the axes' ends, which otherwise follow the points.
    pub fn within(mut self, x: Range<f64>, y: Range<f64>) -> Self {
        self.ranges = [Some(x), Some(y)];
        self
    }

    /// Moves the legend from the upper right to the upper left.
    pub fn legend_left(mut self) -> Self {
        self.legend = Some(SeriesLabelPosition::UpperLeft);
        self
    }

    /// Moves the legend from the upper right to the lower right.
    pub fn legend_low(mut self) -> Self {
        self.legend = Some(SeriesLabelPosition::LowerRight);
        self
    }

    /// A line. Points that an axis cannot show, such as 0 on a log scale, are left out.
    pub fn line(self, label: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.layer(label, vec![points.into_iter().collect()], 7)
    }

    /// Several thin lines under one label, such as contours.
    pub fn paths(self, label: &str, paths: Vec<Vec<Point>>) -> Self {
        self.layer(label, paths, 4)
    }

    /// Puts a dot on each point of the last layer.
    pub fn marked(mut self) -> Self {
        self.layers.last_mut().expect("a layer comes first").marked = true;
        self
    }

    /// Gives the last layer the colour of this number.
    pub fn colour(mut self, colour: usize) -> Self {
        self.layers.last_mut().expect("a layer comes first").colour = colour;
        self
    }

    fn layer(mut self, label: &str, paths: Vec<Vec<Point>>, width: u32) -> Self {
        let colour = self.layers.len();
        self.layers.push(Layer { label: label.into(), paths, colour, width, marked: false });
        self
    }

    fn shows(&self, &(x, y): &Point) -> bool {
        [x, y].iter().zip(self.logs).all(|(&value, log)| value.is_finite() && (value > 0.0 || !log))
    }

    fn scale(&self, axis: usize) -> Result<Scale> {
        let log = self.logs[axis];
        let place = |value: f64| if log { value.log10() } else { value };
        if let Some(range) = &self.ranges[axis] {
            return Ok(Scale { places: place(range.start)..place(range.end), log });
        }
        let points = self.layers.iter().flat_map(|layer| layer.paths.iter().flatten());
        let places = points.filter(|point| self.shows(point)).map(|&(x, y)| place([x, y][axis]));
        let (low, high) = places.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        ensure!(low <= high, "the chart {:?} has no points", self.title);
        let margin = if low < high { 0.03 * (high - low) } else { 1.0 };
        Ok(Scale { places: low - margin..high + margin, log })
    }

    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> Result<()> {
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 17 * UNIT))
            .margin(10 * UNIT)
            .x_label_area_size(36 * UNIT)
            .y_label_area_size(52 * UNIT)
            .build_cartesian_2d(self.scale(0)?, self.scale(1)?)?;
        chart
            .configure_mesh()
            .x_desc(&self.labels[0])
            .y_desc(&self.labels[1])
            .x_labels(8)
            .y_labels(8)
            .set_all_tick_mark_size(3 * UNIT)
            .label_style((FONT, 14 * UNIT))
            .bold_line_style(RGBColor(235, 235, 235).stroke_width(UNIT))
            .axis_style(COLOURS[GREY].stroke_width(UNIT))
            .draw()?;

        for layer in &self.layers {
            let colour = COLOURS[layer.colour % COLOURS.len()];
            let stroke = colour.stroke_width(layer.width);
            let shown = |path: &Vec<Point>| -> Vec<Point> {
                path.iter().copied().filter(|point| self.shows(point)).collect()
            };
            if layer.marked {
                let dot = |point| Circle::new(point, 5 * UNIT / 2, colour.filled());
                chart.draw_series(layer.paths.iter().flat_map(shown).map(dot))?;
            }
            let lines = layer.paths.iter().map(|path| PathElement::new(shown(path), stroke));
            let drawn = chart.draw_series(lines)?;
            if !layer.label.is_empty() {
                let key = move |(x, y)| PathElement::new([(x, y), (x + 60, y)], stroke);
                drawn.label(&layer.label).legend(key);
            }
        }
        if self.layers.iter().any(|layer| !layer.label.is_empty()) {
            chart
                .configure_series_labels()
                .position(self.legend.clone().unwrap_or(SeriesLabelPosition::UpperRight))
                .label_font((FONT, 14 * UNIT))
                .legend_area_size(20 * UNIT)
                .margin(5 * UNIT)
                .background_style(WHITE.mix(0.85))
                .draw()?;
        }
        Ok(())
    }
}

/// Writes `charts` in rows of `across`, each of `size` pixels.
pub fn save(path: &Path, charts: &[Chart], across: usize, size: (u32, u32)) -> Result<()> {
    let down = charts.len().div_ceil(across);
    let (width, height) = (size.0 * across as u32, size.1 * down as u32);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (width * UNIT, height * UNIT));
        let page = page.into_drawing_area();
        page.fill(&WHITE)?;
        for (chart, area) in charts.iter().zip(page.split_evenly((down, across))) {
            chart.draw(&area)?;
        }
        page.present()?;
    }
    let sized = |unit: u32| format!(r#"width="{}" height="{}""#, width * unit, height * unit);
    let svg = svg.replacen(&sized(UNIT), &sized(1), 1).replace(r#" opacity="1""#, "");
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, svg)?)
}

/// A linear or logarithmic axis as one type; plotters has a type for each.
struct Scale {
    /// The ends, as logarithms on a log axis.
    places: Range<f64>,
    log: bool,
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, limit: (i32, i32)) -> i32 {
        let place = if self.log { value.log10() } else { value };
        RangedCoordf64::from(self.places.clone()).map(&place, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let Range { start, end } = self.places;
        if hint.weight().allow_light_points() {
            return Vec::new();
        } else if !self.log {
            return RangedCoordf64::from(start..end).key_points(hint);
        }
        let leading: &[f64] = if end - start < 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = ((end - start) / hint.max_num_points() as f64).ceil().max(1.0) as i32;
        (start.floor() as i32..=end.ceil() as i32)
            .filter(|power| power % stride == 0)
            .flat_map(|power| leading.iter().map(move |digit| digit * 10f64.powi(power)))
            .filter(|tick| (start..=end).contains(&tick.log10()))
            .collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |place: f64| if self.log { 10f64.powf(place) } else { place };
        value(self.places.start)..value(self.places.end)
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, &value: &f64) -> String {
        let plain = self.range().end < 1e6 && (!self.log || self.places.start > -4.0);
        if plain { ((value * 1e9).round() / 1e9 + 0.0).to_string() } else { format!("{value:.0e}") }
    }
}

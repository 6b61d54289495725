//! A chart as SVG, drawn by plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;

use super::{Chart, Mark, Point};
use crate::axis::Ruler;
use crate::drawing_failed;

/// Plotters rounds to whole units, so curves are smooth only if a pixel holds several.
const UNIT: u32 = 4;
const SIZE: (u32, u32) = (280 * UNIT, 190 * UNIT);
/// A digit's width at the size that the style sheet gives the ticks.
const LETTER: u32 = 7 * UNIT;
const GRID: RGBColor = RGBColor(0xee, 0xf0, 0xf2);
const FRAME: RGBColor = RGBColor(0xb4, 0xba, 0xc2);
/// What plotters repeats on every dot and tick, and the style sheet says once. Quotes in text are
/// escaped, so no label can match.
const REPEATED: [&str; 4] = [
    r##" opacity="1" fill="#000000" stroke="none" stroke-width="1""##,
    r##" font-family="sans-serif" font-size="9.67741935483871" opacity="1" fill="#000000""##,
    r#" xmlns="http://www.w3.org/2000/svg""#,
    r#" opacity="1""#,
];

impl Chart {
    pub fn svg(&self) -> polydens::Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, SIZE)).map_err(drawing_failed)?;
        Ok(REPEATED.iter().fold(svg, |svg, attributes| svg.replace(attributes, "")))
    }

    fn draw(&self, backend: SVGBackend<'_>) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (x, y) = (self.x.clone(), self.y.clone());
        let (across, up) = if self.is_turned { (y, x.reversed()) } else { (x, y) };
        let widest =
            |ruler: &Ruler| ruler.ticks.iter().map(|tick| width(&tick.1)).max().unwrap_or(0);
        let page = backend.into_drawing_area();
        let mut chart = ChartBuilder::on(&page)
            .margin_top(7 * UNIT)
            .margin_right(widest(&across).max(3 * LETTER) / 2)
            .x_label_area_size(20 * UNIT)
            .y_label_area_size(widest(&up).max(4 * LETTER) + LETTER)
            .build_cartesian_2d(across, up)?;
        chart
            .configure_mesh()
            .set_all_tick_mark_size(3 * UNIT)
            .label_style(("sans-serif", 12))
            .bold_line_style(GRID.stroke_width(UNIT))
            .axis_style(FRAME.stroke_width(UNIT))
            .draw()?;

        let turn = |&(x, y): &Point| if self.is_turned { (y, x) } else { (x, y) };
        let path = |points: &[Point]| -> Vec<Point> {
            points.iter().filter(|(x, y)| !x.is_nan() && !y.is_nan()).map(turn).collect()
        };
        let area = chart.plotting_area();
        for mark in &self.marks {
            match mark {
                Mark::Line { path: points, colour, pixels } => {
                    let width = (pixels * f64::from(UNIT)) as u32;
                    area.draw(&PathElement::new(path(points), colour.stroke_width(width)))
                }
                Mark::Area { outline, colour, opacity } => {
                    area.draw(&Polygon::new(path(outline), colour.mix(*opacity)))
                }
                Mark::Marker((x, y), _) if x.is_nan() || y.is_nan() => Ok(()),
                Mark::Marker(point, colour) => {
                    area.draw(&Circle::new(turn(point), 11 * UNIT / 4, colour.filled()))
                }
                Mark::Dot(point) => area.draw(&Circle::new(turn(point), 6, BLACK.filled())),
            }?;
        }
        page.present()
    }
}

/// The room that a tick's `text` needs, even in a broad typeface such as DejaVu Sans.
fn width(text: &str) -> u32 {
    let letter = |letter: char| match letter {
        'm' | 'w' => LETTER * 3 / 2,
        'a'..='z' | '0'..='9' | '.' | ':' | '-' | '−' | '_' | ' ' => LETTER,
        _ => LETTER * 3 / 2,
    };
    text.chars().map(letter).sum()
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// A place off the ruler goes to its end.
    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        let share = ((place - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_bold = !hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| is_bold).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, place: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *place)
            .map(|tick| tick.1.clone())
            .unwrap_or_default()
    }
}

//! A panel's marks, in the places of its axes.

mod draw;

use plotters::style::RGBColor;

use crate::axis::Ruler;

/// An `(x, y)` pair of places.
pub type Point = (f64, f64);

/// The colour of whatever the model says. The style sheet has the same two.
pub const MODEL: RGBColor = RGBColor(0x1f, 0x6f, 0xb5);
/// The colour of bars of the data.
pub const DATA: RGBColor = RGBColor(0xc4, 0xc8, 0xce);
/// Okabe and Ito's colours, which stay distinct under colour blindness, and a grey.
pub const CLASSES: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(30, 30, 30),
    RGBColor(150, 150, 150),
];
/// The opacity of one shade. Nested shades add up.
const SHADE: f64 = 0.17;

/// Marks between two rulers. Later ones cover earlier ones.
pub struct Chart {
    x: Ruler,
    y: Ruler,
    marks: Vec<Mark>,
    is_turned: bool,
}

enum Mark {
    Line {
        path: Vec<Point>,
        colour: RGBColor,
        pixels: f64,
    },
    Area {
        outline: Vec<Point>,
        colour: RGBColor,
        opacity: f64,
    },
    Marker(Point, RGBColor),
    /// A row of the data.
    Dot(Point),
}

impl Chart {
    pub fn new(x: Ruler, y: Ruler) -> Self {
        Self { x, y, marks: Vec::new(), is_turned: false }
    }

    /// Makes x run down the page and y across it, which leaves room for labels on x.
    pub fn turned(self, is_turned: bool) -> Self {
        Self { is_turned, ..self }
    }

    pub fn is_turned(&self) -> bool {
        self.is_turned
    }

    pub fn line(&mut self, path: impl IntoIterator<Item = Point>, colour: RGBColor) {
        self.marks.push(Mark::Line { path: path.into_iter().collect(), colour, pixels: 2.0 });
    }

    pub fn thin_line(&mut self, path: impl IntoIterator<Item = Point>, colour: RGBColor) {
        self.marks.push(Mark::Line { path: path.into_iter().collect(), colour, pixels: 0.8 });
    }

    /// Tints the inside of the `outline` in the model's colour.
    pub fn shade(&mut self, outline: impl IntoIterator<Item = Point>) {
        let outline = outline.into_iter().collect();
        self.marks.push(Mark::Area { outline, colour: MODEL, opacity: SHADE });
    }

    /// Shades between two curves over the same `xs`.
    pub fn band(&mut self, xs: &[f64], lower: &[f64], upper: &[f64]) {
        self.shade(curve(xs, lower).chain(curve(xs, upper).rev()));
    }

    /// The data's bars, of these `heights` between these `edges`.
    pub fn histogram(&mut self, edges: &[f64], heights: &[f64]) {
        let bar = |(ends, &height): (&[f64], &f64)| {
            let gap = if heights.len() > 40 { 0.0 } else { 0.04 * (ends[1] - ends[0]) };
            let (left, right) = (ends[0] + gap, ends[1] - gap);
            [(left, 0.0), (left, height), (right, height), (right, 0.0)]
        };
        let outline = edges.windows(2).zip(heights).flat_map(bar).collect();
        self.marks.push(Mark::Area { outline, colour: DATA, opacity: 1.0 });
    }

    pub fn markers(&mut self, points: impl IntoIterator<Item = Point>, colour: RGBColor) {
        self.marks.extend(points.into_iter().map(|point| Mark::Marker(point, colour)));
    }

    pub fn dots(&mut self, points: Vec<Point>) {
        self.marks.extend(points.into_iter().map(Mark::Dot));
    }
}

/// The points with these coordinates.
pub fn curve(xs: &[f64], ys: &[f64]) -> impl DoubleEndedIterator<Item = Point> + Clone {
    xs.iter().copied().zip(ys.iter().copied())
}

//! What the template lays out. All of it is escaped there, except a chart's SVG.

use askama::Template;
use plotters::style::RGBColor;
use polydens::Result;

use crate::chart::Chart;

#[derive(Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    pub lead: String,
    pub figures: Vec<Figure>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub sections: Vec<Section>,
    pub seed: u64,
}

/// A headline number.
pub struct Figure {
    pub value: String,
    pub label: String,
}

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

/// Panels or a table of one kind, and how to read them.
#[derive(Default)]
pub struct Block {
    pub heading: &'static str,
    pub keys: Vec<Key>,
    pub figures: Vec<Figure>,
    pub panels: Vec<Panel>,
    pub suspects: Vec<Suspect>,
    /// What the suspects are ordered by.
    pub measure: &'static str,
    pub reading: String,
}

/// An entry in a legend.
pub struct Key {
    /// The style sheet's class for the swatch.
    pub shape: &'static str,
    /// Its colour, if not that class's own.
    pub colour: Option<String>,
    pub text: String,
}

/// One chart, or one list of bars.
#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub note: String,
    pub keys: Vec<Key>,
    /// SVG in which plotters has escaped the text.
    pub svg: String,
    pub bars: Vec<Bar>,
    /// What runs along the foot of the chart.
    pub foot: String,
}

/// A label and its share, which wraps as text in a chart would not.
pub struct Bar {
    pub label: String,
    pub value: String,
    /// The lengths of the model's and the data's bars, out of 100.
    pub model: f64,
    pub data: Option<f64>,
}

/// One of the least likely rows.
pub struct Suspect {
    pub row: String,
    pub measure: String,
    pub column: String,
    pub value: String,
    pub expected: String,
    /// The names and values of its first other cells.
    pub rest: Vec<(String, String)>,
    pub has_more: bool,
}

impl Block {
    /// Whether there are so few panels that they can be larger, with the reading beside them.
    pub fn is_sparse(&self) -> bool {
        (1..=2).contains(&(self.panels.len() + usize::from(!self.figures.is_empty())))
    }
}

impl Figure {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into() }
    }
}

impl Key {
    pub fn new(shape: &'static str, text: impl Into<String>) -> Self {
        Self { shape, colour: None, text: text.into() }
    }

    pub fn coloured(RGBColor(red, green, blue): RGBColor, text: impl Into<String>) -> Self {
        Self { colour: Some(format!("#{red:02x}{green:02x}{blue:02x}")), ..Self::new("line", text) }
    }
}

impl Panel {
    pub fn new(title: impl Into<String>, chart: &Chart) -> Result<Self> {
        Ok(Self { title: title.into(), svg: chart.svg()?, ..Self::default() })
    }

    /// A chart of what runs `up` against what runs `across`, or of its groups down the side.
    pub fn against(up: &str, across: &str, chart: &Chart) -> Result<Self> {
        let panel = match chart.is_turned() {
            true => Self::new(across, chart)?.footed(up),
            false => Self::new(format!("↑\u{a0}{up}"), chart)?.footed(across),
        };
        Ok(panel)
    }

    pub fn noted(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn footed(self, foot: impl Into<String>) -> Self {
        Self { foot: foot.into(), ..self }
    }
}

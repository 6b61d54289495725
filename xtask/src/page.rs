//! A docs page whose prose is kept and whose marked tables and figures are rewritten.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::plot::{self, Chart};

pub struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    pub fn open(path: PathBuf) -> Result<Self> {
        let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        Ok(Self { path, text })
    }

    /// Replaces what lies between `<!-- study: NAME -->` and the next `<!-- end -->`.
    pub fn table(&mut self, name: &str, heading: &[&str], rows: &[Vec<String>]) -> Result<()> {
        let mut table = format!("| {} |\n|{}\n", heading.join(" | "), "---|".repeat(heading.len()));
        table.extend(rows.iter().map(|row| format!("| {} |\n", row.join(" | "))));
        println!("{table}");

        let mark = format!("<!-- study: {name} -->");
        let missing = || format!("{} has no block {mark}", self.path.display());
        let start = self.text.find(&mark).with_context(missing)? + mark.len();
        let length = self.text[start..].find("<!-- end -->").with_context(missing)?;
        self.text.replace_range(start..start + length, &format!("\n\n{table}\n"));
        Ok(())
    }

    /// Writes `figures/NAME.svg` beside the page, with `across` charts in a row.
    pub fn figure(&self, name: &str, charts: &[Chart], across: usize) -> Result<()> {
        let path = self.path.with_file_name("figures").join(name).with_extension("svg");
        plot::save(&path, charts, across, (900 / across as u32, 300))
    }

    pub fn save(self) -> Result<()> {
        Ok(fs::write(self.path, self.text)?)
    }
}

//! What a file's owner can say about it, in place of what is detected.

use super::cell::DecimalMark;
use super::dates::DateOrder;
use super::dialect::Separator;

/// The options of every command that reads a table.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_display_order = 90)]
pub struct Reading {
    /// What stands between the table's cells [default: detected]
    #[arg(long, value_name = "KIND")]
    pub separator: Option<Separator>,

    /// What stands before a number's decimals [default: detected]
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,

    /// How to read a date such as 03/04/2021 [default: detected]
    #[arg(long, value_name = "ORDER")]
    pub dates: Option<DateOrder>,

    /// Whether the first row names the columns [default: detected]
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub header: Option<bool>,

    /// A spelling of a gap, such as NA or ?, that is a label wherever it stands among labels
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub label: Vec<String>,

    /// The sheet of a workbook [default: the first that holds a table]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

//! The values of a Parquet column, as the text that a CSV of them would hold, or as numbers.

use std::fmt::{self, Write};

use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use crate::table::formula;

const DAY_NANOS: i128 = 86_400_000_000_000;

/// What the stored integers or bytes stand for.
#[derive(Clone, Copy)]
enum Annotation {
    Plain,
    Unsigned,
    Decimal { scale: usize },
    Date,
    Time { nanos: i128 },
    Moment { nanos: i128, utc: bool },
}

impl Annotation {
    fn of(column: &ColumnDescriptor) -> Self {
        let nanos = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(moment)), _) => {
                Self::Moment { nanos: nanos(&moment.unit), utc: moment.is_adjusted_to_u_t_c }
            }
            (Some(LogicalType::Time(time)), _) => Self::Time { nanos: nanos(&time.unit) },
            (_, ConvertedType::TIMESTAMP_MILLIS) => Self::Moment { nanos: 1_000_000, utc: true },
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Moment { nanos: 1000, utc: true },
            (_, ConvertedType::TIME_MILLIS) => Self::Time { nanos: 1_000_000 },
            (_, ConvertedType::TIME_MICROS) => Self::Time { nanos: 1000 },
            (_, ConvertedType::DATE) => Self::Date,
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => Self::Unsigned,
            (_, ConvertedType::DECIMAL) => {
                Self::Decimal { scale: column.type_scale().clamp(0, 100) as usize }
            }
            _ => Self::Plain,
        }
    }

    fn write_integer(self, text: &mut String, value: i128) -> fmt::Result {
        let clock = |nanos: i128| {
            let within = Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond();
            let moment = within.contains(&nanos).then(|| Timestamp::from_nanosecond(nanos).ok());
            moment.flatten().map(|moment| Offset::UTC.to_datetime(moment)).ok_or(fmt::Error)
        };
        match self {
            Self::Plain | Self::Unsigned | Self::Decimal { scale: 0 } => {
                text.write_str(itoa::Buffer::new().format(value))
            }
            Self::Decimal { scale } => {
                let digits = format!("{:01$}", value.unsigned_abs(), scale + 1);
                let (whole, fraction) = digits.split_at(digits.len() - scale);
                write!(text, "{}{whole}.{fraction}", if value < 0 { "-" } else { "" })
            }
            // A database's "no end" of 9999-12-31 is a date, but past the last timestamp.
            Self::Date => write!(text, "{}", polydens::Meaning::Date.show(value as f64)),
            Self::Time { nanos } => write!(text, "{}", clock(value * nanos % DAY_NANOS)?.time()),
            Self::Moment { nanos, utc } => {
                match clock(value * nanos) {
                    Ok(moment) => write!(text, "{moment}")?,
                    Err(_) => write!(
                        text,
                        "{}",
                        polydens::Meaning::DateTime.show((value * nanos) as f64 / 1e9)
                    )?,
                }
                text.write_str(if utc { "Z" } else { "" })
            }
        }
    }

    fn write_bytes(self, text: &mut String, bytes: &[u8], is_text: bool) -> fmt::Result {
        match (self, str::from_utf8(bytes)) {
            (Self::Decimal { .. }, _) if bytes.len() <= size_of::<i128>() => {
                let sign = -i128::from(bytes.first().is_some_and(|&byte| byte >= 0x80));
                self.write_integer(
                    text,
                    bytes.iter().fold(sign, |high, &low| high << 8 | i128::from(low)),
                )
            }
            (Self::Decimal { .. }, _) => Err(fmt::Error),
            (_, Ok(words)) if is_text => text.write_str(&formula::shield_cell(words)),
            _ => text
                .write_str("0x")
                .and_then(|()| bytes.iter().try_for_each(|byte| write!(text, "{byte:02x}"))),
        }
    }
}

/// Whether a column's cells are spelt by the file's author, and not here.
pub fn may_be_text(column: &ColumnDescriptor) -> bool {
    column.physical_type() == Type::BYTE_ARRAY
        && matches!(Annotation::of(column), Annotation::Plain)
}

/// Hands `keep` the next `rows` cells of a column, with an empty one for a null. Doubles and
/// plain integers go to `numbers` instead, if that is given.
pub fn decode(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
    numbers: Option<&mut Vec<Option<f64>>>,
    keep: &mut dyn FnMut(&[u8]),
) -> Result<()> {
    let kind = Annotation::of(column);
    let unsigned = matches!(kind, Annotation::Unsigned);
    let block = Block { column, rows };
    if let (Some(numbers), Annotation::Plain) = (numbers, kind) {
        match reader {
            ColumnReader::DoubleColumnReader(reader) => {
                return block.numbers(reader, numbers, |&x| x);
            }
            ColumnReader::Int32ColumnReader(reader) => {
                return block.numbers(reader, numbers, |&n| n.into());
            }
            ColumnReader::Int64ColumnReader(reader) => {
                return block.numbers(reader, numbers, |&n| n as f64);
            }
            _ => {}
        }
    }
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            block.texts(reader, keep, |text, flag| write!(text, "{flag}"))
        }
        ColumnReader::Int32ColumnReader(reader) => block.texts(reader, keep, |text, &value| {
            kind.write_integer(
                text,
                if unsigned { value.cast_unsigned().into() } else { value.into() },
            )
        }),
        ColumnReader::Int64ColumnReader(reader) => block.texts(reader, keep, |text, &value| {
            kind.write_integer(
                text,
                if unsigned { value.cast_unsigned().into() } else { value.into() },
            )
        }),
        ColumnReader::Int96ColumnReader(reader) => block.texts(reader, keep, |text, value| {
            Annotation::Moment { nanos: 1000, utc: false }
                .write_integer(text, value.to_micros().into())
        }),
        ColumnReader::FloatColumnReader(reader) => block
            .texts(reader, keep, |text, &value| text.write_str(zmij::Buffer::new().format(value))),
        ColumnReader::DoubleColumnReader(reader) => block
            .texts(reader, keep, |text, &value| text.write_str(zmij::Buffer::new().format(value))),
        ColumnReader::ByteArrayColumnReader(reader) => {
            block.texts(reader, keep, |text, value| kind.write_bytes(text, value.data(), true))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            let is_half = column.logical_type_ref() == Some(&LogicalType::Float16);
            block.texts(reader, keep, |text, value| match *value.data() {
                [low, high] if is_half => {
                    write!(text, "{:?}", half::f16::from_le_bytes([low, high]))
                }
                _ => kind.write_bytes(text, value.data(), false),
            })
        }
    }
}

/// The next rows of a column.
struct Block<'a> {
    column: &'a ColumnDescriptor,
    rows: usize,
}

impl Block<'_> {
    fn numbers<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        numbers: &mut Vec<Option<f64>>,
        convert: impl Fn(&T::T) -> f64,
    ) -> Result<()> {
        self.read(reader, |value| {
            numbers.push(value.map(&convert));
            Ok(())
        })
    }

    fn texts<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        keep: &mut dyn FnMut(&[u8]),
        write: impl Fn(&mut String, &T::T) -> fmt::Result,
    ) -> Result<()> {
        let mut text = String::new();
        self.read(reader, |value| {
            text.clear();
            value.map_or(Ok(()), |value| write(&mut text, value))?;
            keep(text.as_bytes());
            Ok(())
        })
    }

    /// Hands `visit` each row's value, or `None` for a null.
    fn read<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        mut visit: impl FnMut(Option<&T::T>) -> fmt::Result,
    ) -> Result<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = reader.read_records(self.rows, Some(&mut levels), None, &mut values)?;
        let (mut values, present) = (values.iter(), self.column.max_def_level());
        // A column that cannot be null has no levels.
        let visited = (0..rows).try_for_each(|row| match levels.get(row) {
            Some(&level) if level != present => visit(None),
            _ => visit(Some(values.next().ok_or(fmt::Error)?)),
        });
        visited.map_err(|_| {
            ParquetError::General(format!("a value of {} is out of range", self.column.path()))
        })
    }
}

//! A finished CSV table, written again as Parquet.
//!
//! Parquet states a column's type before its first value, and the cells that a command passes
//! through have none. So the text is read twice: once for the types, and once for the values.

use std::fs::File;
use std::io::{Seek, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use csv::ByteRecord;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use polydens::Meaning;

use super::Field;
use super::storage::Storage;
use crate::table::{Cell, Dated, formula, is_label_gap};

/// About how much memory the rows of one group take.
const GROUP_BYTES: usize = 32 << 20;

/// Writes the rows in `text`, which has no header, under `fields`.
pub fn transcode(text: &File, fields: &[Field], output: impl Write + Send) -> Result<()> {
    let mut storages: Vec<Storage> = fields.iter().map(|field| field.storage.clone()).collect();
    let (mut rows, mut row) = (reader(text)?, ByteRecord::new());
    while rows.read_byte_record(&mut row)? {
        for ((storage, field), cell) in storages.iter_mut().zip(fields).zip(&row) {
            storage.admit(cell, field.spelling);
        }
    }

    let types =
        fields.iter().zip(&storages).map(|(field, storage)| column_type(&field.name, storage));
    let schema = Type::group_type_builder("schema").with_fields(types.collect::<Result<_>>()?);
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    let mut file =
        SerializedFileWriter::new(output, schema.build()?.into(), properties.build().into())?;
    let (mut rows, mut cells) = (reader(text)?, ByteRecord::new());
    loop {
        cells.clear();
        while cells.as_slice().len() + size_of::<usize>() * cells.len() < GROUP_BYTES
            && rows.read_byte_record(&mut row)?
        {
            cells.extend(&row);
        }
        if cells.is_empty() {
            return Ok(file.close().map(drop)?);
        }
        let mut group = file.next_row_group()?;
        for (position, (field, storage)) in fields.iter().zip(&storages).enumerate() {
            let mut column = group.next_column()?.context("a column is not in the schema")?;
            let own = (position..cells.len()).step_by(fields.len()).map(|index| &cells[index]);
            write_column(&mut column, own, field, storage)?;
            column.close()?;
        }
        group.close()?;
    }
}

fn reader(mut text: &File) -> Result<csv::Reader<&File>> {
    text.rewind()?;
    Ok(csv::ReaderBuilder::new().has_headers(false).from_reader(text))
}

fn column_type(name: &str, storage: &Storage) -> Result<Arc<Type>> {
    let (physical, logical) = match storage {
        Storage::Flags => (Physical::BOOLEAN, None),
        Storage::Integers => (Physical::INT64, None),
        Storage::Floats | Storage::Unknown => (Physical::DOUBLE, None),
        Storage::Dates(Meaning::Date) => (Physical::INT32, Some(LogicalType::Date)),
        Storage::Dates(Meaning::Time) => {
            (Physical::INT64, Some(LogicalType::time(false, TimeUnit::MICROS)))
        }
        Storage::Dates(form) => (
            Physical::INT64,
            Some(LogicalType::timestamp(*form == Meaning::Instant, TimeUnit::MICROS)),
        ),
        Storage::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let column = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
    Ok(column.with_logical_type(logical).build()?.into())
}

fn write_column<'a>(
    column: &mut SerializedColumnWriter<'_>,
    cells: impl Iterator<Item = &'a [u8]>,
    field: &Field,
    storage: &Storage,
) -> Result<()> {
    let number = |cell| match field.spelling.number(cell) {
        Cell::Number(number) => Some(number),
        _ => None,
    };
    let date = |cell, meaning| match field.spelling.date(cell)? {
        Dated::At(value, form) => form.convert(value, meaning),
        Dated::Ambiguous => None,
    };
    let text = |cell| {
        let text = String::from_utf8_lossy(cell);
        // Where the source had nulls of its own, no word stood for one.
        let is_null =
            if field.storage == Storage::Text { text.is_empty() } else { is_label_gap(&text) };
        (!is_null).then(|| formula::unshield(&text).into())
    };
    match storage {
        Storage::Flags => write::<BoolType>(column, cells.map(Storage::flag)),
        Storage::Integers => write::<Int64Type>(column, cells.map(Storage::integer)),
        Storage::Floats | Storage::Unknown => write::<DoubleType>(column, cells.map(number)),
        Storage::Dates(form @ Meaning::Date) => {
            write::<Int32Type>(column, cells.map(|cell| Some(date(cell, form)? as i32)))
        }
        Storage::Dates(form) => write::<Int64Type>(
            column,
            cells.map(|cell| Some((date(cell, form)? * 1e6).round() as i64)),
        ),
        Storage::Text => write::<ByteArrayType>(column, cells.map(text)),
    }
}

fn write<T: DataType>(
    column: &mut SerializedColumnWriter<'_>,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut levels = Vec::new();
    let values: Vec<_> =
        cells.inspect(|cell| levels.push(i16::from(cell.is_some()))).flatten().collect();
    column.typed::<T>().write_batch(&values, Some(&levels), None)?;
    Ok(())
}

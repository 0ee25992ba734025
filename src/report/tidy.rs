//! A table written a row at a time, as both CSV and Parquet.

use std::sync::Arc;

use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::text::inert;
use crate::study::Estimate;
use crate::study::compare::{Folder, Staged};
use crate::{Error, Result};

const ROWS_IN_GROUP: usize = 8192;

/// A missing value keeps its type.
#[derive(Debug, Clone)]
pub enum Cell {
    Text(Option<String>),
    Whole(Option<i64>),
    Number(Option<f64>),
    Flag(Option<bool>),
}

/// Named cells. The first row of a table gives it its columns.
#[derive(Debug, Clone, Default)]
pub struct Row(Vec<(String, Cell)>);

impl Row {
    fn with(mut self, name: &str, cell: Cell) -> Self {
        self.0.push((name.to_owned(), cell));
        self
    }

    pub fn text<'a>(self, name: &str, text: impl Into<Option<&'a String>>) -> Self {
        self.with(name, Cell::Text(text.into().cloned()))
    }

    pub fn whole(self, name: &str, value: impl TryInto<i64>) -> Self {
        self.with(name, Cell::Whole(value.try_into().ok()))
    }

    pub fn number(self, name: &str, value: impl Into<Option<f64>>) -> Self {
        self.with(name, Cell::Number(value.into()))
    }

    pub fn flag(self, name: &str, value: bool) -> Self {
        self.with(name, Cell::Flag(Some(value)))
    }

    /// Three columns: the mean, and the ends of its interval.
    pub fn estimate(self, name: &str, estimate: Estimate) -> Self {
        self.number(name, estimate.mean)
            .number(&format!("{name}_low"), estimate.ci95.map(|[low, _]| low))
            .number(&format!("{name}_high"), estimate.ci95.map(|[_, high]| high))
    }
}

/// Writes NAME.csv and NAME.parquet, unless there are no rows.
pub fn write(folder: &Folder, name: &str, rows: impl Iterator<Item = Result<Row>>) -> Result<()> {
    let mut rows = rows.peekable();
    let Some(first) = rows.peek().cloned().transpose()? else { return Ok(()) };
    let (mut text, mut binary) =
        (folder.stage(format!("{name}.csv"))?, folder.stage(format!("{name}.parquet"))?);
    match fill(&mut text, &mut binary, &first, rows) {
        Ok(()) => text.commit().and_then(|()| binary.commit()),
        Err(cause) => Err(cause.downcast::<Error>().map_or_else(|cause| text.failed(cause), |error| *error)),
    }
}

fn fill(
    text: &mut Staged,
    binary: &mut Staged,
    first: &Row,
    mut rows: impl Iterator<Item = Result<Row>>,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut csv = csv::Writer::from_writer(text);
    csv.write_record(first.0.iter().map(|(name, _)| inert(name)))?;
    let fields = first.0.iter().map(|(name, cell)| field(name, cell).map(Arc::new));
    let schema =
        Type::group_type_builder("percepta").with_fields(fields.collect::<std::result::Result<_, _>>()?);
    let mut parquet = SerializedFileWriter::new(binary, Arc::new(schema.build()?), Default::default())?;
    loop {
        let cells = |row: Result<Row>| Ok(row?.0.into_iter().map(|(_, cell)| cell).collect());
        let group: Vec<Vec<Cell>> = rows.by_ref().take(ROWS_IN_GROUP).map(cells).collect::<Result<_>>()?;
        if group.is_empty() {
            break;
        }
        group.iter().try_for_each(|row| csv.write_record(row.iter().map(csv_field)))?;
        let mut columns = parquet.next_row_group()?;
        for index in 0..first.0.len() {
            let column = columns.next_column()?.expect("the schema has a field for each cell");
            write_column(column, &group.iter().map(|row| &row[index]).collect::<Vec<_>>())?;
        }
        columns.close()?;
    }
    parquet.close()?;
    Ok(csv.flush()?)
}

fn csv_field(cell: &Cell) -> String {
    let text = match cell {
        // A varied value such as -1 is a number to a spreadsheet, and no formula.
        Cell::Text(Some(text)) if text.parse().is_ok_and(f64::is_finite) => Some(text.clone()),
        Cell::Text(text) => text.as_deref().map(inert),
        Cell::Whole(value) => value.map(|value| value.to_string()),
        Cell::Number(value) => value.map(|value| format!("{value:?}")),
        Cell::Flag(value) => value.map(|value| value.to_string()),
    };
    text.unwrap_or_default()
}

fn field(name: &str, cell: &Cell) -> parquet::errors::Result<Type> {
    let (physical, converted) = match cell {
        Cell::Text(_) => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
        Cell::Whole(_) => (Physical::INT64, ConvertedType::NONE),
        Cell::Number(_) => (Physical::DOUBLE, ConvertedType::NONE),
        Cell::Flag(_) => (Physical::BOOLEAN, ConvertedType::NONE),
    };
    let builder = Type::primitive_type_builder(name, physical).with_converted_type(converted);
    builder.with_repetition(Repetition::OPTIONAL).build()
}

fn write_column(column: SerializedColumnWriter, cells: &[&Cell]) -> parquet::errors::Result<()> {
    fn typed<T: DataType>(
        mut column: SerializedColumnWriter,
        cells: &[&Cell],
        value: impl Fn(&Cell) -> Option<T::T>,
    ) -> parquet::errors::Result<()> {
        let values: Vec<_> = cells.iter().map(|cell| value(cell)).collect();
        let present: Vec<_> = values.iter().map(|value| i16::from(value.is_some())).collect();
        column.typed::<T>().write_batch(
            &values.into_iter().flatten().collect::<Vec<_>>(),
            Some(&present),
            None,
        )?;
        column.close()
    }
    match cells[0] {
        Cell::Text(_) => typed::<ByteArrayType>(column, cells, |cell| {
            if let Cell::Text(text) = cell { text.as_deref().map(ByteArray::from) } else { None }
        }),
        Cell::Whole(_) => {
            typed::<Int64Type>(column, cells, |c| if let Cell::Whole(n) = c { *n } else { None })
        }
        Cell::Number(_) => {
            typed::<DoubleType>(column, cells, |c| if let Cell::Number(x) = c { *x } else { None })
        }
        Cell::Flag(_) => {
            typed::<BoolType>(column, cells, |c| if let Cell::Flag(on) = c { *on } else { None })
        }
    }
}

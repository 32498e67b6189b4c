//! A sweep's rows as a table for the eye. It must see every row before it can line them up, so
//! its lines wait in a spool.

use std::io::{self, Write};

use hashbrown::HashMap;

use super::columns::Columns;
use super::row::Row;
use super::spool::{Slot, Spool};
use crate::files::text::table::Widths;
use crate::files::text::units::describe_seconds;

const LIST_HEADINGS: [&str; 4] = ["count", "status", "engine", "time"];

pub struct TextTable {
    headings: Vec<String>,
    grid: Option<CountGrid>,
    spool: Spool,
    lines: Vec<Slot>,
    widths: Widths,
}

/// A table of the counts alone, for two parameters. The first goes down, and the second across.
#[derive(Default)]
struct CountGrid {
    column_of_value: HashMap<String, usize>,
    unfinished_line: Vec<String>,
    /// Whether a line after the first has brought a new column.
    is_ragged: bool,
    lines_started: usize,
}

impl TextTable {
    pub fn new(columns: &Columns) -> Self {
        let is_grid = columns.parameters.len() == 2 && !columns.has_k;
        let headings = if is_grid {
            vec![columns.parameters.join("\\")]
        } else {
            [columns.key_names(), LIST_HEADINGS.map(String::from).into()].concat()
        };
        Self {
            headings,
            grid: is_grid.then(CountGrid::default),
            spool: Spool::new(),
            lines: Vec::new(),
            widths: Widths::default(),
        }
    }

    pub fn add(&mut self, columns: &Columns, row: &Row) -> io::Result<()> {
        let finished_line = match &mut self.grid {
            Some(grid) => grid.add(row, &mut self.headings),
            None => listed(columns, row),
        };
        self.add_line(&finished_line)
    }

    pub fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut order: Vec<_> = (0..self.headings.len()).collect();
        if let Some(grid) = self.grid.take() {
            self.add_line(&grid.unfinished_line)?;
            grid.sort_columns(&mut order[1..], &self.headings);
        }
        let in_order = |line: &[String]| -> Vec<_> {
            let field = |&column: &usize| line.get(column).cloned().unwrap_or_default();
            order.iter().map(field).collect()
        };
        self.widths.fit(&self.headings);
        let widths = self.widths.in_order(&order);
        widths.write(&in_order(&self.headings), out)?;
        for line in &self.lines {
            widths.write(&in_order(&self.spool.get(line)?), out)?;
        }
        Ok(())
    }

    fn add_line(&mut self, line: &[String]) -> io::Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        self.widths.fit(line);
        self.lines.push(self.spool.put(line)?);
        Ok(())
    }
}

impl CountGrid {
    /// Returns the line before, if this row starts another, and otherwise nothing.
    fn add(&mut self, row: &Row, headings: &mut Vec<String>) -> Vec<String> {
        let (down, across) = (&row.values[0], &row.values[1]);
        let mut finished_line = Vec::new();
        if self.unfinished_line.first() != Some(down) {
            finished_line = std::mem::replace(&mut self.unfinished_line, vec![down.clone()]);
            self.lines_started += 1;
        }
        let column = *self.column_of_value.entry_ref(across).or_insert_with(|| {
            self.is_ragged |= self.lines_started > 1;
            headings.push(across.clone());
            headings.len() - 1
        });
        self.unfinished_line.resize(headings.len(), String::new());
        let status = || row.record.status.name().into();
        self.unfinished_line[column] = row.record.count.clone().unwrap_or_else(status);
        finished_line
    }

    /// Columns stay in the user's order, unless a range that varies has brought them in at random.
    fn sort_columns(&self, columns: &mut [usize], headings: &[String]) {
        if self.is_ragged {
            columns.sort_by_key(|&column| headings[column].parse::<i128>().ok());
        }
    }
}

fn listed(columns: &Columns, row: &Row) -> Vec<String> {
    let record = &row.record;
    let mut line = columns.key_fields(row);
    line.extend([
        record.count.clone().unwrap_or_default(),
        record.status.name().into(),
        record.engine.clone(),
        describe_seconds(record.seconds),
    ]);
    line
}

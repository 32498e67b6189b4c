//! A sweep's result rows, and how CSV and JSON Lines store them. See `docs/sweeps.md` and `docs/clusters.md`.

use serde_json::{Map, Value};
use tilecount::{ErrorKind, Outcome, Result};

use super::Format;

pub const RESULT_COLUMNS: [&str; 5] = ["count", "status", "engine", "seconds", "job"];
const SHARD_VERSION: &str = "v1";

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub values: Vec<String>,
    pub k: Option<u64>,
    pub count: Option<String>,
    pub status: String,
    pub engine: String,
    pub seconds: f64,
    pub job: String,
    pub tag: Option<Tag>,
}

/// Where a shard's row belongs. Each pair is an index from 0, and how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    pub shard: [usize; 2],
    pub case: [usize; 2],
    pub row: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub parameters: Vec<String>,
    pub has_k: bool,
    pub has_tag: bool,
}

impl Row {
    /// The rows of one case: one for each K, and never none, so that a finished case can be told from a missing one.
    pub fn of_case(outcome: &Result<Outcome>, blank: Self) -> Vec<Self> {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) if error.kind() == ErrorKind::Timeout => {
                return vec![Self {
                    status: "timeout".into(),
                    ..blank
                }];
            }
            Err(error) if error.kind() == ErrorKind::Memory => {
                return vec![Self {
                    status: "memory".into(),
                    ..blank
                }];
            }
            Err(_) => {
                return vec![Self {
                    status: "size".into(),
                    ..blank
                }];
            }
        };
        let (engine, seconds) = (outcome.engine.to_string(), outcome.elapsed.as_secs_f64());
        let done = Self {
            status: "ok".into(),
            engine,
            seconds,
            ..blank
        };
        match outcome.by.as_deref() {
            None | Some([]) => vec![Self {
                count: Some(outcome.count.to_string()),
                ..done
            }],
            Some(by) => by
                .iter()
                .map(|(k, count)| Self {
                    k: Some(*k),
                    count: Some(count.to_string()),
                    ..done.clone()
                })
                .collect(),
        }
    }
}

fn is_integer(text: &str) -> bool {
    text.parse::<i64>()
        .is_ok_and(|number| number.to_string() == text)
}

/// A spreadsheet would run these as formulas. A leading apostrophe is guarded too, so that guarding can be undone.
fn guarded(value: &str) -> String {
    let is_risky = value
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\''])
        && !is_integer(value);
    format!("{}{value}", if is_risky { "'" } else { "" })
}

fn csv_line(fields: &[String]) -> String {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    let _ = writer.write_record(fields);
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

/// Reads lines of CSV. One parser serves them all, since making one is slow.
fn csv_fields(text: &str) -> impl Iterator<Item = Option<Vec<String>>> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .map(|record| Some(record.ok()?.iter().map(String::from).collect()))
}

impl Columns {
    pub fn names(&self) -> Vec<String> {
        let results = self
            .has_k
            .then_some("k")
            .into_iter()
            .chain(RESULT_COLUMNS)
            .chain(self.has_tag.then_some("shard"));
        self.parameters
            .iter()
            .cloned()
            .chain(results.map(String::from))
            .collect()
    }

    /// The row's fields as text, with nothing guarded.
    pub fn fields(&self, row: &Row) -> Vec<String> {
        let mut fields = row.values.clone();
        fields.extend(
            self.has_k
                .then(|| row.k.map(|k| k.to_string()).unwrap_or_default()),
        );
        fields.extend([
            row.count.clone().unwrap_or_default(),
            row.status.clone(),
            row.engine.clone(),
        ]);
        fields.extend([format!("{:.6}", row.seconds), row.job.clone()]);
        if let Some(Tag { shard, case, row }) = row.tag.filter(|_| self.has_tag) {
            let places = [shard, case, row]
                .map(|[index, all]| format!("{index}/{all}"))
                .join(":");
            let place = format!("{SHARD_VERSION}:{places}:{}", self.parameters.len());
            let checksum = crc32fast::hash(
                [self.names(), fields.clone(), vec![place.clone()]]
                    .concat()
                    .join("\n")
                    .as_bytes(),
            );
            fields.push(format!("{place}:{checksum:08x}"));
        }
        fields
    }

    pub fn header(&self, format: Format) -> String {
        if format == Format::Csv {
            csv_line(&self.names())
        } else {
            String::new()
        }
    }

    /// The row in CSV or JSON Lines, with its line break.
    pub fn line(&self, row: &Row, format: Format) -> String {
        let (fields, parameters) = (self.fields(row), self.parameters.len());
        if format == Format::Csv {
            return csv_line(
                &fields
                    .iter()
                    .map(|field| guarded(field))
                    .collect::<Vec<_>>(),
            );
        }
        let value = |(column, (name, field)): (usize, (String, String))| {
            let is_number = if column < parameters + usize::from(self.has_k) {
                is_integer(&field)
            } else {
                name == "seconds"
            };
            let value = match field {
                _ if field.is_empty() => Value::Null,
                _ if is_number => field.parse().map_or(Value::Null, Value::Number),
                _ => Value::String(field),
            };
            (name, value)
        };
        format!(
            "{}\n",
            Value::Object(
                self.names()
                    .into_iter()
                    .zip(fields)
                    .enumerate()
                    .map(value)
                    .collect()
            )
        )
    }

    /// `None` if the fields are no row, or fail their checksum.
    pub fn row(&self, fields: &[String]) -> Option<Row> {
        let (values, rest) = fields.split_at_checked(self.parameters.len())?;
        let (k, rest) = rest.split_at_checked(usize::from(self.has_k))?;
        let [count, status, engine, seconds, job, tag @ ..] = rest else {
            return None;
        };
        let k = k
            .iter()
            .find(|k| !k.is_empty())
            .map(|k| k.parse())
            .transpose()
            .ok()?;
        let is_sound = match status.as_str() {
            "ok" => !count.is_empty() && count.bytes().all(|digit| digit.is_ascii_digit()),
            "timeout" | "memory" | "size" => count.is_empty(),
            _ => false,
        };
        let row = Row {
            values: values.to_vec(),
            k,
            count: Some(count.clone()).filter(|count| !count.is_empty()),
            status: status.clone(),
            engine: engine.clone(),
            seconds: seconds
                .parse()
                .ok()
                .filter(|seconds: &f64| seconds.is_finite())?,
            job: job.clone(),
            tag: tag
                .first()
                .and_then(|tag| parse_tag(tag))
                .map(|(tag, _)| tag),
        };
        let is_whole = if self.has_tag {
            row.tag.is_some() && self.fields(&row).last() == tag.first()
        } else {
            true
        };
        (is_sound && is_whole && tag.len() == usize::from(self.has_tag)).then_some(row)
    }

    /// The columns of a shard, from their names and one of its rows.
    pub fn of_shard(names: &[String], fields: &[String]) -> Option<Self> {
        let (_, parameters) = parse_tag(fields.last()?)?;
        let has_k = names.len() == parameters.checked_add(RESULT_COLUMNS.len() + 2)?;
        Some(Self {
            parameters: names.get(..parameters)?.to_vec(),
            has_k,
            has_tag: true,
        })
        .filter(|columns| columns.names() == names)
    }
}

/// The tag, and the number of parameters.
fn parse_tag(text: &str) -> Option<(Tag, usize)> {
    let [SHARD_VERSION, shard, case, row, parameters, _] = text.split(':').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let pair = |text: &str| {
        let (index, all) = text.split_once('/')?;
        Some([index.parse().ok()?, all.parse().ok()?]).filter(|[index, all]| index < all)
    };
    Some((
        Tag {
            shard: pair(shard)?,
            case: pair(case)?,
            row: pair(row)?,
        },
        parameters.parse().ok()?,
    ))
}

/// A stored result, before its rows are understood.
pub struct Records {
    pub format: Format,
    pub names: Vec<String>,
    /// The fields of each row, or `None` where a line is not well formed.
    pub fields: Vec<Option<Vec<String>>>,
}

impl Records {
    pub fn parse(text: &str) -> Self {
        if !text.trim_start().starts_with('{') {
            let unguarded =
                |field: String| field.strip_prefix('\'').map(String::from).unwrap_or(field);
            let mut lines =
                csv_fields(text).map(|fields| Some(fields?.into_iter().map(unguarded).collect()));
            return Self {
                format: Format::Csv,
                names: lines.next().flatten().unwrap_or_default(),
                fields: lines.collect(),
            };
        }
        let mut names = None;
        let mut fields = |line: &str| {
            let object: Map<String, Value> = serde_json::from_str(line).ok()?;
            let text = |value: &Value| {
                value.as_str().map_or_else(
                    || {
                        if value.is_null() {
                            String::new()
                        } else {
                            value.to_string()
                        }
                    },
                    String::from,
                )
            };
            object
                .keys()
                .eq(names
                    .get_or_insert_with(|| object.keys().cloned().collect::<Vec<_>>())
                    .iter())
                .then(|| object.values().map(text).collect())
        };
        let fields = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(&mut fields)
            .collect();
        Self {
            format: Format::Jsonl,
            names: names.unwrap_or_default(),
            fields,
        }
    }

    /// The line of the file that holds a row, blank lines aside.
    pub fn line_of(&self, row: usize) -> usize {
        row + 1 + usize::from(self.format == Format::Csv)
    }
}

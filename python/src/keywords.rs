//! Python's keywords, as the library's settings.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tilecount::{Message, Setting, Source, Takes, Value};

use crate::allocator::ensure_room_for;

/// The settings of one call, which Python adds one by one.
#[pyclass(module = "tilecount._native")]
#[derive(Default)]
pub struct Template(pub tilecount::Template);

/// A size, a name or a path; or else the name and the contents of a file in memory.
#[derive(FromPyObject)]
pub enum PySource {
    Text(String),
    InMemory(String, PyBackedBytes),
}

#[derive(FromPyObject)]
enum PyValue {
    Switch(bool),
    Other(PySource),
}

#[pymethods]
impl Template {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(&mut self, keyword: &str, value: PyValue) -> PyResult<()> {
        let setting = setting_of(keyword)?;
        let value = match value {
            PyValue::Switch(is_on) => Value::Switch(is_on),
            PyValue::Other(PySource::Text(path)) if matches!(setting.takes(), Takes::Folder(_)) => {
                Value::Path(path.into())
            }
            PyValue::Other(PySource::Text(text)) => Value::Text(text),
            PyValue::Other(file) => Value::File(file.into_source()?),
        };
        self.0.add(setting, value);
        Ok(())
    }
}

/// Says whether a keyword is a `switch`, or takes `one` value or `many`.
#[pyfunction]
pub fn takes(keyword: &str) -> PyResult<&'static str> {
    Ok(match setting_of(keyword)?.takes() {
        Takes::Switch | Takes::SwitchOr(_) => "switch",
        Takes::Many(_) => "many",
        _ => "one",
    })
}

fn setting_of(keyword: &str) -> PyResult<Setting> {
    let setting = Setting::named(&keyword.replace('_', "-"));
    setting.ok_or_else(|| PyKeyError::new_err(keyword.to_owned()))
}

impl PySource {
    pub fn into_source(self) -> PyResult<Source> {
        match self {
            Self::Text(text) => Ok(text.into()),
            Self::InMemory(name, contents) => {
                ensure_room_for(contents.len())?;
                Ok(Source::in_memory(name, &contents[..]))
            }
        }
    }
}

/// Gives the text of an error or a note, with each setting as its keyword.
pub fn with_keywords(message: &Message) -> String {
    message.spelled(|setting| match setting {
        Setting::From => "`start`".into(),
        Setting::To => "`goal`".into(),
        Setting::Parameter => "`params`".into(),
        _ => format!("`{}`", setting.name().replace('-', "_")),
    })
}

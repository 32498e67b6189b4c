//! The settings of a request, as the user wrote them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Request, Source};
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::{Setting, Takes};

/// The settings of a [`Request`], each with its values as they were written. In the template of a
/// [`Sweep`](crate::Sweep), any text may hold parameters, as in `{n}x{n}`.
///
/// ```
/// use tilecount::{Setting, Template};
/// let mut template = Template::default();
/// template.add(Setting::Modulus, "1e9+7");
/// template.add(Setting::Distinct, true);
/// let request = template.to_request()?;
/// assert_eq!((request.modulus, request.distinct), (Some(1_000_000_007), true));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Template(BTreeMap<Setting, Vec<Value>>);

/// One value in a [`Template`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A switch is on or off.
    Switch(bool),
    /// Text is read as the command reads the value of that option.
    Text(String),
    /// A path is taken as it stands, even in a sweep. It is for a checkpoint or a scratch folder.
    Path(PathBuf),
    /// A file, which may be held in memory, is for a board or for tiles.
    File(Source),
}

impl Template {
    /// Adds a value. Unless the setting [takes](Setting::takes) many, it replaces any earlier one.
    pub fn add(&mut self, setting: Setting, value: impl Into<Value>) {
        let values = self.0.entry(setting).or_default();
        if !matches!(setting.takes(), Takes::Many(_)) {
            values.clear();
        }
        values.push(value.into());
    }

    /// Reads every value. It fails at the first that is malformed, and names its setting.
    pub fn to_request(&self) -> Result<Request> {
        let mut request = Request::default();
        for (&setting, values) in &self.0 {
            for value in values {
                request.set(setting, value)?;
            }
        }
        Ok(request)
    }

    pub(crate) fn remove(&mut self, setting: Setting) {
        self.0.remove(&setting);
    }

    /// Says whether the setting has a value, which for a switch must be on.
    pub(crate) fn has(&self, setting: Setting) -> bool {
        self.values(setting).any(|it| *it != Value::Switch(false))
    }

    /// Gives the text of a setting that takes one value.
    pub(crate) fn text(&self, setting: Setting) -> Option<&str> {
        self.texts(setting).next()
    }

    /// Gives the setting's texts, its paths and the names of its files, in their order.
    pub(crate) fn texts(&self, setting: Setting) -> impl Iterator<Item = &str> {
        self.values(setting).filter_map(|value| match value {
            Value::Text(text) => Some(text.as_str()),
            Value::File(source) => Some(source.name()),
            Value::Path(path) => path.to_str(),
            Value::Switch(_) => None,
        })
    }

    /// Gives every text in which a parameter may stand.
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let values = self.0.values_mut().flatten();
        values.filter_map(|value| match value {
            Value::Text(text) => Some(text),
            Value::Switch(_) | Value::Path(_) | Value::File(_) => None,
        })
    }

    fn values(&self, setting: Setting) -> impl Iterator<Item = &Value> {
        self.0.get(&setting).into_iter().flatten()
    }
}

/// Each of these fails, and names the setting, if the value is of another kind.
impl Value {
    pub(super) fn is_on(&self, setting: Setting) -> Result<bool> {
        match self {
            Self::Switch(is_on) => Ok(*is_on),
            _ => Err(Error::input(message!("{} is on or off", setting))),
        }
    }

    pub(super) fn text(&self, setting: Setting) -> Result<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(Error::input(message!("{} takes text", setting))),
        }
    }

    pub(super) fn path(&self, setting: Setting) -> Result<PathBuf> {
        match self {
            Self::Path(path) if path.as_os_str().is_empty() => {
                Err(Error::input(message!("{} is empty; give a path", setting)))
            }
            Self::Path(path) => Ok(path.clone()),
            _ => self.text(setting).map(PathBuf::from),
        }
    }

    pub(super) fn source(&self, setting: Setting) -> Result<Source> {
        match self {
            Self::File(source) => Ok(source.clone()),
            _ => self.text(setting).map(Source::from),
        }
    }
}

impl From<bool> for Value {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<PathBuf> for Value {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl From<Source> for Value {
    fn from(source: Source) -> Self {
        Self::File(source)
    }
}

//! A tree of values that know where they were written. TOML files and options both become one.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::names::{self, excerpt};
use super::source::{Location, Source};
use crate::{Error, Result};

/// Lines of a file, or a command-line option.
#[derive(Debug, Clone)]
pub struct Place {
    origin: Arc<Origin>,
    /// The first and the last.
    lines: Option<[usize; 2]>,
}

#[derive(Debug)]
struct Origin {
    name: String,
    /// Where relative paths start.
    folder: Location,
}

impl Place {
    pub fn file(file: &Location) -> Self {
        Self { origin: Arc::new(Origin { name: file.to_string(), folder: file.folder() }), lines: None }
    }

    pub fn option(option: impl Into<String>) -> Self {
        Self { origin: Arc::new(Origin { name: option.into(), folder: Location::default() }), lines: None }
    }

    pub fn line(&self, line: usize) -> Self {
        Self { origin: self.origin.clone(), lines: Some([line, line]) }
    }

    /// The line `up` lines above the last one of a multi-line value.
    pub fn above_end(&self, up: usize) -> Self {
        self.lines.map_or_else(|| self.clone(), |[first, last]| self.line(last.saturating_sub(up).max(first)))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lines {
            Some([line, _]) => write!(f, "{}:{line}", self.origin.name),
            None => self.origin.name.fmt(f),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    /// The key as it was written. The items of a list have the list's.
    pub key: String,
    pub value: Value,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// Kept as text until a reader asks for a type, because a shell's values have none.
    Scalar(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Node {
    pub fn scalar(key: &str, value: impl ToString, place: &Place) -> Self {
        Self { key: key.into(), value: Value::Scalar(value.to_string()), place: place.clone() }
    }

    pub fn empty_table(key: &str, place: &Place) -> Self {
        Self { key: key.into(), value: Value::Table(Vec::new()), place: place.clone() }
    }

    /// Reads a TOML file.
    pub fn parse(source: &Source, location: &Location) -> Result<Self> {
        let file = Place::file(location);
        let line_ends: Vec<usize> = source.text.match_indices('\n').map(|(at, _)| at).collect();
        let line = |offset| line_ends.partition_point(|&end| end < offset) + 1;
        let place =
            |span: Range<usize>| Place { lines: Some([line(span.start), line(span.end)]), ..file.clone() };
        let table = DeTable::parse(&source.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let written = excerpt(source.text.lines().nth(line(span.start) - 1).unwrap_or_default().trim());
            Error::input(place(span), format!("`{written}` is not valid TOML: {}", error.message()))
        })?;
        Self::from_toml("", &DeValue::Table(table.into_inner()), file.clone(), &place)
    }

    /// Reads a value typed in a shell: bare text, or a TOML list, table or quoted string.
    pub fn typed(key: &str, text: &str, place: &Place) -> Result<Self> {
        if !text.starts_with(['[', '{', '"', '\'']) {
            return Ok(Self::scalar(key, text, place));
        }
        let value = DeValue::parse(text).map_err(|error| {
            Error::input(place, format!("the value is not valid TOML: {}", error.message()))
        })?;
        Self::from_toml(key, value.get_ref(), place.clone(), &|_| place.clone())
    }

    fn from_toml(
        key: &str,
        value: &DeValue,
        place: Place,
        at: &dyn Fn(Range<usize>) -> Place,
    ) -> Result<Self> {
        let child = |key: &str, value: &toml::Spanned<DeValue>| {
            Self::from_toml(key, value.get_ref(), at(value.span()), at)
        };
        let value = match value {
            DeValue::String(text) => Value::Scalar(text.to_string()),
            DeValue::Boolean(flag) => Value::Scalar(flag.to_string()),
            DeValue::Datetime(date) => Value::Scalar(date.to_string()),
            DeValue::Float(number) => Value::Scalar(number.to_string()),
            DeValue::Integer(number) => Value::Scalar(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |n| n.to_string()),
            ),
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| child(key, item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries: Vec<_> =
                    table.iter().map(|(key, value)| child(key.get_ref(), value)).collect::<Result<_>>()?;
                let mut seen = HashSet::new();
                if let Some(again) = entries.iter().find(|entry| !seen.insert(names::canonical(&entry.key))) {
                    return Err(again.error(format!("`{}` is given twice; remove one", excerpt(&again.key))));
                }
                Value::Table(entries)
            }
        };
        Ok(Self { key: key.into(), value, place })
    }

    /// Puts `node` into this table under the keys of `path`. It replaces a value, and adds to a table.
    pub fn insert(&mut self, path: &[&str], node: Node) {
        if let [first, rest @ ..] = path {
            let mut table = Self::empty_table(first, &node.place);
            table.insert(rest, node);
            return self.insert(&[], table);
        }
        let Value::Table(entries) = &mut self.value else {
            self.value = Value::Table(vec![node]);
            return;
        };
        match (entries.iter_mut().find(|entry| names::same(&entry.key, &node.key)), node) {
            (Some(old), Node { value: Value::Table(added), .. }) => {
                added.into_iter().for_each(|node| old.insert(&[], node))
            }
            (Some(old), node) => *old = node,
            (None, node) => entries.push(node),
        }
    }

    pub fn error(&self, message: impl ToString) -> Error {
        Error::input(&self.place, message)
    }

    /// The error for a value that is not what its key takes.
    pub fn must_be(&self, wanted: impl Display) -> Error {
        let found = match &self.value {
            Value::Scalar(text) if text.is_empty() => "empty".into(),
            Value::Scalar(text) => format!("`{}`", excerpt(text)),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", excerpt(&self.key)))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    pub fn entries(&self) -> Result<&[Node]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table of keys and values")),
        }
    }

    /// Checks that this is a table with none but the `known` keys.
    pub fn allow(&self, known: &[impl AsRef<str>]) -> Result<&Self> {
        self.entries()?.iter().try_for_each(|entry| entry.key_among("key", known).map(drop))?;
        Ok(self)
    }

    /// The index of this node's key in `known`.
    pub fn key_among(&self, what: &str, known: &[impl AsRef<str>]) -> Result<usize> {
        names::find(what, &self.key, known).map_err(|unknown| self.error(unknown))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|entry| names::same(&entry.key, key))
    }

    pub fn require(&self, key: &str) -> Result<&Node> {
        self.get(key).ok_or_else(|| {
            let owner =
                if self.key.is_empty() { "the file".into() } else { format!("`{}`", excerpt(&self.key)) };
            self.error(format!("{owner} has no `{key}`; add it"))
        })
    }

    /// The entries of the table under `key`; none if it is missing.
    pub fn section(&self, key: &str) -> Result<&[Node]> {
        self.get(key).map_or(Ok(&[]), Node::entries)
    }

    /// The flag under `key`; false if it is missing.
    pub fn flag_at(&self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Node::flag)
    }

    /// The text under `key`; empty if it is missing.
    pub fn text_at(&self, key: &str) -> Result<String> {
        self.get(key).map_or(Ok(""), Node::text).map(str::to_owned)
    }

    pub fn pair(&self, example: &str) -> Result<&[Node; 2]> {
        let items = if let Value::List(items) = &self.value { &items[..] } else { &[] };
        items.try_into().map_err(|_| self.must_be(format!("a pair such as {example}")))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) => Ok(text),
            _ => Err(self.must_be("text")),
        }
    }

    /// The file or folder that this value names.
    pub fn location(&self) -> Result<Location> {
        match self.text()? {
            "" => Err(self.must_be("a name or a path")),
            path => Ok(self.place.origin.folder.join(path)),
        }
    }

    /// The index of this value in `known`.
    pub fn one_of(&self, what: &str, known: &[impl AsRef<str>]) -> Result<usize> {
        names::find(what, self.text()?, known).map_err(|unknown| self.error(unknown))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.text().map(names::canonical).as_deref() {
            Ok("true" | "yes" | "on" | "1") => Ok(true),
            Ok("false" | "no" | "off" | "0") => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }

    fn parsed<T: std::str::FromStr>(&self) -> Option<T> {
        self.text().ok()?.trim().replace('_', "").parse().ok()
    }

    pub fn finite(&self) -> Result<f64> {
        // Adding zero turns -0 into 0.
        let number = self.parsed::<f64>().filter(|number| number.is_finite()).map(|number| number + 0.0);
        number.ok_or_else(|| self.must_be("a finite number"))
    }

    pub fn weight(&self) -> Result<f64> {
        self.number(-super::limits::WEIGHT..=super::limits::WEIGHT)
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.finite().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.must_be(format!("a number from {} to {}", range.start(), range.end())))
    }

    /// A whole number, which may be written as `1e6` or `30.0`.
    pub fn whole<T: TryFrom<u64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let from_float = || self.parsed::<f64>().filter(|n| n.fract() == 0.0 && (0.0..EXACT).contains(n));
        let number = self.parsed::<u64>().or_else(|| from_float().map(|n| n as u64));
        (number.and_then(|number| T::try_from(number).ok()).filter(|number| range.contains(number)))
            .ok_or_else(|| self.must_be(format!("a whole number from {} to {}", range.start(), range.end())))
    }
}

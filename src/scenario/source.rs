//! Files, embedded or on disk, read through one code path.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{builtin, limits};
use crate::{Error, Result};

/// A text file, embedded or the user's, with the path that messages show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    /// Each line that is not blank, trimmed, with its number.
    pub(super) fn filled_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// `FILE:LINE`
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.path)
    }
}

/// The path of a file or folder, on disk or inside the binary.
#[derive(Debug, Clone, Default)]
pub(super) struct Location {
    pub path: PathBuf,
    embedded: bool,
}

impl Location {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), embedded: false }
    }

    pub fn embedded(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), embedded: true }
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        Self { path: self.path.join(path), embedded: self.embedded }
    }

    pub fn folder(&self) -> Self {
        Self { path: self.path.parent().map(Path::to_owned).unwrap_or_default(), embedded: self.embedded }
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In lower case, without the dot.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file's contents. A failure is blamed on `named_at`, the place that asked for the file.
    pub fn bytes(&self, limit: u64, named_at: impl Display) -> Result<Cow<'static, [u8]>> {
        let bytes = if self.embedded {
            builtin::file(&self.path).map(Cow::Borrowed).ok_or_else(|| io::ErrorKind::NotFound.into())
        } else {
            read_at_most(&self.path, limit).map(Cow::Owned)
        };
        bytes.map_err(|cause| Error::input(named_at, format!("cannot read {self}: {cause}; check the path")))
    }

    /// The file as text with plain line ends: UTF-8, or what its byte-order mark says.
    pub fn text(&self, limit: u64, named_at: impl Display) -> Result<Source> {
        let bytes = self.bytes(limit, named_at)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Source { path: self.to_string(), text })
    }

    /// The text of any file but a map.
    pub fn source(&self, named_at: impl Display) -> Result<Source> {
        self.text(limits::SOURCE_BYTES, named_at)
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = self.path.to_string_lossy();
        // An embedded file has one name on every system.
        if self.embedded { path.replace('\\', "/").fmt(f) } else { path.fmt(f) }
    }
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is over the limit of {} MiB", limit >> 20));
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large());
    }
    // A pipe does not know its length.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Whether a name that is not built in was meant as a path, rather than misspelt.
pub(super) fn looks_like_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

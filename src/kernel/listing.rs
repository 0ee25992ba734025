//! Several WGSL files joined into one text, which remembers where each line came from.

use naga::Span;

use crate::Error;
use crate::scenario::Source;

/// Who wrote a file, and so what it may use and who may use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    /// The engine's own code and state.
    Engine,
    /// Engine code that anyone may use.
    Common,
    ForWorlds,
    ForAgents,
    /// `world.wgsl`
    World,
    /// `model.wgsl` and the libraries that programs share.
    Knowledge,
    Program,
}

#[derive(Debug)]
struct File {
    path: String,
    start: usize,
    zone: Zone,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub text: String,
    files: Vec<File>,
}

impl Listing {
    pub fn push(&mut self, zone: Zone, source: &Source) {
        self.files.push(File { path: source.path.clone(), start: self.text.len(), zone });
        self.text.push_str(&source.text);
        self.text.push('\n');
    }

    fn file(&self, span: Span) -> Option<(&File, usize)> {
        let offset = span.to_range()?.start;
        Some((self.files.iter().rfind(|file| file.start <= offset)?, offset))
    }

    pub fn zone(&self, span: Span) -> Zone {
        self.file(span).map_or(Zone::Engine, |(file, _)| file.zone)
    }

    /// An error at the last of `spans` that is in an author's file, or failing that at the first.
    pub fn error(&self, spans: impl IntoIterator<Item = Span>, message: impl ToString) -> Error {
        let spans: Vec<_> = spans.into_iter().collect();
        let authored = [Zone::Program, Zone::World, Zone::Knowledge]
            .iter()
            .find_map(|&zone| spans.iter().rfind(|&&span| self.zone(span) == zone));
        let place = |&span| {
            let (file, offset) = self.file(span)?;
            Some(format!("{}:{}", file.path, self.text[file.start..offset].matches('\n').count() + 1))
        };
        if let Some(place) = authored.and_then(place) {
            return Error::input(place, message);
        }
        // The engine's own code is sound, so the author's file, which comes last, does not fit it.
        let author = self.files.last().map_or("", |file| &file.path);
        match spans.first().and_then(place) {
            Some(place) => Error::input(
                author,
                format!("a name or type here does not fit its use at {place}: {}", message.to_string()),
            ),
            None => Error::input(author, message),
        }
    }
}

/// The names of the functions and constants that `text` declares at its top level.
pub fn declared_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let (mut depth, mut comment_depth, mut expects_name) = (0, 0, false);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let mut length = word.max(first.len_utf8());
        if rest.starts_with("/*") {
            (comment_depth, length) = (comment_depth + 1, 2);
        } else if comment_depth > 0 {
            if rest.starts_with("*/") {
                (comment_depth, length) = (comment_depth - 1, 2);
            }
        } else if rest.starts_with("//") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if word > 0 {
            if expects_name {
                names.push(&rest[..word]);
            }
            expects_name = depth == 0 && matches!(&rest[..word], "fn" | "const");
        } else {
            depth += i32::from(first == '{') - i32::from(first == '}');
        }
        rest = &rest[length..];
    }
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_top_level_declarations_count() {
        let text = "// fn a\nconst B = 1; /* fn c /* */ fn d */ fn\n e() { const F = 2; } fn g_2() {}";
        assert_eq!(super::declared_names(text), ["B", "e", "g_2"]);
    }
}

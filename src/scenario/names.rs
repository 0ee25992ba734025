//! Names match whatever their case, with `-` and `_` alike, and a near miss gets a suggestion.

/// The spelling by which names are compared.
pub fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

pub fn same(a: &str, b: &str) -> bool {
    canonical(a) == canonical(b)
}

pub fn position(name: &str, known: &[impl AsRef<str>]) -> Option<usize> {
    let name = canonical(name);
    known.iter().position(|other| canonical(other.as_ref()) == name)
}

/// The index of `name` in `known`, or a message about an unknown `what`.
pub fn find(what: &str, name: &str, known: &[impl AsRef<str>]) -> Result<usize, String> {
    position(name, known).ok_or_else(|| {
        let name = excerpt(name);
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let likeness = |other: &str| strsim::jaro_winkler(&canonical(&name), &canonical(other));
        let remedy = match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
            Some(_) => format!("choose from {}", known.join(", ")),
            None => "there is none to choose from".into(),
        };
        format!("unknown {what} `{name}`; {remedy}")
    })
}

/// The start of a user's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let printable = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    let start: String = text.chars().take(LENGTH).map(printable).collect();
    if text.chars().nth(LENGTH).is_some() { start + "..." } else { start }
}

//! The library's errors.

/// Why a request could not be carried out.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The user's input is wrong, or asks for more than the machine has.
    #[error("{place}: {message}")]
    Input {
        /// `FILE:LINE`, a file, or a command-line option.
        place: String,
        /// The cause and the remedy.
        message: String,
    },
    /// The back end is missing or failed.
    #[error("{0}")]
    Backend(String),
}

impl Error {
    /// An error in the user's input at `place`.
    pub fn input(place: impl ToString, message: impl ToString) -> Self {
        Self::Input { place: place.to_string(), message: message.to_string() }
    }
}

/// A result whose error is Percepta's.
pub type Result<T> = std::result::Result<T, Error>;

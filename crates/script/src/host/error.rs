//! A script's mistake, and where it is.

use std::fmt;
use std::path::{Path, PathBuf};

use rhai::{EvalAltResult, Position};

/// Why a script stopped. It is shown as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    file: PathBuf,
    position: Position,
    message: String,
}

impl ScriptError {
    pub(super) fn of_file(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), position: Position::NONE, message: message.to_string() }
    }

    /// The innermost cause, at the innermost place that is known.
    pub(super) fn of_rhai(file: &Path, mut error: EvalAltResult) -> Self {
        let mut position = Position::NONE;
        let message = loop {
            position = error.take_position().or_else(position);
            match error {
                EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => error = *inner,
                EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _)
                    if !value.is_unit() =>
                {
                    break value.to_string();
                }
                EvalAltResult::ErrorModuleNotFound(name, _) => {
                    break format!("there is no module \"{name}\": a script can reach no file");
                }
                other => break other.to_string(),
            }
        };
        Self { file: file.to_owned(), position, message }
    }

    /// The script's path or name, as it was given.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, counted from 1. A file that cannot be read has none.
    pub fn line(&self) -> Option<usize> {
        self.position.line()
    }

    /// The character in that line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.position()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.file.display())?;
        [self.line(), self.column()].into_iter().flatten().try_for_each(|number| write!(formatter, ":{number}"))?;
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for ScriptError {}

//! Where a script's text comes from.

use std::fs;
use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Rhai counts lines in 16 bits, so a longer script is of no use.
const MAX_BYTES: u64 = 4 << 20;

/// What shows that a file was saved. Its length helps where times are coarse.
type Stamp = (Option<SystemTime>, u64);

#[derive(Debug)]
pub(super) struct Source {
    pub(super) path: PathBuf,
    /// The text, if the path is only a name.
    text: Option<String>,
    last_read: Option<Stamp>,
}

impl Source {
    pub(super) fn new(path: PathBuf, text: Option<String>) -> Self {
        Self { path, text, last_read: None }
    }

    /// A file that is missing is not yet saved: editors remove one for a moment as they replace it.
    pub(super) fn was_saved(&self) -> bool {
        self.text.is_none() && stamp(&self.path).is_some_and(|stamp| Some(stamp) != self.last_read)
    }

    pub(super) fn read(&mut self) -> Result<String> {
        let text = match &self.text {
            Some(text) => text.clone(),
            None => {
                self.last_read = stamp(&self.path);
                read_file(&self.path)?
            }
        };
        // Rhai knows no byte-order mark, and ends a comment only at a line feed.
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

fn read_file(path: &Path) -> Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Error::other("it is not a plain file"));
    } else if metadata.len() > MAX_BYTES {
        return Err(Error::other(format!("it has {} bytes, and may have {MAX_BYTES}", metadata.len())));
    }
    // UTF-16 with no mark can pass for UTF-8, with a zero beside each letter.
    let text = String::from_utf8(fs::read(path)?).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| Error::new(ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8"))
}

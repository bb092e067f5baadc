//! A description as JSON: reading what editors save, and writing what people can read.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use tumult_core::{Result, check};

use crate::description::{Description, FORMAT, VERSION};

/// The largest file that is read, in bytes.
pub const MAX_BYTES: usize = 1 << 29;
/// The most JSON objects in a file. Each takes up to a few hundred bytes of memory, however short its text.
pub const MAX_OBJECTS: usize = 1 << 22;

/// What every version of the format has.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

/// Checks that the bytes of a file are within [`MAX_BYTES`] and [`MAX_OBJECTS`], so that it can be read.
pub fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() > MAX_BYTES {
        Err(check::save_file("the file", format_args!("it is over the limit of {} MiB", MAX_BYTES >> 20)))
    } else if bytes.iter().filter(|&&byte| byte == b'{').count() > MAX_OBJECTS {
        Err(check::save_file("the file", format_args!("it has more than {MAX_OBJECTS} objects")))
    } else {
        Ok(())
    }
}

impl Description {
    /// Reads JSON in UTF-8 or UTF-16. An error names its line and key. Values are checked only when it is built.
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self> {
        parse(bytes.as_ref())
    }

    /// Writes it as JSON, with each key on a line. NaN is written as `null`, which cannot be read back.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        let written = self.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Layout::default()));
        written.expect("writing to memory cannot fail");
        String::from_utf8_lossy(&bytes).into_owned() + "\n"
    }

    /// Checks that this release knows its `format`, `version` and `dimensions`.
    pub fn check_header(&self) -> Result<()> {
        check_version(Some(&self.format), Some(self.version.into()))?;
        check::within("dimensions", self.dimensions, 2..=3).map_err(|error| check::save_file("dimensions", error))?;
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<Description> {
    check_size(bytes)?;
    let text = decode(bytes)?;
    // The version comes first, or a newer file would be blamed for its new keys.
    let header: Header = deserialize(&text)?;
    check_version(header.format.as_deref(), header.version)?;
    let description: Description = deserialize(&text)?;
    description.check_header()?;
    Ok(description)
}

fn check_version(format: Option<&str>, version: Option<u64>) -> Result<()> {
    if format != Some(FORMAT) {
        return Err(check::save_file("format", format_args!("it must be \"{FORMAT}\" in a save file")));
    }
    match version {
        None | Some(0) => Err(check::save_file("version", "it must be given, from 1")),
        Some(version) if version <= VERSION.into() => Ok(()),
        Some(version) => {
            let reason = format_args!(
                "the file is of version {version}, and this release opens up to {VERSION}; upgrade Tumult"
            );
            Err(check::save_file("version", reason))
        }
    }
}

/// UTF-8 or UTF-16, with or without a byte-order mark.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        text.filter(|_| odd.is_empty())
            .map(Cow::Owned)
            .ok_or_else(|| check::save_file("the file", "it is broken or cut-off UTF-16"))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => wide(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => wide(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).map(Cow::Borrowed).map_err(|error| {
            check::save_file(format_args!("byte {}", error.valid_up_to()), "it is not text in UTF-8 or UTF-16")
        }),
    }
}

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T> {
    // What is left of a number may be a wrong value, which would be reported first.
    let is_cut_off = || serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof());
    let explain = |error: &serde_json::Error, path: &str| {
        let (line, message) = (format!("line {} column {}", error.line(), error.column()), error.to_string());
        let reason = match is_cut_off() {
            true => "the file ends too soon; it may have been cut off",
            false => message.strip_suffix(&format!(" at {line}")).unwrap_or(&message),
        };
        let is_known = !path.trim_matches(['.', '?']).is_empty();
        check::save_file(if is_known { format!("{line}, at {path}") } else { line }, reason)
    };
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| explain(error.inner(), &error.path().to_string()))?;
    reader.end().map(|()| value).map_err(|error| explain(&error, ""))
}

/// Puts each key on a line, and each item of a list of lists or objects. A list of numbers stays on one.
#[derive(Default)]
struct Layout {
    /// For each open list or object, whether it has broken its line.
    open: Vec<bool>,
    /// Whether an item of a list is about to be written.
    is_item: bool,
}

impl Layout {
    fn break_line(&self, writer: &mut (impl Write + ?Sized)) -> io::Result<()> {
        write!(writer, "\n{:indent$}", "", indent = 2 * self.open.len())
    }

    fn start_line(&mut self, writer: &mut (impl Write + ?Sized)) -> io::Result<()> {
        self.open.last_mut().into_iter().for_each(|is_broken| *is_broken = true);
        self.break_line(writer)
    }

    fn begin(&mut self, writer: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.is_item) {
            self.start_line(writer)?;
        }
        self.open.push(false);
        writer.write_all(bracket)
    }

    fn end(&mut self, writer: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.break_line(writer)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.is_item = true;
        writer.write_all(match (first, self.open.last()) {
            (true, _) => b"",
            (false, Some(true)) => b",",
            (false, _) => b", ",
        })
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_item = false;
        Ok(())
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin(writer, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end(writer, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        self.start_line(writer)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}

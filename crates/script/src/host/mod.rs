//! Running a script file: its sandbox, its errors, and reloading it.

mod error;
mod nesting;
mod sandbox;
mod script;
mod source;

pub use error::ScriptError;
pub use script::Script;

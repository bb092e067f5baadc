//! Scripts, run as a game or the testbed runs them.

mod files;
mod frames;
mod limits;
mod mistakes;
mod names;
mod samples;
mod support;

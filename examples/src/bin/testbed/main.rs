//! The testbed: simulates a scene and writes a picture of it, with no display and no GPU.

mod options;
mod output;
mod run;
mod summary;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;
use tumult_testbed::bench::Failure;
use tumult_testbed::scenes;

use crate::options::{Command, Options, Run};

fn main() -> ExitCode {
    let report = match Options::parse().command.unwrap_or_else(|| Command::Run(Run::default())) {
        Command::List => Ok(list()),
        Command::Run(options) => run::run(&options),
    };
    match report.and_then(|report| print(&report)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn list() -> String {
    let mut scenes: Vec<_> = scenes::all().collect();
    scenes.sort_by_key(|scene| scene.topic);
    let width = scenes.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    let sections = scenes.chunk_by(|a, b| a.topic == b.topic).map(|scenes| {
        let rows: String =
            scenes.iter().map(|scene| format!("  {:width$}  {}\n", scene.name, scene.look_for)).collect();
        format!("{:?}\n{rows}", scenes[0].topic)
    });
    sections.collect::<Vec<_>>().join("\n")
}

fn print(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}

//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum, value_parser};
use tumult::dynamics::DrawOptions;
use tumult_testbed::render::Resolution;
use tumult_testbed::scenes::DEFAULT_SCENE;

/// Simulates a scene and writes a picture of it. With no command, it runs the default scene.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Options {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Name the scenes
    List,
    /// Simulate a scene, and write a picture of it
    Run(Run),
}

#[derive(Parser)]
pub(crate) struct Run {
    /// One of the names that `list` gives
    #[arg(default_value = DEFAULT_SCENE)]
    pub(crate) scene: String,
    /// Steps of 1/60 s [default: the scene's own]
    #[arg(long, value_name = "N")]
    pub(crate) steps: Option<u32>,
    /// Threads, from 1 to 256 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub(crate) threads: Option<u16>,
    /// A .gif of the whole run, or a .png of its end [default: SCENE.gif]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// About how many bodies a showcase or a benchmark has [default: the scene's own]
    #[arg(long, value_name = "BODIES", value_parser = value_parser!(u32).range(1..=200_000))]
    pub(crate) size: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "800x500")]
    pub(crate) resolution: Resolution,
    /// Layers to add to shapes, joints and sleep
    #[arg(long, value_name = "LAYERS", value_delimiter = ',')]
    show: Vec<Layer>,
    /// Layers to leave out
    #[arg(long, value_name = "LAYERS", value_delimiter = ',')]
    hide: Vec<Layer>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layer {
    Shapes,
    Joints,
    Contacts,
    Bounds,
    Sleep,
}

impl Default for Run {
    fn default() -> Self {
        Self::parse_from(["run"])
    }
}

impl Run {
    pub(crate) fn draw_options(&self) -> DrawOptions {
        let changes = self.show.iter().map(|layer| (layer, true)).chain(self.hide.iter().map(|layer| (layer, false)));
        changes.fold(DrawOptions::default(), |options, (layer, shown)| match layer {
            Layer::Shapes => options.shapes(shown),
            Layer::Joints => options.joints(shown),
            Layer::Contacts => options.contacts(shown),
            Layer::Bounds => options.bounds(shown),
            Layer::Sleep => options.sleep(shown),
        })
    }
}

//! The scenes that the testbed shows and the snapshots record, the benchmarks' among them.
//!
//! ```
//! let mut simulation = tumult_testbed::scenes::find("pyramid2d")?.start(Some(10))?;
//! simulation.step()?;
//! assert_eq!(simulation.counters().awake_bodies, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To add a scene, write a function that returns a [`Setup`], and give it a row in `catalogue.rs`.

mod benchmark;
mod bridge2d;
mod bullets;
mod car2d;
mod car3d;
mod catalogue;
mod character2d;
mod character3d;
mod colors;
mod crates2d;
mod curtain2d;
mod curtain3d;
mod explosion3d;
mod fields2d;
mod flag3d;
mod floating2d;
mod floating3d;
mod flood;
mod gpu_banner3d;
mod hammock3d;
mod honey3d;
mod jelly;
mod laser2d;
mod liquid;
mod machine2d;
mod materials2d;
mod materials3d;
mod maze2d;
mod particles;
mod props;
mod ragdolls2d;
mod ragdolls3d;
mod rocket2d;
mod scene;
mod setup;
mod shapes2d;
mod shapes3d;
mod showcase2d;
mod showcase3d;
mod simulation;
mod slicing2d;
mod soft;
mod squall3d;
mod tank2d;
mod tearing3d;
mod trail;
mod trigger2d;
mod twist3d;
mod waterwheel2d;
mod whirlpool3d;
mod wind2d;

pub use catalogue::{DEFAULT_SCENE, NoSuchScene, all, find};
pub use particles::{Handle, Particles};
pub use scene::{Scene, Topic};
pub use setup::{Setup, Setup2, Setup3, Tick};
pub use simulation::{BodyState, Simulation};
pub use soft::Soft;

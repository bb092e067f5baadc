//! The scenes that the testbed shows and the snapshots record, the benchmarks' among them.
//!
//! ```
//! let mut scene = tumult_testbed::scenes::find("pyramid2d")?.start(Some(10))?;
//! scene.step()?;
//! assert_eq!(scene.counters().awake_bodies, 10);
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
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
pub(crate) mod colors;
mod crates2d;
mod curtain2d;
mod curtain3d;
mod explosion3d;
mod fields2d;
mod flag3d;
mod floating2d;
mod floating3d;
mod flood;
mod fountain;
mod gpu_banner3d;
mod hammock3d;
mod honey3d;
mod jelly;
mod laser2d;
mod looks;
mod machine2d;
mod materials2d;
mod materials3d;
mod maze2d;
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
mod slicing2d;
mod squall3d;
mod tank2d;
mod tearing3d;
mod trail;
mod trigger2d;
mod twist3d;
mod waterwheel2d;
mod whirlpool3d;
mod wind2d;
mod wrecking2d;
mod wrecking3d;

pub use catalogue::{DEFAULT_SCENE, NoSuchScene, all, find, search};
pub(crate) use looks::Looks;
pub use looks::{FluidLook, SoftLook};
pub use scene::{Scene, Topic};
pub(crate) use setup::Direction;
pub use setup::{Setup, Setup2, Setup3, Tick};

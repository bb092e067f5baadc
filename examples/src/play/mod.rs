//! Runs a scene, a save file, a model or a script, and lets a user poke, tune and rewind it. It needs no window.
//!
//! ```
//! use tumult_testbed::play::Timeline;
//!
//! let mut scene = tumult_testbed::scenes::find("pyramid2d")?.start(Some(10))?;
//! let (mut timeline, at_start) = (Timeline::default(), scene.state_hash());
//! timeline.record(&*scene);
//! scene.step()?;
//! timeline.rewind(&mut *scene, 0)?;
//! assert_eq!(scene.state_hash(), at_start);
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

pub(crate) mod arrows;
mod hand;
mod input;
mod layers;
mod live;
mod running;
mod scripted;
mod source;
mod space;
mod timeline;
mod tuning;

pub use input::{Input, Keys, Pointer, Tool};
pub use layers::{Layer, Layers};
pub use running::{BodyState, Moment, Running};
pub use source::Source;
pub use space::Playable;
pub use timeline::Timeline;
pub use tuning::{Panel, Scale};

//! What users hold and call. Everything here checks its input before it touches the state.

mod body;
mod body_def;
mod collider;
mod counters;
mod draw;
mod event;
mod hash;
mod joint;
mod push;
mod query;
mod world;
mod world_def;

pub use body::{BodyMut, BodyRef, BodyView};
pub(crate) use body_def::BodySettings;
pub use body_def::{BodyDef, BodyType};
pub use collider::{ColliderMut, ColliderRef, ColliderView, Contact};
pub use counters::{Counters, Stage};
pub use draw::DrawOptions;
pub use event::{Event, Party};
pub use joint::{JointDef, JointRef};
pub use push::Point;
pub use query::{ClosestPoint, QueryFilter, RayHit, ShapeHit};
pub(crate) use world::PairFilter;
pub use world::{Checkpoint, StepReport, World};
pub(crate) use world_def::Settings;
pub use world_def::WorldDef;

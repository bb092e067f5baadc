//! What users hold and call. Everything here checks its input before it touches the state.

mod body;
mod body_def;
mod character;
mod collider;
mod counters;
mod draw;
mod event;
mod explosion;
mod hash;
mod joint;
mod joint_def;
mod push;
mod query;
mod surroundings;
mod world;
mod world_def;

pub use body::{BodyMut, BodyRef, BodyView};
pub(crate) use body_def::BodySettings;
pub use body_def::{BodyDef, BodyType};
pub(crate) use character::Character;
pub use character::{CharacterDef, CharacterMut, CharacterRef, CharacterView, Touch};
pub use collider::{ColliderMut, ColliderRef, ColliderView, Contact};
pub use counters::{Counters, Stage};
pub use draw::DrawOptions;
pub use event::{Event, Party};
pub use explosion::Explosion;
pub use joint::{JointMut, JointRef, JointView};
pub use joint_def::{JointDef, JointKind};
pub(crate) use joint_def::{JointSettings, Spring};
pub use push::Point;
pub use query::{ClosestPoint, QueryFilter, RayHit, ShapeHit};
pub use tumult_math::StepReport;
pub(crate) use world::PairFilter;
pub use world::{Checkpoint, World};
pub(crate) use world_def::Settings;
pub use world_def::WorldDef;

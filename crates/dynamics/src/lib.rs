//! What Tumult's two rigid-body solvers share: storage, contacts, islands, sleep, events and the threaded step.
//!
//! Use it through `tumult-rigid2d`, `tumult-rigid3d` or `tumult`, which name these types for one dimension.

mod body;
mod ccd;
mod character;
mod collider;
mod contact;
mod draw;
mod event;
mod island;
mod joint;
mod keys;
mod lists;
mod mechanism;
mod query;
mod sensor;
mod settings;
pub mod solver;
mod state;
mod step;
mod vehicle;
mod world;

pub use tumult_core::StepReport;

pub use body::def::{BodyDef, BodySettings, BodyType};
pub use body::forces::Point;
pub use body::view::{BodyMut, BodyRef, BodyView};
pub use character::data::Touch;
pub use character::def::CharacterDef;
pub use character::slide::Slide;
pub use character::view::{CharacterMut, CharacterRef, CharacterView};
pub use collider::view::{ColliderMut, ColliderRef, ColliderView, Contact};
pub use contact::edit::ContactEdit;
pub use draw::DrawOptions;
pub use event::{Event, Party, ReportedPair};
pub use joint::def::JointDef;
pub use joint::generic::{AxisMotion, Drive, JointAxis, RotationDrive};
pub use joint::settings::{JointKind, JointSettings, Spring, Stiffness};
pub use joint::view::{JointMut, JointRef, JointView};
pub use query::filter::QueryFilter;
pub use query::hits::{ClosestPoint, Distance, RayHit, ShapeHit};
pub use settings::SolverSettings;
pub use step::RigidSolver;
pub use step::counters::{Counters, Stage};
pub use vehicle::data::Controls;
pub use vehicle::def::VehicleDef;
pub use vehicle::settings::VehicleSettings;
pub use vehicle::tuning::{Axle, Engine, Handling, Transmission};
pub use vehicle::view::{VehicleMut, VehicleRef, VehicleView};
pub use vehicle::wheel_view::WheelRef;
pub use world::def::WorldDef;
pub use world::explosion::Explosion;
pub use world::resume::NextIds;
pub use world::{World, WorldCheckpoint};

/// Gives each generic type its plain name for one dimension.
#[macro_export]
macro_rules! name_types {
    ($space:ty, $solver:ty) => {
        /// Rigid bodies, their colliders and their joints.
        pub type World = $crate::World<$space, $solver>;
        /// How to make a [`World`].
        pub type WorldDef = $crate::WorldDef<$space>;
        /// How to make a body.
        pub type BodyDef = $crate::BodyDef<$space>;
        /// A body, borrowed from its world to read.
        pub type BodyRef<'a> = $crate::BodyRef<'a, $space>;
        /// A body, borrowed from its world to read and edit.
        pub type BodyMut<'a> = $crate::BodyMut<'a, $space>;
        /// Geometry with no place or material, cheap to clone and share.
        pub type Shape = tumult_collide::Shape<$space>;
        /// A shape with a place on its body, a material and a filter.
        pub type Collider = tumult_collide::Collider<$space>;
        /// A collider, borrowed from its world to read.
        pub type ColliderRef<'a> = $crate::ColliderRef<'a, $space>;
        /// A collider, borrowed from its world to read and edit.
        pub type ColliderMut<'a> = $crate::ColliderMut<'a, $space>;
        /// One point at which a collider touches another.
        pub type Contact = $crate::Contact<$space>;
        /// A contact that is about to be solved, as the contact hook sees it.
        pub type ContactEdit = $crate::ContactEdit<$space>;
        /// The triangle, link, piece or cell of a collider that a contact or a query found.
        pub type Part = tumult_collide::Part<$space>;
        /// One entry in the palette of voxels or tiles.
        pub type CellKind = tumult_collide::CellKind<$space>;
        /// Where two colliders are closest.
        pub type Distance = $crate::Distance<$space>;
        /// How to make a joint.
        pub type JointDef = $crate::JointDef<$space>;
        /// A joint, borrowed from its world to read.
        pub type JointRef<'a> = $crate::JointRef<'a, $space>;
        /// A joint, borrowed from its world to read and edit.
        pub type JointMut<'a> = $crate::JointMut<'a, $space>;
        /// How to make a character.
        pub type CharacterDef = $crate::CharacterDef<$space>;
        /// A character, borrowed from its world to read.
        pub type CharacterRef<'a> = $crate::CharacterRef<'a, $space>;
        /// A character, borrowed from its world to read and steer.
        pub type CharacterMut<'a> = $crate::CharacterMut<'a, $space>;
        /// Where a shape that was moved and slid ended.
        pub type Slide = $crate::Slide<$space>;
        /// How to make a vehicle.
        pub type VehicleDef = $crate::VehicleDef<$space>;
        /// All of a vehicle but its chassis.
        pub type VehicleSettings = $crate::VehicleSettings<$space>;
        /// A vehicle, borrowed from its world to read.
        pub type VehicleRef<'a> = $crate::VehicleRef<'a, $space>;
        /// A vehicle, borrowed from its world to read and drive.
        pub type VehicleMut<'a> = $crate::VehicleMut<'a, $space>;
        /// One wheel of a vehicle.
        pub type WheelRef<'a> = $crate::WheelRef<'a, $space>;
        /// Something that a character or a wheel stands on or ran into.
        pub type Touch = $crate::Touch<$space>;
        /// An outward impulse on every dynamic body near a point.
        pub type Explosion = $crate::Explosion<$space>;
        /// The definition of a force field.
        pub type Field = tumult_fields::Field<$space>;
        /// Force fields, of which the active ones are summed.
        pub type Fields = tumult_fields::Fields<$space>;
        /// A field's formula and settings.
        pub type FieldKind = tumult_fields::FieldKind<$space>;
        /// A copy of a set of [`Fields`].
        pub type FieldsCheckpoint = tumult_fields::FieldsCheckpoint<$space>;
        /// One particle or body at one moment, as a field sees it.
        pub type FieldSample = tumult_fields::FieldSample<$space>;
        /// Something that happened in a step.
        pub type Event = $crate::Event<$space>;
        /// A copy of all that a world remembers.
        pub type WorldCheckpoint = $crate::WorldCheckpoint<$space>;
        /// A straight path from an origin, endless or of some length.
        pub type Ray = tumult_math::Ray<$space>;
        /// Where a ray crosses a collider's surface.
        pub type RayHit = $crate::RayHit<$space>;
        /// Where a moving shape first touches a collider.
        pub type ShapeHit = $crate::ShapeHit<$space>;
        /// The point of a collider that is nearest to a given one.
        pub type ClosestPoint = $crate::ClosestPoint<$space>;
        /// A position with a rotation.
        pub type Pose = tumult_math::Pose<$space>;
        /// An axis-aligned box.
        pub type Aabb = tumult_math::Aabb<$space>;
        /// Figures for a renderer.
        pub type DrawList = tumult_math::DrawList<$space>;
        /// One figure of a [`DrawList`], placed and coloured.
        pub type DrawItem = tumult_math::DrawItem<$space>;
        /// Something to draw, in its own coordinates.
        pub type Figure = tumult_math::Figure<$space>;
    };
}

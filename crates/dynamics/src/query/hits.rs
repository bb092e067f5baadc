//! What queries find.

use tumult_collide::Part;
use tumult_core::{BodyId, ColliderId};
use tumult_math::Space;

/// Where a ray crosses a collider's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<S: Space> {
    /// The collider's body.
    pub body: BodyId,
    /// The collider.
    pub collider: ColliderId,
    /// Where, in world coordinates.
    pub point: S::Vector,
    /// The unit normal. It points out of a solid, and on a mesh, height field or chain toward the ray's origin.
    pub normal: S::Vector,
    /// How far along the ray, in world units.
    pub distance: f32,
    /// The distance over the ray's length. It is zero for an endless ray.
    pub fraction: f32,
    /// Which triangle of a mesh or height field, or which link of a chain.
    pub triangle: Option<u32>,
    /// The triangle, link, piece or cell, with its material and user data.
    pub part: Part<S>,
    /// Whether the ray leaves the collider here.
    pub exit: bool,
}

/// Where a moving shape first touches a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit<S: Space> {
    /// The collider's body.
    pub body: BodyId,
    /// The collider.
    pub collider: ColliderId,
    /// Where they touch, in world coordinates.
    pub point: S::Vector,
    /// The unit normal there, from the collider toward the shape.
    pub normal: S::Vector,
    /// How far the shape went, in world units.
    pub distance: f32,
    /// The distance over the path's length. It is zero for an endless path.
    pub fraction: f32,
    /// Which triangle of a mesh or height field, or which link of a chain.
    pub triangle: Option<u32>,
    /// The triangle, link, piece or cell, with its material and user data.
    pub part: Part<S>,
    /// Whether they overlapped from the start. The distance is then zero, and the normal is the shortest way out.
    pub started_inside: bool,
}

/// The point of a collider that is nearest to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint<S: Space> {
    /// The collider's body.
    pub body: BodyId,
    /// The collider.
    pub collider: ColliderId,
    /// The nearest point, in world coordinates. If the given one is inside, it is that one.
    pub point: S::Vector,
    /// The unit direction from the collider toward the given point, or out of the collider from inside.
    pub normal: S::Vector,
    /// How far apart the two are, in world units.
    pub distance: f32,
    /// The triangle, link, piece or cell, with its material and user data.
    pub part: Part<S>,
    /// Whether the given point is inside the collider.
    pub inside: bool,
}

/// Where two colliders are closest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "ClosestPoints", alias = "DistanceOutput")]
pub struct Distance<S: Space> {
    /// How far apart they are, in world units. If they overlap, it is minus the depth of their two convex pieces that overlap most.
    pub distance: f32,
    /// The unit direction from the first to the second.
    pub normal: S::Vector,
    /// The closest point of each, or the deepest, in world coordinates.
    pub points: [S::Vector; 2],
    /// The triangle, link, piece or cell of each.
    pub parts: [Part<S>; 2],
}

//! Contact manifolds, and the settings with which the narrow phase makes one.

use std::fmt::Debug;

use tumult_math::simd::Pack;
use tumult_math::{D2, D3, Pose, SimdLevel, Space, Vector, packed};

use crate::tolerances::Tolerances;

/// The distances at which a collision test may stop.
#[derive(Clone, Copy, Debug)]
pub struct CollideSettings<S: Space> {
    /// The test stops at the first separating axis that shows a wider gap than this.
    pub max_distance: f32,
    /// Shapes further apart than this get no points.
    pub contact_distance: f32,
    /// Points further apart than this are left out.
    pub point_distance: f32,
    /// The world's slop.
    pub slop: f32,
    /// The last separating axis, which is tried first, in the first one's axes, or zero.
    pub cached_axis: S::Vector,
    /// The instructions that it may use.
    pub level: SimdLevel,
}

/// The far side of a shallow valley, as in a smooth bowl, rises over the near side's plane by under this slope.
pub(crate) const SHALLOW: f32 = 0.06;

/// As a share of the slop.
pub(crate) const AXIS_TOLERANCE: f32 = 0.02;

impl<S: Space> CollideSettings<S> {
    /// Whether a face holds a ball that is past its edge in a valley, with this `gap` to its plane and this `distance` to the edge.
    ///
    /// Without that contact the ball would roll into the face unseen, be lifted out, and gain energy. The plane runs on under the other
    /// side of the valley, but may come out again past a ridge or a saddle. So it lifts nothing, and reaches only about an eighth of the
    /// radius unless the valley `is_shallow`.
    #[inline]
    pub(crate) fn reaches_across_valley(
        &self,
        gap: f32,
        distance: f32,
        radius: f32,
        is_shallow: impl FnOnce() -> bool,
    ) -> bool {
        (-0.1 * self.slop..self.slop).contains(&gap) && (distance - gap < 0.008 * radius || is_shallow())
    }

    /// Asks for the manifold of shapes that may close by `travel` in the coming step.
    #[inline]
    pub fn manifold(tolerances: &Tolerances, travel: f32) -> Self {
        debug_assert!(travel >= 0.0 || travel.is_nan(), "travel is a length");
        let contact_distance = tolerances.speculative;
        Self {
            max_distance: contact_distance + travel,
            contact_distance,
            point_distance: contact_distance + travel,
            slop: tolerances.slop,
            cached_axis: S::Vector::ZERO,
            level: tolerances.level,
        }
    }

    /// Asks only for the distance, and for no more than a lower bound if that is over `max_distance`.
    #[inline]
    pub fn distance(tolerances: &Tolerances, max_distance: f32) -> Self {
        // With no manifold to keep steady, axes need only the thinnest margin to replace each other.
        Self {
            max_distance,
            contact_distance: f32::NEG_INFINITY,
            slop: 0.05 * tolerances.slop,
            ..Self::manifold(tolerances, 0.0)
        }
    }

    /// By how much one axis must beat another to replace it, so that rounding does not flip the choice.
    #[inline]
    pub(crate) fn axis_tolerance(&self) -> f32 {
        AXIS_TOLERANCE * self.slop
    }
}

packed! {
    /// One point of a manifold. Its ends lie on the shapes' cores, so that a rolling ball does not move its own.
    pub struct ContactPoint / ContactPointLanes<S: Space> {
        /// The end on the first shape, in that one's coordinates.
        pub on_a: S::Vector,
        /// The end on the second shape, in that one's coordinates.
        pub on_b: S::Vector,
        /// The normal force that the solver last found here.
        pub force: f32,
    }
}

/// How many points a contact manifold has room for in a space: two for an edge, and four for a face.
pub trait ManifoldSpace: Space {
    /// The array of points.
    type Points: Pack + Debug + Default + AsRef<[ContactPoint<Self>]> + AsMut<[ContactPoint<Self>]>;
}

impl ManifoldSpace for D2 {
    type Points = [ContactPoint<D2>; 2];
}

impl ManifoldSpace for D3 {
    type Points = [ContactPoint<D3>; 4];
}

/// The normal, the separation and the contact points of two convex pieces.
#[derive(Clone, Copy, Debug)]
pub struct ContactManifold<S: ManifoldSpace> {
    /// The unit axis from the first piece to the second, in the first one's axes.
    pub normal: S::Vector,
    /// The gap along the normal, negative if they overlap. It never exceeds the true distance.
    pub distance: f32,
    /// How many of `points` are in use: none if the pieces are apart, or meet on an internal edge.
    pub count: usize,
    /// The contact points.
    pub points: S::Points,
}

impl<S: ManifoldSpace> ContactManifold<S> {
    /// A result with no points yet.
    #[inline]
    pub(crate) fn new(normal: S::Vector, distance: f32) -> Self {
        Self { normal, distance, count: 0, points: S::Points::default() }
    }

    /// Adds a point by its two ends, both in the first piece's coordinates.
    #[inline]
    pub(crate) fn push(&mut self, on_a: S::Vector, on_b: S::Vector, pose: &Pose<S>) {
        self.push_local(on_a, pose.inverse_transform_point(on_b));
    }

    /// Adds a point by its two ends, each in its own piece's coordinates.
    #[inline]
    pub(crate) fn push_local(&mut self, on_a: S::Vector, on_b: S::Vector) {
        debug_assert!(self.count < self.points.as_ref().len(), "the manifold is full");
        self.points.as_mut()[self.count] = ContactPoint { on_a, on_b, force: 0.0 };
        self.count += 1;
    }

    /// The result for a ball at the origin of the second piece, from the nearest point of the first one's core.
    #[inline]
    pub(crate) fn with_ball(
        nearest: S::Vector,
        normal: S::Vector,
        distance: f32,
        settings: &CollideSettings<S>,
    ) -> Self {
        let mut manifold = Self::new(normal, distance);
        if distance <= settings.contact_distance {
            manifold.push_local(nearest, S::Vector::ZERO);
        }
        manifold
    }

    /// The result with the pieces swapped. `pose` is that of the present first piece as seen from the second.
    #[inline]
    pub(crate) fn flipped(mut self, pose: &Pose<S>) -> Self {
        self.flip(pose);
        self
    }

    /// The same in place, which spares a copy.
    #[inline]
    pub(crate) fn flip(&mut self, pose: &Pose<S>) {
        self.normal = -pose.transform_vector(self.normal);
        for point in self.points.as_mut() {
            std::mem::swap(&mut point.on_a, &mut point.on_b);
        }
    }

    /// The points in use.
    #[inline]
    pub fn points(&self) -> &[ContactPoint<S>] {
        &self.points.as_ref()[..self.count]
    }
}

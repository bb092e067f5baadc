//! The motion of a shape through one step.

use tumult_math::glam::Vec3;
use tumult_math::{Aabb, D3, Pose, Rotation, Space, Vector};

/// The motion of a shape through one step, at constant velocity. Time runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<S: Space> {
    /// The shape's pose at the start.
    pub start: Pose<S>,
    /// The world point that it turns about, at the start.
    pub pivot: S::Vector,
    /// How far that point moves.
    pub translation: S::Vector,
    /// How far it turns, in world axes.
    pub rotation: S::Angular,
    /// How far its core reaches from the pivot.
    pub max_extent: f32,
}

impl Sweep<D3> {
    /// The same for a solid of revolution about its own Y, of this `radius`, less the spin that does not move its surface.
    #[inline]
    pub(crate) fn without_spin_about_y(self, radius: f32) -> Self {
        let axis = self.start.transform_vector(Vec3::Y);
        let is_on_pivot = axis.cross(self.pivot - self.start.position()).length() < 0.01 * radius;
        if is_on_pivot { Self { rotation: self.rotation.reject_from_normalized(axis), ..self } } else { self }
    }
}

impl<S: Space> Sweep<S> {
    /// The motion of a shape that does not turn.
    pub fn linear(start: Pose<S>, translation: S::Vector) -> Self {
        Self { start, pivot: start.position(), translation, rotation: S::Angular::ZERO, max_extent: 0.0 }
    }

    /// The shape's pose at `time`.
    #[inline]
    pub fn pose_at(&self, time: f32) -> Pose<S> {
        let translation = self.translation * time;
        if self.rotation == S::Angular::ZERO {
            return Pose::new(self.start.position() + translation, self.start.rotation());
        }
        let turn = S::Rotation::from_turn(self.rotation * time);
        let position = self.pivot + translation + turn.rotate(self.start.position() - self.pivot);
        Pose::new(position, turn.compose(self.start.rotation()))
    }

    /// The last `share` of it, as a whole motion.
    #[inline]
    pub fn tail(&self, share: f32) -> Self {
        if share >= 1.0 {
            return *self;
        }
        Self {
            start: self.pose_at(1.0 - share),
            pivot: self.pivot + self.translation * (1.0 - share),
            translation: self.translation * share,
            rotation: self.rotation * share,
            max_extent: self.max_extent,
        }
    }

    /// The furthest that rotation moves any point of the core: the arc θ·r, which is no less than its chord.
    #[inline]
    pub fn angular_travel(&self) -> f32 {
        self.rotation.length() * self.max_extent
    }

    /// All that a shape covers on its way, given its bounds at the start.
    #[inline]
    pub fn swept_aabb(&self, bounds: &Aabb<S>) -> Aabb<S> {
        bounds.swept(self.translation).grown(self.angular_travel().lower(2.0 * self.max_extent))
    }
}

/// The motion of one shape through a step, in the coordinates of another.
#[derive(Clone, Copy, Debug)]
pub struct RelativeSweep<S: Space> {
    pub(crate) start: Pose<S>,
    pub(crate) translation: S::Vector,
    /// The room to leave around that straight path, which includes how far rotation takes the shape off it.
    pub(crate) margin: f32,
}

impl<S: Space> RelativeSweep<S> {
    #[inline]
    pub(crate) fn of(shape: &Sweep<S>, seen_from: &Sweep<S>, margin: f32) -> Self {
        let (translation, angular_travel) = relative_motion(seen_from, shape, 0.0);
        let bend = seen_from.rotation.length() * translation.length();
        let start = shape.start.relative_to(&seen_from.start);
        Self {
            start,
            translation: seen_from.start.inverse_transform_vector(translation),
            margin: margin + angular_travel + bend,
        }
    }

    #[inline]
    pub(crate) fn swept_aabb(&self, bounds: Aabb<S>) -> Aabb<S> {
        bounds.swept(self.translation).grown(self.margin)
    }
}

/// How the pivot of `b` moves as seen from `a` (in world axes), and a bound on how far rotation moves the rest of `b`.
///
/// In the frame of `a`, a point of `b` at r from its pivot p moves by Δv − ωa × (p − pa) + (ωb − ωa) × r. The first
/// two terms are the vector. The last is at most |ωb − ωa| times the extent of `b`.
#[inline]
pub(crate) fn relative_motion<S: Space>(a: &Sweep<S>, b: &Sweep<S>, time: f32) -> (S::Vector, f32) {
    let translation = b.translation - a.translation;
    // A ball that spins in place does not move its surface.
    let turn_a = if a.max_extent == 0.0 { S::Angular::ZERO } else { a.rotation };
    (
        translation - S::orbit(turn_a, b.pivot - a.pivot + translation * time),
        (b.rotation - turn_a).length() * b.max_extent,
    )
}

//! Bodies that spin far more easily about one axis than across it.
//!
//! A torque that is across a stick has a part along it as soon as the stick has turned a little. With a thousandth of the inertia there,
//! that part would spin it up from nothing. So both a proxy and the world follow the axis as it turns.

use glam::{Quat, Vec3};

use tumult_math::{Inertia, Rotation, Sym3};

/// A body is slender if its inertia across it is this many times that about its length, as a rod's is at 4 : 1.
const LEAST_RATIO: f32 = 8.0;
/// Particles push a body where it was up to a sub-step ago. If it has turned by θ since, an impulse gives it θ² times the ratio of its moments
/// as much energy about its axis as across it. It is lent inertia there, to keep that under this.
const MOST_STRAY: f32 = 0.02;

/// A slender body's inertia, as that of a symmetric top.
#[derive(Clone, Copy, Debug)]
pub struct Slender {
    /// Its unit axis.
    pub axis: Vec3,
    /// The inverse of its moment about that.
    pub along: f32,
    /// The same across it.
    pub across: f32,
}

impl Slender {
    /// That of a body with this inverse inertia, if it is slender.
    pub fn of(inverse: Sym3) -> Option<Self> {
        // Power iteration, in which each pass cuts the error by the ratio.
        let start = Vec3::AXES[inverse.diagonal.max_position()];
        let axis = (0..4).fold(start, |axis, _| inverse.apply(axis).normalize_or_zero());
        let along = axis.dot(inverse.apply(axis));
        let across = 0.5 * (inverse.diagonal.element_sum() - along);
        (across > 0.0 && along > LEAST_RATIO * across).then_some(Self { axis, along, across })
    }

    /// The part of a spin or a torque that is across it.
    pub fn transverse(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.axis)
    }
}

/// A slender proxy's axis through a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spindle {
    first: Slender,
    axis: Vec3,
    /// The share of an impulse about the axis that it takes, and the sum of what it took.
    share: f32,
    twist: f32,
}

impl Spindle {
    pub(crate) fn new(first: Slender) -> Self {
        Self { first, axis: first.axis, share: 1.0, twist: 0.0 }
    }

    /// Gets ready for a sub-step in which it will turn by this much.
    pub(crate) fn expect_turn(&mut self, turn: Vec3) {
        let ratio = (MOST_STRAY / turn.reject_from_normalized(self.axis).length_squared()).max(1.0);
        self.share = self.share.min(ratio * self.first.across / self.first.along);
    }

    /// The part of an angular impulse that it takes.
    pub(crate) fn take(&mut self, impulse: Vec3) -> Vec3 {
        let along = self.axis.dot(impulse);
        self.twist += along * self.share;
        impulse - self.axis * (along * (1.0 - self.share))
    }

    /// Rolls it about its axis and then swings that, and returns the two as one rotation. Its spin about the axis goes along.
    pub(crate) fn turn(&mut self, turn: Vec3, spin: &mut Vec3) -> Quat {
        let (roll, along) = (self.axis * self.axis.dot(turn), self.axis.dot(*spin));
        let (swing, across) = (Quat::from_turn(turn - roll), *spin - self.axis * along);
        self.axis = swing.rotate(self.axis).normalize();
        *spin = across.reject_from_normalized(self.axis) + self.axis * along;
        swing.compose(Quat::from_turn(roll))
    }

    /// As particles feel it now.
    pub(crate) fn inverse_inertia(&self) -> Sym3 {
        let along = self.first.along * self.share;
        Sym3::of_point(self.axis) * (self.first.across - along) + Sym3::uniform(along)
    }

    /// See [`BodyImpulse::twist`](crate::BodyImpulse::twist).
    pub(crate) fn twist(&self) -> Vec3 {
        self.first.axis * self.twist
    }

    /// The step's angular impulse, with only its true part about the axis.
    pub(crate) fn carried_back(&self, impulse: Vec3) -> Vec3 {
        self.first.transverse(impulse) + self.twist()
    }
}

//! The two small records of each body that the solver reads and writes.
//!
//! Kernels load them four numbers at a time, so each dimension's `records` module relies on their field order.

use std::f32::consts::TAU;
use std::ops::{Index, IndexMut};

use tumult_collide::toi::Sweep;
use tumult_core::{Key, clone_in_place};
use tumult_math::{Pose, Rotation, Space, Vector};

use crate::keys::BodyKey;
use crate::lists::grow_to_hold;

/// What changes on every sub-step: 8 numbers in 2D, 16 in 3D.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Motion<S: Space> {
    pub(crate) linear: S::Vector,
    pub(crate) angular: S::Angular,
    /// The sum of the angular velocity over this step so far, or over the last step.
    pub(crate) turn: S::Angular,
    /// The same for the linear velocity. Small numbers keep their precision far from the origin.
    pub(crate) shift: S::Vector,
    pub(crate) rotation: S::Rotation,
}

/// What holds for a whole step: 8 numbers in 2D, 16 in 3D.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Frame<S: Space> {
    pub(crate) rotation: S::Rotation,
    /// The centre of mass, in the world.
    pub(crate) center: S::Vector,
    pub(crate) inverse_mass: f32,
    /// In world axes.
    pub(crate) inverse_inertia: S::Inertia,
    /// Zero unless the body is dynamic.
    pub(crate) gravity_scale: f32,
    /// How far the cores of its colliders reach from the centre.
    pub(crate) arm: f32,
}

impl<S: Space> Frame<S> {
    /// The pose of the centre of mass.
    #[inline]
    pub(crate) fn pose(&self) -> Pose<S> {
        Pose::new(self.center, self.rotation)
    }

    /// The velocities that take it to `target` in `dt`.
    pub(crate) fn velocities_to(&self, target: &Pose<S>, dt: f32) -> (S::Vector, S::Angular) {
        ((target.position() - self.center) / dt, target.rotation().compose(self.rotation.inverse()).to_turn() / dt)
    }
}

/// A copy of one body's records.
#[derive(Clone, Copy)]
pub(crate) struct SolverBody<S: Space> {
    pub(crate) frame: Frame<S>,
    pub(crate) motion: Motion<S>,
}

impl<S: Space> SolverBody<S> {
    /// The velocity of the part of it that is at a world point.
    #[inline]
    pub(crate) fn velocity_at(&self, point: S::Vector) -> S::Vector {
        self.motion.linear + S::orbit(self.motion.angular, point - self.frame.center)
    }

    pub(crate) fn is_moving(&self) -> bool {
        (self.motion.linear, self.motion.angular) != Default::default()
    }

    /// Makes its turn lead from its frame's rotation to its motion's, once the solver has run.
    ///
    /// The solver sums the turns of its sub-steps. But turns about different axes do not add, and a sweep that was worked back from
    /// their sum could start inside a wall. Whole turns are kept.
    pub(crate) fn true_turn(&self) -> S::Angular {
        let net = self.motion.rotation.compose(self.frame.rotation.inverse()).to_turn();
        let Some(axis) = Some(net * net.length().recip()).filter(|axis| axis.is_finite()) else {
            return self.motion.turn;
        };
        net + axis * (TAU * ((self.motion.turn - net).dot(axis) / TAU).round())
    }

    /// Itself in so many seconds, if nothing acts on it. Its inverse inertia is not turned.
    #[inline]
    pub(crate) fn after(mut self, time: f32) -> Self {
        let pose = self.ahead(time).pose_at(1.0);
        (self.frame.center, self.frame.rotation) = (pose.position(), pose.rotation());
        self
    }

    /// The motion of its centre of mass through a coming step of `dt`, if nothing acts on it.
    #[inline]
    pub(crate) fn ahead(&self, dt: f32) -> Sweep<S> {
        let Self { frame, motion } = self;
        Sweep {
            start: frame.pose(),
            pivot: frame.center,
            translation: motion.linear * dt,
            rotation: motion.angular * dt,
            max_extent: frame.arm,
        }
    }

    /// The motion of its centre of mass through the step just taken.
    #[inline]
    pub(crate) fn behind(&self) -> Sweep<S> {
        let Self { frame, motion } = self;
        let start =
            Pose::new(frame.center - motion.shift, S::Rotation::from_turn(-motion.turn).compose(frame.rotation));
        Sweep {
            start,
            pivot: start.position(),
            translation: motion.shift,
            rotation: motion.turn,
            max_extent: frame.arm,
        }
    }
}

/// One record for each body slot.
pub(crate) struct Records<T> {
    pub(crate) all: Vec<T>,
}

clone_in_place!([T: Clone] Records<T> { all });

impl<T> Index<BodyKey> for Records<T> {
    type Output = T;

    #[inline]
    fn index(&self, body: BodyKey) -> &T {
        &self.all[body.index()]
    }
}

impl<T> IndexMut<BodyKey> for Records<T> {
    #[inline]
    fn index_mut(&mut self, body: BodyKey) -> &mut T {
        &mut self.all[body.index()]
    }
}

/// The records of all bodies, the ground first.
pub(crate) struct SolverBodies<S: Space> {
    pub(crate) motions: Records<Motion<S>>,
    pub(crate) frames: Records<Frame<S>>,
}

clone_in_place!([S: Space] SolverBodies<S> { motions, frames });

impl<S: Space> Default for SolverBodies<S> {
    fn default() -> Self {
        Self { motions: Records { all: vec![Motion::default()] }, frames: Records { all: vec![Frame::default()] } }
    }
}

impl<S: Space> SolverBodies<S> {
    /// Puts a body at rest, with no mass, at `pose`.
    pub(crate) fn reset(&mut self, body: BodyKey, pose: Pose<S>) {
        grow_to_hold(&mut self.motions.all, body.index(), Motion::default());
        grow_to_hold(&mut self.frames.all, body.index(), Frame::default());
        (self.motions[body], self.frames[body]) = Default::default();
        self.place(body, pose);
    }

    /// Sets the pose of a body's centre of mass.
    pub(crate) fn place(&mut self, body: BodyKey, pose: Pose<S>) {
        (self.frames[body].center, self.frames[body].rotation) = (pose.position(), pose.rotation());
        self.motions[body].rotation = pose.rotation();
    }

    /// Takes away a body's velocity, and its memory of the last step.
    pub(crate) fn halt(&mut self, body: BodyKey) {
        self.motions[body] = Motion { rotation: self.frames[body].rotation, ..Motion::default() };
    }

    #[inline]
    pub(crate) fn body(&self, body: BodyKey) -> SolverBody<S> {
        SolverBody { frame: self.frames[body], motion: self.motions[body] }
    }
}

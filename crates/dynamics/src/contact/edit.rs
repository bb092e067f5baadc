//! A contact as the contact hook sees it.

use std::sync::Arc;

use tumult_collide::Part;
use tumult_core::Result;
use tumult_math::{Space, check};

use crate::event::Party;

/// A user's contact hook.
pub(crate) type ContactHook<S> = Arc<dyn Fn(&mut ContactEdit<S>) + Send + Sync>;

/// A contact that is about to be solved, as a [hooked](tumult_collide::Collider::hooked) collider has it. What is set holds for one step.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "ContactSettings", alias = "ContactModificationContext", alias = "PreSolve")]
pub struct ContactEdit<S: Space> {
    /// The hooked collider's, and then the other's.
    pub(crate) parties: [Party; 2],
    pub(crate) parts: [Part<S>; 2],
    pub(crate) mass_scales: [f32; 2],
    pub(crate) point: S::Vector,
    pub(crate) normal: S::Vector,
    pub(crate) separation: f32,
    pub(crate) relative_velocity: S::Vector,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) surface_velocity: S::Vector,
    pub(crate) max_impulse: f32,
    pub(crate) is_enabled: bool,
}

impl<S: Space> ContactEdit<S> {
    /// The hooked collider. If both are, the hook is called once, and this is the one on the immovable or the larger body.
    pub fn own(&self) -> Party {
        self.parties[0]
    }

    /// The other collider.
    pub fn other(&self) -> Party {
        self.parties[1]
    }

    /// The hooked collider's triangle, link, piece or cell.
    pub fn part(&self) -> Part<S> {
        self.parts[0]
    }

    /// The other's.
    pub fn other_part(&self) -> Part<S> {
        self.parts[1]
    }

    /// The middle of its points, in world coordinates.
    pub fn point(&self) -> S::Vector {
        self.point
    }

    /// The unit direction from the hooked collider to the other.
    pub fn normal(&self) -> S::Vector {
        self.normal
    }

    /// The least gap in world units. It is negative if they overlap, and may be as much as they can close in this step.
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// The velocity of the other at the point, as seen from the hooked collider, in world units a second.
    pub fn relative_velocity(&self) -> S::Vector {
        self.relative_velocity
    }

    /// Whether it is to be solved.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Drops it, so that the two pass through each other and are not reported as touching.
    #[doc(alias = "drop", alias = "reject")]
    pub fn disable(&mut self) {
        self.is_enabled = false;
    }

    /// The coefficient of friction, which starts as the two materials give it.
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// Sets the coefficient of friction.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        check::not_negative("friction", friction).map(|friction| self.friction = friction)
    }

    /// The restitution, which starts as the two materials give it.
    pub fn restitution(&self) -> f32 {
        self.restitution
    }

    /// Sets the restitution. It acts on impacts at over 1 m/s.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        check::not_negative("restitution", restitution).map(|restitution| self.restitution = restitution)
    }

    /// The velocity at which friction carries the other over the hooked collider, in world axes and units a second.
    pub fn surface_velocity(&self) -> S::Vector {
        self.surface_velocity
    }

    /// Sets that velocity, in place of what the two conveyors give.
    pub fn set_surface_velocity(&mut self, velocity: S::Vector) -> Result<()> {
        check::bounded("surface velocity", velocity).map(|velocity| self.surface_velocity = velocity)
    }

    /// The factors on the hooked body's mass and on the other's.
    pub fn mass_scales(&self) -> [f32; 2] {
        self.mass_scales
    }

    /// Has this contact treat the hooked body and the other as so many times heavier. Infinity makes one immovable by it.
    pub fn set_mass_scales(&mut self, own: f32, other: f32) -> Result<()> {
        let checked = |scale| check::within("mass scale", scale, 1e-3..=f32::INFINITY);
        self.mass_scales = [checked(own)?, checked(other)?];
        Ok(())
    }

    /// The most that it may pass on in this step, in kg·units/s. It starts as the lesser of the two colliders'.
    pub fn max_impulse(&self) -> f32 {
        self.max_impulse
    }

    /// Sets the most that it may pass on in this step, in kg·units/s, or infinity. Several contacts of two colliders share that.
    pub fn set_max_impulse(&mut self, impulse: f32) -> Result<()> {
        check::within("greatest impulse", impulse, 0.0..=f32::INFINITY).map(|impulse| self.max_impulse = impulse)
    }
}

//! What holds particles, and what has been done to particles since the last step. Positions are in the world.

use std::collections::{BTreeMap, BTreeSet};

use tumult_core::BodyId;
use tumult_coupling::{BodyMotion, Surroundings};
use tumult_math::glam::{Quat, Vec3};
use tumult_math::{Aabb3, Rotation, Space};

use crate::records::{CARRY, EditRecord, FORCE, HOLD, PLACE, SET_VELOCITY, TOUCH};

/// What the next step does to a particle before it begins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ParticleEdit {
    /// Where it is put at once.
    pub(crate) jump: Option<Vec3>,
    /// Where a held one is carried to through the step.
    pub(crate) carry: Option<Vec3>,
    pub(crate) velocity: Option<Vec3>,
    pub(crate) force: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    /// Each pinned particle.
    pins: BTreeSet<u32>,
    /// Those of them that are on a rigid body, and where in its coordinates.
    pub(crate) attachments: BTreeMap<u32, (BodyId, Vec3)>,
    /// The grabbed particle, and where the last step left it.
    pub(crate) grab: Option<(u32, Vec3)>,
    pub(crate) edits: BTreeMap<u32, ParticleEdit>,
    /// Whether a pin has been put in or taken out since this was last cleared.
    pub(crate) pins_have_changed: bool,
}

impl Holds {
    pub(crate) fn pinning(pins: &[u32]) -> Self {
        let mut holds = Self::default();
        pins.iter().for_each(|&particle| holds.pin(particle));
        holds
    }

    pub(crate) fn edit(&mut self, particle: u32) -> &mut ParticleEdit {
        self.edits.entry(particle).or_default()
    }

    pub(crate) fn is_pinned(&self, particle: u32) -> bool {
        self.pins.contains(&particle)
    }

    pub(crate) fn is_held(&self, particle: u32) -> bool {
        self.is_pinned(particle) || self.grab.is_some_and(|grab| grab.0 == particle)
    }

    /// How many particles are pinned or grabbed.
    pub(crate) fn count(&self) -> u32 {
        self.pins.len() as u32 + u32::from(self.grab.is_some())
    }

    pub(crate) fn pins(&self) -> impl Iterator<Item = u32> {
        self.pins.iter().copied()
    }

    pub(crate) fn pin(&mut self, particle: u32) {
        self.grab.take_if(|grab| grab.0 == particle);
        self.attachments.remove(&particle);
        if self.pins.insert(particle) {
            self.note_change(particle);
        }
    }

    pub(crate) fn unpin(&mut self, particle: u32) {
        self.attachments.remove(&particle);
        if self.pins.remove(&particle) {
            let edit = self.note_change(particle);
            edit.jump = edit.carry.take().or(edit.jump);
        }
    }

    fn note_change(&mut self, particle: u32) -> &mut ParticleEdit {
        self.pins_have_changed = true;
        self.edit(particle)
    }

    pub(crate) fn teleport(&mut self, offset: Vec3) {
        let places = self.edits.values_mut().flat_map(|edit| edit.jump.iter_mut().chain(&mut edit.carry));
        places.chain(self.grab.as_mut().map(|grab| &mut grab.1)).for_each(|place| *place += offset);
    }

    /// Has each attached particle carried to where its body will be after `dt`. If there are any, it returns the edits
    /// as they were.
    pub(crate) fn follow_bodies<S: Space>(
        &mut self,
        world: &dyn Surroundings<S>,
        dt: f32,
    ) -> Option<BTreeMap<u32, ParticleEdit>> {
        let before = (!self.attachments.is_empty()).then(|| self.edits.clone());
        for (&particle, &(body, anchor)) in &self.attachments {
            if let Ok(BodyMotion { center, local_center, rotation, velocity: [linear, angular], .. }) =
                world.motion(body, dt)
            {
                let arm = Quat::from_turn(angular * dt).rotate(rotation.rotate(anchor - local_center));
                self.edits.entry(particle).or_default().carry = Some(center + linear * dt + arm);
            }
        }
        before
    }

    pub(crate) fn unpin_from_removed<S: Space>(&mut self, world: &dyn Surroundings<S>) {
        let fallen: Vec<_> =
            self.attachments.extract_if(.., |_, &mut (body, _)| world.motion(body, 1.0).is_err()).collect();
        fallen.into_iter().for_each(|(particle, _)| self.unpin(particle));
    }

    /// The box that the edits put particles in, and the top speed that they give them.
    pub(crate) fn disturbance(&self, origin: Vec3, dt: f32, mass: f32) -> (Aabb3, f32) {
        let places = self.edits.values().flat_map(|edit| edit.jump.into_iter().chain(edit.carry));
        let speeds = self
            .edits
            .values()
            .map(|edit| edit.velocity.unwrap_or_default().length() + edit.force.length() * dt / mass);
        (Aabb3::from_points(places.map(|place| place - origin)), speeds.fold(0.0, f32::max))
    }

    /// The edits as the shader wants them, for a step of `dt` and particles of `mass`.
    pub(crate) fn records(&self, origin: Vec3, dt: f32, mass: f32) -> impl Iterator<Item = EditRecord> {
        self.edits.iter().map(move |(&particle, edit)| {
            let is_held = self.is_held(particle);
            let velocity = match (edit.jump, edit.carry) {
                (Some(from), Some(to)) => Some((to - from) / dt),
                (None, Some(_)) => None,
                _ if is_held => Some(Vec3::ZERO),
                _ => edit.velocity,
            };
            let actions = [
                (HOLD, is_held),
                (PLACE, edit.jump.is_some()),
                (SET_VELOCITY, velocity.is_some()),
                (CARRY, edit.carry.is_some() && edit.jump.is_none()),
                (FORCE, edit.force != Vec3::ZERO),
            ];
            EditRecord {
                position: (edit.jump.or(edit.carry).unwrap_or(origin) - origin).into(),
                particle,
                velocity: velocity.unwrap_or_default().into(),
                actions: actions.iter().filter(|action| action.1).fold(TOUCH, |all, action| all | action.0),
                acceleration: (edit.force / mass).extend(0.0).into(),
            }
        })
    }

    /// Forgets the edits that a step has taken. What it carried must be stopped by the next, exactly where it was sent.
    pub(crate) fn finish_step(&mut self) {
        if let Some((particle, place)) = &mut self.grab {
            *place = self.edits.get(particle).and_then(|edit| edit.carry).unwrap_or(*place);
        }
        self.edits.retain(|_, edit| {
            *edit = ParticleEdit { jump: edit.carry, ..ParticleEdit::default() };
            edit.jump.is_some()
        });
    }
}

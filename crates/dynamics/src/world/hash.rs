//! A hash of the simulated state.

use tumult_collide::Geometry;
use tumult_collide::shape::{ShapeClass, ShapeData};
use tumult_core::StateHasher;
use tumult_math::{Rotation, Vector};

use crate::state::State;

impl<S: Geometry> State<S> {
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new(self.bodies.len());
        for (key, body) in self.bodies.iter() {
            let (frame, motion) = (&self.solver_bodies.frames[key], &self.solver_bodies.motions[key]);
            hasher.word(self.bodies.id(key).to_bits());
            hasher.word(u64::from(body.awake) | u64::from(body.settings.enabled) << 1);
            for numbers in [
                frame.center.components(),
                &frame.rotation.numbers(),
                motion.linear.components(),
                motion.angular.components(),
            ] {
                hasher.numbers(numbers);
            }
        }
        for contact in self.contacts.iter().filter_map(|(key, _)| self.touching.get(key)) {
            contact.manifold.points.as_ref().iter().for_each(|point| hasher.numbers(&[point.force]));
            hasher.numbers(contact.friction_force.components());
        }
        for (key, _) in self.joints.iter() {
            hasher.word(self.joints.id(key).to_bits());
            hasher.numbers(self.joint_reaction(key).0.components());
        }
        for (_, collider) in
            self.colliders.iter().filter(|(_, collider)| collider.shape.class() == ShapeClass::Compound)
        {
            // An edit of voxels or terrain may move nothing for a long while.
            let volume = collider.shape.properties().mass_data;
            hasher.word(collider.shape.piece_count() as u64);
            hasher.numbers(&[volume.mass]);
            hasher.numbers(volume.center.components());
        }
        self.vehicles.iter().for_each(|vehicle| vehicle.hash(&mut hasher));
        self.characters.values().for_each(|character| character.hash(&mut hasher));
        hasher.finish()
    }
}

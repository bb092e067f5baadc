//! A hash of the simulated state.

use tumult_collide::Geometry;
use tumult_math::internal::{Rotation, Vector};

use crate::store::State;

/// A multiply and rotate for each word. The standard hashers may change between Rust releases.
struct Hasher(u64);

impl Hasher {
    fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.word(u64::from(number.to_bits())));
    }
}

impl<S: Geometry> State<S> {
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = Hasher(self.bodies.len() as u64);
        for (key, body) in self.bodies.iter() {
            let (frame, motion) = (&self.hot.frames[key], &self.hot.motions[key]);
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
        hasher.0
    }
}

//! Moving the origin. Contacts and joints are kept in their bodies' coordinates, so few things need to follow.

use tumult_collide::Geometry;
use tumult_core::Result;
use tumult_math::{Pose, check};

use crate::body::data::KinematicMode;
use crate::joint::settings::JointKind;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;

impl<S: Geometry> State<S> {
    pub(crate) fn shift_origin(&mut self, origin: S::Vector) -> Result<()> {
        check::shift(origin, self.world_points())?;
        let shifted = |pose: Pose<S>| Pose::new(pose.position() - origin, pose.rotation());
        let bodies: Vec<BodyKey> = self.bodies.iter().map(|(key, _)| key).collect();
        self.broad_phase.shift_origin(origin);
        for &key in &bodies {
            self.solver_bodies.frames[key].center -= origin;
            if let KinematicMode::Toward(target) = &mut self.bodies[key].kinematic_mode {
                *target = shifted(*target);
            }
            // A box that was made far away may be too coarse to hold its collider here.
            for_each_in!(collider in self.colliders_of, key, self.refresh_bounds(collider));
        }
        for key in Vec::from_iter(self.joints.iter().map(|(key, _)| key)) {
            let joint = &mut self.joints[key];
            match joint.kind {
                JointKind::Drag => joint.frames[0] = shifted(joint.frames[0]),
                JointKind::Pulley => joint.grounds = joint.grounds.map(|point| point - origin),
                _ => continue,
            }
            self.rebuild_joint(key);
        }
        for character in self.characters.values_mut() {
            character
                .ground
                .iter_mut()
                .chain(&mut character.bumps)
                .chain(&mut character.crusher)
                .for_each(|touch| touch.point -= origin);
        }
        self.events.iter_mut().chain(&mut self.pending).for_each(|event| event.shift_origin(origin));
        Ok(())
    }

    fn world_points(&self) -> impl Iterator<Item = S::Vector> {
        let of_bodies = self.bodies.iter().flat_map(|(key, body)| {
            let target = if let KinematicMode::Toward(target) = body.kinematic_mode { target } else { self.pose(key) };
            [self.solver_bodies.frames[key].center, self.pose(key).position(), target.position()]
        });
        of_bodies.chain(self.joints.iter().flat_map(|(_, joint)| match joint.kind {
            JointKind::Drag => [joint.frames[0].position(); 2],
            _ => joint.grounds,
        }))
    }
}

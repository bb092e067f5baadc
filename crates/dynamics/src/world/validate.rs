//! Cross-checks of the structures that must agree.

use std::collections::BTreeSet;

use tumult_collide::Geometry;
use tumult_collide::broad_phase::BroadPhaseLayer;
use tumult_collide::shape::ShapeData;
use tumult_core::{Key, Result};
use tumult_math::simd::Pack;
use tumult_math::{Rotation, Vector};

use crate::body::def::BodyType;
use crate::contact::data::ContactState;
use crate::island::data::TIERS;
use crate::keys::BodyKey;
use crate::solver::constraint_graph::{ConstraintGraph, SolverSet};
use crate::state::State;

type Verdict = Result<(), String>;

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

impl<S: Geometry> State<S> {
    pub(crate) fn validate(&self) -> Verdict {
        self.validate_bodies()?;
        self.validate_islands()?;
        self.validate_colliders()?;
        self.validate_pairs()?;
        self.validate_joints()
    }

    fn validate_bodies(&self) -> Verdict {
        let mut with_lanes = 0;
        for (key, body) in self.bodies.iter() {
            let (frame, motion) = (&self.solver_bodies.frames[key], &self.solver_bodies.motions[key]);
            ensure!(
                frame.center.is_finite() && motion.linear.is_finite() && motion.angular.is_finite(),
                "{key:?} is not finite"
            );
            ensure!(
                (frame.rotation.norm() - 1.0).abs() < 1e-4 && frame.rotation == motion.rotation,
                "{key:?} has a bad rotation"
            );
            ensure!((frame.inverse_mass > 0.0) == body.is_dynamic(), "{key:?} has the wrong mass for its type");
            let moves = body.settings.enabled && body.settings.body_type != BodyType::Fixed;
            let set = if body.is_dynamic() { &self.dynamic } else { &self.kinematic };
            let island = self.island_of[key.index()].and_then(|island| self.islands.get(island));
            ensure!(island.is_some() == (moves && body.is_dynamic()), "{key:?} is wrong about having an island");
            let own = match island {
                Some(island) => island.group.map_or(SolverSet::Sleeping, SolverSet::Group),
                None => {
                    if body.awake {
                        SolverSet::Awake
                    } else {
                        SolverSet::Sleeping
                    }
                }
            };
            ensure!(body.awake == (own != SolverSet::Sleeping), "{key:?} and its island disagree about sleep");
            ensure!(set.solver_set(key) == moves.then_some(own), "{key:?} is in the wrong solver set");
            ensure!(moves || !body.awake, "{key:?} is awake but cannot move");
            let is_still = motion.linear == S::Vector::ZERO && motion.angular == S::Angular::ZERO;
            ensure!(body.awake || !body.settings.enabled || is_still, "{key:?} is not awake but has a velocity");
            with_lanes += usize::from(moves);
        }
        ensure!(self.dynamic.validate()? + self.kinematic.validate()? == with_lanes, "a lane outlived its body");
        let feeling = self.bodies.iter().filter(|(_, body)| body.settings.feels_fields).map(|(key, _)| key);
        ensure!(feeling.eq(self.field_bodies.keys().copied()), "the bodies that feel fields are listed wrongly");
        Ok(())
    }

    fn validate_islands(&self) -> Verdict {
        ensure!(self.dynamic.has_one_color() && self.kinematic.has_one_color(), "a body's lane has a colour");
        let unplaced = BTreeSet::from_iter(&self.unplaced);
        for (key, island) in self.islands.iter() {
            let count = self.bodies_of.of(key).filter(|body| self.island_of[body.index()] == Some(key)).count();
            ensure!(count > 0 && count == island.body_count as usize, "{key:?} miscounts its bodies");
            ensure!(!island.is_unplaced || unplaced.contains(&key), "{key:?} is not listed as unplaced");
        }
        for (key, group) in self.groups.iter() {
            let sizes = Vec::from_iter(self.islands_of.of(key).map(|island| self.islands[island].body_count));
            let counts = (sizes.len() as u32, sizes.iter().sum());
            ensure!(
                !sizes.is_empty() && counts == (group.island_count, group.body_count),
                "{key:?} miscounts its islands"
            );
            ensure!(group.tier < TIERS, "{key:?} has no such tier");
        }
        Ok(())
    }

    fn validate_colliders(&self) -> Verdict {
        for (key, collider) in self.colliders.iter() {
            let body = self.bodies.get(collider.body).ok_or(format!("{key:?} has no body"))?;
            ensure!(self.broad_phase.checked_layer(key) == body.layer(), "{key:?} is in the wrong tree");
            ensure!(
                collider.arm >= 0.0 && self.solver_bodies.frames[collider.body].arm >= 0.0,
                "{key:?} has a negative reach"
            );
            let bounds = collider.shape.bounds(&self.collider_pose(key));
            let rounding = self.tolerances.slop + 1e-6 * bounds.max().largest();
            ensure!(
                body.layer().is_none() || self.broad_phase.fat_aabb(key).grown(rounding).contains(&bounds),
                "{key:?}, at {bounds:?}, is outside its box, {:?}",
                self.broad_phase.fat_aabb(key)
            );
        }
        let enabled = self.colliders.iter().filter(|(_, collider)| self.bodies[collider.body].settings.enabled);
        ensure!(enabled.count() == self.broad_phase.count(), "a box outlived its collider");
        let mut listed =
            self.bodies.iter().flat_map(|(body, _)| self.colliders_of.of(body).map(move |collider| (body, collider)));
        let listed =
            listed.try_fold(0, |count, (body, key)| (self.colliders.get(key)?.body == body).then_some(count + 1));
        ensure!(listed == Some(self.colliders.len()), "the bodies' lists of colliders are wrong");
        ensure!(
            self.colliders.iter().filter(|(_, collider)| collider.settings.sensor).count() == self.sensor_count,
            "sensors are miscounted"
        );
        Ok(())
    }

    fn validate_pairs(&self) -> Verdict {
        let (mut known, mut contacts) = (BTreeSet::new(), 0);
        for (key, pair) in self.pairs.iter() {
            let [a, b] = pair.colliders;
            ensure!(known.insert((a.min(b), a.max(b))), "{key:?} is there twice");
            let bodies = pair.colliders.map(|collider| self.colliders.get(collider).map(|collider| collider.body));
            ensure!(bodies == pair.bodies.map(Some), "{key:?} names the wrong bodies");
            ensure!(pair.active || !self.either_awake(pair.bodies), "{key:?} is inactive but has an awake body");
            let watched = Some(if pair.active { SolverSet::Awake } else { SolverSet::Sleeping });
            ensure!(
                self.sensing.solver_set(key) == watched.filter(|_| pair.sensing),
                "{key:?} senses from the wrong solver set"
            );
            ensure!(
                self.composites.solver_set(key).is_none_or(|solver_set| Some(solver_set) == watched),
                "{key:?} is in the wrong solver set"
            );
            let [first, second] = pair.colliders.map(|key| &self.colliders[key]);
            let is_enabled = pair.bodies.iter().all(|&body| self.bodies[body].settings.enabled);
            let acts = pair.sensing || pair.bodies.iter().any(|&body| self.bodies[body].is_dynamic());
            ensure!(is_enabled && acts && first.body != second.body, "{key:?} cannot be a pair");
            let mut counted = 0;
            for contact in self.contacts_of.of(key) {
                let record = self
                    .contacts
                    .get(contact)
                    .filter(|record| record.pair == key)
                    .ok_or(format!("{key:?} lists a stranger"))?;
                let has_pieces = first.shape.has_piece(record.pieces[0]) && second.shape.has_piece(record.pieces[1]);
                ensure!(record.colliders == pair.colliders && has_pieces, "{contact:?} names the wrong parts");
                if let Some(ContactState { manifold, .. }) = self.touching.get(contact) {
                    let room = manifold.points.as_ref().len() as f32;
                    ensure!((1.0..=room).contains(&manifold.count), "{contact:?} miscounts its points");
                    ensure!(
                        manifold.points.as_ref().iter().all(|point| point.force.is_finite()),
                        "{contact:?} is not finite"
                    );
                    self.validate_constraint(&self.touching, contact, pair.bodies)?;
                } else {
                    ensure!(
                        self.apart.solver_set(contact) == watched
                            && !record.counted
                            && self.composites.solver_set(key).is_none(),
                        "{contact:?} is in the wrong solver set"
                    );
                }
                (contacts, counted) = (contacts + 1, counted + u32::from(record.counted));
            }
            ensure!(pair.sensing || counted == pair.touching, "{key:?} miscounts its contacts");
        }
        ensure!(
            contacts == self.contacts.len() && contacts == self.apart.validate()? + self.touching.validate()?,
            "a contact is lost"
        );
        ensure!(self.sensing.validate()? + self.composites.validate()? <= self.pairs.len(), "a lane outlived its pair");
        let listed: usize = self.colliders.iter().map(|(key, _)| self.pairs_of.of(key).count()).sum();
        ensure!(listed == 2 * self.pairs.len(), "the colliders' lists of pairs are wrong");

        for (key, _) in self.colliders.iter().filter(|(key, _)| self.broad_phase.has_current_pairs(*key)) {
            let mut missing = None;
            self.broad_phase.query(&BroadPhaseLayer::ALL, self.broad_phase.fat_aabb(key), |other| {
                if key < other
                    && self.broad_phase.has_current_pairs(other)
                    && !known.contains(&(key, other))
                    && self.may_pair([key, other])
                {
                    missing = Some(other);
                }
            });
            ensure!(missing.is_none(), "{key:?} and {missing:?} overlap but are no pair");
        }
        Ok(())
    }

    fn validate_joints(&self) -> Verdict {
        let (mut direct_joints, mut point_joints, mut generic_joints) = (0, 0, 0);
        for (key, joint) in self.joints.iter() {
            ensure!(
                joint.bodies.iter().all(|&body| self.joints_of.of(body).any(|listed| listed == key)),
                "{key:?} is not listed"
            );
            let (force, torque) = self.joint_reaction(key);
            ensure!(
                force.is_finite() && torque.is_finite() && self.joint_angle(key).is_finite(),
                "{key:?} is not finite"
            );
            if self.direct_joints.solver_set(key).is_some() {
                self.validate_constraint(&self.direct_joints, key, joint.bodies)?;
                direct_joints += 1;
            } else if self.point_joints.solver_set(key).is_some() {
                self.validate_constraint(&self.point_joints, key, joint.bodies)?;
                point_joints += 1;
            } else if self.generic_joints.solver_set(key).is_some() {
                self.validate_constraint(&self.generic_joints, key, joint.bodies)?;
                generic_joints += 1;
            }
        }
        ensure!(
            self.direct_joints.validate()? == direct_joints
                && self.point_joints.validate()? == point_joints
                && self.generic_joints.validate()? == generic_joints,
            "a lane outlived its joint"
        );
        Ok(())
    }

    fn validate_constraint<T: Pack + Default, O: Key + Default>(
        &self,
        set: &ConstraintGraph<T, O>,
        key: O,
        bodies: [BodyKey; 2],
    ) -> Verdict {
        let ends = set.ends(key).unwrap_or_default();
        ensure!(ends == self.ends(bodies, ends.first_color), "{key:?} is wrong about its bodies");
        ensure!(set.solver_set(key) == Some(self.constraint_set(bodies)), "{key:?} is in the wrong solver set");
        let awake = bodies.map(|body| self.bodies.get(body).is_some_and(|body| body.awake));
        let [a, b] = bodies.map(|body| self.island_of.get(body.index()).copied().flatten());
        ensure!(ends.movable != [true; 2] || a == b, "{key:?} spans two islands");
        ensure!(
            !awake.contains(&true) || (0..2).all(|side| awake[side] || !ends.movable[side]),
            "{key:?} links an awake body to a sleeping one"
        );
        Ok(())
    }
}

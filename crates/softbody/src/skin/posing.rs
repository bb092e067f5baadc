//! Putting a skin on, and animating it.

use std::sync::Arc;

use smallvec::SmallVec;
use tumult_core::{BodyId, Result};
use tumult_coupling::Surroundings;
use tumult_math::glam::{Vec3, Vec4};
use tumult_math::{D3, Pose, Space, check};

use crate::body::SoftBody;
use crate::carrier::Carrier;
use crate::carrying::Way;
use crate::skin::def::Skin;
use crate::skin::worn::{SkinParticle, SkinTarget, WornSkin};
use crate::state::Hold;

fn lifted<S: Space>(pose: Pose<S>) -> Result<Pose<D3>> {
    check::pose(pose).map(|pose| Pose::new(S::lift(pose.position()), S::lift_rotation(pose.rotation())))
}

fn no_skin() -> tumult_core::Error {
    check::invalid("soft body", "it has no skin")
}

impl<S: Space> SoftBody<S> {
    /// Puts it on a character or a rigid body, as both are now. Its pins then follow their targets, and it does not push its wearer.
    ///
    /// It goes along if the wearer is teleported. If that is removed, the skin stays where it is.
    pub fn put_on_body(&mut self, skin: &Skin<S>, world: &impl Surroundings<S>, wearer: BodyId) -> Result<()> {
        let carrier = Carrier::of_body(&world.motion(wearer, 1.0)?);
        self.bind_skin(skin, carrier.pose, Some(wearer))
    }

    /// The same, for a wearer that is at `pose`, and that the game [moves](Self::set_wearer_pose).
    pub fn put_on(&mut self, skin: &Skin<S>, pose: Pose<S>) -> Result<()> {
        self.bind_skin(skin, lifted(pose)?, None)
    }

    /// Takes its skin off, if it has one. What that held is then free.
    pub fn take_off(&mut self) {
        self.state.skin = None;
        self.state.rest.wake();
    }

    /// Its skin, if it has one.
    pub fn skin(&self) -> Option<&WornSkin> {
        self.state.skin.as_ref()
    }

    /// Where each particle's target was at the end of the last step, in world coordinates. There are none without a skin.
    pub fn skin_targets(&self) -> impl Iterator<Item = S::Vector> {
        let skin = self.state.skin.iter();
        skin.flat_map(|skin| skin.targets.iter().map(|at| S::flatten(skin.carrier.pose.transform_point(at.position))))
    }

    /// Has the wearer move steadily to `pose` through the next step. A jump of over about half a metre or 45° is a teleport.
    pub fn set_wearer_pose(&mut self, pose: Pose<S>) -> Result<()> {
        self.posed_skin()?.next_pose = lifted(pose)?;
        Ok(())
    }

    /// Puts the wearer at `pose` at once, and the cloth with it, undisturbed.
    pub fn teleport_wearer(&mut self, pose: Pose<S>) -> Result<()> {
        let (pose, skin) = (lifted(pose)?, self.posed_skin()?);
        let jump = [skin.carrier, skin.carrier.put_at(pose)];
        skin.next_pose = pose;
        self.state.carry_skin(jump, Way::Teleported);
        self.state.rest.wake();
        Ok(())
    }

    /// Has the targets move steadily, through the next step, to where these bones have them (linear blend skinning).
    ///
    /// Each is how its bone has moved since the skin was put on, in the wearer's coordinates: its pose now, times the inverse of that then.
    #[doc(alias = "SkinVertices")]
    pub fn set_bones(&mut self, bones: &[Pose<S>]) -> Result<()> {
        let skin = self.state.skin.as_mut().ok_or_else(no_skin)?;
        bones.iter().try_for_each(|&bone| check::pose(bone).map(drop))?;
        let last_bone = |particle: &SkinParticle| {
            particle.weights.iter().fold(0, |last, &(bone, weight)| if weight > 0.0 { last.max(bone) } else { last })
        };
        if let Some(last) = skin.particles.iter().map(last_bone).max() {
            check::within("count of bones", bones.len(), last as usize + 1..=usize::MAX)?;
        }
        let matrix = |bone: &Pose<S>| {
            let [x, y, z] = Vec3::AXES.map(|axis| S::lift_rotation(bone.rotation()) * axis);
            [x, y, z, S::lift(bone.position())].map(|column| column.extend(0.0))
        };
        let matrices: SmallVec<[[Vec4; 4]; 64]> = bones.iter().map(matrix).collect();
        for (target, SkinParticle { bound, weights, .. }) in skin.next_targets.iter_mut().zip(&*skin.particles) {
            let mut blend = [Vec4::ZERO; 4];
            for &(bone, weight) in weights.iter().filter(|&&(_, weight)| weight > 0.0) {
                blend.iter_mut().zip(matrices[bone as usize]).for_each(|(sum, column)| *sum += column * weight);
            }
            let turned = |vector: Vec3| blend[0] * vector.x + blend[1] * vector.y + blend[2] * vector.z;
            let (position, normal) = (turned(bound.position) + blend[3], turned(bound.normal));
            *target = SkinTarget::new(position.truncate(), normal.truncate().normalize_or(bound.normal));
        }
        Ok(())
    }

    /// The same with a target for each particle, in the wearer's coordinates. With no normals, those stay as they are.
    pub fn set_skin_targets(&mut self, positions: &[S::Vector], normals: &[S::Vector]) -> Result<()> {
        let skin = self.state.skin.as_mut().ok_or_else(no_skin)?;
        let count = skin.particles.len();
        check::within("count of targets", positions.len(), count..=count)?;
        check_count("count of normals", normals, count)?;
        positions.iter().try_for_each(|&position| check::bounded("skin target", position).map(drop))?;
        normals.iter().try_for_each(|&normal| check::direction("skin normal", normal).map(drop))?;
        for (index, target) in skin.next_targets.iter_mut().enumerate() {
            let normal =
                normals.get(index).map_or(target.normal, |&normal| S::lift(normal).normalize_or(target.normal));
            *target = SkinTarget::new(S::lift(positions[index]), normal);
        }
        Ok(())
    }

    fn posed_skin(&mut self) -> Result<&mut WornSkin> {
        match self.state.skin.as_mut().ok_or_else(no_skin)? {
            WornSkin { wearer: Some(_), .. } => Err(check::invalid("wearer", "it is a body, so move that instead")),
            skin => Ok(skin),
        }
    }

    fn bind_skin(&mut self, skin: &Skin<S>, pose: Pose<D3>, wearer: Option<BodyId>) -> Result<()> {
        let (count, state) = (self.particle_count(), &mut self.state);
        check_count("count of bone weights", &skin.weights, count)?;
        check_count("count of normals", &skin.normals, count)?;
        check_count("count of max distances", &skin.max_distances, count)?;
        check_count("count of backstops", &skin.backstops, count)?;
        let local = |at: u32| {
            let arm = S::lift(state.positions[at as usize]) - pose.position() + state.rounding_errors[at as usize];
            pose.inverse_transform_vector(arm)
        };
        let own_normals = match S::DIMENSIONS {
            2 => state.topology.outline_normals(local),
            _ => state.topology.normals(local),
        };
        let side = (0..).zip(&own_normals).map(|(at, normal)| normal.dot(local(at))).sum::<f32>().signum();
        let particle = |index: usize| {
            let (position, free) = (local(index as u32), SkinParticle::default());
            let normal = match skin.normals.get(index) {
                Some(&normal) => pose.inverse_transform_vector(S::lift(check::direction("skin normal", normal)?)),
                None => (own_normals[index] * side).normalize_or(position.normalize_or(Vec3::Y)),
            };
            let weights = skin.weights.get(index).copied().unwrap_or(free.weights);
            let sum =
                check::positive("sum of a particle's bone weights", weights.iter().map(|bone| bone.1).sum::<f32>())?;
            let is_pinned = state.find_held(index as u32).is_ok_and(|place| state.held[place].hold == Hold::Pin);
            Ok(SkinParticle {
                bound: SkinTarget::new(position, normal),
                weights: weights.map(|(bone, weight)| (bone, weight / sum)),
                max_distance: if is_pinned {
                    0.0
                } else {
                    skin.max_distances.get(index).copied().unwrap_or(free.max_distance)
                },
                backstop: skin.backstops.get(index).copied().unwrap_or_default(),
            })
        };
        let particles: Vec<_> = (0..count).map(particle).collect::<Result<_>>()?;
        let targets: Vec<_> = particles.iter().map(|particle| particle.bound).collect();
        let worn = WornSkin {
            particles: Arc::new(particles),
            next_targets: targets.clone(),
            targets,
            carrier: Carrier::new(pose, Default::default()),
            next_pose: pose,
            wearer,
            worn_over: skin.spared.clone(),
            inertia: skin.inertia,
            long_range_attachments: skin.long_range_attachments,
        };
        worn.check(count)?;
        state.held.retain(|held| held.hold != Hold::Pin);
        (state.skin, state.geodesics) = (Some(worn), None);
        state.rest.wake();
        Ok(())
    }
}

/// A list must have `count` entries, or none.
fn check_count<T>(name: &'static str, list: &[T], count: usize) -> Result<()> {
    if list.is_empty() { Ok(()) } else { check::within(name, list.len(), count..=count).map(drop) }
}

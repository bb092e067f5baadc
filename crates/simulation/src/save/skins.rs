//! The skins of soft bodies, to and from their description.

use std::sync::Arc;

use tumult_core::{BodyId, Result};
use tumult_format::{self as format, Numbers, ObjectId};
use tumult_math::{D3, Pose, Space};
use tumult_softbody::{Backstop, Carrier, SkinParticle, SkinTarget, WornSkin};

use super::bodies::{WorldIn, body_named};
use super::common::{build_pose, describe_pose, each};
use super::values::{NumbersExt, unless, vector};
use crate::Dimension;

/// A skin's bodies that have gone are left out, as its next step would find.
pub(super) fn describe_skin<S: Dimension>(skin: &WornSkin, world: &WorldIn<S>) -> format::Skin {
    let name = |&body: &BodyId| world.body(body).is_ok().then(|| ObjectId::from(body));
    let pose = |pose: Pose<D3>| describe_pose(Pose::<S>::new(S::flatten(pose.position()), flatten_rotation::<S>(pose)));
    let target = |target: SkinTarget| [target.position, target.normal].map(|vector| Numbers::of(S::flatten(vector)));
    let particle = |((own, &last), &next): ((&SkinParticle, &SkinTarget), &SkinTarget)| format::SkinParticle {
        bound: target(own.bound),
        target: unless(last, own.bound).map(target),
        next_target: unless(next, last).map(target),
        weights: unless(own.weights, SkinParticle::default().weights),
        max_distance: unless(own.max_distance, f32::INFINITY),
        backstop: unless([own.backstop.distance, own.backstop.radius], [0.0; 2]),
    };
    format::Skin {
        particles: skin.particles.iter().zip(&skin.targets).zip(&skin.next_targets).map(particle).collect(),
        wearer: skin.wearer.as_ref().and_then(name),
        pose: Some(pose(skin.carrier.pose)),
        next_pose: unless(skin.next_pose, skin.carrier.pose).map(pose),
        velocity: Numbers::unless_zero(S::flatten(skin.carrier.velocity[0])),
        angular_velocity: Numbers::unless_zero(S::flatten_angular(skin.carrier.velocity[1])),
        inertia: unless(skin.inertia, [1.0; 2]),
        long_range_attachments: unless(skin.long_range_attachments, true),
        worn_over: skin.worn_over.iter().filter_map(name).collect(),
    }
}

fn flatten_rotation<S: Space>(pose: Pose<D3>) -> S::Rotation {
    S::flatten_rotation(pose.rotation().as_dquat())
}

/// The skin is checked later, with its soft body.
pub(super) fn build_skin<S: Dimension>(described: &format::Skin, world: &WorldIn<S>) -> Result<WornSkin> {
    let lift = |pose: Pose<S>| Pose::<D3>::new(S::lift(pose.position()), S::lift_rotation(pose.rotation()));
    let pose = |given: &Option<format::Pose>| given.as_ref().map(|pose| build_pose::<S>(pose).map(lift)).transpose();
    let target = |[position, normal]: [Numbers; 2]| -> Result<_> {
        Ok(SkinTarget::new(position.lifted::<S>("skin target")?, normal.lifted::<S>("skin normal")?))
    };
    let particles = each("particles", &described.particles, |given| {
        let (mut particle, [distance, radius]) = (SkinParticle::default(), given.backstop.unwrap_or_default());
        (particle.bound, particle.backstop) = (target(given.bound)?, Backstop::new(distance, radius));
        particle.weights = given.weights.unwrap_or(particle.weights);
        particle.max_distance = given.max_distance.unwrap_or(f32::INFINITY);
        let last = given.target.unwrap_or(given.bound);
        Ok((particle, (target(last)?, target(given.next_target.unwrap_or(last))?)))
    })?;
    let (particles, (targets, next_targets)): (Vec<_>, (Vec<_>, Vec<_>)) = particles.into_iter().unzip();
    let velocity = [
        S::lift(vector("velocity", described.velocity)?),
        S::lift_angular(vector("angular velocity", described.angular_velocity)?),
    ];
    let (mut skin, id) = (WornSkin::default(), |&name: &ObjectId| body_named(world, name).map(|body| body.id()));
    (skin.particles, skin.targets, skin.next_targets) = (Arc::new(particles), targets, next_targets);
    skin.carrier = Carrier::new(pose(&described.pose)?.unwrap_or(Pose::IDENTITY), velocity);
    skin.next_pose = pose(&described.next_pose)?.unwrap_or(skin.carrier.pose);
    skin.wearer = described.wearer.as_ref().map(id).transpose()?;
    skin.worn_over = each("worn_over", &described.worn_over, id)?;
    skin.inertia = described.inertia.unwrap_or([1.0; 2]);
    skin.long_range_attachments = described.long_range_attachments.unwrap_or(true);
    Ok(skin)
}

//! Internal damping, once at the end of a step. It takes out deformation, and leaves a fall, a spin or a swing alone.
//!
//! **Particles** are drawn toward the rigid motion of their piece (Müller and others, 2007), among those that its pins allow. A sheet
//! with several pins bends where it is held, so it is drawn toward their velocity alone, and skinned cloth toward its wearer's.
//!
//! **Loads.** One XPBD pass can give a link a dashpot only as strong as its particles' mass over the sub-step, which a heavy body does
//! not feel. So the impulses J that the bodies got are scaled instead, by 1 − γ, where γ goes as the power Σ J·v that the material gives
//! up (Hunt and Crossley, 1975). In a swing J is across v, and nothing is lost.

use tumult_coupling::{BodyProxy, SpatialVector};
use tumult_math::Inertia;
use tumult_math::STANDARD_GRAVITY;
use tumult_math::glam::Vec3;

use crate::solver::loads::Load;
use crate::solver::particles::StagedParticles;
use crate::solver::rigid_fit::{RigidFit, RigidMotion};
use crate::solver::soft_body::SolverSoftBody;
use crate::topology::TopologyKind;

/// A body that hangs on it bobs to rest at this many times its internal damping. The force never changes by more than a share.
const LOAD_RATE: f32 = 3.0;
const MOST_HYSTERESIS: f32 = 0.5;
/// A body that rolls on it kneads it. The moment against that is this share of the load times the radius of gyration, which for a ball is
/// a coefficient of 0.06. It also holds a ball against the small bias of contacts that are solved in turn.
const ROLLING_RESISTANCE: f32 = 0.1;

/// One connected piece, measured from its first particle.
#[derive(Clone, Default)]
pub(crate) struct PieceFit {
    free: RigidFit,
    held: RigidFit,
    holder_spin: Vec3,
    motion: Option<RigidMotion>,
}

/// Keeps `kept` of each particle's deformation.
pub(crate) fn damp_particles(
    soft_body: &SolverSoftBody,
    staged: &mut StagedParticles,
    fits: &mut Vec<PieceFit>,
    kept: f32,
) {
    let StagedParticles { positions, velocities, holders } = staged;
    let (topology, pieces) = (&soft_body.topology, &soft_body.layout.pieces);
    let is_sheet = topology.kind != TopologyKind::Solid && !topology.triangles.is_empty();
    let arm = |particle: usize| positions[particle] - positions[pieces.firsts[pieces.of[particle] as usize] as usize];
    fits.clear();
    fits.resize(pieces.firsts.len(), PieceFit::default());
    for &(particle, spin) in &*holders {
        let fit = &mut fits[pieces.of[particle as usize] as usize];
        fit.held.add(arm(particle as usize), velocities[particle as usize], 1.0);
        fit.holder_spin += spin;
    }
    for (fit, &first) in fits.iter_mut().zip(&pieces.firsts) {
        let of_wearer =
            |wearer: RigidMotion| RigidMotion { center: wearer.center - positions[first as usize], ..wearer };
        let is_clamped = is_sheet && fit.held.mass() > 1.0;
        fit.motion = soft_body.wearer.map(of_wearer).or_else(|| is_clamped.then(|| fit.held.carried(fit.holder_spin)));
    }
    if fits.iter().any(|fit| fit.motion.is_none()) {
        for (particle, &share) in topology.relative_masses.iter().enumerate() {
            fits[pieces.of[particle] as usize].free.add(arm(particle), velocities[particle], share);
        }
    }
    let mut holders = holders.iter().map(|holder| holder.0 as usize).peekable();
    for particle in (0..positions.len()).filter(|particle| holders.next_if_eq(particle).is_none()) {
        let PieceFit { free, held, holder_spin, motion } = &mut fits[pieces.of[particle] as usize];
        let motion = motion.get_or_insert_with(|| {
            if held.mass() > 0.0 { free.swinging_from(held, held.carried(*holder_spin)) } else { free.motion() }
        });
        velocities[particle] = motion.at(arm(particle)).lerp(velocities[particle], kept);
    }
}

/// Damps the bodies that a soft body bears. `support` is the velocity of what holds it up. If nothing does, it takes the reaction itself.
pub(crate) fn damp_loads(
    soft_body: &SolverSoftBody,
    staged: &mut StagedParticles,
    (loads, proxies): (&[Load], &mut [BodyProxy]),
    support: Option<Vec3>,
) {
    let (settings, total) = (&soft_body.settings, loads.iter().map(|load| load.impulse[0].length()).sum::<f32>());
    if total == 0.0 {
        return;
    }
    let (mut whole, first) = (RigidFit::default(), staged.positions[0]);
    if support.is_none() {
        for ((&at, &velocity), share) in
            staged.positions.iter().zip(&staged.velocities).zip(&soft_body.topology.relative_masses)
        {
            whole.add(at - first, velocity, share * settings.particle_mass);
        }
    }
    let frame = support.map_or_else(|| whole.motion(), |velocity| RigidMotion { velocity, ..RigidMotion::default() });
    let dot = |a: SpatialVector, b: SpatialVector| a[0].dot(b[0]) + a[1].dot(b[1]);
    let (mut power, mut response, mut sum) = (0.0, 0.0, SpatialVector::default());
    for (&Load { impulse, .. }, proxy) in loads.iter().zip(&*proxies) {
        let arm = proxy.center - first;
        power += dot(impulse, [proxy.velocity[0] - frame.at(arm), proxy.velocity[1] - frame.spin]);
        response += dot(impulse, proxy.velocity_change(impulse));
        sum = [sum[0] + impulse[0], sum[1] + impulse[1] + (arm - frame.center).cross(impulse[0])];
    }
    let recoil = if support.is_none() { whole.response(sum) } else { SpatialVector::default() };
    let rate = settings.internal_damping / (STANDARD_GRAVITY * settings.units_per_metre);
    // No more than would stop the deformation.
    let share = (power * (LOAD_RATE * rate / total).min((response + dot(sum, recoil)).recip()))
        .clamp(-MOST_HYSTERESIS, MOST_HYSTERESIS);
    for (load, proxy) in loads.iter().zip(proxies).filter(|(load, _)| load.impulse != SpatialVector::default()) {
        proxy.apply_impulse(load.impulse.map(|part| part * -share));
    }
    let recoil = RigidMotion { center: frame.center + first, velocity: recoil[0] * share, spin: recoil[1] * share };
    for (&at, velocity) in staged.positions.iter().zip(&mut staged.velocities).filter(|_| support.is_none()) {
        *velocity += recoil.at(at);
    }
}

/// Resists the spin of a body that contacts have pressed with an impulse, in a sub-step of `h`.
pub(crate) fn resist_rolling(proxy: &mut BodyProxy, pressure: f32, h: f32) {
    let ((axis, spin), inverse) = (proxy.velocity[1].normalize_and_length(), proxy.inverse_inertia());
    let inverse_moment = axis.dot(inverse.apply(axis));
    if spin > 0.0 && inverse_moment > 0.0 {
        let gyration = (proxy.start.inverse_mass / inverse_moment).sqrt();
        let impulse = (spin / inverse_moment).min(ROLLING_RESISTANCE * pressure * gyration);
        proxy.apply_position_impulse([Vec3::ZERO, axis * -impulse], h);
    }
}

//! The gas inside a closed surface.

use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack};

use crate::solver::particles::SolverParticles;
use crate::solver::points::{PackedPoint, apply_correction, position};
use crate::solver::rigid_fit::{RigidFit, RigidMotion};
use crate::solver::soft_body::SolverSoftBody;

/// The squared speed of sound in the gas, in m²/s², taking the skin's mass for its own. So a balloon keeps its shape
/// whatever it weighs.
const GAS_STIFFNESS: f32 = 300.0;

/// A balloon is crushed under this share of the volume of its gas.
const CRUSHED: f32 = 0.85;

/// The pressure constraint, one for the whole surface: C = f − gas, where f is the volume over that at rest.
///
/// Its compliance is f/E, with E the mass times [`GAS_STIFFNESS`]. The force −C/α·∇f is then E·(gas/f − 1)·∇f, which is
/// Boyle's law less the pressure outside.
pub(crate) fn solve_gas_pressure(soft_body: &SolverSoftBody, points: &mut [PackedPoint], gradients: &mut Vec<Vec3>) {
    let (Some(_), Some((closed_surface, at_rest))) = (soft_body.settings.gas, &soft_body.layout.closed_surface) else {
        return;
    };
    gradients.clear();
    gradients.resize(points.len(), Vec3::ZERO);
    let (origin, per_volume) = (position(points[0]), if at_rest.abs() > 1e-20 { at_rest.recip() } else { 0.0 });
    let at = |slot: u32| position(points[slot as usize]) - origin;
    let fullness =
        closed_surface.measure(at, |slot, gradient| gradients[slot as usize] += gradient * per_volume) * per_volume;

    let (settings, nominal) = (&soft_body.settings, soft_body.settings.nominal_substep());
    let energy = settings.particle_mass * points.len() as f32 * GAS_STIFFNESS * settings.units_per_metre.powi(2);
    let inv_mass: f32 =
        points.iter().zip(&*gradients).map(|(point, gradient)| point[3] * gradient.length_squared()).sum();
    let alpha = fullness.max(0.2 * soft_body.eased.gas).max(0.05) / (energy * nominal * nominal);
    let push = (soft_body.eased.gas - fullness) / (inv_mass + alpha) * (soft_body.h / nominal).powi(2).min(1.0);
    points.iter_mut().zip(&*gradients).for_each(|(point, &gradient)| apply_correction(point, gradient * push));
}

/// Turns off a crushed balloon's self-collision for this step. Its walls may have been forced through each other, and its gas will undo
/// that unless they are held there. A full, convex one never needs it: its walls can meet only from inside, where the gas parts them.
pub(crate) fn let_untangle(soft_body: &mut SolverSoftBody, particles: &SolverParticles) {
    if let (Some(_), Some((closed_surface, at_rest))) = (soft_body.settings.gas, &soft_body.layout.closed_surface) {
        let points = &particles.points[soft_body.slots()];
        let volume = closed_surface.measure(|slot| position(points[slot as usize]) - position(points[0]), |_, _| {});
        let is_crushed = volume / at_rest < CRUSHED * soft_body.eased.gas.min(1.0);
        let is_taut = soft_body.layout.is_convex && soft_body.eased.gas >= CRUSHED;
        soft_body.settings.self_collision &= !(is_taut || (is_crushed && soft_body.eased.gas > 0.0));
    }
}

/// Adds up the motion as a whole that a sub-step's corrections gave a free balloon, for the end of the step to take
/// out.
///
/// Each is made where the last left the particles, and is rounded. In a taut skin those errors never change sign.
pub(crate) fn accumulate_drift(soft_body: &mut SolverSoftBody, particles: &SolverParticles) {
    let SolverParticles { points, previous, velocities, .. } = particles;
    if soft_body.settings.gas.is_none() || points[soft_body.slots()].iter().any(|point| point[3] == 0.0) {
        return;
    }
    let mut body = RigidFit::default();
    for slot in soft_body.slots() {
        let (start, flight) =
            (position(previous[slot]), Vec3::get(&velocities[slot / LANES], slot % LANES) * soft_body.h);
        let correction = position(points[slot]) - (start + flight);
        body.add(start - position(previous[soft_body.first]), correction, points[slot][3].recip());
    }
    let RigidMotion { center, velocity: shift, spin: turn } = body.motion();
    let RigidMotion { velocity, spin, .. } = soft_body.drift;
    let center = center + position(previous[soft_body.first]);
    soft_body.drift = RigidMotion { center, velocity: velocity + shift / soft_body.h, spin: spin + turn / soft_body.h };
}

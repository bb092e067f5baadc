//! What water colliders do to a soft body.
//!
//! Each particle stands for a share of the volume, and is lifted by the part of that which is under water. A light one is a spring too
//! stiff for a step, so the step is implicit: the particle is lent the mass dt·c + dt²·k, for a drag c and a stiffness k. That has no
//! weight, so it floats at the true depth under any load.

use std::f32::consts::PI;

use tumult_core::StateHasher;
use tumult_coupling::{Surroundings, WaterSample};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb, Aabb3, Space};

use crate::solver::substep::Workspace;
use crate::state::State;
use crate::topology::TopologyKind;

/// A particle is lent at least this share of the water that it moves.
const LEAST_MASS: f32 = 0.1;
/// Bobbing is damped as by this many steps of its spring, for the waves that it makes.
const WAVE_MAKING: f32 = 2.0;
/// Form drag takes no body for thicker than this many metres, so that none rises at over 4 m/s.
const THICKEST: f32 = 0.8;
/// So many particles of a sleeper watch the water.
const WATCHERS: usize = 8;

/// How a soft body takes up room.
struct Bulk {
    volume: f32,
    /// The height over which a particle goes under.
    height: f32,
    thickness: f32,
}

impl<S: Space> State<S> {
    fn bulk(&self) -> Bulk {
        let (topology, radius) = (&*self.topology, self.settings.particle_radius);
        let layout = self.layout.as_ref().expect("a step lays it out first");
        let is_filled = topology.kind == TopologyKind::Solid || self.settings.gas.is_some();
        let particles = layout.particles.as_flattened();
        let at = |slot: u32| S::lift(self.positions[particles[slot as usize] as usize] - self.positions[0]);
        if let Some((surface, _)) = layout.closed_surface.as_ref().filter(|_| is_filled) {
            let volume = surface.signed_volume(at).abs();
            let thickness = libm::powf(volume, (S::DIMENSIONS as f32).recip());
            return Bulk { volume, height: layout.mesh.spacing.max(radius), thickness };
        }
        let area = |&face: &[u32; 3]| {
            let [a, b, c] = topology.at_rest(face);
            0.5 * (b - a).cross(c - a).length()
        };
        let area: f32 = topology.triangles.iter().map(area).sum();
        let length: f32 = layout.mesh.loose_links.iter().map(|&ends| topology.rest_length(ends)).sum();
        let (width, disc) = (2.0 * radius, PI * radius * radius);
        let (joined, each) = match S::DIMENSIONS {
            2 => (area + length * width, disc),
            _ => (area * width + length * disc, disc * radius * 4.0 / 3.0),
        };
        Bulk { volume: if joined > 0.0 { joined } else { each * layout.count as f32 }, height: width, thickness: width }
    }

    /// Gives the particles that have just been put in the solver their buoyancy and drag. Returns whether any is wet.
    pub(crate) fn load_water(
        &self,
        workspace: &mut Workspace,
        soft_body: usize,
        world: &dyn Surroundings<S>,
        dt: f32,
    ) -> bool {
        let (settings, waters) = (workspace.soft_bodies[soft_body].settings, &mut workspace.waters);
        waters.clear();
        let bounds = Aabb::from_points(self.positions.iter().copied()).grown(2.0 * settings.particle_radius);
        world.waters_in(&bounds, settings.filter, &mut |water| waters.push(water));
        waters.retain(|&water| world.allows(water, settings.user_data));
        if waters.is_empty() {
            return false;
        }
        waters.sort_unstable();
        let (Bulk { volume, height, thickness }, shares) = (self.bulk(), &self.topology.relative_masses);
        let (per_share, (down, gravity)) =
            (volume / shares.iter().sum::<f32>(), settings.gravity.normalize_and_length());
        let (thickness, mut is_wet) =
            (thickness.clamp(0.5 * height, height.max(THICKEST * settings.units_per_metre)), false);
        for particle in self.topology.all_weld_roots() {
            let (at, own_volume) = (self.positions[particle as usize], shares[particle as usize] * per_share);
            let (mut dry, mut force, mut lent) = (1.0, Vec3::ZERO, 0.0);
            for sample in workspace.waters.iter().filter_map(|&water| world.water_at(water, at, 0.5 * height)) {
                let WaterSample { depth, density, drag, velocity } = sample;
                let share = (0.5 + depth / height).clamp(0.0, dry);
                let (displaced, slip) =
                    (density * own_volume * share, S::lift(self.velocities[particle as usize]) - velocity);
                let drag = displaced * (drag + 0.5 * slip.length() / thickness);
                let stiffness = if share > 0.0 && share < dry { density * own_volume * gravity / height } else { 0.0 };
                let bobbing = (1.0 + WAVE_MAKING) * stiffness * dt;
                force -= down * (displaced * gravity + bobbing * down.dot(slip)) + slip * drag;
                lent += ((drag + bobbing) * dt).max(LEAST_MASS * displaced);
                dry -= share;
            }
            if lent > 0.0 {
                workspace.add_mass(soft_body, particle, lent);
                workspace.add_force(soft_body, particle, force);
                is_wet = true;
            }
        }
        is_wet
    }

    /// Adds the water that is in `bounds` to a hash.
    pub(crate) fn hash_water(&self, world: &dyn Surroundings<S>, bounds: &Aabb3, hasher: &mut StateHasher) {
        let (reach, mut sum) = (bounds.size().length(), 0_u64);
        world.waters_in(
            &Aabb::new(S::flatten(bounds.min()), S::flatten(bounds.max())),
            self.settings.filter,
            &mut |water| {
                let mut own = StateHasher::new(world.allows(water, self.settings.user_data).into());
                let watchers = self.positions.iter().step_by(self.positions.len().div_ceil(WATCHERS).max(1));
                for WaterSample { depth, density, velocity, .. } in
                    watchers.filter_map(|&at| world.water_at(water, at, reach))
                {
                    own.numbers(&[depth, density, velocity.x, velocity.y, velocity.z]);
                }
                // They come in any order.
                sum = sum.wrapping_add(own.finish());
            },
        );
        hasher.word(sum);
    }
}

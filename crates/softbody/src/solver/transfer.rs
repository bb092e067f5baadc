//! Copying a soft body's particles into the solver, and out again.

use std::sync::Arc;

use tumult_fields::Accelerations;
use tumult_math::Aabb3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, LANES, Pack, Simd, Wide3, dispatch};

use crate::settings::MAX_SPEED;
use crate::solver::damping::{damp_loads, damp_particles};
use crate::solver::points::{PackedPoint, WidePoints, position};
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::substep::Workspace;

impl Workspace {
    pub(crate) fn begin(&mut self, origin: Vec3) {
        self.origin = origin;
        self.soft_bodies.clear();
        self.attachments.clear();
        self.spans.clear();
        self.skin_blocks.clear();
        self.rigid.clear();
        self.rigid.pushes_characters = true;
        self.loads.reset(0, 0);
        self.candidates.clear();
        let particles = &mut self.particles;
        [&mut particles.points, &mut particles.previous, &mut particles.rest].into_iter().for_each(Vec::clear);
        [&mut particles.starts, &mut particles.velocities].into_iter().for_each(Vec::clear);
        particles.forces.clear();
    }

    /// The slot that the next soft body starts at.
    pub(crate) fn next_slot(&self) -> usize {
        self.particles.points.len()
    }

    /// Adds a soft body, whose particles are in `staged`, all free.
    pub(crate) fn add(&mut self, mut soft_body: SolverSoftBody, accelerations: &Accelerations) {
        let topology = Arc::clone(&soft_body.topology);
        let (Self { particles, staged, origin, .. }, settings) = (&mut *self, soft_body.settings);
        debug_assert_eq!(soft_body.first, particles.points.len());
        debug_assert_eq!(staged.positions.len(), topology.len());
        soft_body.inner_bounds = settings
            .inner_bounds()
            .map(|inner_bounds| Aabb3::new(inner_bounds.min() - *origin, inner_bounds.max() - *origin));
        let (layout, end) = (Arc::clone(&soft_body.layout), soft_body.blocks().end);
        [&mut particles.starts, &mut particles.velocities]
            .into_iter()
            .for_each(|lanes| lanes.resize(end, Default::default()));
        particles.forces.resize(end, Default::default());
        particles.previous.resize(end * LANES, PackedPoint::default());
        particles.points.resize(end * LANES, PackedPoint::default());
        let points = particles.points[soft_body.first..].as_chunks_mut::<LANES>().0;
        for ((points, velocities), own) in
            points.iter_mut().zip(&mut particles.velocities[soft_body.blocks()]).zip(&layout.particles)
        {
            for (lane, particle) in own.iter().map(|&particle| particle as usize).enumerate() {
                let Vec3 { x, y, z } = staged.positions[particle];
                points[lane] = [x, y, z, (topology.relative_masses[particle] * settings.particle_mass).recip()];
                staged.velocities[particle].set(velocities, lane);
            }
        }
        particles.points[soft_body.slots().end..].iter_mut().for_each(|padding| padding[3] = 0.0);
        if let Some(bounds) = soft_body.inner_bounds {
            for point in &mut particles.points[soft_body.first..] {
                *point = position(*point).max(bounds.min()).min(bounds.max()).extend(point[3]).to_array();
            }
        }
        dispatch(settings.simd, ApplyGravity { workspace: self, soft_body: &soft_body, accelerations });
        self.soft_bodies.push(soft_body);
    }

    /// Lays out where the particles rest, which only self-collision needs.
    pub(crate) fn add_rest_positions(&mut self) {
        for SolverSoftBody { topology, layout, .. } in &self.soft_bodies {
            let particles = layout.particles.as_flattened().iter();
            self.particles
                .rest
                .extend(particles.map(|&particle| topology.rest[particle as usize].extend(0.0).to_array()));
        }
    }

    /// The slot of one of a soft body's particles, and its point.
    pub(crate) fn point(&self, soft_body: usize, particle: u32) -> (usize, PackedPoint) {
        let slot =
            self.soft_bodies[soft_body].first + self.soft_bodies[soft_body].layout.slots[particle as usize] as usize;
        (slot, self.particles.points[slot])
    }

    /// Adds a force to a free particle.
    pub(crate) fn add_force(&mut self, soft_body: usize, particle: u32, force: Vec3) {
        let (slot, [.., inv_mass]) = self.point(soft_body, particle);
        let drive = &mut self.particles.forces[slot / LANES].drive;
        (Vec3::get(drive, slot % LANES) + force * inv_mass).set(drive, slot % LANES);
    }

    /// Gives a free particle more inertia, which has no weight.
    pub(crate) fn add_mass(&mut self, soft_body: usize, particle: u32, inertia: f32) {
        let (slot, [.., inv_mass]) = self.point(soft_body, particle);
        let (own_share, drive) = ((1.0 + inertia * inv_mass).recip(), &mut self.particles.forces[slot / LANES].drive);
        (Vec3::get(drive, slot % LANES) * own_share).set(drive, slot % LANES);
        self.particles.points[slot][3] *= own_share;
    }

    /// Has a particle move steadily from one place, whatever acts on it.
    pub(crate) fn set_kinematic(&mut self, soft_body: usize, particle: u32, from: Vec3, velocity: Vec3) {
        let (slot, _) = self.point(soft_body, particle);
        self.particles.points[slot] = from.extend(0.0).to_array();
        velocity.set(&mut self.particles.forces[slot / LANES].drive, slot % LANES);
        velocity.set(&mut self.particles.velocities[slot / LANES], slot % LANES);
    }

    /// The box of where all particles will be after moving freely for `dt`, and of where they are.
    pub(crate) fn extent(&self, dt: f32) -> Aabb3 {
        self.soft_bodies.iter().flat_map(SolverSoftBody::slots).fold(Aabb3::empty(), |bounds, slot| {
            let at = position(self.particles.points[slot]);
            let ahead = at + Vec3::get(&self.particles.velocities[slot / LANES], slot % LANES) * dt;
            bounds.union(&Aabb3::new(at.min(ahead), at.max(ahead)))
        })
    }

    /// The box of where all particles were when the last sub-step began.
    pub(crate) fn reached(&self) -> Aabb3 {
        let slots = self.soft_bodies.iter().flat_map(|soft_body| &self.particles.previous[soft_body.slots()]);
        Aabb3::from_points(slots.map(|&point| position(point)))
    }

    /// The mass of the bodies that a soft body may come to bear: those pinned to it or near it, but not on the ground.
    pub(crate) fn mass_near(&mut self, soft_body: usize) -> f32 {
        let Self { rigid, candidates, attachments, proxies, loads, .. } = self;
        proxies.clear();
        proxies.extend(candidates.colliders_near(soft_body).map(|collider| rigid.colliders[collider].body_index));
        proxies.extend(attachments.iter().filter(|anchor| anchor.soft_body == soft_body).map(|anchor| anchor.proxy));
        proxies.retain(|&proxy| !loads.of(soft_body)[proxy].is_spared);
        proxies.sort_unstable();
        proxies.dedup();
        let loose = proxies
            .iter()
            .map(|&proxy| &rigid.bodies[proxy])
            .filter(|proxy| proxy.is_dynamic() && !proxy.start.grounded)
            .filter(|proxy| proxy.start.walker.is_none_or(|walker| !walker.is_standing));
        loose.map(|proxy| proxy.start.inverse_mass.recip()).sum()
    }

    /// Fills `staged` with how a soft body ends a step of `dt`, and returns whether anything holds it or is near it.
    pub(crate) fn stage_results(&mut self, index: usize, dt: f32) -> bool {
        self.stage_particles(index);
        self.stage_holders(index);
        let Self { soft_bodies, staged, rigid, candidates, loads, fits, .. } = self;
        let (soft_body, rate) =
            (&soft_bodies[index], soft_bodies[index].settings.internal_damping + soft_bodies[index].wet_damping);
        let mut near =
            candidates.colliders_near(index).map(|collider| &rigid.bodies[rigid.colliders[collider].body_index]);
        let on_ground = near.find(|proxy| !proxy.is_dynamic()).map(|proxy| proxy.velocity[0]);
        let has_bounds = soft_body.inner_bounds.is_some();
        let is_supported = has_bounds || !staged.holders.is_empty() || !rigid.bodies.is_empty();
        if rate > 0.0 && !staged.positions.is_empty() {
            let pins = staged.holders.iter().map(|&(particle, _)| staged.velocities[particle as usize]);
            let on_pins = (pins.len() > 0).then(|| pins.sum::<Vec3>() / staged.holders.len() as f32);
            let support = on_pins.or(on_ground).or(has_bounds.then_some(Vec3::ZERO));
            damp_particles(soft_body, staged, fits, libm::expf(-rate * dt));
            damp_loads(soft_body, staged, (loads.of(index), &mut rigid.bodies), support);
        }
        is_supported
    }

    fn stage_holders(&mut self, index: usize) {
        let Self { soft_bodies, particles, staged, attachments, rigid, .. } = self;
        let (points, layout) = (&particles.points[soft_bodies[index].slots()], &soft_bodies[index].layout);
        let pinned = points.iter().zip(layout.particles.as_flattened()).filter(|(point, _)| point[3] == 0.0);
        let carried = attachments.iter().filter(|pin| pin.soft_body == index && !pin.pulls);
        staged.holders.clear();
        staged.holders.extend(pinned.map(|(_, &particle)| (particle, Vec3::ZERO)));
        staged.holders.extend(carried.map(|pin| (pin.particle, rigid.bodies[pin.proxy].velocity[1])));
        staged.holders.sort_unstable_by_key(|holder| holder.0);
        staged.holders.dedup_by_key(|holder| holder.0);
    }

    fn stage_particles(&mut self, soft_body: usize) {
        let Self { soft_bodies, particles, staged, .. } = self;
        let (soft_body, h) = (&soft_bodies[soft_body], soft_bodies[soft_body].h);
        let fastest = MAX_SPEED * soft_body.settings.units_per_metre;
        staged.positions.clear();
        staged.velocities.clear();
        for slot in soft_body.layout.slots.iter().map(|&slot| soft_body.first + slot as usize) {
            let (at, block, lane) = (position(particles.points[slot]), slot / LANES, slot % LANES);
            let velocity = Vec3::get(&particles.velocities[block], lane);
            let velocity = velocity + (at - (Vec3::get(&particles.starts[block], lane) + velocity * h)) * h.recip();
            let is_sane = velocity.length_squared() < 4.0 * fastest * fastest || particles.points[slot][3] == 0.0;
            staged.positions.push(if is_sane { at } else { position(particles.previous[slot]) });
            staged.velocities.push(if is_sane { velocity - soft_body.drift.at(at) } else { Vec3::ZERO });
        }
    }
}

/// Gives a soft body's free particles gravity and the queued accelerations.
struct ApplyGravity<'a> {
    workspace: &'a mut Workspace,
    soft_body: &'a SolverSoftBody,
    accelerations: &'a Accelerations,
}

impl Kernel for ApplyGravity<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { workspace: Workspace { particles, origin, .. }, soft_body, accelerations } = self;
        let (gravity, origin) = (Wide3::splat(simd, soft_body.settings.gravity), Wide3::splat(simd, *origin));
        for block in soft_body.blocks() {
            let WidePoints { position: at, inv_mass } = WidePoints::load(simd, &particles.points.as_chunks().0[block]);
            let acceleration = gravity + tumult_fields::solver::external_acceleration(accelerations, at + origin);
            particles.forces[block].drive.store(acceleration.or_else(inv_mass.gt(0.0), Wide3::splat(simd, Vec3::ZERO)));
        }
    }
}

//! Water's non-pressure forces: viscosity, surface tension, and separating particles that touch.
//!
//! Viscosity acts along each pair's offset x, as Monaghan's artificial viscosity does, so it conserves angular
//! momentum: Δvᵢ = −k·Σ q²·(x·vᵢⱼ)·x. In a shear flow u(y), the second-order term of that sum is k·½·u″·Σ q²·x²·y².
//! Viscosity ν over a time t should give ν·t·u″, which fixes k. The pass is explicit, so [`max_diffusion`] caps ν·t.
//!
//! Where neighbours meet or part fast, real water would lose that energy in eddies finer than a particle. So each pair has a viscosity of at
//! least |x·vᵢⱼ|, after Smagorinsky. Without it a splash is a gas of bouncing particles.
//!
//! Surface tension is a pairwise cohesion that attracts at a distance and repels close up, as in Akinci, Akinci and
//! Teschner (2013) but without their curvature term. Its strength comes from the work of pulling a slab in two, which
//! is twice the surface tension times the area.

use std::f32::consts::PI;

use tumult_fields::noise::{SPREAD, scramble};
use tumult_math::Space;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes3, Pack, Simd, Wide, Wide3};

use crate::sph_kernel::{integral, volume, wendland};
use crate::step::cluster::{Cluster, PackedParticle};
use crate::step::mixture::{Neighbours, Substance};
use crate::step::params::StepParams;
use crate::step::wide::{add_scaled, dot, offset, one_minus, zero, zero3};

/// The most of a particle's motion against its neighbours that one pass may take away.
const STRONGEST_PASS: f32 = 0.7;
/// The most eddy viscosity, over the most of any and times the dimensions. It keeps the grip under 1, so no pass overshoots.
const MOST_EDDY: f32 = 1.1;
/// Sheared particles line up in lanes, which rub less than the integral says: by these factors, as measured between plates in 2D and 3D.
const LANES_FACTOR: [f32; 2] = [1.14, 1.1];
/// Particles nearer than this many spacings part, even where there is no pressure.
const MIN_SEPARATION: f32 = 0.7;
/// They gain about this many m/s by it.
const SEPARATION_SPEED: f32 = 0.4;
/// Surface tension attracts beyond this many spacings, and repels within them.
const CORE: f32 = 0.8;
/// The acceleration, in m/s², that scatters particles which have no direction to part in: at one point, and in an
/// overfull cluster.
const JITTER: [f32; 2] = [0.3, 1.5];

/// The strengths of one pass. With q = 1 − r and t = 1 − r², a neighbour at offset x adds to a particle's velocity
/// x·(`cohesion`·t²·(core² − r²) + `separation`·max(touching² − r², 0) − `viscosity`·q²·(x · relative velocity)).
#[derive(Clone, Copy, Debug)]
pub(crate) struct NonPressureForces {
    /// For a unit of kinematic viscosity.
    viscosity: f32,
    /// The least and the most that the coarsest particles may have.
    viscosity_range: [f32; 2],
    /// The most eddy viscosity, and what is taken off it because surface tension keeps slow flow smooth.
    most_eddy: f32,
    smooth_flow: f32,
    /// For a unit of surface tension.
    cohesion: f32,
    most_tension: f32,
    separation: f32,
    spacing: f32,
    /// The seconds that it stands for, times the support radii in a metre.
    jitter: f32,
}

/// The mean of x²y²/r⁴ over all directions.
fn shear_moment(dimensions: usize) -> f32 {
    1.0 / (dimensions * (dimensions + 2)) as f32
}

fn weight(r: f32) -> f32 {
    (1.0 - r) * (1.0 - r)
}

/// The most viscosity times seconds that one pass can apply.
pub(crate) fn max_diffusion(dimensions: usize) -> f32 {
    let moments = integral(dimensions, |r| weight(r) * (r * r) * (r * r)) / integral(dimensions, |r| weight(r) * r * r);
    0.5 * STRONGEST_PASS * dimensions as f32 * shear_moment(dimensions) * moments
}

impl NonPressureForces {
    /// For a pass that stands for `seconds` with at least this kinematic viscosity and at most this surface tension.
    pub(crate) fn new<S: Space>(
        params: &StepParams,
        least_viscosity: f32,
        [tension, most_tension]: [f32; 2],
        seconds: f32,
    ) -> Self {
        let (dimensions, spacing) = (S::DIMENSIONS, params.spacing);
        let volume = volume(spacing, dimensions);
        let shear = 0.5 * shear_moment(dimensions) * integral(dimensions, |r| weight(r) * (r * r) * (r * r)) / volume;
        // The work of pulling a slab in two along a plane, against an attraction f, is a moment of f.
        let pull = |r: f32| (1.0 - r * r) * (1.0 - r * r) * (r * r - CORE * CORE * spacing * spacing) * r;
        let work = integral(dimensions, |r| pull(r) * r * r) / if dimensions == 2 { 6.0 * PI } else { 32.0 } / volume;
        let touching = MIN_SEPARATION * spacing;
        let rate = (SEPARATION_SPEED * params.metre / touching).min(1.0 / seconds);
        Self {
            viscosity: LANES_FACTOR[dimensions - 2] * seconds / shear,
            viscosity_range: [least_viscosity, max_diffusion(dimensions) / seconds],
            most_eddy: max_diffusion(dimensions) / seconds * MOST_EDDY / dimensions as f32,
            smooth_flow: (tension * spacing).sqrt(),
            cohesion: seconds / work,
            most_tension,
            separation: rate * rate * seconds / (touching * touching),
            spacing,
            jitter: seconds * params.metre,
        }
    }

    /// A substance's dynamic viscosity, as this pass applies it.
    #[inline(always)]
    fn viscosity_of(&self, own: &Substance) -> f32 {
        let [least, most] = self.viscosity_range;
        own.viscosity.max(least * own.size).min(most * own.size * own.size) * own.density
    }

    /// Changes a cluster's velocities, and returns its densities from other particles: the kernel's sum times `weight`.
    ///
    /// Two materials rub with the viscosity of the thinner, and do not attract each other.
    #[inline(always)]
    pub(crate) fn apply<S: Space, L: Simd, const MIXED: bool>(
        &self,
        simd: L,
        cluster: &mut Cluster,
        (listed, records, neighbours): (&[u32], &[PackedParticle], Neighbours<'_>),
        weight: f32,
    ) -> Wide<L> {
        let (position, mut velocity) = (cluster.position.load(simd), cluster.velocity.load(simd));
        let (mut sum, mut viscous_sum, mut most_apart) = (zero(simd), zero3(simd), zero(simd));
        let (untouched, mixture, kinds) = (1.0 - MIN_SEPARATION * self.spacing, neighbours.mixture, &cluster.kinds);
        let (size, viscosity) =
            (mixture.lanes(simd, kinds, |own| own.size), mixture.lanes(simd, kinds, |own| self.viscosity_of(own)));
        let (density, mut grip) = (mixture.lanes(simd, kinds, |own| own.density), zero(simd));
        for &other in listed {
            let ([other_position, other_velocity], pair) =
                (&records[other as usize], neighbours.pair::<S, L, MIXED>(size, other));
            let apart = offset(position, other_position);
            let square = dot::<S, L>(apart, apart);
            let q = one_minus(square.sqrt() * pair.scale);
            sum += wendland(q) * pair.share;
            most_apart += (q - untouched).max(0.0);
            let parting = dot::<S, L>(apart, offset(velocity, other_velocity));
            let eddy = parting.abs() - self.smooth_flow;
            let rub = if MIXED {
                let (theirs, square) = (neighbours.substance(other), pair.scale * pair.scale);
                let eddy = eddy.min(size.min(theirs.size) * size.min(theirs.size) * self.most_eddy);
                viscosity.min(self.viscosity_of(theirs)).max(eddy * density.min(theirs.density))
                    * (pair.share * square * square)
            } else {
                viscosity.max(eddy.min(self.most_eddy))
            } * (q * q);
            grip += rub * square;
            add_scaled::<S, L>(&mut viscous_sum, apart, rub * parting);
        }
        // A crowd would overshoot, so there each particle takes only its share.
        let crowding = (sum * weight).max(1.2).recip() * 1.2;
        let lightness = mixture.lanes(simd, kinds, |own| own.density.recip());
        // The grip is the share of its motion that a particle loses, summed over the axes. By a crowd it may all be along one.
        let most =
            (viscosity * lightness * (size * size * self.viscosity_range[1]).recip() * S::DIMENSIONS as f32).max(1.0);
        let grip = (grip * lightness * self.viscosity).max(most);
        let share = (most * 2.0 - grip).max(1.0) / grip;
        velocity -= viscous_sum * (share * crowding * lightness * self.viscosity);
        let touches = most_apart * (1.0 - untouched).recip();
        let tension =
            mixture.lanes(simd, kinds, |own| (own.tension / (own.size * own.size * own.size)).min(self.most_tension));
        if (tension.gt(0.0) | touches.gt(1.1)).any() {
            let [cohesion, separation] = self.attraction::<S, L, MIXED>(simd, cluster, (listed, records, neighbours));
            velocity += cohesion * (crowding * tension * self.cohesion)
                + separation * ((touches - 1.0).max(1.0).recip() * lightness * self.separation);
        }
        let is_at_one_point = touches.gt(1.95);
        if cluster.is_overfull || is_at_one_point.any() {
            let strength = is_at_one_point.select(JITTER[0], if cluster.is_overfull { JITTER[1] } else { 0.0 });
            velocity += jitter_directions::<S>(cluster).load(simd) * (strength * self.jitter);
        }
        cluster.velocity.store(velocity);
        sum * weight
    }

    /// The sums for cohesion and for parting.
    #[inline(always)]
    fn attraction<S: Space, L: Simd, const MIXED: bool>(
        &self,
        simd: L,
        cluster: &Cluster,
        (listed, records, neighbours): (&[u32], &[PackedParticle], Neighbours<'_>),
    ) -> [Wide3<L>; 2] {
        let (position, mut cohesion, mut separation) = (cluster.position.load(simd), zero3(simd), zero3(simd));
        let (size, kind) = (
            neighbours.mixture.lanes(simd, &cluster.kinds, |own| own.size),
            neighbours.mixture.lanes(simd, &cluster.kinds, |own| own.kind),
        );
        let [core, touching] = [CORE, MIN_SEPARATION].map(|share| 1.0 - share * share * self.spacing * self.spacing);
        for &other in listed {
            let (apart, pair) =
                (offset(position, &records[other as usize][0]), neighbours.pair::<S, L, MIXED>(size, other));
            let t = one_minus(dot::<S, L>(apart, apart) * pair.scale * pair.scale);
            let pull = t * t * (t - core);
            let pull =
                if MIXED { (kind - neighbours.substance(other).kind).abs().lt(0.5).select(pull, 0.0) } else { pull };
            add_scaled::<S, L>(&mut cohesion, apart, pull);
            add_scaled::<S, L>(&mut separation, apart, (t - touching).max(0.0) * pair.share);
        }
        [cohesion, separation]
    }
}

/// For each particle, a vector of components from −1 to 1 that depends only on its id.
pub(crate) fn jitter_directions<S: Space>(cluster: &Cluster) -> Lanes3 {
    let mut directions = Lanes3::default();
    for (lane, id) in cluster.ids.into_iter().enumerate() {
        let numbers = SPREAD.map(|key| scramble(id ^ key) as i32 as f32 / i32::MAX as f32);
        S::lift(S::flatten(Vec3::from(numbers))).set(&mut directions, lane);
    }
    directions
}

//! Making a slow body sink or rise as Archimedes says.
//!
//! Packed particles lock together with a small share of their pressure, and at a depth of many particles that outweighs a pebble. Nor can
//! they get into a gap under a body, or out of one. So the particles' lift on a slow body is topped up, over a moment, to the weight of what
//! it displaces. A body that moves at its own pace is left to the particles.
//!
//! That is right only where the liquid is all round the body, which a boat, a bucket or a piston is not. So each side of it is probed, and
//! must be wet, above the surface, or covered by another solid.

use tumult_coupling::{ColliderProxy, PlacedPrimitive, SpatialVector, Surroundings};
use tumult_fields::{FieldSample, Fields};
use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, Lanes3, Pack, Simd, Wide, Wide3, dispatch, lanes_in};
use tumult_math::{Aabb, Aabb3, SimdLevel, Space};

use crate::sph_kernel::volume;
use crate::step::context::Solver;
use crate::step::mixture::Substance;
use crate::step::params::StepParams;

/// The seconds over which the top-up follows what is missing.
const LAG: f32 = 0.1;
/// A probe is this many spacings off the body, and feels the particles within so many.
const PROBE: [f32; 2] = [0.8, 1.2];
/// The surface is known to within this many spacings, and a boundary between layers to within so many.
const LEVEL_ERROR: f32 = 0.6;
const LAYER_ERROR: f32 = 0.2;
/// A body that is in several layers is weighed in this many slices.
const SLICES: u8 = 12;
/// In particles' shares of the pressure.
const HOLD: f32 = 0.3;
/// At most this many pieces of a body are probed.
const MAX_PIECES: usize = 12;

/// The liquid round a body, in world units from the solver's origin. Ranges are from the least to the greatest.
#[derive(Clone, Copy)]
struct Bath {
    /// The height of its surface, from the pressure.
    level: [f32; 2],
    /// In the solver's units.
    density: [f32; 2],
    /// The greatest kinematic viscosity, in the solver's units.
    viscosity: f32,
    /// The lowest probe that is dry and not covered.
    lowest_dry: f32,
    /// A probe where the liquid can get past the body's side.
    side: Option<Vec3>,
    /// Whether a solid is just under the body.
    is_grounded: bool,
}

/// What a fluid's step leaves for settling.
pub(crate) struct Settling<'a, S: Space> {
    pub(crate) world: &'a dyn Surroundings<S>,
    pub(crate) fields: Option<&'a Fields<S>>,
    pub(crate) params: &'a StepParams,
    /// The mean velocity of the particles before and after the step, in world units.
    pub(crate) flow: [Vec3; 2],
    pub(crate) dt: f32,
}

impl<S: Space> Settling<'_, S> {
    /// Sets each body's top-up for the next step.
    pub(crate) fn run(&self, solver: &mut Solver) {
        let mut first = 0;
        while let Some(collider) = solver.obstacles.rigid.colliders.get(first) {
            let (body_index, colliders) = (collider.body_index, &solver.obstacles.rigid.colliders[first..]);
            let count = colliders.iter().take_while(|collider| collider.body_index == body_index).count();
            let motion = &solver.obstacles.motions[body_index];
            let wanted =
                (motion.is_dynamic && motion.is_wet).then(|| self.top_up(solver, &colliders[..count])).flatten();
            let top_up = &mut solver.obstacles.motions[body_index].top_up;
            let follow =
                |wanted: SpatialVector| [0, 1].map(|part| top_up[part].lerp(wanted[part], self.dt / (LAG + self.dt)));
            *top_up = wanted.map(follow).unwrap_or_default();
            first += count;
        }
    }

    /// The force and torque that a body lacks, if it is in a bath.
    fn top_up(&self, solver: &Solver, pieces: &[ColliderProxy]) -> Option<SpatialVector> {
        let (params, body_index) = (self.params, pieces[0].body_index);
        let (proxy, motion) = (&solver.obstacles.rigid.bodies[body_index], &solver.obstacles.motions[body_index]);
        let sample = FieldSample::at(S::flatten(proxy.center + params.origin));
        let field =
            self.fields.and_then(|fields| tumult_fields::solver::evaluate(fields, sample).ok()).unwrap_or_default();
        let pull = params.gravity * params.support_radius + S::lift(field.explicit);
        let up = -pull.try_normalize()?;
        // In a tank that accelerates, so much of gravity is left to make pressure.
        let gravity = up.dot((self.flow[1] - self.flow[0]) / self.dt - pull);
        let (spacing, speed) = (params.spacing * params.support_radius, up.dot(proxy.velocity[0] - self.flow[1]).abs());
        let pace = (gravity.max(0.0) * spacing).sqrt();
        if speed >= pace {
            return None;
        }
        let bath = dispatch(
            SimdLevel::Best,
            FindBath::<S> { solver, params, pieces, up, gravity, space: std::marker::PhantomData },
        )?;
        let side = bath.side.filter(|_| bath.lowest_dry >= bath.level[1] - spacing)?;
        let (unit, filter) = (params.mass / volume(spacing, S::DIMENSIONS), solver.obstacles.filter);
        let below = |height: f32| {
            let surface = proxy.start.center + params.origin + up * (height - up.dot(proxy.center));
            self.world.volume_below(proxy.body, filter, [up, surface].map(S::flatten))
        };
        let slices = if bath.density[0] < bath.density[1] { SLICES } else { 1 };
        let [least, most] = [(0, -1.0), (1, 1.0)].map(|(end, way)| {
            let bottom = up.dot(proxy.center) - motion.extent;
            let top = (bath.level[end] + way * LEVEL_ERROR * spacing).clamp(bottom, bottom + 2.0 * motion.extent);
            let height = |slice: f32| bottom + (top - bottom) * slice / f32::from(slices);
            let displaced = (0..slices).map(f32::from).map(|slice| {
                let probe = side + up * (height(slice + 0.5) - way * LAYER_ERROR * spacing - up.dot(side));
                let density = (slices > 1).then(|| density_at::<S>(solver, params, probe)).flatten();
                (below(height(slice + 1.0)) - below(height(slice))) * density.unwrap_or(bath.density[end])
            });
            displaced.sum::<f32>() * unit * gravity
        });
        let lift = up.dot(proxy.impulse()[0] / self.dt - motion.top_up[0]);
        let buoyancy = lift.max(least).min(most);
        // Stokes's drag sets a slower pace in honey.
        let excess = (buoyancy - gravity / proxy.start.inverse_mass).abs();
        let viscosity = bath.viscosity * bath.density[1] * unit * params.support_radius * params.support_radius;
        let drag = 12.0 * viscosity * if S::DIMENSIONS == 2 { 1.0 } else { motion.extent };
        let share =
            (1.0 - (speed / pace).powi(2) - speed * drag / excess.max(0.01 * most).max(f32::MIN_POSITIVE)).max(0.0);
        // No lock or film holds with more than the pressure on the whole body.
        let depth = (bath.level[1] - up.dot(proxy.center) + motion.extent).max(0.0);
        let strongest = bath.density[1] * unit * gravity * depth * volume(2.0 * motion.extent + spacing, S::DIMENSIONS)
            / (2.0 * motion.extent + spacing);
        // A pebble on the bottom is jostled by more than its weight, so it is left a little of the pressure that holds it down.
        let holds = bath.is_grounded && most * proxy.start.inverse_mass < gravity;
        let slack = if holds { HOLD * bath.density[1] * params.mass * gravity * depth / spacing } else { 0.0 };
        let missing = (buoyancy - lift).min((buoyancy - lift - slack).max(0.0));
        let force = (missing * share).clamp(-strongest, strongest);
        // On the bottom, what is missing is under the dry end. At the middle it would lift the wet one.
        let tilt = (proxy.impulse()[1] / self.dt - motion.top_up[1]).reject_from_normalized(up);
        let torque =
            if bath.is_grounded { -tilt.clamp_length_max(0.5 * force.abs() * motion.extent) } else { Vec3::ZERO };
        Some([up * force, torque])
    }
}

/// The mean density of the particles at a probe, if there are any.
fn density_at<S: Space>(solver: &Solver, params: &StepParams, probe: Vec3) -> Option<f32> {
    let (sum, count) =
        felt::<S>(solver, params, probe).fold((0.0, 0.0), |(sum, count), (.., own)| (sum + own.density, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The position, pressure and substance of each particle that a probe feels.
fn felt<'a, S: Space>(
    solver: &'a Solver,
    params: &StepParams,
    probe: Vec3,
) -> impl Iterator<Item = (Vec3, f32, &'a Substance)> {
    let (probe, reach) = (probe / params.support_radius, PROBE[1] * params.spacing);
    solver.grid.slots_near::<S>(probe, reach).filter_map(move |slot| {
        let [x, y, z, pressure] = solver.records.as_flattened()[slot][0];
        let (at, kind) = (Vec3::new(x, y, z), usize::from(solver.kinds.as_flattened()[slot]));
        (at.distance_squared(probe) < reach * reach).then(|| (at, pressure, &solver.mixture.substances[kind]))
    })
}

struct FindBath<'a, S> {
    solver: &'a Solver,
    params: &'a StepParams,
    pieces: &'a [ColliderProxy],
    up: Vec3,
    gravity: f32,
    space: std::marker::PhantomData<S>,
}

impl<S: Space> Kernel for FindBath<'_, S> {
    type Output = Option<Bath>;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Option<Bath> {
        let (rigid, scale) = (&self.solver.obstacles.rigid, self.params.support_radius);
        let (spacing, none) = (self.params.spacing * scale, [f32::MAX, f32::MIN]);
        let mut bath =
            Bath { level: none, density: none, viscosity: 0.0, lowest_dry: f32::MAX, side: None, is_grounded: false };
        let mut level_beneath = f32::MAX;
        for piece in self.pieces.iter().step_by(self.pieces.len().div_ceil(MAX_PIECES)) {
            let (probes, normals) = probes_round(simd, &rigid.placed(piece), &piece.bounds, PROBE[0] * spacing);
            let (points, near) = (probes.load(simd), piece.bounds.grown(2.0 * spacing));
            let mut clearance = Wide::splat(simd, f32::MAX);
            for other in rigid.colliders.iter().filter(|other| other.key != piece.key && other.bounds.overlaps(&near)) {
                clearance = clearance.min(rigid.placed(other).signed_distance(points).distance);
            }
            let covered = clearance.lt(0.5 * spacing).bits();
            for lane in lanes_in((1 << (2 * S::DIMENSIONS)) - 1) {
                let (probe, facing) = (Vec3::get(&probes, lane), Vec3::get(&normals, lane).dot(self.up));
                let is_inside = |bounds: Aabb3| {
                    let inner = Aabb::<S>::new(S::flatten(bounds.min()), S::flatten(bounds.max()));
                    inner.grown(-0.5 * self.params.spacing).contains_point(S::flatten(probe / scale))
                };
                let is_covered =
                    covered >> lane & 1 == 1 || !self.solver.mixture.used().any(|own| is_inside(own.bounds));
                bath.is_grounded |= is_covered && facing < -0.5;
                match self.level_at(probe, &mut bath)? {
                    // What is trapped under the body bears its weight.
                    Some(level) if facing < -0.5 => level_beneath = level_beneath.min(level),
                    Some(level) => {
                        bath.level = [bath.level[0].min(level), bath.level[1].max(level)];
                        bath.side = bath.side.or((!is_covered && facing < 0.8).then_some(probe));
                    }
                    None if !is_covered => bath.lowest_dry = bath.lowest_dry.min(self.up.dot(probe)),
                    None => {}
                }
            }
        }
        // A speck that lies on the surface is wet only beneath.
        if bath.level[1] == f32::MIN && level_beneath < f32::MAX {
            (bath.level, bath.side) = ([level_beneath; 2], Some(self.pieces[0].bounds.center()));
        }
        Some(bath)
    }
}

impl<S: Space> FindBath<'_, S> {
    /// The surface's height as the particles at a probe have it, if it is wet. Sand makes no bath at all.
    fn level_at(&self, probe: Vec3, bath: &mut Bath) -> Option<Option<f32>> {
        let (scale, mut sum, mut count, mut highest) = (self.params.support_radius, 0.0, 0.0, f32::MIN);
        for (at, pressure, substance) in felt::<S>(self.solver, self.params, probe) {
            (substance.friction == 0.0).then_some(())?;
            let height = self.up.dot(at) * scale;
            (sum, count) = (sum + height + pressure / substance.density * scale * scale / self.gravity, count + 1.0);
            highest = highest.max(height + 0.5 * substance.size * self.params.spacing * scale);
            bath.density = [bath.density[0].min(substance.density), bath.density[1].max(substance.density)];
            bath.viscosity = bath.viscosity.max(substance.viscosity);
        }
        Some((count > 0.0).then(|| highest.max(sum / count)))
    }
}

/// Points that are `gap` off a piece each way along its axes, and its normals there.
#[inline(always)]
fn probes_round<L: Simd>(simd: L, piece: &PlacedPrimitive<'_>, bounds: &Aabb3, gap: f32) -> (Lanes3, Lanes3) {
    let (mut points, mut normals) = (Lanes3::default(), Lanes3::default());
    for lane in 0..8 {
        let way = piece.axes[lane / 2 % 3] * if lane % 2 == 0 { 0.5 } else { -0.5 };
        (bounds.center() + way * bounds.size().length()).set(&mut points, lane);
    }
    // Off a hull's corner, one plane is not enough.
    for _ in 0..3 {
        let at: Wide3<L> = points.load(simd);
        let nearest = piece.signed_distance(at);
        points.store(at - nearest.normal * (nearest.distance - gap));
        normals.store(nearest.normal);
    }
    (points, normals)
}

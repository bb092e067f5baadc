//! Keeping soft bodies out of the candidate colliders, and inside their bounds.

use tumult_coupling::{RigidProxies, SignedDistance};
use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, LANES, Lanes3, Simd, Wide3};

use crate::layout::collision_mesh::ElementBatches;
use crate::solver::bvh::box_holds;
use crate::solver::damping::resist_rolling;
use crate::solver::loads::Loads;
use crate::solver::particles::SolverParticles;
use crate::solver::points::{PackedPoint, WidePoints, out_of_line};
use crate::solver::rigid_contacts::candidates::{CandidateGroup, ContactCandidates};
use crate::solver::rigid_contacts::contact::{ContactSolver, Correction};
use crate::solver::rigid_contacts::elements::{
    ClosestInterior, CornerPushes, ELEMENT_THICKNESS, ElementCorners, PosedCollider, posed_collider,
};
use crate::solver::rigid_contacts::pinch::solve_pinch;
use crate::solver::soft_body::SolverSoftBody;

/// Pushes what is nearby out of the colliders, and the colliders back. Nothing has moved more than `travel` in the
/// sub-step.
pub(crate) struct SolveRigidContacts<'a> {
    pub(crate) candidates: &'a ContactCandidates,
    pub(crate) rigid: &'a mut RigidProxies,
    pub(crate) soft_bodies: &'a mut [SolverSoftBody],
    pub(crate) particles: &'a mut SolverParticles,
    pub(crate) loads: &'a mut Loads,
    pub(crate) pushes: &'a mut CornerPushes,
    pub(crate) travel: f32,
}

impl Kernel for SolveRigidContacts<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let (Self { candidates, rigid, soft_bodies, particles, loads, pushes, travel }, mut starts) = (self, [0; 3]);
        for pinch in &candidates.pinches {
            let soft_body = &soft_bodies[pinch.soft_body];
            let points = (&particles.previous[soft_body.first..], &mut particles.points[soft_body.first..]);
            let pressure = out_of_line!(simd, solve_pinch(simd, pinch, soft_body, rigid, points));
            for collider in pinch.colliders {
                loads.get_mut(pinch.soft_body, rigid.colliders[collider].body_index).pressure += pressure;
            }
        }
        for &CandidateGroup { collider, soft_body, ends } in &candidates.groups {
            let (collider, load) =
                (rigid.colliders[collider], loads.get_mut(soft_body, rigid.colliders[collider].body_index));
            let soft_body = &mut soft_bodies[soft_body];
            let (placed, mesh, radius) =
                (posed_collider(rigid, &collider), &soft_body.layout.mesh, soft_body.settings.particle_radius);
            let mut contact =
                ContactSolver::new(&collider, &rigid.bodies[collider.body_index], load.is_spared, soft_body);
            let (previous, points) = (&particles.previous[soft_body.first..], &mut particles.points[soft_body.first..]);
            debug_assert!(starts.iter().zip(&ends).all(|(start, end)| start <= end));
            let [blocks, edges, faces] = [0, 1, 2].map(|list| &candidates.items[list][starts[list]..ends[list]]);

            let (block_starts, sizes) =
                (&mut particles.starts[soft_body.blocks()], [ELEMENT_THICKNESS * radius, radius + travel]);
            if !(faces.is_empty() && edges.is_empty()) {
                out_of_line!(simd, {
                    solve_elements(
                        simd,
                        (&placed, &mut contact, pushes),
                        (previous, points, block_starts),
                        (&mesh.facets, faces),
                        sizes,
                    );
                    solve_elements(
                        simd,
                        (&placed, &mut contact, pushes),
                        (previous, points, block_starts),
                        (&mesh.edges, edges),
                        sizes,
                    );
                });
            }
            for block in blocks.iter().map(|&block| block as usize) {
                let advected = contact.advected(WidePoints::load(simd, &previous.as_chunks().0[block]).position);
                let (block, plane) = (
                    (&mut points.as_chunks_mut().0[block], &mut block_starts[block]),
                    placed.shape.signed_distance(advected),
                );
                solve_block(&mut contact, block, advected, plane, radius);
            }
            for (block, pushed) in pushes.drain() {
                let advected = contact.advected(WidePoints::load(simd, &previous.as_chunks().0[block]).position);
                let (now, own) =
                    (WidePoints::load(simd, &points.as_chunks().0[block]), &mut points.as_chunks_mut().0[block]);
                *own = now.corrected(contact.rub((now, advected), pushed.load(simd))).to_block();
            }
            let ContactSolver { impulse_sum: [linear, angular], h, .. } = contact;
            if linear != Vec3::ZERO || angular != Vec3::ZERO {
                rigid.bodies[collider.body_index].apply_position_impulse([linear / h, angular / h], h);
                rigid.bodies[collider.body_index].damp_supported(linear / h, soft_body.settings.damping, h);
                soft_body.supported_load += linear.length() / h;
                load.add([linear / h, angular / h]);
                load.pressure += linear.length() / h;
            }
            let pressure = std::mem::take(&mut load.pressure);
            if pressure > 0.0 && soft_body.is_held && soft_body.settings.internal_damping > 0.0 {
                resist_rolling(&mut rigid.bodies[collider.body_index], pressure, h);
            }
            starts = ends;
        }
    }
}

#[inline(always)]
fn solve_block<L: Simd>(
    contact: &mut ContactSolver<'_>,
    (block, start): (&mut [PackedPoint; LANES], &mut Lanes3),
    advected: Wide3<L>,
    plane: SignedDistance<L>,
    radius: f32,
) {
    let now = WidePoints::load(advected.x.simd(), block);
    if let Some(Correction { push, separation }) =
        contact.resolve::<L, true>((now, advected), plane, radius, now.inv_mass.gt(0.0))
    {
        *block = now.corrected(push + separation).to_block();
        start.store(start.load(advected.x.simd()) + separation * now.inv_mass);
    }
}

#[inline(always)]
fn solve_elements<L: Simd, const N: usize>(
    simd: L,
    (collider, contact, pushes): (&PosedCollider<'_>, &mut ContactSolver<'_>, &mut CornerPushes),
    (previous, points, starts): (&[PackedPoint], &mut [PackedPoint], &mut [Lanes3]),
    (elements, batches): (&ElementBatches<N>, &[u32]),
    [radius, reach]: [f32; 2],
) where
    ElementCorners<L, N>: ClosestInterior<L, N>,
{
    for &batch in batches {
        let batch = &elements.batches[batch as usize];
        if let Some(spot) = ElementCorners::gather(simd, (collider, contact), (previous, points), &batch.0, radius)
            .closest_interior(collider, reach)
        {
            spot.resolve((contact, pushes), (previous, points, starts), batch, radius);
        }
    }
}

/// Keeps a soft body inside its bounds, whose walls have the friction of a default collider.
pub(crate) struct SolveBounds<'a> {
    pub(crate) soft_body: &'a SolverSoftBody,
    pub(crate) particles: &'a mut SolverParticles,
}

impl Kernel for SolveBounds<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { soft_body, particles } = self;
        let Some(inner_bounds) = soft_body.inner_bounds else { return };
        let mut contact = ContactSolver::of_wall(0.5, soft_body);
        for block in soft_body.blocks() {
            let points = &mut particles.points.as_chunks_mut().0[block];
            if box_holds(&inner_bounds, WidePoints::load(simd, points).position) {
                continue;
            }
            let start = WidePoints::load(simd, &particles.previous.as_chunks().0[block]).position;
            for side in 0..6 {
                let (sign, wall) = if side < 3 { (1.0, inner_bounds.min()) } else { (-1.0, inner_bounds.max()) };
                let normal = Wide3::splat(simd, Vec3::AXES[side % 3] * sign);
                let plane = SignedDistance { distance: normal.dot(start - Wide3::splat(simd, wall)), normal };
                solve_block(&mut contact, (points, &mut particles.starts[block]), start, plane, 0.0);
            }
        }
    }
}

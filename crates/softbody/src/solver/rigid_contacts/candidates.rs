//! The blocks, edges and triangles that are near each collider. The list holds until something has moved by a margin.

use tumult_coupling::{BodyProxy, ColliderProxy, PlacedPrimitive, Primitive, RigidProxies};
use tumult_math::simd::{Kernel, Simd};

use crate::layout::collision_mesh::ElementBatches;
use crate::solver::bvh::BlockBvh;
use crate::solver::loads::Loads;
use crate::solver::particles::SolverParticles;
use crate::solver::points::PackedPoint;
use crate::solver::rigid_contacts::contact::ContactSolver;
use crate::solver::rigid_contacts::elements::{ELEMENT_THICKNESS, ElementCorners, PosedCollider, posed_collider};
use crate::solver::rigid_contacts::pinch::{OPPOSED, Pinch, jaw};
use crate::solver::soft_body::SolverSoftBody;

/// A collider and a soft body that are near each other, and where their items end in each list.
pub(crate) struct CandidateGroup {
    pub(crate) collider: usize,
    pub(crate) soft_body: usize,
    pub(crate) ends: [usize; 3],
}

/// What is near which collider, until something has moved by the margin.
#[derive(Default)]
pub(crate) struct ContactCandidates {
    pub(crate) groups: Vec<CandidateGroup>,
    /// Blocks, batches of edges and batches of triangles, as their soft body numbers them.
    pub(crate) items: [Vec<u32>; 3],
    pub(crate) pinches: Vec<Pinch>,
    found: Vec<u32>,
    /// Each block, with each collider near it that could pinch it.
    jaws: Vec<(usize, usize)>,
}

impl ContactCandidates {
    pub(crate) fn clear(&mut self) {
        self.groups.clear();
        self.pinches.clear();
        self.jaws.clear();
        self.items.iter_mut().for_each(Vec::clear);
    }

    /// The colliders that are near a soft body. Those of one body come together.
    pub(crate) fn colliders_near(&self, soft_body: usize) -> impl Iterator<Item = usize> {
        self.groups.iter().filter(move |group| group.soft_body == soft_body).map(|group| group.collider)
    }
}

/// Whether a collider could dip between a soft body's particles.
fn is_sharp(collider: &PlacedPrimitive<'_>, soft_body: &SolverSoftBody) -> bool {
    let rounding = if let Primitive::Rounded { radius, .. } = collider.primitive { radius } else { 0.0 };
    let (range, radius) = (1.3 * soft_body.layout.mesh.longest, soft_body.settings.particle_radius);
    range * range > 8.0 * (rounding + radius) * (1.0 - ELEMENT_THICKNESS) * radius
}

/// The fastest that any part of a collider moves, and how much faster or slower that is than when the step began.
pub(crate) fn collider_speeds(collider: &ColliderProxy, proxy: &BodyProxy) -> [f32; 2] {
    let arm = (collider.bounds.center() - proxy.center).length() + 0.5 * collider.bounds.size().length();
    let ([linear, angular], start) = (proxy.velocity, proxy.start.velocity);
    [linear.length() + angular.length() * arm, linear.distance(start[0]) + angular.distance(start[1]) * arm]
}

/// Lists what is within `margin` of touching. `bvh` holds where the sub-step began.
pub(crate) struct FindCandidates<'a> {
    pub(crate) candidates: &'a mut ContactCandidates,
    pub(crate) rigid: &'a RigidProxies,
    pub(crate) soft_bodies: &'a [SolverSoftBody],
    pub(crate) particles: &'a SolverParticles,
    pub(crate) bvh: &'a BlockBvh,
    pub(crate) loads: &'a Loads,
    pub(crate) margin: f32,
    pub(crate) dt: f32,
}

impl Kernel for FindCandidates<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        self.candidates.clear();
        let Self {
            candidates: ContactCandidates { groups, items, pinches, found, jaws },
            rigid,
            soft_bodies,
            particles,
            bvh,
            loads,
            margin,
            dt,
        } = self;
        let thickest = soft_bodies.iter().fold(0.0, |most, soft_body| soft_body.settings.particle_radius.max(most));
        for (index, collider) in rigid.colliders.iter().enumerate() {
            let proxy = &rigid.bodies[collider.body_index];
            bvh.query(
                simd,
                &collider.bounds.grown(margin + thickest + collider_speeds(collider, proxy)[1] * dt),
                found,
            );
            let (placed, mut rest) = (posed_collider(rigid, collider), &found[..]);
            while let Some(&next) = rest.first() {
                let number = soft_bodies.partition_point(|soft_body| soft_body.blocks().end <= next as usize);
                let (soft_body, blocks) = (&soft_bodies[number], soft_bodies[number].blocks());
                let own;
                (own, rest) = rest.split_at(rest.partition_point(|&block| (block as usize) < blocks.end));
                if !soft_body.settings.filter.meets(collider.filter)
                    || loads.excluded.binary_search(&(number, index)).is_ok()
                {
                    continue;
                }
                let is_jaw = proxy.start.walker.is_none()
                    && collider.one_way.is_none()
                    && !loads.of(number)[collider.body_index].is_spared;
                let (contact, mesh, radius) = (
                    ContactSolver::new(collider, proxy, true, soft_body),
                    &soft_body.layout.mesh,
                    soft_body.settings.particle_radius,
                );
                let views = (&particles.previous[soft_body.first..], &particles.points[soft_body.first..]);
                let (sharp, sizes) = (is_sharp(&placed.shape, soft_body), [radius, radius + margin]);
                for &block in own {
                    let distance =
                        placed.signed_distance(contact.advected(particles.starts[block as usize].load(simd))).distance;
                    let (size, block) = (bvh.leaves[block as usize].size().length(), block as usize - blocks.start);
                    if distance.lt(radius + margin).any() {
                        items[0].push(block as u32);
                        jaws.extend(is_jaw.then_some((blocks.start + block, index)));
                    }
                    if sharp && distance.lt(radius + margin + size).any() {
                        list_elements(simd, (&placed, &contact), views, (&mesh.edges, block), sizes, &mut items[1]);
                        if mesh.has_faces {
                            list_elements(
                                simd,
                                (&placed, &contact),
                                views,
                                (&mesh.facets, block),
                                sizes,
                                &mut items[2],
                            );
                        }
                    }
                }
                let ends = items.each_ref().map(Vec::len);
                if groups.last().map_or([0; 3], |last| last.ends) != ends {
                    groups.push(CandidateGroup { collider: index, soft_body: number, ends });
                }
            }
        }

        // Dynamic colliders come first, and one of each pair must be so.
        let proxy_of = |collider: usize| rigid.colliders[collider].body_index;
        if rigid.colliders.first().is_some_and(|_| rigid.bodies[proxy_of(0)].is_dynamic()) {
            jaws.sort_unstable();
            for near in jaws.chunk_by(|a, b| a.0 == b.0).filter(|near| near.len() > 1) {
                let soft_body = soft_bodies.partition_point(|soft_body| soft_body.blocks().end <= near[0].0);
                let (own, starts) = (&soft_bodies[soft_body], particles.starts[near[0].0].load(simd));
                for (place, &(block, first)) in
                    near.iter().enumerate().filter(|(_, jaw)| rigid.bodies[proxy_of(jaw.1)].is_dynamic())
                {
                    let a = jaw(rigid, first, starts, own.h).0;
                    for &(_, second) in near[place + 1..].iter().filter(|jaw| proxy_of(jaw.1) != proxy_of(first)) {
                        let b = jaw(rigid, second, starts, own.h).0;
                        let is_near = (a.distance + b.distance).lt(2.0 * own.settings.particle_radius + margin);
                        if (is_near & a.normal.dot(b.normal).lt(0.5 * OPPOSED)).any() {
                            pinches.push(Pinch {
                                soft_body,
                                block: block - own.blocks().start,
                                colliders: [first, second],
                            });
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn list_elements<L: Simd, const N: usize>(
    simd: L,
    collider: (&PosedCollider<'_>, &ContactSolver<'_>),
    views: (&[PackedPoint], &[PackedPoint]),
    (elements, block): (&ElementBatches<N>, usize),
    [radius, reach]: [f32; 2],
    list: &mut Vec<u32>,
) {
    for batch in elements.of(block) {
        if ElementCorners::gather(simd, collider, views, &elements.batches[batch].0, radius)
            .may_touch_interior(reach)
            .any()
        {
            list.push(batch as u32);
        }
    }
}

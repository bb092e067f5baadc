//! SPH boundary handling. Each particle sees the bounds, the colliders and the soft bodies as a few planes.
//!
//! A particle near a boundary lacks the neighbours that would be behind it. Akinci and others (2012) make up for that
//! with boundary particles; here each plane adds a density B(d) that depends only on its distance d, so no shape needs
//! sampling. The particle's own pressure p acts on that density, which accelerates it by −p·B′(d) along the normal. A
//! dynamic body gets the opposite impulse. `non_penetration.rs` stops what pressure does not.

use tumult_core::Filter;
use tumult_coupling::SignedDistance;
use tumult_math::Space;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes, Lanes3, Mask, Simd, Wide, Wide3};

use crate::sph_kernel::lattice_sum;
use crate::step::cluster::Cluster;
use crate::step::mixture::Mixture;
use crate::step::params::StepParams;
use crate::step::rigid_coupling::{Obstacles, ProxyMotion, Reactions};
use crate::step::soft_coupling::FacetPoints;
use crate::step::wide::{one_minus, out_of_line, zero, zero3};

/// The share of the minimum distance that a wholly hidden plane does without.
const HIDDEN_PLANE_RELAXATION: f32 = 0.7;

/// A plane is wholly hidden if its nearest point is this share of the way to a nearer plane. So a mesh's facets make one smooth wall.
const HIDDEN: f32 = 0.85;
/// Weighing planes takes the square of their number, so of more than this the hidden ones are dropped first.
const FEW_PLANES: usize = 4;

/// The coefficient of friction of soft bodies, and that of the bounds.
const SOFT_FRICTION: f32 = 0.5;
const BOUNDS_FRICTION: f32 = 1.0;
/// To a liquid the bounds are as smooth as a glass tank. This is fitted to Martin and Moyce's dam break.
const BOUNDS_ROUGHNESS: f32 = 0.13;
/// How far away a plane is put for the particles that it does not stop.
const OUT_OF_REACH: f32 = 1e6;
/// A one-way surface stops the particles that see it within this cosine of its solid side.
const ONE_WAY_COSINE: f32 = 0.5;

/// A collider that a cluster may meet in this round.
#[derive(Clone, Copy)]
pub(crate) struct NearbyCollider {
    pub(crate) collider: usize,
    /// It is at least this far from the cluster.
    clear: f32,
}

impl NearbyCollider {
    pub(crate) fn new(collider: usize) -> Self {
        Self { collider, clear: 0.0 }
    }
}

/// For each particle of a cluster, a plane that has one collider behind it.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoundaryPlane {
    pub(crate) distance: Lanes,
    pub(crate) normal: Lanes3,
    /// How much it counts toward density, from 0 to 1: less where other planes hide the same space.
    pub(crate) weight: Lanes,
    /// How much of the minimum distance it does without: some where it is hidden, or the seams of a floor would be
    /// bumps.
    pub(crate) relaxed_distance: Lanes,
    /// What `non_penetration` has added to each particle's speed along the normal.
    pub(crate) pushed: Lanes,
    /// Its body; none for the bounds.
    pub(crate) body_index: Option<usize>,
    /// What holds back sand, and what holds back a liquid.
    pub(crate) friction: f32,
    pub(crate) roughness: f32,
    /// The velocity of its surface along itself.
    pub(crate) conveyor: Vec3,
    /// Where it is on the soft bodies, if it stands for those.
    pub(crate) facet_points: Option<FacetPoints>,
    /// Whether it is near enough to any particle to add density.
    pub(crate) adds_density: bool,
}

/// The share of a particle's neighbourhood that a boundary fills: `peak·(1 − (distance/range)²)⁵`.
///
/// For water that is the layer of the particles' mirror images, so a lattice rests half a spacing from a boundary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundaryKernel {
    peak: f32,
    range: f32,
}

impl BoundaryKernel {
    pub(crate) fn nothing(range: f32) -> Self {
        Self { peak: 0.0, range }
    }

    /// The one that holds a lattice half a spacing from a boundary, with the density that `kernel` gives it in the
    /// open.
    pub(crate) fn matching<S: Space>(spacing: f32, kernel: impl Fn(Vec3) -> f32) -> Self {
        let behind = lattice_sum(spacing, S::DIMENSIONS, |site| if site.y < 0.0 { kernel(site) } else { 0.0 });
        let share = (behind / lattice_sum(spacing, S::DIMENSIONS, kernel)).max(0.05);
        // With base = 1 − (d/range)² at d = spacing/2, B = peak·base⁵ must be `share`. Its slope there is
        // 20·share·(1 − base)/(base·spacing), and must be 1/spacing to push as hard as the fluid does.
        let base = 20.0 * share / (1.0 + 20.0 * share);
        Self {
            peak: (share / (base * (base * base) * (base * base))).min(0.9),
            range: 0.5 * spacing / (1.0 - base).sqrt(),
        }
    }
}

/// What passes need to know of the bounds and the colliders.
#[derive(Clone, Copy)]
pub(crate) struct Boundaries<'a> {
    pub(crate) obstacles: &'a Obstacles,
    pub(crate) params: &'a StepParams,
    pub(crate) boundary_kernel: BoundaryKernel,
    pub(crate) mixture: &'a Mixture,
    /// Whether they hold back what slides along them.
    pub(crate) has_friction: bool,
    /// The sub-step.
    pub(crate) h: f32,
}

impl Boundaries<'_> {
    /// The body that a plane is on, if particles can move it.
    #[inline(always)]
    pub(crate) fn dynamic_body(&self, plane: &BoundaryPlane) -> Option<usize> {
        plane.body_index.filter(|&body_index| self.obstacles.motions[body_index].is_dynamic)
    }

    /// The support radii of a cluster's particles.
    #[inline(always)]
    pub(crate) fn sizes<L: Simd>(&self, simd: L, cluster: &Cluster) -> Wide<L> {
        self.mixture.lanes(simd, &cluster.kinds, |own| own.size)
    }

    /// One over the distance within which boundaries add to their densities.
    #[inline(always)]
    pub(crate) fn closeness<L: Simd>(&self, simd: L, cluster: &Cluster) -> Wide<L> {
        self.mixture.lanes(simd, &cluster.kinds, |own| (own.size * self.boundary_kernel.range).recip())
    }

    /// Their masses, which are zero in the empty lanes.
    #[inline(always)]
    pub(crate) fn masses<L: Simd>(&self, simd: L, cluster: &Cluster) -> Wide<L> {
        self.mixture.lanes(simd, &cluster.kinds, |own| own.mass) * cluster.occupancy(simd)
    }

    /// The low and high corners of their bounds.
    #[inline(always)]
    pub(crate) fn bounds<L: Simd>(&self, simd: L, cluster: &Cluster) -> [Wide3<L>; 2] {
        let kinds = &cluster.kinds;
        [
            self.mixture.vectors(simd, kinds, |own| own.bounds.min()),
            self.mixture.vectors(simd, kinds, |own| own.bounds.max()),
        ]
    }

    /// Those that meet a filter.
    #[inline(always)]
    fn meeting<L: Simd>(&self, simd: L, cluster: &Cluster, filter: Filter) -> Mask<L> {
        self.mixture.lanes(simd, &cluster.kinds, |own| f32::from(own.filter.meets(filter))).gt(0.0)
    }

    /// The share that is filled at `distance`, and how fast that grows toward the boundary.
    #[inline(always)]
    pub(crate) fn density_share<L: Simd>(&self, distance: Wide<L>, closeness: Wide<L>) -> [Wide<L>; 2] {
        let along = distance.max(0.0) * closeness;
        let base = one_minus(along * along);
        let fourth = (base * base) * (base * base) * self.boundary_kernel.peak;
        [fourth * base, fourth * along * closeness * 10.0]
    }

    /// Adds a cluster's planes to `planes`, and returns the share of each particle's neighbourhood that they fill.
    #[inline(always)]
    pub(crate) fn find_boundaries<S: Space, L: Simd>(
        &self,
        simd: L,
        cluster: &mut Cluster,
        near: &mut [NearbyCollider],
        planes: &mut Vec<BoundaryPlane>,
    ) -> Wide<L> {
        let (start, position) = (planes.len(), cluster.position.load(simd));
        let is_near_bounds = self.mixture.has_bounds && {
            let [low, high] = self.bounds(simd, cluster);
            let (below, above) = (position - low, high - position);
            let flat = below.x.min(above.x).min(below.y.min(above.y));
            (if S::DIMENSIONS == 2 { flat } else { flat.min(below.z.min(above.z)) })
                .lt(self.boundary_kernel.range)
                .any()
        };
        let mut filled = zero(simd);
        let soft = &self.obstacles.soft;
        cluster.soft_clearance -= cluster.travelled + soft.travelled;
        let is_near_soft = !soft.is_empty() && cluster.soft_clearance < self.contact_range(soft.fastest * self.h);
        if is_near_bounds || is_near_soft || !cluster.near.is_empty() {
            filled = out_of_line(
                simd,
                #[inline(always)]
                || {
                    if is_near_soft {
                        self.find_soft_plane(simd, cluster, planes);
                    }
                    self.find_planes(simd, S::DIMENSIONS, cluster, near, planes);
                    self.weight_planes(simd, cluster, &mut planes[start..])
                },
            );
        }
        (cluster.planes, cluster.travelled) = (start..planes.len(), 0.0);
        filled
    }

    /// The distance within which a boundary that moves this far in a sub-step can act on a particle.
    #[inline(always)]
    fn contact_range(&self, travel: f32) -> f32 {
        self.boundary_kernel.range.max(self.params.min_distance + self.params.top_speed * self.h + travel)
    }

    fn find_soft_plane<L: Simd>(&self, simd: L, cluster: &mut Cluster, planes: &mut Vec<BoundaryPlane>) {
        let soft = &self.obstacles.soft;
        let range = self.contact_range(soft.fastest * self.h);
        out_of_line(
            simd,
            #[inline(always)]
            || {
                let (SignedDistance { distance, normal }, facet_points) =
                    soft.nearest(cluster.position.load(simd), 2.0 * range, |filter| {
                        self.meeting(simd, cluster, filter)
                    });
                cluster.soft_clearance = distance.least();
                if cluster.soft_clearance < range {
                    let adds_density = cluster.soft_clearance < self.boundary_kernel.range;
                    planes.push(BoundaryPlane {
                        facet_points: Some(facet_points),
                        friction: SOFT_FRICTION,
                        roughness: SOFT_FRICTION,
                        ..plane(distance, normal, None, adds_density)
                    });
                }
            },
        );
    }

    #[inline(always)]
    fn find_planes<L: Simd>(
        &self,
        simd: L,
        dimensions: usize,
        cluster: &Cluster,
        near: &mut [NearbyCollider],
        planes: &mut Vec<BoundaryPlane>,
    ) {
        let (params, position) = (self.params, cluster.position.load(simd));
        for near in &mut near[cluster.near.clone()] {
            let collider = &self.obstacles.rigid.colliders[near.collider];
            let body_index = collider.body_index;
            let ProxyMotion { travelled, speed, .. } = self.obstacles.motions[body_index];
            let range = self.contact_range(travelled.max(speed * self.h));
            near.clear -= cluster.travelled + travelled;
            if near.clear < range {
                let SignedDistance { distance, normal } =
                    self.obstacles.placed(near.collider).signed_distance(position * params.support_radius);
                let distance = distance * params.support_radius.recip();
                near.clear = distance.least();
                if near.clear < range {
                    let mut stops = self.meeting(simd, cluster, collider.filter);
                    if let Some(side) = collider.one_way {
                        stops = stops & normal.dot(Wide3::splat(simd, side)).gt(ONE_WAY_COSINE) & distance.gt(0.0);
                    }
                    let adds_density = near.clear < self.boundary_kernel.range;
                    planes.push(BoundaryPlane {
                        friction: collider.friction,
                        roughness: collider.friction.min(1.0),
                        conveyor: collider.conveyor / params.support_radius,
                        ..plane(stops.select(distance, OUT_OF_REACH), normal, Some(body_index), adds_density)
                    });
                }
            }
        }
        if self.mixture.has_bounds {
            let [low, high] = self.bounds(simd, cluster);
            for (Wide3 { x, y, z }, way) in [(position - low, 1.0), (high - position, -1.0)] {
                for (distance, axis) in [x, y, z].into_iter().zip(Vec3::AXES).take(dimensions) {
                    if distance.lt(self.boundary_kernel.range).any() {
                        let plane = plane(distance.min(OUT_OF_REACH), Wide3::splat(simd, axis * way), None, true);
                        planes.push(BoundaryPlane { friction: BOUNDS_FRICTION, roughness: BOUNDS_ROUGHNESS, ..plane });
                    }
                }
            }
        }
    }

    /// Planes that meet at a corner each hide part of what the other fills. Of flush tiles, only the nearest counts.
    #[inline(always)]
    fn weight_planes<L: Simd>(&self, simd: L, cluster: &Cluster, planes: &mut [BoundaryPlane]) -> Wide<L> {
        let (one, closeness) = (Wide::splat(simd, 1.0), self.closeness(simd, cluster));
        let min_distance = self.sizes(simd, cluster) * self.params.min_distance;
        let mut open = one;
        if planes.len() > FEW_PLANES {
            drop_hidden(simd, planes, min_distance);
        }
        for index in 0..planes.len() {
            if !planes[index].adds_density {
                continue;
            }
            let (distance, normal) = (planes[index].distance.load(simd), planes[index].normal.load(simd));
            let (mut exposed, spaced) = (one, distance.max(min_distance));
            for (other_index, other) in planes.iter().enumerate() {
                if other.adds_density && other_index != index {
                    let other_distance = other.distance.load(simd);
                    let is_nearer =
                        if other_index < index { !distance.lt(other_distance) } else { other_distance.lt(distance) };
                    // How far this plane's nearest point is toward the other plane, as a share of the way.
                    let sunk = normal.dot(other.normal.load(simd)) * spaced / other_distance.max(min_distance);
                    exposed = exposed * is_nearer.select(one_minus(sunk.max(0.0) * HIDDEN.recip()), 1.0);
                }
            }
            planes[index].weight.store(exposed);
            planes[index].relaxed_distance.store((one - exposed) * (min_distance * HIDDEN_PLANE_RELAXATION));
            open = open * (one - exposed * self.density_share(distance, closeness)[0]);
        }
        for plane in planes.iter_mut().filter(|plane| plane.adds_density) {
            let exposed = plane.weight.load(simd);
            plane
                .weight
                .store(exposed * open / (one - exposed * self.density_share(plane.distance.load(simd), closeness)[0]));
        }
        one - open
    }

    /// The share of its stiffness that each particle has, which is less against a light body.
    #[inline(always)]
    pub(crate) fn stiffness_scale_at<L: Simd>(&self, simd: L, cluster: &Cluster, planes: &[BoundaryPlane]) -> Wide<L> {
        let mut stiffness_scale = Wide::splat(simd, 1.0);
        for plane in &planes[cluster.planes.clone()] {
            if let Some(body_index) = self.dynamic_body(plane) {
                let touches = plane.distance.load(simd).lt(self.boundary_kernel.range);
                stiffness_scale = stiffness_scale
                    .min(touches.select(self.obstacles.motions[body_index].stabiliser.stiffness_scale, 1.0));
            }
        }
        stiffness_scale
    }

    /// The acceleration that `pressure` on the boundaries gives a cluster. The bodies feel it through the next
    /// sub-step.
    ///
    /// `stiffness` is how fast the pressure grows with the filled share.
    #[inline(always)]
    pub(crate) fn pressure_acceleration<L: Simd>(
        &self,
        cluster: &Cluster,
        planes: &[BoundaryPlane],
        [pressure, stiffness]: [Wide<L>; 2],
        reactions: &mut Reactions,
    ) -> Wide3<L> {
        let simd = pressure.simd();
        let mut sum = zero3(simd);
        for plane in planes[cluster.planes.clone()].iter().filter(|plane| plane.adds_density) {
            let (normal, closeness) = (plane.normal.load(simd), self.closeness(simd, cluster));
            let lightness = self.mixture.lanes(simd, &cluster.kinds, |own| own.density.recip());
            let slope = self.density_share(plane.distance.load(simd), closeness)[1] * plane.weight.load(simd);
            let acceleration = normal * (slope * pressure * lightness);
            sum += acceleration;
            if let Some(body_index) = self.dynamic_body(plane) {
                let dose = self.masses(simd, cluster) * self.h;
                let gain =
                    pressure.abs().gt(0.0).select(slope * slope * stiffness * lightness * dose * self.h, zero(simd));
                let pushes = [cluster.position.load(simd), acceleration * dose, normal];
                reactions.on_bodies.push(self.obstacles.reaction(body_index, pushes, gain));
            } else if let Some(facet_points) = &plane.facet_points {
                reactions
                    .on_facets
                    .push(facet_points.impulses(acceleration * (self.masses(simd, cluster) * self.h), zero(simd)));
            }
        }
        sum
    }
}

/// Takes from the density each plane that, for every particle, is hidden by the nearest.
#[inline(always)]
fn drop_hidden<L: Simd>(simd: L, planes: &mut [BoundaryPlane], min_distance: Wide<L>) {
    let (mut least, mut facing, mut nearest) = (Wide::splat(simd, f32::MAX), zero3(simd), zero(simd));
    for (index, plane) in planes.iter().enumerate().filter(|(_, plane)| plane.adds_density) {
        let is_nearer = plane.distance.load(simd).lt(least);
        (least, nearest) = (least.min(plane.distance.load(simd)), is_nearer.select(index as f32, nearest));
        facing = plane.normal.load(simd).or_else(is_nearer, facing);
    }
    for (index, plane) in planes.iter_mut().enumerate().filter(|(_, plane)| plane.adds_density) {
        let sunk = plane.normal.load(simd).dot(facing) * plane.distance.load(simd).max(min_distance);
        if !(sunk.lt(least.max(min_distance) * HIDDEN) | nearest.eq(index as f32)).any() {
            plane.adds_density = false;
            plane.relaxed_distance.store(min_distance * HIDDEN_PLANE_RELAXATION);
        }
    }
}

#[inline(always)]
fn plane<L: Simd>(distance: Wide<L>, normal: Wide3<L>, body_index: Option<usize>, adds_density: bool) -> BoundaryPlane {
    let mut plane = BoundaryPlane { body_index, adds_density, ..BoundaryPlane::default() };
    plane.distance.store(distance);
    plane.normal.store(normal);
    plane
}

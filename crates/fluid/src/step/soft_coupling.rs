//! Coupling with soft bodies, which have already stepped: their facets are boundaries that move linearly through the
//! step.
//!
//! Each particle sees all of them as one plane, that of the nearest facet. Impulses go to that facet's vertices by
//! their barycentric weights.

use tumult_core::Filter;
use tumult_coupling::{BoundaryMeshes, SignedDistance};
use tumult_math::Aabb3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Lanes, Lanes3, Mask, Pack, Simd, Wide, Wide3, lanes_in, nearest_on_triangle};

use crate::step::mixture::Mixture;
use crate::step::params::StepParams;
use crate::step::wide::{zero, zero3};

/// A vertex is given this many times the inertia of the fluid that leans on it. With less, a light soft body shakes.
const ADDED_MASS_FACTOR: f32 = 1.5;

/// A corner, and the two sides from it.
type Triangle = [Vec3; 3];

#[derive(Clone, Copy)]
struct MovingFacet {
    start: Triangle,
    velocity: Triangle,
    radius: f32,
    vertices: [u32; 3],
    /// Its filter, if some of the fluids do not meet that.
    filter: Option<Filter>,
}

/// What the particles did to one vertex.
#[derive(Clone, Copy, Default)]
struct VertexLoad {
    impulse: Vec3,
    /// The sum of the impulses' sizes, which does not cancel between the two sides.
    pressed: f32,
    /// The seconds for which particles touched it, summed over those.
    touched: f32,
}

/// The points of the soft bodies that are nearest to eight particles.
#[derive(Clone, Copy, Default)]
pub(crate) struct FacetPoints {
    facets: [u32; LANES],
    /// The fractions along each facet's two sides.
    along: [Lanes; 2],
    pub(crate) velocity: Lanes3,
    pub(crate) radius: Lanes,
}

/// The impulses that eight particles got from the soft bodies.
pub(crate) struct FacetImpulses {
    facets: [u32; LANES],
    along: [Lanes; 2],
    impulse: Lanes3,
    touch: Lanes,
    lanes: u8,
}

impl FacetPoints {
    #[inline(always)]
    pub(crate) fn impulses<L: Simd>(&self, impulse: Wide3<L>, touch: Wide<L>) -> FacetImpulses {
        let lanes = (impulse.dot(impulse) + touch).gt(0.0).bits();
        let (facets, along) = (self.facets, self.along);
        let mut impulses = FacetImpulses { facets, along, impulse: Lanes3::default(), touch: Lanes::default(), lanes };
        impulses.impulse.store(impulse);
        impulses.touch.store(touch);
        impulses
    }
}

/// All is in the solver's units.
#[derive(Default)]
pub(crate) struct SoftBoundaries {
    facets: Vec<MovingFacet>,
    /// A binary heap of all that the facets cover in the step. Its second half is the leaves.
    boxes: Vec<Aabb3>,
    loads: Vec<VertexLoad>,
    elapsed: f32,
    /// The greatest speed of any of them.
    pub(crate) fastest: f32,
    /// The furthest that any of them went in the last sub-step.
    pub(crate) travelled: f32,
}

impl SoftBoundaries {
    pub(crate) fn gather(
        &mut self,
        boundaries: Option<&BoundaryMeshes>,
        mixture: &Mixture,
        params: &StepParams,
        dt: f32,
    ) {
        self.facets.clear();
        self.boxes.clear();
        self.loads.clear();
        (self.elapsed, self.fastest, self.travelled) = (0.0, 0.0, 0.0);
        let Some(boundaries) = boundaries else { return };
        let reachable = params.reachable(dt);
        let reachable = Aabb3::new(reachable.min() / params.support_radius, reachable.max() / params.support_radius);
        let sides = |[a, b, c]: Triangle| [a, b - a, c - a];
        for mesh in boundaries.meshes.iter().filter(|mesh| mixture.used().any(|own| own.filter.meets(mesh.filter))) {
            let filter = mixture.used().any(|own| !own.filter.meets(mesh.filter)).then_some(mesh.filter);
            for &vertices in &boundaries.facets[mesh.facets.clone()] {
                let at = |end: usize| {
                    vertices
                        .map(|vertex| (boundaries.paths[vertex as usize][end] - params.origin) / params.support_radius)
                };
                let (start, end, radius) = (at(0), at(1), mesh.radius / params.support_radius);
                let covered = Aabb3::from_points(start.into_iter().chain(end)).grown(radius);
                if covered.overlaps(&reachable) {
                    let velocities = [0, 1, 2].map(|corner| (end[corner] - start[corner]) / dt);
                    self.fastest = velocities.iter().fold(self.fastest, |most, velocity| most.max(velocity.length()));
                    self.facets.push(MovingFacet {
                        start: sides(start),
                        velocity: sides(velocities),
                        radius,
                        vertices,
                        filter,
                    });
                    self.boxes.push(covered);
                }
            }
        }
        let leaves = self.facets.len().next_power_of_two();
        self.boxes.resize(2 * leaves, Aabb3::empty());
        self.boxes.rotate_right(leaves);
        (1..leaves).rev().for_each(|node| self.boxes[node] = self.boxes[2 * node].union(&self.boxes[2 * node + 1]));
        self.loads.resize(if self.is_empty() { 0 } else { boundaries.paths.len() }, VertexLoad::default());
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.facets.is_empty()
    }

    pub(crate) fn advance(&mut self, h: f32) {
        (self.elapsed, self.travelled) = (self.elapsed + h, self.fastest * h);
    }

    /// How far `points` are from the soft bodies, or `sight` if that is less.
    #[inline(always)]
    pub(crate) fn nearest<L: Simd>(
        &self,
        points: Wide3<L>,
        sight: f32,
        meeting: impl Fn(Filter) -> Mask<L>,
    ) -> (SignedDistance<L>, FacetPoints) {
        let (simd, leaves, middle) = (points.x.simd(), self.boxes.len() / 2, points.sum() / LANES as f32);
        let (mut distance, mut away, mut velocity) =
            (Wide::splat(simd, sight), Wide3::splat(simd, Vec3::Y), zero3(simd));
        let (mut along, mut radius, mut facets) = ([zero(simd); 2], zero(simd), [0; LANES]);
        let (mut stack, mut height) = ([1_usize; 32], 1);
        while height > 0 {
            height -= 1;
            let node = stack[height];
            let (below, above) = (
                Wide3::splat(simd, self.boxes[node].min()) - points,
                points - Wide3::splat(simd, self.boxes[node].max()),
            );
            let gap = Wide3 {
                x: below.x.max(above.x).max(0.0),
                y: below.y.max(above.y).max(0.0),
                z: below.z.max(above.z).max(0.0),
            };
            if (gap.dot(gap).gt(distance.max(0.0) * distance.max(0.0))).bits() == u8::MAX {
                continue;
            }
            if node < leaves {
                // The nearer half goes first, so that it prunes the other.
                let [left, right] = [2 * node, 2 * node + 1];
                let is_left = self.boxes[left].distance_to(middle) <= self.boxes[right].distance_to(middle);
                (stack[height], stack[height + 1]) = if is_left { (right, left) } else { (left, right) };
                height += 2;
                continue;
            }
            let Some(facet) = self.facets.get(node - leaves) else { continue };
            let (now, rate) = (facet.now(simd, self.elapsed), facet.velocity);
            let [u, v] = nearest_on_triangle(points - now[0], now[1], now[2]).along;
            let offset = points - now[0] - now[1] * u - now[2] * v;
            let clearance = offset.length() - facet.radius;
            let mut is_nearer = clearance.lt(distance);
            if let Some(filter) = facet.filter {
                is_nearer = is_nearer & meeting(filter);
            }
            if is_nearer.any() {
                let moving =
                    Wide3::splat(simd, rate[0]) + Wide3::splat(simd, rate[1]) * u + Wide3::splat(simd, rate[2]) * v;
                (distance, away) = (distance.min(clearance), offset.or_else(is_nearer, away));
                (velocity, radius) = (moving.or_else(is_nearer, velocity), is_nearer.select(facet.radius, radius));
                along = [is_nearer.select(u, along[0]), is_nearer.select(v, along[1])];
                lanes_in(is_nearer.bits()).for_each(|lane| facets[lane] = (node - leaves) as u32);
            }
        }
        let mut facet_points = FacetPoints { facets, ..FacetPoints::default() };
        facet_points.along[0].store(along[0]);
        facet_points.along[1].store(along[1]);
        facet_points.velocity.store(velocity);
        facet_points.radius.store(radius);
        let length = away.length();
        let normal = (away * length.recip()).or_else(length.gt(1e-12), Wide3::splat(simd, Vec3::Y));
        (SignedDistance { distance, normal }, facet_points)
    }

    pub(crate) fn add(&mut self, impulses: &FacetImpulses) {
        for lane in lanes_in(impulses.lanes) {
            let ([u, v], impulse) = (<[f32; 2]>::get(&impulses.along, lane), Vec3::get(&impulses.impulse, lane));
            let (size, vertices) = (impulse.length(), self.facets[impulses.facets[lane] as usize].vertices);
            for (vertex, share) in vertices.into_iter().zip([(1.0 - u - v).max(0.0), u, v]) {
                let load = &mut self.loads[vertex as usize];
                load.impulse -= impulse * share;
                load.pressed += size * share;
                load.touched += impulses.touch.0[lane] * share;
            }
        }
    }

    /// Each vertex that particles have pushed, with the impulse.
    pub(crate) fn impulses(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.loads
            .iter()
            .enumerate()
            .filter(|(_, load)| load.pressed > 0.0)
            .map(|(vertex, load)| (vertex, load.impulse))
    }

    /// Adds what the particles did in a step of `dt`, through which sound went about `substeps` support radii.
    pub(crate) fn apply_reactions(&self, boundaries: &mut BoundaryMeshes, params: &StepParams, substeps: u32, dt: f32) {
        for mesh in boundaries.meshes.iter().filter(|_| !self.is_empty()) {
            // Fluid further off than this either gets round the soft body, or does not hear of it within the step.
            let layers = ((0.5 * mesh.size / params.support_radius).min(substeps as f32) / params.spacing).max(1.0);
            for (fluid_load, load) in
                boundaries.loads[mesh.vertices.clone()].iter_mut().zip(&self.loads[mesh.vertices.clone()])
            {
                if load.pressed > 0.0 && load.pressed.is_finite() {
                    // In particles: those that touch it, and those whose weight would press as hard.
                    let (touching, leaning) = (load.touched / dt, load.pressed / (params.gravity.length() * dt));
                    let least = touching.max(load.pressed / params.top_speed);
                    fluid_load.force += load.impulse * (params.mass * params.support_radius / dt);
                    fluid_load.added_mass += ADDED_MASS_FACTOR * params.mass * leaning.min(least * layers).max(least);
                }
            }
        }
    }
}

impl MovingFacet {
    #[inline(always)]
    fn now<L: Simd>(&self, simd: L, elapsed: f32) -> [Wide3<L>; 3] {
        let [corner, first, second] = [0, 1, 2].map(|part| self.start[part] + self.velocity[part] * elapsed);
        [Wide3::splat(simd, corner), Wide3::splat(simd, first), Wide3::splat(simd, second)]
    }
}

//! Finding the features of soft bodies that are within a margin of touching.
//!
//! Blocks whose boxes overlap are compared directly: one vertex or edge against eight facets or edges at a time.

use tumult_math::Aabb3;
use tumult_math::glam::Vec3;
use tumult_math::internal::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Simd, Wide, Wide3, nearest_on_triangle};

use super::pairs::{Between, Features, Pair, Pairs};
use crate::plan::{Elements, columns, padded};
use crate::solver::lanes_in;
use crate::solver::member::Member;
use crate::solver::motion::Particles;
use crate::solver::points::{Point, Points, lane_of, lower, upper};
use crate::solver::tree::{BlockTree, box_of, overlapping};

/// The blocks that one thread searches from at a time.
pub(super) const SHARE: usize = 32;
/// A pair that is closer than its gap at rest is held at this much of that distance, so that rounding cannot touch it.
const AT_REST: f32 = 0.98;

/// Eight elements as they lie now.
#[derive(Clone, Copy)]
pub(super) struct Shapes<const N: usize> {
    /// The first corner, then the sides from it.
    vectors: [Lanes3; N],
    /// The slots, among those of all members, as numbers.
    names: [Lanes; N],
    corners: [Lanes3; 2],
    bounds: Aabb3,
    filled: u8,
}

impl<const N: usize> Shapes<N> {
    #[inline(always)]
    fn gather<L: Simd>(simd: L, member: &Member, points: &[Point], (slots, filled): &([[u32; LANES]; N], u8)) -> Self {
        let (mut vectors, mut names, mut corners) =
            ([Lanes3::default(); N], [Lanes::default(); N], [Lanes3::default(); 2]);
        let first = Points::gather(simd, &points[member.first..], &slots[0]).at;
        let (mut low, mut high) = (first, first);
        vectors[0].store(first);
        for corner in 1..N {
            let at = Points::gather(simd, &points[member.first..], &slots[corner]).at;
            vectors[corner].store(at - first);
            (low, high) = (lower(low, at), upper(high, at));
        }
        for (names, slots) in names.iter_mut().zip(slots) {
            (0..LANES).for_each(|lane| names.0[lane] = (slots[lane] as i32 + member.first as i32) as f32);
        }
        corners[0].store(low);
        corners[1].store(high);
        Self { vectors, names, corners, bounds: box_of(low, high), filled: *filled }
    }

    /// The lanes that have no corner in a slot.
    #[inline(always)]
    fn without<L: Simd>(&self, simd: L, name: f32) -> u8 {
        let mut shares = self.names[0].load(simd).eq(name);
        for corner in 1..N {
            shares = shares | self.names[corner].load(simd).eq(name);
        }
        !shares.bits()
    }
}

/// The skin of all members as it lies now.
#[derive(Default)]
pub(super) struct Surfaces {
    facets: Vec<Shapes<3>>,
    edges: Vec<Shapes<2>>,
    /// For each block, its member, and where its facets and edges start. One more marks the end.
    blocks: Vec<[usize; 3]>,
}

pub(super) struct Lay<'a>(pub(super) &'a mut Surfaces, pub(super) &'a [Member], pub(super) &'a [Point]);

impl Kernel for Lay<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        #[inline(always)]
        fn lay<L: Simd, const N: usize>(
            simd: L,
            (member, points): (&Member, &[Point]),
            (elements, block): (&Elements<N>, usize),
            shapes: &mut Vec<Shapes<N>>,
        ) {
            for batch in &elements.batches[elements.of(block)] {
                shapes.push(Shapes::gather(simd, member, points, batch));
            }
        }
        let Self(Surfaces { facets, edges, blocks }, members, points) = self;
        facets.clear();
        edges.clear();
        blocks.clear();
        for (index, member) in members.iter().enumerate() {
            for block in 0..member.blocks().len() {
                blocks.push([index, facets.len(), edges.len()]);
                lay(simd, (member, points), (&member.plan.skin.facets, block), facets);
                // In the plane, edges cannot meet before a vertex does.
                if !member.settings.flat {
                    lay(simd, (member, points), (&member.plan.skin.edges, block), edges);
                }
            }
        }
        blocks.push([members.len(), facets.len(), edges.len()]);
    }
}

/// What one share of the blocks found.
#[derive(Default)]
pub(super) struct Finds {
    /// Those that touch or nearly do, then the rest, so that a batch's pairs fall due together.
    pub(super) lists: [Vec<Pairs>; 2],
    /// For each kind of features, the slots and the two members.
    candidates: [Vec<([u32; 4], [u32; 2])>; 2],
    neighbours: Vec<u32>,
}

pub(super) struct Search<'a> {
    pub(super) members: &'a [Member],
    pub(super) particles: &'a Particles,
    pub(super) surfaces: &'a Surfaces,
    pub(super) tree: &'a BlockTree,
    /// In order. They are kept from the last search, because only they know their right sides.
    pub(super) crossed: &'a [Pair],
    pub(super) margin: f32,
    pub(super) odometer: f32,
    pub(super) share: usize,
    pub(super) finds: &'a mut Finds,
}

impl Kernel for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(mut self, simd: L) {
        self.finds.lists.iter_mut().for_each(Vec::clear);
        self.finds.candidates.iter_mut().for_each(Vec::clear);
        let (members, surfaces, leaves) = (self.members, self.surfaces, &self.tree.leaves);
        let thickest = members.iter().fold(0.0, |most, member| member.settings.particle_size.max(most));
        for a in self.share * SHARE..leaves.len().min((self.share + 1) * SHARE) {
            self.tree.query(simd, &leaves[a].grown(2.0 * thickest + self.margin), &mut self.finds.neighbours);
            for place in self.finds.neighbours.partition_point(|&b| (b as usize) < a)..self.finds.neighbours.len() {
                let b = self.finds.neighbours[place] as usize;
                let owners = [surfaces.blocks[a][0], surfaces.blocks[b][0]];
                let (first, second) = (&members[owners[0]].settings, &members[owners[1]].settings);
                if if owners[0] == owners[1] { first.self_collision } else { first.filter.meets(second.filter) } {
                    let (reach, owners) =
                        (first.particle_size + second.particle_size + self.margin, owners.map(|at| at as u32));
                    self.vertices_against_facets(simd, [a, b], reach, owners);
                    if a != b {
                        self.vertices_against_facets(simd, [b, a], reach, owners);
                    }
                    self.edges_against_edges(simd, [a, b], reach, owners);
                }
            }
        }
        self.admit(simd, Features::VertexFacet);
        self.admit(simd, Features::Edges);
    }
}

impl Search<'_> {
    #[inline(always)]
    fn vertices_against_facets<L: Simd>(&mut self, simd: L, [a, b]: [usize; 2], reach: f32, owners: [u32; 2]) {
        let (Surfaces { facets, blocks, .. }, starts) = (self.surfaces, &self.particles.starts[a]);
        let (member, vertices) = (&self.members[blocks[a][0]], starts.load(simd));
        let on_skin = member.plan.skin.vertices[a - member.first / LANES];
        for shapes in &facets[blocks[b][1]..blocks[b + 1][1]] {
            let (corner, ab, ac) =
                (shapes.vectors[0].load(simd), shapes.vectors[1].load(simd), shapes.vectors[2].load(simd));
            for row in lanes_in(overlapping(vertices, vertices, &shapes.bounds.grown(reach)) & on_skin) {
                let (slot, point) = (a * LANES + row, Wide3::splat(simd, Pack::get(starts, row)) - corner);
                let [u, v] = nearest_on_triangle(point, ab, ac).along;
                let offset = point - ab * u - ac * v;
                let near =
                    offset.dot(offset).lt(reach * reach).bits() & shapes.filled & shapes.without(simd, slot as f32);
                for lane in lanes_in(near) {
                    let [p, q, r] = &shapes.names;
                    let slots = [slot as u32, p.0[lane] as u32, q.0[lane] as u32, r.0[lane] as u32];
                    self.finds.candidates[0].push((slots, owners));
                }
            }
        }
    }

    /// Takes only edges whose lines come nearest within them, or nearly. Where an end is nearest, its vertex does the work.
    #[inline(always)]
    fn edges_against_edges<L: Simd>(&mut self, simd: L, [a, b]: [usize; 2], reach: f32, owners: [u32; 2]) {
        let Surfaces { edges, blocks, .. } = self.surfaces;
        for second in blocks[b][2]..blocks[b + 1][2] {
            let (others, bounds) = (&edges[second], edges[second].bounds.grown(reach));
            let (start, along) = (others.vectors[0].load(simd), others.vectors[1].load(simd));
            let square = along.dot(along);
            for (first, shapes) in edges.iter().enumerate().take(blocks[a + 1][2].min(second + 1)).skip(blocks[a][2]) {
                let rows = overlapping(shapes.corners[0].load(simd), shapes.corners[1].load(simd), &bounds);
                for row in lanes_in(rows & shapes.filled) {
                    let edge: Vec3 = Pack::get(&shapes.vectors[1], row);
                    let (offset, own) =
                        (Wide3::splat(simd, Pack::get(&shapes.vectors[0], row)) - start, Wide3::splat(simd, edge));
                    let (across, from_own, from_other) = (own.dot(along), offset.dot(own), offset.dot(along));
                    let area = square * edge.length_squared() - across * across;
                    let s = across * from_other - from_own * square;
                    let t = from_other * edge.length_squared() - across * from_own;
                    let (middle, height) = (area * 0.5, offset.dot(own.cross(along)));
                    let near = (s - middle).abs().max((t - middle).abs()).lt(area * 0.8)
                        & (height * height).lt(area * (reach * reach))
                        & area.gt(square * (1e-3 * edge.length_squared()));
                    let ends = [shapes.names[0].0[row], shapes.names[1].0[row]];
                    let later = if first == second { !(u8::MAX >> (LANES - 1 - row)) } else { u8::MAX };
                    let apart = others.without(simd, ends[0]) & others.without(simd, ends[1]);
                    for lane in lanes_in(near.bits() & others.filled & later & apart) {
                        let slots = [
                            ends[0] as u32,
                            ends[1] as u32,
                            others.names[0].0[lane] as u32,
                            others.names[1].0[lane] as u32,
                        ];
                        self.finds.candidates[1].push((slots, owners));
                    }
                }
            }
        }
    }

    /// Gives the candidates their gaps and sides.
    #[inline(always)]
    fn admit<L: Simd>(&mut self, simd: L, features: Features) {
        let Finds { lists, candidates, .. } = &mut *self.finds;
        for chunk in candidates[features as usize].chunks(LANES) {
            let slots = columns(padded(chunk).map(|(slots, _)| slots));
            let at_rest =
                (Between::gather(simd, features, &self.particles.rest, &slots).offset.length() * AT_REST).to_array();
            let offset = Between::gather(simd, features, &self.particles.previous, &slots).offset;
            let distance: Wide<L> = offset.length();
            let normals = (offset * distance.recip()).or_else(distance.gt(1e-12), Wide3::splat(simd, Vec3::Y));
            for (lane, &(slots, [a, b])) in chunk.iter().enumerate() {
                let (first, second) = (&self.members[a as usize].settings, &self.members[b as usize].settings);
                let thickness = first.particle_size + second.particle_size;
                let (gap, friction) = match a == b {
                    true => (thickness.min(at_rest[lane]), first.friction),
                    false => (thickness, (first.friction * second.friction).sqrt()),
                };
                let clearance = distance.to_array()[lane] - gap;
                let is_known =
                    self.crossed.binary_search_by_key(&(features, slots), |pair| (pair.features, pair.slots)).is_ok();
                // The two sides of a tear have no gap at all.
                if clearance < self.margin && gap > 0.01 * thickness && !is_known {
                    let pair = Pair { features, slots, gap, friction, normal: lane_of(normals, lane) };
                    Pairs::push(
                        &mut lists[usize::from(clearance > 0.15 * self.margin)],
                        &pair,
                        self.odometer + clearance,
                    );
                }
            }
        }
    }
}

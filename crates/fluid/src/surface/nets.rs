//! Surface nets (Gibson, 1998), a tile of the grid at a time. Lengths are in pitches of the grid.
//!
//! Each cell that the surface crosses gets a vertex, and each edge that it crosses gets the face of the cells round it. A tile sums the blobs
//! in a dense buffer, with a rim that its neighbours sum too. They add the same numbers in the same order, so they agree, and the mesh is closed.

use std::collections::HashMap;

use tumult_math::glam::{IVec3, Vec3};

use crate::sources::sites;
use crate::surface::blobs::{Field, REACH, blob};

/// The grid's pitch, in spacings. A lone drop always covers a point of it.
pub(super) const PITCH: f32 = 0.68;
const RADIUS: f32 = REACH / PITCH;
/// A blob covers at most so many points along each axis.
const SPAN: i32 = 5;
/// A tile owns so many points along each axis, and needs one more on each side.
const TILE: i32 = 24;
/// The buffer has room for whole rows of eight beyond those.
const SIDES: IVec3 = IVec3::new(TILE + 2 + SPAN + 8, TILE + 2, TILE + 2);
const FIRST: IVec3 = IVec3::new(-1 - SPAN, -1, -1);
/// Particles further than this from the origin are left out: `f32` cannot place them on the grid.
const FARTHEST: f32 = 1e7;
const NO_VERTEX: u32 = u32::MAX;

/// A mesh in the grid's coordinates, and the memory for making it.
#[derive(Clone, Debug, Default)]
pub(super) struct Nets {
    pub(super) particles: Vec<Vec3>,
    /// Each with the index of a particle that is near it.
    pub(super) vertices: Vec<(Vec3, u32)>,
    /// The surface in 3D, and the area in 2D.
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) segments: Vec<[u32; 2]>,
    /// A tile's number, and a particle that reaches it.
    members: Vec<(u64, u32)>,
    /// At each point of the tile: the sum of the blobs and then the depth, the greatest blob, and whose that is.
    depths: Vec<f32>,
    greatest: Vec<f32>,
    owners: Vec<u32>,
    cell_vertices: Vec<u32>,
    /// Those of the cells that tiles share.
    rim_vertices: HashMap<IVec3, u32>,
    /// The tile's first point, and one along each axis of the space.
    corner: IVec3,
    ones: IVec3,
}

fn index(point: IVec3) -> usize {
    let at = point - FIRST;
    ((at.z * SIDES.y + at.y) * SIDES.x + at.x) as usize
}

/// The first point that a particle's blob covers.
fn first_point(particle: Vec3, ones: IVec3) -> IVec3 {
    (particle - RADIUS).ceil().as_ivec3() * ones
}

/// Changes the first eight of a row all at once, and returns what they were.
#[inline(always)]
fn update<T: Copy>(row: &mut [T], change: impl Fn(usize, T) -> T) -> [T; 8] {
    let row: &mut [T; 8] = row.first_chunk_mut().expect("a row has room for eight");
    let before = *row;
    *row = std::array::from_fn(|lane| change(lane, before[lane]));
    before
}

impl Nets {
    /// Replaces the mesh by that of `particles`.
    pub(super) fn trace(&mut self, dimensions: usize) {
        const BIAS: i32 = 1 << 20;
        self.ones = IVec3::new(1, 1, dimensions as i32 - 2);
        self.vertices.clear();
        self.triangles.clear();
        self.segments.clear();
        self.rim_vertices.clear();
        let size = (SIDES.x * SIDES.y * if dimensions == 2 { 2 } else { SIDES.z }) as usize;
        self.depths.resize(size, 0.0);
        self.greatest.resize(size, 0.0);
        self.owners.resize(size, 0);
        self.cell_vertices.resize(size, NO_VERTEX);

        let mut members = std::mem::take(&mut self.members);
        members.clear();
        for (number, &particle) in (0..).zip(&self.particles).filter(|(_, at)| at.abs().max_element() < FARTHEST) {
            let first = first_point(particle, self.ones);
            let [low, high] =
                [first - self.ones, first + self.ones * SPAN].map(|at| at.div_euclid(IVec3::splat(TILE)) + BIAS);
            let key = |tile: IVec3| (tile.z as u64) << 42 | (tile.y as u64) << 21 | tile.x as u64;
            members.extend(sites(high - low + 1).map(|site| (key(low + site), number)));
        }
        members.sort_unstable();
        for tile in members.chunk_by(|a, b| a.0 == b.0) {
            self.corner =
                (IVec3::from([0, 21, 42].map(|shift| (tile[0].0 >> shift) as i32 & (2 * BIAS - 1))) - BIAS) * TILE;
            let covered = self.sum_blobs(tile, Field::new(dimensions));
            self.add_faces(covered, dimensions);
        }
        self.members = members;
    }

    /// Finds the depths of the tile, and returns the box of its own points that may be inside.
    fn sum_blobs(&mut self, tile: &[(u64, u32)], field: Field) -> [IVec3; 2] {
        let (ones, corner) = (self.ones, self.corner);
        let firsts = tile.iter().map(|&(_, number)| first_point(self.particles[number as usize], ones) - corner);
        let (low, high) = firsts.fold((IVec3::MAX, IVec3::MIN), |(low, high), first| (low.min(first), high.max(first)));
        let (low, high) = ((low - ones).max(-ones), (high + ones * SPAN).min(ones * TILE));
        let rows = || {
            sites((high - low + 1).with_x(1))
                .map(|row| index(low + row)..index(low + row) + (high.x - low.x + 1) as usize)
        };
        for row in rows() {
            self.depths[row.clone()].fill(0.0);
            self.greatest[row.clone()].fill(0.0);
            self.cell_vertices[row].fill(NO_VERTEX);
        }
        for &(_, number) in tile {
            let particle = self.particles[number as usize];
            let first = first_point(particle, ones);
            let (from, to) = ((first - corner).max(low), (first - corner + ones * (SPAN - 1)).min(high));
            let square = |point: i32, at: f32| (point as f32 - at) * (point as f32 - at) * (RADIUS * RADIUS).recip();
            let along: [f32; 8] = std::array::from_fn(|lane| square(first.x + lane as i32, particle.x));
            for z in from.z..=to.z {
                for y in from.y..=to.y {
                    let across = square(corner.y + y, particle.y) + square(corner.z + z, particle.z);
                    if across < 1.0 {
                        let start = index(IVec3::new(first.x - corner.x, y, z));
                        let blobs = along.map(|along| blob(along + across));
                        let known =
                            update(
                                &mut self.greatest[start..],
                                |lane, known| if blobs[lane] > known { blobs[lane] } else { known },
                            );
                        update(&mut self.depths[start..], |lane, sum| sum + blobs[lane]);
                        update(&mut self.owners[start..], |lane, owner| {
                            let is_nearer = u32::from(blobs[lane] > known[lane]).wrapping_neg();
                            number & is_nearer | owner & !is_nearer
                        });
                    }
                }
            }
        }
        for row in rows() {
            for (depth, &greatest) in self.depths[row.clone()].iter_mut().zip(&self.greatest[row]) {
                *depth = field.depth(*depth, greatest);
            }
        }
        [low + ones, high - ones]
    }

    fn add_faces(&mut self, [low, high]: [IVec3; 2], dimensions: usize) {
        let strides = IVec3::AXES.map(|axis| index(axis) - index(IVec3::ZERO));
        for row in sites((high - low + 1).with_x(1)) {
            for point in (low.x..=high.x).map(|x| (low + row).with_x(x)) {
                let at = index(point);
                if self.depths[at] <= 0.0 {
                    continue;
                }
                if dimensions == 2 {
                    self.add_quad(point, [IVec3::X, IVec3::Y], true);
                }
                for (axis, stride) in strides.into_iter().enumerate().take(dimensions) {
                    if self.depths[at + stride] <= 0.0 {
                        self.add_face(point, axis, true);
                    }
                    if self.depths[at - stride] <= 0.0 {
                        self.add_face(point - IVec3::AXES[axis], axis, false);
                    }
                }
            }
        }
    }

    /// Joins the cells round the grid edge that goes from `start` along `axis`.
    fn add_face(&mut self, start: IVec3, axis: usize, faces_forward: bool) {
        if self.ones.z == 0 {
            let [low, high] = [start - IVec3::AXES[1 - axis], start].map(|cell| self.vertex_of(cell));
            self.segments.push(if faces_forward == (axis == 0) { [low, high] } else { [high, low] });
        } else {
            self.add_quad(start, [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]), faces_forward);
        }
    }

    fn add_quad(&mut self, last: IVec3, [u, v]: [IVec3; 2], faces_forward: bool) {
        let [a, b, c, d] = [last - u - v, last - v, last, last - u].map(|cell| self.vertex_of(cell));
        self.triangles.extend(if faces_forward { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }

    #[inline]
    fn vertex_of(&mut self, cell: IVec3) -> u32 {
        if self.cell_vertices[index(cell)] == NO_VERTEX {
            let (next, is_shared) =
                (self.vertices.len() as u32, cell.min_element() < 0 || cell.max_element() == TILE - 1);
            let vertex = if is_shared { *self.rim_vertices.entry(cell + self.corner).or_insert(next) } else { next };
            if vertex == next {
                self.vertices.push(self.place_in(cell));
            }
            self.cell_vertices[index(cell)] = vertex;
        }
        self.cell_vertices[index(cell)]
    }

    /// The mean of the places where the surface crosses a cell's edges, or its middle if there are none.
    fn place_in(&self, cell: IVec3) -> (Vec3, u32) {
        let offset = |bits: usize| IVec3::new(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2) * self.ones;
        let corners: [usize; 8] = std::array::from_fn(|bits| index(cell + offset(bits)));
        let (depths, mut sum, mut crossings, mut nearest) =
            (corners.map(|corner| self.depths[corner]), Vec3::ZERO, 0.0, corners[0]);
        for bits in 0..4 << self.ones.z {
            nearest = if self.greatest[corners[bits]] > self.greatest[nearest] { corners[bits] } else { nearest };
            for axis in (0..3).filter(|axis| bits >> axis & 1 == 0) {
                let (from, to) = (depths[bits], depths[bits | 1 << axis]);
                if (from > 0.0) != (to > 0.0) {
                    sum += offset(bits).as_vec3() + Vec3::AXES[axis] * (from / (from - to));
                    crossings += 1.0;
                }
            }
        }
        let within = if crossings > 0.0 { sum / crossings } else { self.ones.as_vec3() * 0.5 };
        ((cell + self.corner).as_vec3() + within, self.owners[nearest])
    }
}

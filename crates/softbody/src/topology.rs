//! What a soft body consists of: particles, and what joins them. 2D is lifted into space.

use std::collections::{BTreeMap, BTreeSet};

use tumult_core::Result;
use tumult_math::check;
use tumult_math::glam::{Mat3, Vec2, Vec3};

use crate::geometry::bow;
use crate::spring::Spring;

/// The most particles in a soft body, or in those that step together.
pub const MAX_PARTICLES: usize = 1 << 22;

/// The layout of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The particles in a row.
    pub cols: usize,
    /// The particles in a column.
    pub rows: usize,
    /// The distance between neighbours at rest, in world units.
    pub spacing: f32,
}

/// What kind of thing a [`Topology`] is, which decides how it bends, collides and tears.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum TopologyKind {
    /// Grid cloth.
    Grid(Grid),
    /// A triangle mesh, which bends at its edges.
    Sheet,
    /// Ropes, outlines and loose particles.
    #[default]
    Strands,
    /// Triangles (2D) or tetrahedra that keep their size.
    Solid,
}

/// A soft body's particles at rest and the constraints that join them, as plain data. 2D is lifted to Z = 0.
///
/// Particles are named by their index, and only `triangles` may name one that is welded to another. Start from
/// [`of_particles`](Self::of_particles). [`SoftBodyDef::from_topology`](crate::SoftBodyDef::from_topology) checks it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "SoftBodySharedSettings")]
pub struct Topology {
    /// What kind of thing it is.
    pub kind: TopologyKind,
    /// The positions at rest, in world units from the body's origin.
    pub rest: Vec<Vec3>,
    /// Each particle's mass over the body's particle mass. It is zero for one that is welded to another.
    pub relative_masses: Vec<f32>,
    /// For each particle, the first of those that it is welded to, which is usually itself.
    pub weld_roots: Vec<u32>,
    /// Each particle's texture coordinates.
    pub uvs: Vec<Vec2>,
    /// The ends of the links that resist stretch.
    pub stretch: Vec<[u32; 2]>,
    /// The ends of a grid's diagonals.
    pub shear: Vec<[u32; 2]>,
    /// Three particles in a row, which resist bending.
    pub bends: Vec<[u32; 3]>,
    /// Each spring, which must have a length, with its ends.
    pub springs: Vec<([u32; 2], Spring)>,
    /// What is drawn: a sheet, a 3D solid's surface, or a 2D solid's cells.
    pub triangles: Vec<[u32; 3]>,
    /// A 3D solid's cells.
    pub tetrahedra: Vec<[u32; 4]>,
    /// The boundary of a closed 2D shape, all wound one way.
    pub outline: Vec<[u32; 2]>,
    /// Each particle's [painted stiffness](crate::SoftBodyDef::paint_stiffness), or none.
    pub stiffness: Vec<f32>,
    /// Each particle's [painted bend stiffness](crate::SoftBodyDef::paint_bend_stiffness), or none.
    pub bend_stiffness: Vec<f32>,
    /// Its stitches.
    pub stitches: Vec<Stitch>,
    /// The pairs of cells, each in order, between which a cut has passed and not yet opened. Cells are the tetrahedra, or else the triangles.
    pub severed: BTreeSet<[u32; 2]>,
    /// How plastic flow has changed its shape at rest.
    pub set: PermanentSet,
}

/// A thread between two particles, which is drawn in at 1 m/s until they touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stitch {
    /// The particles.
    pub ends: [u32; 2],
    /// How long it would have been when its body was made, in world units.
    pub thread: f64,
}

impl Stitch {
    /// In metres a second.
    pub(crate) const SPEED: f32 = 1.0;

    /// One that was `thread` world units long when its body was made.
    pub const fn new(ends: [u32; 2], thread: f64) -> Self {
        Self { ends, thread }
    }
}

/// The changes that plastic flow has made to a shape at rest. What is not listed has none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PermanentSet {
    /// By a link's ends, in order: its length over its first.
    pub lengths: BTreeMap<[u32; 2], f32>,
    /// By three particles in a row: the length of their second difference, in world units.
    pub bows: BTreeMap<[u32; 3], f32>,
    /// By an edge's ends and then the corners opposite, each in order: the radians added to its dihedral angle.
    pub folds: BTreeMap<[u32; 4], f32>,
    /// By cell: the plastic part of its deformation gradient.
    pub cells: BTreeMap<u32, Mat3>,
}

impl PermanentSet {
    /// Gives a link the length that another has.
    pub(crate) fn copy_length(&mut self, from: [u32; 2], to: [u32; 2]) {
        if let Some(&length) = self.lengths.get(&sorted(from)) {
            self.lengths.insert(sorted(to), length);
        }
    }
}

pub(crate) fn sorted<const N: usize>(mut indices: [u32; N]) -> [u32; N] {
    indices.sort_unstable();
    indices
}

/// The directed edges of a triangle, each with the corner opposite.
pub(crate) fn sides([a, b, c]: [u32; 3]) -> [([u32; 2], u32); 3] {
    [([a, b], c), ([b, c], a), ([c, a], b)]
}

/// Each edge of some faces, once.
pub(crate) fn edges(faces: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = faces.iter().flat_map(|&face| sides(face)).map(|(edge, _)| sorted(edge)).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Each pair of faces that share an edge: its ends, then the two corners opposite.
pub(crate) fn hinges(faces: &[[u32; 3]]) -> Vec<[u32; 4]> {
    let mut wings: Vec<_> = faces.iter().flat_map(|&face| sides(face)).map(|(edge, tip)| (sorted(edge), tip)).collect();
    wings.sort_unstable();
    let pairs = wings.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    pairs.map(|pair| [pair[0].0[0], pair[0].0[1], pair[0].1, pair[1].1]).collect()
}

impl Topology {
    /// Loose particles of equal mass.
    pub fn of_particles(kind: TopologyKind, rest: Vec<Vec3>) -> Result<Self> {
        let count = check::within("particle count", rest.len(), 0..=MAX_PARTICLES)?;
        for &point in &rest {
            check::within(
                "largest coordinate",
                check::finite("particle position", point)?.abs().max_element(),
                0.0..=1e6,
            )?;
        }
        let (relative_masses, uvs) = (vec![1.0; count], vec![Vec2::ZERO; count]);
        Ok(Self { kind, rest, relative_masses, weld_roots: (0..count as u32).collect(), uvs, ..Self::default() })
    }

    pub(crate) fn len(&self) -> usize {
        self.rest.len()
    }

    /// The particles that are not welded to an earlier one, in order.
    pub(crate) fn all_weld_roots(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.len() as u32).filter(|&particle| self.weld_roots[particle as usize] == particle)
    }

    /// The weld root of a particle that a user named.
    pub(crate) fn weld_root(&self, index: usize) -> Result<u32> {
        let expected = || check::out_of_range("particle index", index, format_args!("below {}", self.len()));
        self.weld_roots.get(index).copied().ok_or_else(expected)
    }

    pub(crate) fn push(&mut self, rest: Vec3, share: f32, uv: Vec2) -> u32 {
        let index = self.len() as u32;
        self.rest.push(rest);
        self.relative_masses.push(share);
        self.weld_roots.push(index);
        self.uvs.push(uv);
        for paint in [&mut self.stiffness, &mut self.bend_stiffness] {
            paint.extend(paint.last().copied());
        }
        index
    }

    /// Adds a particle that is like another, but for its mass.
    pub(crate) fn push_copy(&mut self, like: usize, share: f32) -> u32 {
        let copy = self.push(self.rest[like], share, self.uvs[like]);
        for paint in [&mut self.stiffness, &mut self.bend_stiffness].into_iter().filter(|paint| !paint.is_empty()) {
            paint[copy as usize] = paint[like];
        }
        copy
    }

    /// The weld roots of two particles that a user has asked to join.
    pub(crate) fn ends(&self, name: &'static str, [a, b]: [usize; 2]) -> Result<[u32; 2]> {
        let ends = [self.weld_root(a)?, self.weld_root(b)?];
        if ends[0] == ends[1] {
            return Err(check::invalid(name, format_args!("both ends are on particle {}", ends[0])));
        }
        Ok(ends)
    }

    /// A checked spring between two particles that a user named. `distance` measures between their weld roots.
    pub(crate) fn spring(
        &self,
        ends: [usize; 2],
        spring: Spring,
        distance: impl Fn(usize, usize) -> f32,
    ) -> Result<([u32; 2], Spring)> {
        let ends = self.ends("spring", ends)?;
        Ok((ends, spring.fitted(distance(ends[0] as usize, ends[1] as usize))?))
    }

    pub(crate) fn at_rest<const N: usize>(&self, particles: [u32; N]) -> [Vec3; N] {
        particles.map(|particle| self.rest[particle as usize])
    }

    pub(crate) fn rest_length(&self, ends: [u32; 2]) -> f32 {
        let [a, b] = self.at_rest(ends);
        a.distance(b)
    }

    /// The length at which a link has no stress.
    pub(crate) fn relaxed_length(&self, ends: [u32; 2]) -> f32 {
        self.rest_length(ends) * self.set.lengths.get(&sorted(ends)).copied().unwrap_or(1.0)
    }

    /// The same for the second difference of three particles in a row.
    pub(crate) fn relaxed_bow(&self, row: [u32; 3]) -> f32 {
        self.set.bows.get(&row).copied().unwrap_or_else(|| bow(self.at_rest(row)))
    }

    /// A triangle by its corners' weld roots.
    pub(crate) fn face(&self, triangle: [u32; 3]) -> [u32; 3] {
        triangle.map(|corner| self.weld_roots[corner as usize])
    }

    /// The triangles by their weld roots, without those that welding collapsed or that are there twice.
    pub(crate) fn faces(&self) -> Vec<[u32; 3]> {
        let faces = self.triangles.iter().map(|&triangle| self.face(triangle));
        if self.kind != TopologyKind::Sheet {
            return faces.collect();
        }
        let mut seen = BTreeSet::new();
        faces.filter(|&[a, b, c]| a != b && b != c && c != a && seen.insert(sorted([a, b, c]))).collect()
    }

    /// Whether it encloses an area or a volume.
    pub(crate) fn is_closed(&self, is_2d: bool) -> bool {
        if is_2d || self.triangles.is_empty() || matches!(self.kind, TopologyKind::Grid(_)) {
            return !self.outline.is_empty();
        }
        let mut balance = BTreeMap::<[u32; 2], i32>::new();
        for ([a, b], _) in self.faces().into_iter().flat_map(sides) {
            *balance.entry(sorted([a, b])).or_default() += if a < b { 1 } else { -1 };
        }
        balance.values().all(|&balance| balance == 0)
    }

    /// The edges that only one triangle has.
    pub(crate) fn rim(&self) -> Vec<[u32; 2]> {
        let mut all: Vec<_> = self.faces().into_iter().flat_map(sides).map(|(edge, _)| sorted(edge)).collect();
        all.sort_unstable();
        all.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0]).collect()
    }

    /// The median length of a stretch link, if there is one.
    pub(crate) fn spacing(&self) -> Option<f32> {
        if let TopologyKind::Grid(grid) = self.kind {
            return Some(grid.spacing);
        }
        let mut lengths: Vec<_> = self.stretch.iter().map(|&ends| self.rest_length(ends)).collect();
        let middle = lengths.len() / 2;
        (!lengths.is_empty()).then(|| *lengths.select_nth_unstable_by(middle, f32::total_cmp).1)
    }
}

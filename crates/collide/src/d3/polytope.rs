//! Convex polytopes: hulls and boxes, seen alike as vertices, faces and edges.

use smallvec::SmallVec;
use tumult_core::ArrayMapExt;
use tumult_math::glam::{Vec3, Vec4, vec3};

use crate::shape::furthest;

/// A convex polygon, a segment or a point. Only a face of very many sides allocates.
pub(super) type FacePolygon = SmallVec<[Vec3; 16]>;

/// A flat side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub(super) normal: Vec3,
    pub(super) offset: f32,
    /// Where its vertices start among the polytope's loops, and how many there are.
    pub(super) corner_range: [u16; 2],
}

impl Face {
    #[inline]
    pub(super) fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// Where two faces meet. It runs along the cross product of their normals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) vertices: [u16; 2],
    pub(super) faces: [u16; 2],
    /// The secant of half the angle between the faces' normals.
    pub(super) secant: f32,
}

/// The X, Y and Z of four vertices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quad([Vec4; 3]);

impl Quad {
    /// Of up to four. The last fills the rest.
    #[inline(always)]
    pub(super) fn new(vertices: &[Vec3]) -> Self {
        Self(std::array::from_fn(|axis| {
            Vec4::from(std::array::from_fn(|lane| vertices[lane.min(vertices.len() - 1)][axis]))
        }))
    }

    #[inline(always)]
    pub(super) fn along(&self, direction: Vec3) -> Vec4 {
        self.0[0] * direction.x + self.0[1] * direction.y + self.0[2] * direction.z
    }
}

/// A convex solid with flat sides.
#[derive(Clone, Copy)]
pub(super) struct Polytope<'a> {
    pub(super) vertices: &'a [Vec3],
    pub(super) quads: &'a [Quad],
    pub(super) faces: &'a [Face],
    pub(super) edges: &'a [Edge],
    /// The vertices of each face in turn, anticlockwise from outside.
    pub(super) loops: &'a [u16],
    /// A ball of this radius fits inside wherever its centre is between the two `inner_centers`.
    pub(super) inner_radius: f32,
    pub(super) inner_centers: [Vec3; 2],
}

/// Vertex `i` of a box is on the positive side of X, Y and Z as bits 0, 1 and 2 of `i` say.
const BOX_LOOPS: [u16; 24] = [1, 3, 7, 5, 2, 6, 7, 3, 4, 5, 7, 6, 0, 4, 6, 2, 0, 1, 5, 4, 0, 2, 3, 1];
const BOX_NORMALS: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
const BOX_EDGES: [Edge; 12] = {
    const fn edge(vertices: [u16; 2], faces: [u16; 2]) -> Edge {
        Edge { vertices, faces, secant: std::f32::consts::SQRT_2 }
    }
    [
        edge([0, 1], [4, 5]),
        edge([2, 3], [5, 1]),
        edge([6, 7], [1, 2]),
        edge([4, 5], [2, 4]),
        edge([0, 2], [5, 3]),
        edge([1, 3], [0, 5]),
        edge([5, 7], [2, 0]),
        edge([4, 6], [3, 2]),
        edge([0, 4], [3, 4]),
        edge([1, 5], [4, 0]),
        edge([3, 7], [0, 1]),
        edge([2, 6], [1, 3]),
    ]
};

/// The vertices and faces of a box, which are made on the stack when they are needed.
pub(super) struct BoxPolytope {
    half: Vec3,
    vertices: [Vec3; 8],
    quads: [Quad; 2],
    faces: [Face; 6],
}

impl BoxPolytope {
    #[inline(always)]
    pub(super) fn new(half: Vec3) -> Self {
        let side = |index: usize, bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
        let vertices: [Vec3; 8] = std::array::from_fn(|i| half * vec3(side(i, 1), side(i, 2), side(i, 4)));
        let faces = std::array::from_fn(|i| Face {
            normal: BOX_NORMALS[i],
            offset: half[i % 3],
            corner_range: [4 * i as u16, 4],
        });
        Self { half, vertices, quads: [Quad::new(&vertices[..4]), Quad::new(&vertices[4..])], faces }
    }

    #[inline(always)]
    pub(super) fn polytope(&self) -> Polytope<'_> {
        let inner_radius = self.half.min_element();
        let inner_centers = [inner_radius - self.half, self.half - inner_radius];
        Polytope {
            vertices: &self.vertices,
            quads: &self.quads,
            faces: &self.faces,
            edges: &BOX_EDGES,
            loops: &BOX_LOOPS,
            inner_radius,
            inner_centers,
        }
    }
}

impl Polytope<'_> {
    /// The centre of the inner ball that is nearest to `point`.
    #[inline]
    pub(super) fn inner_center_near(&self, point: Vec3) -> Vec3 {
        point.max(self.inner_centers[0]).min(self.inner_centers[1])
    }

    /// The least that any vertex reaches along `direction`.
    #[inline]
    pub(super) fn lowest(&self, direction: Vec3) -> f32 {
        self.quads.iter().fold(Vec4::INFINITY, |lowest, quad| lowest.min(quad.along(direction))).min_element()
    }

    /// The same, and a vertex that does.
    #[inline]
    pub(super) fn lowest_vertex(&self, direction: Vec3) -> (f32, Vec3) {
        let (mut lowest, mut places, mut place) = (Vec4::INFINITY, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
        for quad in self.quads {
            let along = quad.along(direction);
            (places, lowest, place) =
                (Vec4::select(along.cmplt(lowest), place, places), lowest.min(along), place + 4.0);
        }
        let least = lowest.min_element();
        let first = Vec4::select(lowest.cmpeq(Vec4::splat(least)), places, Vec4::INFINITY).min_element();
        (least, self.vertices[(first as usize).min(self.vertices.len() - 1)])
    }

    #[inline]
    pub(super) fn ends(&self, edge: &Edge) -> [Vec3; 2] {
        edge.vertices.each(|index| self.vertices[usize::from(index)])
    }

    #[inline]
    pub(super) fn normals(&self, edge: &Edge) -> [Vec3; 2] {
        edge.faces.each(|index| self.faces[usize::from(index)].normal)
    }

    /// Of the two faces at an edge, the one that points more nearly along `direction`.
    #[inline]
    pub(super) fn face_beside(&self, edge: &Edge, direction: Vec3) -> &Face {
        let [first, second] = edge.faces.each(|index| &self.faces[usize::from(index)]);
        if first.normal.dot(direction) >= second.normal.dot(direction) { first } else { second }
    }

    /// The corners of a face, each passed through `map`.
    #[inline]
    pub(super) fn outline(&self, face: &Face, map: impl Fn(Vec3) -> Vec3) -> FacePolygon {
        let corners = &self.loops[usize::from(face.corner_range[0])..][..usize::from(face.corner_range[1])];
        corners.iter().map(|&index| map(self.vertices[usize::from(index)])).collect()
    }

    /// Of the faces at the furthest vertex along `direction`, the one that points most nearly that way.
    #[inline]
    pub(super) fn face_toward(&self, direction: Vec3) -> &Face {
        let tip = furthest(self.vertices, direction);
        let tolerance = 1e-3 * self.inner_radius + 1e-6 * tip.abs().max_element();
        let (mut best, mut highest) = (0, f32::NEG_INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            let score = face.normal.dot(direction) - if face.height(tip) < -tolerance { 2.0 } else { 0.0 };
            best = std::hint::select_unpredictable(score > highest, index, best);
            highest = if score > highest { score } else { highest };
        }
        &self.faces[best]
    }
}

//! Convex polytopes: hulls and boxes, seen alike as vertices, faces and edges.

use smallvec::SmallVec;
use tumult_core::ArrayMapExt;
use tumult_math::glam::{Vec3, Vec4, vec3};
use tumult_math::simd::{LANES, Lanes, Lanes3, Pack, Simd, Wide, Wide3};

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
}

/// The planes of eight faces. The last fills the rest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FaceLanes {
    pub(super) normal: Lanes3,
    pub(super) offset: Lanes,
    /// The secant of half the greatest angle between a face's normal and a neighbour's.
    pub(super) secant: Lanes,
}

impl FaceLanes {
    pub(super) fn of(faces: &[Face], edges: &[Edge]) -> Box<[Self]> {
        let mut all = vec![Self::default(); faces.len().div_ceil(LANES)];
        for place in 0..all.len() * LANES {
            let (face, lanes) = (faces[place.min(faces.len() - 1)], &mut all[place / LANES]);
            face.normal.set(&mut lanes.normal, place);
            face.offset.set(&mut lanes.offset, place);
        }
        for sides in edges.iter().map(|edge| edge.faces.each(usize::from)) {
            let secant = 2.0 / (faces[sides[0]].normal + faces[sides[1]].normal).length();
            for face in sides {
                let greatest = &mut all[face / LANES].secant.0[face % LANES];
                *greatest = greatest.max(secant);
            }
        }
        all.into()
    }

    #[inline(always)]
    pub(super) fn heights<L: Simd>(&self, simd: L, point: Vec3) -> Wide<L> {
        self.normal.load(simd).dot(Wide3::splat(simd, point)) - self.offset.load(simd)
    }

    /// The normals and offsets of the first four and the last four, for code that has no SIMD level.
    #[inline(always)]
    fn halves(&self) -> [(Quad, Vec4); 2] {
        [0, 4].each(|first| {
            let four = |lanes: &Lanes| Vec4::from_slice(&lanes.0[first..]);
            (Quad(self.normal.0.each_ref().each(four)), four(&self.offset))
        })
    }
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
    pub(super) face_lanes: &'a [FaceLanes],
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
        Edge { vertices, faces }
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
    face_lanes: FaceLanes,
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
        let lanes = |of: fn(&Face) -> f32| Lanes(std::array::from_fn(|lane| of(&faces[lane.min(5)])));
        let face_lanes = FaceLanes {
            normal: Lanes3([lanes(|face| face.normal.x), lanes(|face| face.normal.y), lanes(|face| face.normal.z)]),
            offset: lanes(|face| face.offset),
            secant: Lanes([std::f32::consts::SQRT_2; LANES]),
        };
        Self { half, vertices, quads: [Quad::new(&vertices[..4]), Quad::new(&vertices[4..])], faces, face_lanes }
    }

    #[inline(always)]
    pub(super) fn polytope(&self) -> Polytope<'_> {
        let inner_radius = self.half.min_element();
        let inner_centers = [inner_radius - self.half, self.half - inner_radius];
        Polytope {
            vertices: &self.vertices,
            quads: &self.quads,
            faces: &self.faces,
            face_lanes: std::slice::from_ref(&self.face_lanes),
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
        let mut lowest = Least::default();
        self.quads.iter().for_each(|quad| lowest.offer(quad.along(direction)));
        let (least, place) = lowest.first();
        (least, self.vertices[place.min(self.vertices.len() - 1)])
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
    #[inline(always)]
    pub(super) fn outline(&self, face: &Face, map: impl Fn(Vec3) -> Vec3) -> FacePolygon {
        let corners = &self.loops[usize::from(face.corner_range[0])..][..usize::from(face.corner_range[1])];
        let mut outline = FacePolygon::new();
        corners.iter().for_each(|&index| outline.push(map(self.vertices[usize::from(index)])));
        outline
    }

    /// Of the faces at the furthest vertex along `direction`, the one that points most nearly that way.
    #[inline]
    pub(super) fn face_toward(&self, direction: Vec3) -> &Face {
        let tip = self.lowest_vertex(-direction).1;
        let tolerance = Vec4::splat(1e-3 * self.inner_radius + 1e-6 * tip.abs().max_element());
        let mut best = Least::default();
        for lanes in self.face_lanes {
            for (normals, offsets) in lanes.halves() {
                let is_elsewhere = (normals.along(tip) - offsets).cmplt(-tolerance);
                best.offer(Vec4::select(is_elsewhere, Vec4::splat(2.0), Vec4::ZERO) - normals.along(direction));
            }
        }
        &self.faces[best.first().1.min(self.faces.len() - 1)]
    }
}

/// The least of some values, which come four at a time.
struct Least {
    values: Vec4,
    places: Vec4,
    next_places: Vec4,
}

impl Default for Least {
    #[inline(always)]
    fn default() -> Self {
        Self { values: Vec4::INFINITY, places: Vec4::ZERO, next_places: Vec4::new(0.0, 1.0, 2.0, 3.0) }
    }
}

impl Least {
    #[inline(always)]
    fn offer(&mut self, values: Vec4) {
        self.places = Vec4::select(values.cmplt(self.values), self.next_places, self.places);
        (self.values, self.next_places) = (self.values.min(values), self.next_places + 4.0);
    }

    /// It, and the first place that has it.
    #[inline(always)]
    fn first(&self) -> (f32, usize) {
        let least = self.values.min_element();
        let place = Vec4::select(self.values.cmpeq(Vec4::splat(least)), self.places, Vec4::INFINITY).min_element();
        (least, place as u32 as usize)
    }
}

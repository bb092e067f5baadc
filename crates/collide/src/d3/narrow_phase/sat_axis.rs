//! Finds the axis with the widest gap between two polytopes, eight faces or edges at a time.
//!
//! That axis is a face normal of the Minkowski difference: a face normal of either polytope, or the cross product of an edge
//! of each. On the Gauss map an edge is the arc between its faces' normals, and two edges make such a face only if their arcs
//! cross, which takes three sign tests. The gap is then that between the edges themselves (Gregorius, "The Separating Axis
//! Test between Convex Polyhedra", GDC 2013).
//!
//! A ball inside each solid prunes the other's features. A face's gap is at most the height of the ball's centre over it, less
//! the ball's radius. An edge's axis lies between its faces' normals, so the centre's height along it is at most the greater of
//! those two heights, times the secant of half the angle between them. The same holds for any point of the other solid, and its
//! deepest vertex so far prunes most where the solids are long or flat.

use smallvec::SmallVec;
use tumult_math::glam::{Mat3, Vec3};
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Quad, Simd, Wide, Wide3, from_quads, lanes_in};
use tumult_math::{D3, Vector};

use super::transform::Transform;
use crate::d3::polytope::{Edge, Face, Polytope};
use crate::narrow_phase::CollideSettings;

/// Edges at an angle with a smaller sine give no usable axis. The faces beside them give one instead.
pub(super) const PARALLEL: f32 = 0.005;
/// Up to this many vertices, to try all on every face takes less time than to prune.
const FEW_VERTICES: usize = 32;

/// The axis with the widest gap, or the first that is found with a gap over the settings' greatest distance.
pub(super) enum SeparatingAxis<'a> {
    /// A face of the first solid or of the second.
    Face { side: usize, face: &'a Face, gap: f32 },
    /// In the first solid's axes.
    Edges { edges: [&'a Edge; 2], normal: Vec3, gap: f32 },
}

pub(super) struct AxisSearch<'a, 'b> {
    pub(super) solids: [&'a Polytope<'a>; 2],
    /// Into the coordinates of each solid, from the other's.
    pub(super) to: [&'b Transform; 2],
    pub(super) settings: &'b CollideSettings<D3>,
}

impl<'a> Kernel for AxisSearch<'a, '_> {
    type Output = SeparatingAxis<'a>;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> SeparatingAxis<'a> {
        let Self { solids: [a, b], to: [to_a, to_b], settings } = self;
        let side_a = SatSide::new(a, b, [to_b, to_a]);
        let (gap_a, face_a) = side_a.best_face(simd, settings.max_distance);
        if gap_a > settings.max_distance {
            return SeparatingAxis::Face { side: 0, face: face_a, gap: gap_a };
        }
        let side_b = SatSide::new(b, a, [to_a, to_b]);
        let (gap_b, face_b) = side_b.best_face(simd, settings.max_distance);

        let face_gap = gap_a.upper(gap_b);
        if face_gap <= settings.max_distance {
            let (floor, mut edges) = (face_gap + 5.0 * settings.axis_tolerance(), [EdgeList::new(), EdgeList::new()]);
            side_a.list_edges(simd, face_a, floor, &mut edges[0]);
            side_b.list_edges(simd, face_b, floor, &mut edges[1]);
            if let Some(edges @ [edge_a, edge_b]) = best_edges(simd, [a, b], [&edges[0], &edges[1]], to_a, floor)
                && let (ends_a, ends_b) = (a.ends(edge_a), b.ends(edge_b))
                && let Some(normal) =
                    edge_axis(ends_a[1] - ends_a[0], to_a.rotation * (ends_b[1] - ends_b[0]), a.normals(edge_a))
            {
                // Measured again on all vertices, because a merged face's edges stray a little from its plane.
                let gap = b.lowest(to_b.rotation * normal) + normal.dot(to_a.translation) + a.lowest(-normal);
                if gap > face_gap {
                    return SeparatingAxis::Edges { edges, normal, gap };
                }
            }
        }
        if gap_b > gap_a + settings.axis_tolerance() {
            SeparatingAxis::Face { side: 1, face: face_b, gap: gap_b }
        } else {
            SeparatingAxis::Face { side: 0, face: face_a, gap: gap_a }
        }
    }
}

/// The places of some edges.
type EdgeList = SmallVec<[u16; 128]>;

/// One solid's view of the other.
struct SatSide<'a, 'b> {
    own: &'a Polytope<'a>,
    other: &'a Polytope<'a>,
    to_other: &'b Transform,
    from_other: &'b Transform,
}

impl<'a, 'b> SatSide<'a, 'b> {
    #[inline(always)]
    fn new(own: &'a Polytope, other: &'a Polytope, [to_other, from_other]: [&'b Transform; 2]) -> Self {
        Self { own, other, to_other, from_other }
    }

    /// That of the other's inner ball.
    #[inline(always)]
    fn center(&self) -> Vec3 {
        let own_center = self.own.inner_center_near(self.from_other.translation);
        self.from_other.point(self.other.inner_center_near(self.to_other.point(own_center)))
    }

    /// The gap over a face, and the other's lowest vertex there.
    #[inline(always)]
    fn gap(&self, face: &Face) -> (f32, Vec3) {
        let normal = self.to_other.rotation * face.normal;
        let (lowest, vertex) = self.other.lowest_vertex(normal);
        (lowest - normal.dot(self.to_other.translation) - face.offset, self.from_other.point(vertex))
    }

    #[inline(always)]
    fn face(&self, place: usize) -> &'a Face {
        &self.own.faces[place.min(self.own.faces.len() - 1)]
    }

    /// The face with the widest gap, or one whose gap is over `enough`.
    #[inline(always)]
    fn best_face<L: Simd>(&self, simd: L, enough: f32) -> (f32, &'a Face) {
        let mut best = Greatest::new(simd);
        if self.other.vertices.len() <= FEW_VERTICES {
            for faces in self.own.face_lanes {
                let normals = turned(&self.to_other.rotation, faces.normal.load(simd));
                let mut lowest = Wide::splat(simd, f32::INFINITY);
                for &vertex in self.other.vertices {
                    lowest = lowest.min(normals.dot(Wide3::splat(simd, vertex)));
                }
                best.offer(
                    lowest - normals.dot(Wide3::splat(simd, self.to_other.translation)) - faces.offset.load(simd),
                );
            }
            let (gap, place) = best.first();
            return (gap, self.face(place));
        }

        let center = self.center();
        for faces in self.own.face_lanes {
            best.offer(faces.heights(simd, center));
        }
        let mut best = self.face(best.first().1);
        let (mut widest, mut lowest) = self.gap(best);
        for (batch, faces) in self.own.face_lanes.iter().enumerate() {
            if widest > enough {
                break;
            }
            let bounds = (faces.heights(simd, center) - self.other.inner_radius).min(faces.heights(simd, lowest));
            for lane in lanes_in(bounds.gt(widest).bits()) {
                let face = self.face(batch * LANES + lane);
                let (gap, vertex) = self.gap(face);
                if gap > widest {
                    (best, widest, lowest) = (face, gap, vertex);
                }
            }
        }
        (widest, best)
    }

    /// Lists the edges whose gap could be over `floor`, given the `best` face.
    #[inline(always)]
    fn list_edges<L: Simd>(&self, simd: L, best: &Face, floor: f32, edges: &mut EdgeList) {
        // A face has a bit for each of the two points that is high enough over it. An edge needs both from its faces.
        const MARKS: [f32; 4] = [f32::from_bits(0), f32::from_bits(1), f32::from_bits(2), f32::from_bits(3)];
        let (center, lowest, mut marks) = (self.center(), self.gap(best).1, SmallVec::<[[f32; LANES]; 8]>::new());
        for faces in self.own.face_lanes {
            let (of_ball, of_vertex, secant) =
                (faces.heights(simd, center), faces.heights(simd, lowest), faces.secant.load(simd));
            let by_ball = (of_ball.max(of_ball * secant) - self.other.inner_radius).gt(floor);
            let by_vertex = of_vertex.max(of_vertex * secant).gt(floor);
            let mark = by_ball.select(by_vertex.select(MARKS[3], MARKS[1]), by_vertex.select(MARKS[2], MARKS[0]));
            marks.push(mark.to_array());
        }
        let marks = marks.as_flattened();
        for (chunk, first) in self.own.edges.chunks(64).zip((0..).step_by(64)) {
            let mut kept = 0_u64;
            for Edge { faces: [left, right], .. } in chunk.iter().rev() {
                kept = 2 * kept
                    + u64::from(marks[usize::from(*left)].to_bits() | marks[usize::from(*right)].to_bits() == 3);
            }
            while kept != 0 {
                edges.push(first + kept.trailing_zeros() as u16);
                kept &= kept - 1;
            }
        }
    }
}

/// The greatest of some values, which come eight at a time.
struct Greatest<L: Simd> {
    values: Wide<L>,
    places: Wide<L>,
    next_places: Wide<L>,
}

impl<L: Simd> Greatest<L> {
    #[inline(always)]
    fn new(simd: L) -> Self {
        let places = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).load(simd);
        Self { values: Wide::splat(simd, f32::NEG_INFINITY), places, next_places: places }
    }

    #[inline(always)]
    fn offer(&mut self, values: Wide<L>) {
        let is_greater = values.gt(self.values);
        (self.values, self.places) =
            (is_greater.select(values, self.values), is_greater.select(self.next_places, self.places));
        self.next_places = self.next_places + LANES as f32;
    }

    /// It, and the first place that has it.
    #[inline(always)]
    fn first(&self) -> (f32, usize) {
        let greatest = -(-self.values).least();
        (greatest, self.values.eq(greatest).select(self.places, f32::INFINITY).least() as u32 as usize)
    }
}

#[inline(always)]
fn turned<L: Simd>(rotation: &Mat3, vectors: Wide3<L>) -> Wide3<L> {
    let simd = vectors.x.simd();
    Wide3::splat(simd, rotation.x_axis) * vectors.x
        + Wide3::splat(simd, rotation.y_axis) * vectors.y
        + Wide3::splat(simd, rotation.z_axis) * vectors.z
}

/// Eight edges.
#[derive(Clone, Copy)]
struct WideEdges<L: Simd> {
    start: Wide3<L>,
    along: Wide3<L>,
    normals: [Wide3<L>; 2],
}

impl<L: Simd> WideEdges<L> {
    /// Those at up to eight `places`. The last fills the rest.
    #[inline(always)]
    fn gather(simd: L, solid: &Polytope, places: &[u16]) -> Self {
        #[inline(always)]
        fn vectors<L: Simd>(simd: L, quads: [Quad; LANES]) -> Wide3<L> {
            let [x, y, z, _] = from_quads(simd, quads);
            Wide3 { x, y, z }
        }
        let mut quads = [[[0.0; 4]; LANES]; 4];
        for lane in 0..LANES {
            let edge = &solid.edges[usize::from(places[lane.min(places.len() - 1)])];
            for side in 0..2 {
                let face = &solid.faces[usize::from(edge.faces[side])];
                quads[side][lane] = solid.vertices[usize::from(edge.vertices[side])].extend(0.0).to_array();
                quads[2 + side][lane] = face.normal.extend(face.offset).to_array();
            }
        }
        let start = vectors(simd, quads[0]);
        Self {
            start,
            along: vectors(simd, quads[1]) - start,
            normals: [vectors(simd, quads[2]), vectors(simd, quads[3])],
        }
    }

    /// The gap along the axis across each and `other`, or minus infinity where that is no face of the Minkowski difference.
    #[inline(always)]
    fn gaps(&self, other: &Self) -> Wide<L> {
        let on_own = [other.normals[0].dot(self.along), other.normals[1].dot(self.along)];
        let on_other = [self.normals[0].dot(other.along), self.normals[1].dot(other.along)];
        let arcs_cross =
            (on_own[0] * on_own[1]).lt(0.0) & (on_other[0] * on_other[1]).lt(0.0) & (on_own[0] * on_other[1]).lt(0.0);
        let axis = self.along.cross(other.along);
        let square = axis.dot(axis);
        let is_sound = square.gt(self.along.dot(self.along) * (PARALLEL * PARALLEL) * other.along.dot(other.along));
        let gaps =
            axis.dot(other.start - self.start) / square.sqrt().copysign(axis.dot(self.normals[0] + self.normals[1]));
        (arcs_cross & is_sound).select(gaps, f32::NEG_INFINITY)
    }
}

/// Of the edges at these `places` in each solid, the two with the widest gap, if that is over `floor`.
#[inline(always)]
fn best_edges<'a, L: Simd>(
    simd: L,
    [a, b]: [&'a Polytope; 2],
    places: [&[u16]; 2],
    to_a: &Transform,
    mut floor: f32,
) -> Option<[&'a Edge; 2]> {
    let mut best = None;
    for of_b in places[1].chunks(LANES) {
        let (edges, mut moved) = (WideEdges::gather(simd, b, of_b), [Lanes3::default(); 4]);
        moved[0].store(turned(&to_a.rotation, edges.start) + Wide3::splat(simd, to_a.translation));
        moved[1].store(turned(&to_a.rotation, edges.along));
        moved[2].store(turned(&to_a.rotation, edges.normals[0]));
        moved[3].store(turned(&to_a.rotation, edges.normals[1]));
        for of_a in places[0].chunks(LANES) {
            let (edges, mut widest) = (WideEdges::gather(simd, a, of_a), Greatest::new(simd));
            for lane in 0..of_b.len() {
                let [start, along, left, right] = <[Vec3; 4]>::get(&moved, lane);
                let normals = [Wide3::splat(simd, left), Wide3::splat(simd, right)];
                let (start, along) = (Wide3::splat(simd, start), Wide3::splat(simd, along));
                widest.offer(edges.gaps(&WideEdges { start, along, normals }));
            }
            if widest.values.gt(floor).any() {
                let place;
                (floor, place) = widest.first();
                best = Some([&a.edges[usize::from(of_a[place % LANES])], &b.edges[usize::from(of_b[place / LANES])]]);
            }
        }
    }
    best
}

/// The unit axis across two edges, pointing out of the solid whose faces at the first have these `normals`.
#[inline]
pub(super) fn edge_axis(along: Vec3, other: Vec3, normals: [Vec3; 2]) -> Option<Vec3> {
    let axis = along.cross(other);
    let is_sound = axis.length_squared() > PARALLEL * PARALLEL * along.length_squared() * other.length_squared();
    is_sound.then(|| axis * (axis.dot(normals[0] + normals[1]).signum() / axis.length()))
}

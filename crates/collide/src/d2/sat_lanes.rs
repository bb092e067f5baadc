//! Collides eight pairs of small rounded polygons at once, one in each SIMD lane, as `sat.rs` and `toi.rs` would.
//!
//! It takes the usual cases, and says which lanes those are. The rest are for those files: what must be followed through the
//! step, has no clear normal, or has many vertices. No lane's result depends on another's.

use arrayvec::ArrayVec;
use tumult_math::glam::Vec2;
use tumult_math::simd::{LANES, Lanes, Mask, Quad, Simd, Wide, Wide2, from_quads};

use super::piece::Piece2;
use super::sat::ON_FACE;
use crate::narrow_phase::AXIS_TOLERANCE;
use crate::toi::{CLOSED, LOOK_AHEAD};

const MOST_VERTICES: usize = 8;

/// Eight pairs of pieces on two bodies, each as seen from the centre of its first body.
#[derive(Clone, Copy)]
pub struct WidePairs<L: Simd> {
    /// The position and the X axis of each piece on its own body.
    pub offsets: [[Wide2<L>; 2]; 2],
    /// Where the second body's centre is.
    pub position: Wide2<L>,
    /// Its X axis.
    pub rotation: Wide2<L>,
    /// How far it will move in the step.
    pub translation: Wide2<L>,
    /// How far it will turn.
    pub turn: Wide<L>,
    /// How far the first will turn in the world, unless it is a circle.
    pub own_turn: Wide<L>,
    /// How far the second's core reaches from its body's centre.
    pub max_extent: Wide<L>,
    /// Features closer than this count as one.
    pub slop: Wide<L>,
    /// An overlap in passing that is shallower than this is no touch.
    pub graze: Wide<L>,
    /// Pieces closer than this are in contact.
    pub contact_distance: f32,
}

/// Eight contact manifolds.
#[derive(Clone, Copy)]
pub struct WideManifold<L: Simd> {
    /// From the first piece to the second.
    pub normal: Wide2<L>,
    /// The gap along that.
    pub distance: Wide<L>,
    /// Where the second point is in use. Elsewhere it is zero.
    pub has_two: Mask<L>,
    /// Each point's ends, in each body's own coordinates.
    pub points: [[Wide2<L>; 2]; 2],
    /// The lanes that are in contact, and for which this is the manifold of the coming step.
    pub touching: u8,
    /// The lanes that stay apart through the step.
    pub apart: u8,
}

/// Eight polygons. Each goes round again until it has as many vertices as the largest, and one more.
struct Polygons<L: Simd> {
    /// Each vertex, and the normal of the edge that starts there.
    corners: ArrayVec<[Wide2<L>; 2], { MOST_VERTICES + 1 }>,
    radius: Wide<L>,
    is_circle: Mask<L>,
}

/// An edge of each of eight polygons.
#[derive(Clone, Copy)]
struct Edges<L: Simd> {
    ends: [Wide2<L>; 2],
    normal: Wide2<L>,
}

impl<L: Simd> Edges<L> {
    #[inline(always)]
    fn or_else(self, mask: Mask<L>, other: Self) -> Self {
        let ends = [self.ends[0].or_else(mask, other.ends[0]), self.ends[1].or_else(mask, other.ends[1])];
        Self { ends, normal: self.normal.or_else(mask, other.normal) }
    }

    /// How far along each the point nearest to `point` is, before that is limited to the ends.
    #[inline(always)]
    fn fraction(self, point: Wide2<L>) -> Wide<L> {
        let along = self.ends[1] - self.ends[0];
        (point - self.ends[0]).dot(along) * along.dot(along).recip_or_zero()
    }

    #[inline(always)]
    fn at(self, fraction: Wide<L>) -> Wide2<L> {
        self.ends[0] + (self.ends[1] - self.ends[0]) * fraction.max(0.0).min(1.0)
    }

    /// The closest points of each and the `other`, as in `segment.rs`.
    #[inline(always)]
    fn nearest(self, other: Self) -> [Wide2<L>; 2] {
        let (own, along) = (self.ends[1] - self.ends[0], other.ends[1] - other.ends[0]);
        let across = own - along * (own.dot(along) * along.dot(along).recip_or_zero());
        let not_parallel = across.dot(across).gt(own.dot(own) * 1e-10);
        let on_lines = not_parallel.select((other.ends[0] - self.ends[0]).dot(across) / across.dot(across), 0.5);
        let on_other = other.at(other.fraction(self.at(on_lines)));
        [self.at(self.fraction(on_other)), on_other]
    }
}

impl<L: Simd> Polygons<L> {
    #[inline(always)]
    fn empty(simd: L) -> Self {
        let radius = Wide::splat(simd, 0.0);
        Self { corners: ArrayVec::new(), radius, is_circle: radius.eq(0.0) }
    }

    /// Reads one `side` of the pairs, and puts it at a position and a rotation. `quads` is room to work in.
    #[inline(always)]
    fn gather(
        &mut self,
        (pairs, side): (&[(usize, [Piece2; 2])], usize),
        [position, rotation]: [Wide2<L>; 2],
        quads: &mut [[Quad; LANES]; MOST_VERTICES + 1],
    ) {
        let (simd, pieces) = (position.x.simd(), || pairs.iter().map(|(lane, pieces)| (lane % LANES, &pieces[side])));
        let count = pieces().fold(1, |most, (_, piece)| piece.vertices.len().max(most)).min(MOST_VERTICES);
        let (mut radii, mut circles) = (Lanes::default(), 0);
        for (lane, piece) in pieces() {
            (radii.0[lane], circles) = (piece.radius, circles | u8::from(piece.vertices.len() == 1) << lane);
            // A circle has no normal, and none is used.
            let normals = std::hint::select_unpredictable(piece.normals.is_empty(), piece.vertices, piece.normals);
            let mut index = 0;
            for quads in &mut quads[..=count] {
                let (vertex, normal) = (piece.vertices[index], normals[index]);
                quads[lane] = [vertex.x, vertex.y, normal.x, normal.y];
                index = std::hint::select_unpredictable(index + 1 == piece.vertices.len(), 0, index + 1);
            }
        }
        for &quads in &quads[..=count] {
            let [x, y, normal_x, normal_y] = from_quads(simd, quads);
            self.corners.push([
                position + rotation.rotate(Wide2 { x, y }),
                rotation.rotate(Wide2 { x: normal_x, y: normal_y }),
            ]);
        }
        (self.radius, self.is_circle) = (radii.load(simd), Mask::from_bits(simd, circles));
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> Edges<L> {
        Edges { ends: [self.corners[index][0], self.corners[index + 1][0]], normal: self.corners[index][1] }
    }

    /// The least that any vertex reaches along `direction`.
    #[inline(always)]
    fn lowest(&self, direction: Wide2<L>) -> Wide<L> {
        let mut lowest = Wide::splat(direction.x.simd(), f32::INFINITY);
        for &[vertex, _] in &self.corners[1..] {
            lowest = lowest.min(direction.dot(vertex));
        }
        lowest
    }

    /// The edge that the `other` is furthest in front of, and how far. That is minus infinity for a circle.
    #[inline(always)]
    fn max_separation(&self, other: &Self) -> (Edges<L>, Wide<L>) {
        let (mut best, mut widest) = (self.edge(0), Wide::splat(self.radius.simd(), f32::NEG_INFINITY));
        for index in 0..self.corners.len() - 1 {
            let edge = self.edge(index);
            let gap = other.lowest(edge.normal) - edge.normal.dot(edge.ends[0]);
            (best, widest) = (edge.or_else(gap.gt(widest), best), widest.max(gap));
        }
        (best, self.is_circle.select(f32::NEG_INFINITY, widest))
    }

    /// The edge that most nearly faces against `normal`.
    #[inline(always)]
    fn incident_edge(&self, normal: Wide2<L>) -> Edges<L> {
        let (mut best, mut least) = (self.edge(0), normal.dot(self.corners[0][1]));
        for index in 1..self.corners.len() - 1 {
            let facing = normal.dot(self.corners[index][1]);
            (best, least) = (self.edge(index).or_else(facing.lt(least), best), least.min(facing));
        }
        best
    }
}

impl Piece2<'_> {
    /// Whether it can be in [`WidePairs`].
    #[inline]
    pub fn fits_in_lane(&self) -> bool {
        self.vertices.len() <= MOST_VERTICES && self.ghost_vertices.is_none()
    }
}

impl<L: Simd> WidePairs<L> {
    /// Collides the `pieces`, each pair of which comes after its lane.
    #[inline(always)]
    pub fn collide(&self, pieces: &[(usize, [Piece2; 2])]) -> WideManifold<L> {
        let (simd, tolerance) = (self.slop.simd(), self.slop * AXIS_TOLERANCE);
        let (mut a, mut b) = (Polygons::empty(simd), Polygons::empty(simd));
        let quads = &mut [[[0.0; 4]; LANES]; MOST_VERTICES + 1];
        // All is measured from the second body's centre, where the numbers are small.
        let [[origin_a, axis_a], [origin_b, axis_b]] = self.offsets;
        a.gather((pieces, 0), [origin_a - self.position, axis_a], quads);
        b.gather((pieces, 1), [self.rotation.rotate(origin_b), self.rotation.rotate(axis_b)], quads);
        let ((face_a, height_a), (face_b, height_b)) = (a.max_separation(&b), b.max_separation(&a));
        let (is_flipped, radii) = (height_b.gt(height_a + tolerance), a.radius + b.radius);
        let (face, height) = (face_b.or_else(is_flipped, face_a), is_flipped.select(height_b, height_a));
        let incident = a.incident_edge(face.normal).or_else(is_flipped, b.incident_edge(face.normal));

        let angular_travel = self.turn.abs() * self.max_extent;
        let limit = self.translation.length() + angular_travel + self.contact_distance + radii;
        let has_circle = a.is_circle | b.is_circle;
        let mut found = Found::on_face((face, height), incident, (limit, has_circle));
        if radii.gt(0.0).any() {
            // The nearest end of a capsule may have been cut off.
            let is_whole = radii.eq(0.0) | found.lowest.lt(height.max(0.0) + self.slop * 0.2);
            let (nearest, fraction) = (face.nearest(incident), face.fraction(incident.ends[0]));
            let length = (nearest[1] - nearest[0]).length();
            let axis = (nearest[1] - nearest[0]) * length.recip_or_zero();
            let by_circle = (a.is_circle & b.is_circle) | (height.gt(0.0) & (fraction.lt(0.0) | fraction.gt(1.0)));
            let by_others = radii.gt(0.0) & height.gt(-tolerance) & axis.dot(face.normal).lt(ON_FACE);
            let is_on_corner = (has_circle & by_circle) | (!has_circle & by_others & length.gt(tolerance));
            let toward_b = (-axis).or_else(is_flipped, axis);
            found = Found {
                normal: axis.or_else(is_on_corner, found.normal),
                height: is_on_corner.select(b.lowest(toward_b) + a.lowest(-toward_b), found.height),
                points: [
                    [
                        nearest[0].or_else(is_on_corner, found.points[0][0]),
                        nearest[1].or_else(is_on_corner, found.points[0][1]),
                    ],
                    found.points[1],
                ],
                has: [
                    (is_on_corner & length.gt(tolerance)) | (!is_on_corner & found.has[0] & is_whole),
                    found.has[1] & !is_on_corner,
                ],
                ..found
            };
        }

        let (normal, distance) = ((-found.normal).or_else(is_flipped, found.normal), found.height - radii);
        let (approach, swerve) = (-self.translation.dot(normal), self.own_turn.abs() * self.translation.length());
        let (zero, mut closes) = (Wide2::splat(simd, Vec2::ZERO), radii.lt(0.0));
        let mut points = [[zero; 2]; 2];
        for (index, [on_face, on_incident]) in found.points.into_iter().enumerate() {
            let (on_a, on_b) = (on_incident.or_else(is_flipped, on_face), on_face.or_else(is_flipped, on_incident));
            let (gap, approach) = (normal.dot(on_b - on_a) - radii, approach - on_b.cross(normal) * self.turn);
            let least = gap.lt(self.graze * CLOSED).select(self.graze, gap * LOOK_AHEAD.recip());
            closes = closes | (found.has[index] & approach.gt(least));
            points[index] = [
                origin_a.or_else(a.is_circle, on_a + self.position).or_else(found.has[index], zero),
                origin_b.or_else(b.is_circle, self.rotation.unrotate(on_b)).or_else(found.has[index], zero),
            ];
        }
        let nears = (approach * LOOK_AHEAD + swerve).gt(distance.max(self.graze * CLOSED)) & distance.gt(-self.graze);
        let is_far = distance.gt(self.contact_distance);
        WideManifold {
            normal,
            distance,
            has_two: found.has[1],
            points,
            touching: (found.has[0] & !is_far & !(closes & nears)).bits(),
            apart: (is_far & (approach + angular_travel + swerve * 0.5).lt(distance + self.graze)).bits(),
        }
    }
}

/// Eight manifolds as seen from their reference faces.
#[derive(Clone, Copy)]
struct Found<L: Simd> {
    normal: Wide2<L>,
    /// The gap between the cores, and that at the lower point.
    height: Wide<L>,
    lowest: Wide<L>,
    /// Each point's end on the face and on the other piece, and where it is in use.
    points: [[Wide2<L>; 2]; 2],
    has: [Mask<L>; 2],
}

impl<L: Simd> Found<L> {
    /// The ends of the part of `incident` that is over `face`, if they are below `limit`. A circle has one.
    #[inline(always)]
    fn on_face(
        (face, height): (Edges<L>, Wide<L>),
        incident: Edges<L>,
        (limit, is_circle): (Wide<L>, Mask<L>),
    ) -> Self {
        let along = face.ends[1] - face.ends[0];
        let length = along.dot(along);
        let places = [(incident.ends[0] - face.ends[0]).dot(along), (incident.ends[1] - face.ends[0]).dot(along)];
        let is_beside = !(places[0].max(places[1]).lt(0.0) | places[0].min(places[1]).gt(length));
        let (mut points, mut heights) = ([face.ends; 2], [height; 2]);
        for index in 0..2 {
            let inside = places[index].max(0.0).min(length);
            let cut = incident.at((inside - places[0]) / (places[1] - places[0]));
            let point = incident.ends[index].or_else(inside.eq(places[index]), cut);
            heights[index] = face.normal.dot(point - face.ends[0]);
            points[index] = [point - face.normal * heights[index], point];
        }
        let has = [is_beside & heights[0].lt(limit), is_beside & heights[1].lt(limit) & !is_circle];
        let first = [points[0][0].or_else(has[0], points[1][0]), points[0][1].or_else(has[0], points[1][1])];
        let (normal, lowest) = (face.normal, heights[0].min(heights[1]));
        Self { normal, height, lowest, points: [first, points[1]], has: [has[0] | has[1], has[0] & has[1]] }
    }
}

//! The one kind of convex piece in 2D: a rounded convex polygon.
//!
//! Any shape that is made of these works in the narrow phase, in queries, with particles and in drawing.

use std::f32::consts::PI;

use tumult_coupling::Primitive;
use tumult_math::glam::{Vec2, Vec4, vec4};
use tumult_math::{Aabb2, D2, Pose2, Rot2, Space};

use crate::ray::RayInterval;
use crate::shape::{ConvexPiece, furthest};

/// How many edges stand for a whole circle in a piece's facets.
const ARCS: usize = 32;

/// A rounded convex polygon. A circle has one vertex; a capsule and a segment have two.
#[derive(Clone, Copy, Debug)]
pub struct Piece2<'a> {
    pub(super) vertices: &'a [Vec2],
    /// The outward normal of the edge that starts at each vertex.
    pub(super) normals: &'a [Vec2],
    pub(super) radius: f32,
    /// For a segment of a chain, the vertex beyond each end, by which ghost collisions are told from true ones.
    pub(super) ghost_vertices: Option<&'a [Vec2; 2]>,
}

impl<'a> Piece2<'a> {
    /// A piece that is not on a chain. Its vertices go anticlockwise.
    #[inline]
    pub(super) fn new(vertices: &'a [Vec2], normals: &'a [Vec2], radius: f32) -> Self {
        debug_assert!(normals.len() == vertices.len() || vertices.len() == 1, "each edge has a normal");
        Self { vertices, normals, radius, ghost_vertices: None }
    }

    /// Visits the edges of a polygon's rounded outline: an arc at each vertex, then the side that starts there.
    fn rounded_facets(&self, mut visit: impl FnMut(&[Vec2])) {
        let step = Rot2::from_angle(2.0 * PI / ARCS as f32).x_axis();
        let mut from = self.normals[self.normals.len() - 1];
        for (index, &normal) in self.normals.iter().enumerate() {
            let [start, end] = self.edge(index);
            while from != normal {
                // The last step of an arc is up to half as long again, so that none is a sliver.
                let to = if from.dot(normal) < 1.0 - 2.25 * (1.0 - step.x) { step.rotate(from) } else { normal };
                visit(&[start + from * self.radius, start + to * self.radius]);
                from = to;
            }
            visit(&[start + normal * self.radius, end + normal * self.radius]);
        }
    }

    /// The interval of a line in a piece with a radius. A disc at each vertex and a strip along each edge cover its
    /// rim.
    fn rounded_ray_interval(&self, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        let discs = self.vertices.iter().map(|&vertex| RayInterval::of_ball(self.radius, origin - vertex, direction));
        let strips = self.normals.iter().enumerate().map(|(index, &normal)| {
            let ([start, end], along) = (self.edge(index), normal.perp());
            let height = normal.dot(origin - start);
            let sides = [(normal, height - self.radius), (-normal, -height)];
            let ends = [(along, along.dot(origin - end)), (-along, along.dot(start - origin))];
            RayInterval::WHOLE.behind(sides.into_iter().chain(ends), direction)
        });
        discs.chain(strips).flatten().reduce(RayInterval::union)
    }

    /// The edge that starts at vertex `index`.
    #[inline]
    pub(super) fn edge(&self, index: usize) -> [Vec2; 2] {
        [self.vertices[index], self.vertices[if index + 1 < self.vertices.len() { index + 1 } else { 0 }]]
    }
}

impl ConvexPiece<D2> for Piece2<'_> {
    #[inline]
    fn support(&self, direction: Vec2) -> Vec2 {
        furthest(self.vertices, direction)
    }

    #[inline]
    fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn ray_interval(&self, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        if self.radius > 0.0 {
            return self.rounded_ray_interval(origin, direction);
        }
        let planes =
            self.vertices.iter().zip(self.normals).map(|(&vertex, &normal)| (normal, normal.dot(origin - vertex)));
        RayInterval::WHOLE.behind(planes, direction)
    }

    fn primitive(&self, mut plane: impl FnMut([f32; 4])) -> (Pose2, Primitive<()>) {
        let rounded =
            |half: Vec2| Primitive::Rounded { half: half.extend(Primitive::<()>::ENDLESS), radius: self.radius };
        match *self.vertices {
            [center] => (Pose2::at(center), rounded(Vec2::ZERO)),
            [a, b] => {
                let rotation = D2::rotation_between(Vec2::X, (b - a).normalize_or(Vec2::X));
                (Pose2::new(a.midpoint(b), rotation), rounded(Vec2::X * (0.5 * a.distance(b))))
            }
            [a, b, c, d] if a == -c && b == c.with_y(a.y) && d == -b && c.min_element() > 0.0 => {
                (Pose2::IDENTITY, rounded(c))
            }
            _ if self.radius > 0.0 => {
                self.rounded_facets(|edge| {
                    if let Some(normal) = (edge[0] - edge[1]).perp().try_normalize() {
                        plane([normal.x, normal.y, 0.0, normal.dot(edge[0])]);
                    }
                });
                (Pose2::IDENTITY, Primitive::Hull(()))
            }
            _ => {
                for (vertex, normal) in self.vertices.iter().zip(self.normals) {
                    plane([normal.x, normal.y, 0.0, normal.dot(*vertex)]);
                }
                self.bevels(plane);
                (Pose2::IDENTITY, Primitive::Hull(()))
            }
        }
    }

    #[inline]
    fn sharp_corners(&self, visit: impl FnMut(Vec2)) {
        if self.radius == 0.0 {
            self.vertices.iter().copied().for_each(visit);
        }
    }

    #[inline]
    fn face_planes(&self, mut visit: impl FnMut(Vec2, f32)) {
        if self.radius == 0.0 {
            self.vertices.iter().zip(self.normals).for_each(|(&vertex, &normal)| visit(normal, normal.dot(vertex)));
        }
    }

    fn facets(&self, mut visit: impl FnMut(&[Vec2])) {
        if self.radius == 0.0 {
            return (0..self.vertices.len()).for_each(|index| visit(&self.edge(index)));
        } else if self.vertices.len() > 2 {
            return self.rounded_facets(visit);
        }
        // Half of the circle is about the top end, and half about the bottom.
        let point = |index: usize| {
            let (index, top) = (index % (ARCS + 2), self.vertices[self.vertices.len() - 1]);
            let (end, arc) = if index <= ARCS / 2 { (top, index) } else { (self.vertices[0], (index - 1) % ARCS) };
            end + Rot2::from_angle(arc as f32 * (2.0 * PI / ARCS as f32)).x_axis() * self.radius
        };
        (0..ARCS + 2).for_each(|index| visit(&[point(index), point(index + 1)]));
    }

    #[inline]
    fn bounds(&self, pose: &Pose2) -> Aabb2 {
        // Each lane is the reach along one of +X, +Y, −X and −Y.
        let Vec2 { x: cos, y: sin } = pose.rotation().x_axis();
        let (of_x, of_y) = (vec4(cos, sin, -cos, -sin), vec4(-sin, cos, sin, -cos));
        let reach =
            self.vertices.iter().fold(Vec4::NEG_INFINITY, |reach, vertex| reach.max(of_x * vertex.x + of_y * vertex.y));
        Aabb2::new(pose.position() - Vec2::new(reach.z, reach.w), pose.position() + Vec2::new(reach.x, reach.y))
            .grown(self.radius)
    }
}

#[cfg(test)]
mod tests {
    use tumult_math::glam::vec2;

    use super::*;

    const CORNERS: [Vec2; 3] = [vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 3.0)];
    const NORMALS: [Vec2; 3] = [Vec2::NEG_Y, vec2(0.6, 0.8), Vec2::NEG_X];

    #[test]
    fn a_rounded_polygon_has_facets_and_planes() {
        let (piece, mut area) = (Piece2::new(&CORNERS, &NORMALS, 0.5), 0.0);
        piece.facets(|edge| area += 0.5 * edge[0].perp_dot(edge[1]));
        // The triangle, a strip along its perimeter, and a disc.
        assert!((area - (6.0 + 12.0 * 0.5 + PI * 0.25)).abs() < 0.01, "{area}");
        piece.primitive(|[x, y, _, offset]| {
            let exact = piece.support(vec2(x, y)).dot(vec2(x, y)) + 0.5;
            assert!((offset - exact).abs() < 0.01, "{offset} for {exact}");
        });
    }

    #[test]
    fn a_ray_crosses_a_rounded_polygon() {
        let piece = Piece2::new(&CORNERS, &NORMALS, 0.5);
        let across = piece.ray_interval(vec2(-2.0, 1.5), Vec2::X).unwrap();
        assert_eq!((across.entry.distance, across.entry.normal, across.exit.normal), (1.5, Vec2::NEG_X, NORMALS[1]));
        assert!((across.exit.distance - (4.0 + 0.5 / 0.6)).abs() < 1e-5);
        let under = piece.ray_interval(vec2(-2.0, -0.3), Vec2::X).unwrap();
        assert!((under.entry.distance - 1.6).abs() < 1e-5 && (under.exit.distance - 6.4).abs() < 1e-5);
        assert!(piece.ray_interval(vec2(-2.0, -0.51), Vec2::X).is_none());
    }
}

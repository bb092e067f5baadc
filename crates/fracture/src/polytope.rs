//! Convex polygons and polyhedra as lists of faces, and clipping them by planes.
//!
//! Each face is clipped by itself (Sutherland and Hodgman, 1974), and the points where the faces leave the plane make the new one. In
//! 2D a face is an edge.

use std::ops::Range;

use tumult_collide::Geometry;
use tumult_math::{Aabb, Vector};

/// A unit normal, and the distance along it from the origin.
pub(crate) type Plane<V> = (V, f32);

#[derive(Clone)]
pub(crate) struct Side<V> {
    /// Its places among the corners, anticlockwise from outside.
    pub(crate) corners: Range<usize>,
    pub(crate) normal: V,
    /// Whether a cut made it.
    pub(crate) is_new: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Polytope<S: Geometry> {
    /// Those of each side in turn.
    pub(crate) corners: Vec<S::Vector>,
    pub(crate) sides: Vec<Side<S::Vector>>,
}

/// Memory that clipping reuses.
#[derive(Default)]
pub(crate) struct Scratch<S: Geometry> {
    polytope: Polytope<S>,
    heights: Vec<f32>,
    cap: Vec<(f32, S::Vector)>,
}

impl<S: Geometry> Polytope<S> {
    /// Adds an edge or a triangle. The triangles of a fan in one plane make one side.
    pub(crate) fn add_facet(&mut self, facet: &[S::Vector]) {
        let Some((normal, _)) = S::facet_area(facet).direction() else { return };
        match (self.sides.last_mut(), facet) {
            (Some(side), &[hub, from, to])
                if [self.corners[side.corners.start], self.corners[side.corners.end - 1]] == [hub, from]
                    && side.normal.dot(normal) > 0.999_999 =>
            {
                self.corners.push(to);
                side.corners.end += 1;
            }
            _ => {
                self.sides.push(Side {
                    corners: self.corners.len()..self.corners.len() + facet.len(),
                    normal,
                    is_new: false,
                });
                self.corners.extend_from_slice(facet);
            }
        }
    }

    pub(crate) fn bounds(&self) -> Aabb<S> {
        Aabb::from_points(self.corners.iter().copied())
    }

    /// The greatest height of a point over any side. It is negative inside, and never more than the distance.
    pub(crate) fn height(&self, point: S::Vector) -> f32 {
        self.sides.iter().map(|side| side.normal.dot(point - self.corners[side.corners.start])).fold(f32::MIN, f32::max)
    }

    /// Whether a ray meets it.
    pub(crate) fn is_met_by(&self, origin: S::Vector, direction: S::Vector) -> bool {
        let (entry, exit) = self.sides.iter().fold((0.0, f32::MAX), |(entry, exit): (f32, f32), side| {
            let (height, rate) =
                (side.normal.dot(origin - self.corners[side.corners.start]), side.normal.dot(direction));
            let distance = height / rate.abs().max(f32::MIN_POSITIVE);
            if rate < 0.0 { (entry.max(distance), exit) } else { (entry, exit.min(-distance)) }
        });
        entry <= exit
    }

    /// Visits the triangles or tetrahedra from its first corner to its sides, each with its area or volume.
    pub(crate) fn simplices(&self, mut visit: impl FnMut([S::Vector; 4], f32)) {
        for corners in self.sides.iter().map(|side| &self.corners[side.corners.clone()]) {
            for rest in corners[1..].windows(S::DIMENSIONS - 1) {
                let simplex = [self.corners[0], corners[0], rest[0], rest[rest.len() - 1]];
                let size = S::facet_area(&simplex[1..]).dot(simplex[1] - simplex[0]) / S::DIMENSIONS as f32;
                visit(simplex, size.max(0.0));
            }
        }
    }

    /// Keeps what is behind a plane, and returns whether that changes it. A corner within `slack` counts as on the plane.
    pub(crate) fn clip(&mut self, (normal, offset): Plane<S::Vector>, slack: f32, scratch: &mut Scratch<S>) -> bool {
        let Scratch { polytope: kept, heights, cap } = scratch;
        heights.clear();
        heights.extend(self.corners.iter().map(|&corner| normal.dot(corner) - offset));
        if heights.iter().filter(|&&height| height > slack).count() == 0 {
            return false;
        }
        let is_any_left = heights.iter().any(|&height| height < -slack);
        kept.corners.clear();
        kept.sides.clear();
        cap.clear();
        for side in self.sides.iter().filter(|_| is_any_left) {
            let (start, mut from) = (kept.corners.len(), side.corners.end - 1);
            let outside = heights[side.corners.clone()].iter().filter(|&&height| height > slack).count();
            if outside == 0 {
                kept.corners.extend_from_slice(&self.corners[side.corners.clone()]);
            }
            if outside == 0 || outside == side.corners.len() {
                kept.close_side(start, side.normal, side.is_new);
                continue;
            }
            for to in side.corners.clone() {
                // An edge is not walked back along.
                let is_walked = S::DIMENSIONS == 3 || to > side.corners.start;
                if is_walked && (heights[from] > slack) != (heights[to] > slack) {
                    // From the inner end, so that both sides of an edge get the same point.
                    let [inner, outer] = if heights[to] > slack { [from, to] } else { [to, from] };
                    let share =
                        if heights[inner] < -slack { heights[inner] / (heights[inner] - heights[outer]) } else { 0.0 };
                    let point = self.corners[inner] + (self.corners[outer] - self.corners[inner]) * share;
                    kept.corners.extend((share > 0.0).then_some(point));
                    cap.extend((S::DIMENSIONS == 2 || inner == from).then_some((0.0, point)));
                }
                kept.corners.extend((heights[to] <= slack).then_some(self.corners[to]));
                from = to;
            }
            kept.close_side(start, side.normal, side.is_new);
        }
        kept.add_cap(cap, normal);
        std::mem::swap(self, kept);
        true
    }

    /// Makes a side of the corners from `start` on, if they are enough.
    fn close_side(&mut self, start: usize, normal: S::Vector, is_new: bool) {
        match self.corners.len() - start >= S::DIMENSIONS {
            true => self.sides.push(Side { corners: start..self.corners.len(), normal, is_new }),
            false => self.corners.truncate(start),
        }
    }

    /// Adds the side whose corners are these points, in any order.
    fn add_cap(&mut self, points: &mut Vec<(f32, S::Vector)>, normal: S::Vector) {
        let middle = points.iter().fold(S::Vector::ZERO, |sum, point| sum + point.1) / points.len() as f32;
        let (u, v) = S::lift(normal).any_orthonormal_pair();
        for (turn, point) in &mut *points {
            let (x, y) = (u.dot(S::lift(*point - middle)), v.dot(S::lift(*point - middle)));
            // In 3D it rises with the angle about the normal, and needs no arc tangent.
            *turn = match S::DIMENSIONS {
                2 => S::lift_angular(S::cross(normal, *point - middle)).z,
                _ => (1.0 - x / (x.abs() + y.abs()).max(f32::MIN_POSITIVE)).copysign(y),
            };
        }
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by_key(|point| point.1);
        let start = self.corners.len();
        self.corners.extend(points.iter().map(|point| point.1).take(if S::DIMENSIONS == 2 { 2 } else { usize::MAX }));
        self.close_side(start, normal, true);
    }
}

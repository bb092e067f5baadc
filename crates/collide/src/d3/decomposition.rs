//! Approximate convex decomposition of a mesh, by cutting it with planes.
//!
//! A *cell* is a convex region with the part of the surface that lies in it, and its piece is the hull of that part of the solid. A ray
//! from the surface along its normal crosses empty space until it leaves that hull. The sum of those lengths times their areas is the
//! cell's *excess*, which is zero only if the part is convex (Mamou and Ghorbel's concavity, 2009). The cell with the most is cut by the
//! plane that leaves the least, until the whole is close enough.
//!
//! parry's V-HACD works on voxels. It gave a cup with walls a sixteenth of its width 22% too much volume, and took half a second.

use std::sync::Arc;

use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, D3, Pose3};

use super::hull::Hull;
use super::narrow_phase::clip_by_plane;
use super::polytope::{BoxPolytope, FacePolygon};
use super::quickhull::{is_flat, quickhull};
use crate::composite::compound::Child;

const MOST_PIECES: usize = 64;
/// It is close enough when the hulls hold this share more than the solid, and reach beyond it by under this share of its size.
const SPARE_VOLUME: f32 = 0.06;
const SPARE_DEPTH: f32 = 0.06;
/// A hull leaves out the points that are within this share of the solid's thickness of it.
const DETAIL: f32 = 0.02;
/// A cut is judged by about this many of a cell's polygons.
const SAMPLES: usize = 400;

/// What is known of the mesh.
pub(super) struct Solid<'a> {
    /// Whether a point is inside it, if it is closed. Its triangles are then wound anticlockwise from outside.
    pub(super) encloses: Option<&'a dyn Fn(Vec3) -> bool>,
    pub(super) volume: f32,
    /// About half its thickness. An open mesh is thickened by this to each side.
    pub(super) thickness: f32,
}

/// A plane, as its unit normal and its distance from the origin.
type Plane = (Vec3, f32);

/// Convex polygons, each with its normal.
#[derive(Default)]
struct Polygons {
    corners: Vec<Vec3>,
    ends: Vec<(usize, Vec3)>,
}

impl Polygons {
    fn push(&mut self, corners: &[Vec3], normal: Vec3) {
        self.corners.extend_from_slice(corners);
        self.ends.push((self.corners.len(), normal));
    }

    fn iter(&self) -> impl Iterator<Item = (&[Vec3], Vec3)> {
        self.ends
            .iter()
            .scan(0, |start, &(end, normal)| Some((&self.corners[std::mem::replace(start, end)..end], normal)))
    }

    /// Their parts behind a plane. One that lies in it goes with the solid behind it.
    fn behind(&self, (normal, offset): Plane, slack: f32) -> Self {
        let (mut kept, mut clipped) = (Self::default(), FacePolygon::new());
        for (corners, own) in self.iter() {
            let heights = corners.iter().map(|&corner| normal.dot(corner) - offset);
            let (low, high) =
                heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)));
            if high <= slack && (low < -slack || own.dot(normal) > 0.0) {
                kept.push(corners, own);
            } else if low < -slack && clip_by_plane(corners, &mut clipped, |point| normal.dot(point) - offset) {
                kept.push(&clipped, own);
            }
        }
        kept
    }
}

struct Cell {
    surface: Polygons,
    /// The faces of the region.
    walls: Polygons,
    hull: Vec<Vec3>,
    volume: f32,
    excess: f32,
    /// The longest ray, and the plane and the middle of the polygon that it starts from.
    depth: f32,
    deepest: (Plane, Vec3),
}

struct Decomposer<'a> {
    solid: &'a Solid<'a>,
    center: Vec3,
    size: f32,
}

/// At most 64 hulls that together stand for these triangles.
pub(super) fn decompose(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, solid: &Solid) -> Vec<Child<D3>> {
    let bounds = Aabb3::from_points(triangles.clone().flatten());
    let (center, size, mut surface, mut walls) =
        (bounds.center(), bounds.size().length(), Polygons::default(), Polygons::default());
    for corners @ [a, b, c] in triangles.map(|corners| corners.map(|corner| corner - center)) {
        (b - a).cross(c - a).try_normalize().into_iter().for_each(|normal| surface.push(&corners, normal));
    }
    let region = BoxPolytope::new(Vec3::splat(size));
    let region = region.polytope();
    region.faces.iter().for_each(|face| walls.push(&region.outline(face, |corner| corner), face.normal));

    let decomposer = Decomposer { solid, center, size };
    let mut cells = vec![decomposer.cell(surface, walls, true)];
    for _ in 1..MOST_PIECES {
        let is_too_large = solid.encloses.is_some()
            && cells.iter().map(|cell| cell.volume).sum::<f32>() > (1.0 + SPARE_VOLUME) * solid.volume;
        let needs_cut = |index: &usize| {
            cells[*index].depth > if is_too_large { DETAIL * solid.thickness } else { SPARE_DEPTH * size }
        };
        let Some(worst) =
            (0..cells.len()).filter(needs_cut).max_by(|&a, &b| cells[a].excess.total_cmp(&cells[b].excess))
        else {
            break;
        };
        match decomposer.best_cut(&cells[worst]) {
            Some(plane) => {
                let halves = decomposer.halves(&cells.swap_remove(worst), plane, true);
                cells.extend(halves);
            }
            None => cells[worst].depth = 0.0,
        }
    }
    let hull_of = |cell: &Cell| Hull::new(&cell.hull.iter().map(|&corner| corner + center).collect::<Vec<_>>()).ok();
    cells.iter().filter_map(hull_of).map(|hull| (Pose3::IDENTITY, Arc::new(hull).into())).collect()
}

impl Decomposer<'_> {
    /// Measures a cell. Unless it `is_final`, its hull is coarse.
    fn cell(&self, surface: Polygons, walls: Polygons, is_final: bool) -> Cell {
        let Solid { encloses, thickness, .. } = *self.solid;
        let mut points = Vec::new();
        if let Some(encloses) = encloses {
            points.extend_from_slice(&surface.corners);
            points.extend(
                walls.corners.iter().filter(|&&corner| corner.length() < self.size && encloses(corner + self.center)),
            );
        } else {
            for (corners, normal) in surface.iter() {
                points.extend(
                    corners.iter().flat_map(|&corner| [corner + normal * thickness, corner - normal * thickness]),
                );
            }
        }
        let mut cell = Cell {
            surface,
            walls,
            hull: Vec::new(),
            volume: 0.0,
            excess: 0.0,
            depth: 0.0,
            deepest: Default::default(),
        };
        if points.len() < 4 || is_flat(&points, self.size) {
            return cell;
        }
        let (hull, triangles) = if is_final {
            quickhull(&points, 256, DETAIL * thickness)
        } else {
            quickhull(&points, 32, 4.0 * DETAIL * thickness)
        };
        let corners = triangles.iter().map(|triangle| triangle.map(|index| hull[index as usize]));
        cell.volume =
            corners.clone().map(|[a, b, c]| (a - hull[0]).dot((b - hull[0]).cross(c - hull[0]))).sum::<f32>() / 6.0;
        let faces: Vec<Plane> = corners
            .filter_map(|[a, b, c]| (b - a).cross(c - a).try_normalize().map(|normal| (normal, normal.dot(a))))
            .collect();
        let ray_length = |from: Vec3, along: Vec3| {
            let leaving = faces.iter().filter(|face| face.0.dot(along) > 1e-3);
            leaving
                .map(|(normal, offset)| (offset - normal.dot(from)) / normal.dot(along))
                .fold(self.size, f32::min)
                .max(0.0)
        };
        let stride = cell.surface.ends.len().div_ceil(SAMPLES).max(1);
        for (corners, normal) in cell.surface.iter().step_by(stride) {
            let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
            let area = 0.5
                * corners
                    .windows(2)
                    .map(|side| (side[0] - corners[0]).cross(side[1] - corners[0]).dot(normal))
                    .sum::<f32>();
            let depth = match encloses {
                Some(_) => ray_length(middle, normal),
                None => (ray_length(middle, normal) + ray_length(middle, -normal) - 2.0 * thickness).max(0.0),
            };
            cell.excess += area * depth * stride as f32;
            if depth > cell.depth {
                (cell.depth, cell.deepest) = (depth, ((normal, normal.dot(middle)), middle));
            }
        }
        cell.hull = hull;
        cell
    }

    fn halves(&self, cell: &Cell, (normal, offset): Plane, is_final: bool) -> [Cell; 2] {
        let slack = 1e-5 * self.size;
        [1.0, -1.0].map(|sign| {
            let (plane, mut walls) = ((normal * sign, offset * sign), Polygons::default());
            // The new wall is a square in the plane, less what is outside the old walls.
            let (u, v) = plane.0.any_orthonormal_pair();
            let square = [u + v, v - u, -u - v, u - v].map(|corner| normal * offset + corner * (2.0 * self.size));
            walls.push(&square, plane.0);
            let cap =
                cell.walls.iter().fold(walls, |cap, (corners, own)| cap.behind((own, own.dot(corners[0])), slack));
            let mut walls = cell.walls.behind(plane, slack);
            cap.iter().for_each(|(corners, own)| walls.push(corners, own));
            self.cell(cell.surface.behind(plane, slack), walls, is_final)
        })
    }

    /// It tries planes across each axis, those through the deepest ray, and that of the polygon which that starts from.
    fn best_cut(&self, cell: &Cell) -> Option<Plane> {
        let ((own @ (normal, _), middle), bounds) = (cell.deepest, Aabb3::from_points(cell.hull.iter().copied()));
        let mut planes = vec![own];
        for axis in Vec3::AXES {
            planes.extend([0.5, 0.25, 0.75].map(|share| (axis, axis.dot(bounds.min() + bounds.size() * share))));
            planes.extend(axis.cross(normal).try_normalize().map(|across| (across, across.dot(middle))));
        }
        let score = |&plane: &Plane| {
            let halves = self.halves(cell, plane, false);
            // A cut that gains nothing by itself may open the way for the next, and is best made through the middle.
            let imbalance = (halves[0].volume - halves[1].volume).abs() / cell.volume;
            let excess = halves[0].excess + halves[1].excess + 0.1 * cell.excess * imbalance;
            halves.iter().all(|half| half.volume > 1e-3 * cell.volume).then_some((excess, plane))
        };
        planes.iter().filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

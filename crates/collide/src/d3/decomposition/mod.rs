//! Approximate convex decomposition of a mesh, by cutting it with planes and merging the pieces again where that costs little.
//!
//! A *cell* is a convex region with the part of the surface that lies in it, and its piece is the hull of that part of the solid. A ray
//! out of the surface crosses empty space until it leaves that hull. The sum of those lengths times their areas is the cell's *excess*,
//! which is zero only if the part is convex (Mamou and Ghorbel's concavity, 2009). The cell with the most is cut by the plane that leaves
//! the least, until the whole is close enough.
//!
//! parry's V-HACD works on voxels. It gave a cup with walls a sixteenth of its width 22% too much volume, and took half a second.

mod merge;
mod polygons;

use std::sync::Arc;

use tumult_math::glam::{Mat3, Vec3};
use tumult_math::{Aabb3, D3, Pose3};

use self::merge::{Lump, merge};
use self::polygons::{Plane, Polygons};
use super::hull::Hull;
use super::polytope::BoxPolytope;
use crate::composite::compound::Child;

const MOST_PIECES: usize = 192;
/// Merging brings this many cells down to the most pieces.
const MOST_CELLS: usize = 320;
/// It is close enough when the hulls hold this share more than the solid, and reach beyond it by under this share of its size.
const SPARE_VOLUME: f32 = 0.06;
const SPARE_DEPTH: f32 = 0.06;
/// Merging may add this share.
const MERGED_VOLUME: f32 = 0.025;
/// A hull leaves out the points that are within this share of the solid's thickness of it.
const DETAIL: f32 = 0.02;
/// Cuts are tried along the sides of this many polygons, of those that lie deepest in the hull.
const TRIED: usize = 6;

/// What is known of the mesh.
pub(super) struct Solid<'a> {
    /// Whether a point is inside it, if it is closed. Its triangles are then wound anticlockwise from outside.
    pub(super) encloses: Option<&'a dyn Fn(Vec3) -> bool>,
    pub(super) volume: f32,
    /// About half its thickness. An open mesh is thickened by this to each side.
    pub(super) thickness: f32,
}

struct Cell {
    surface: Polygons,
    /// Few enough polygons to judge a cut by.
    sample: Polygons,
    /// The faces of the region.
    walls: Polygons,
    lump: Lump,
    excess: f32,
    /// How deep in the hull each polygon of the sample lies, and the deepest.
    depths: Vec<f32>,
    depth: f32,
}

struct Decomposer<'a> {
    solid: &'a Solid<'a>,
    center: Vec3,
    size: f32,
}

/// Hulls that together stand for these triangles: at most 192, unless those are in more parts that do not touch.
pub(super) fn decompose(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, solid: &Solid) -> Vec<Child<D3>> {
    let bounds = Aabb3::from_points(triangles.clone().flatten());
    let (center, size, mut surface, mut walls) =
        (bounds.center(), bounds.size().length(), Polygons::default(), Polygons::default());
    for corners @ [a, b, c] in triangles.map(|corners| corners.map(|corner| corner - center)) {
        (b - a).cross(c - a).try_normalize().into_iter().for_each(|normal| surface.push(&corners, normal, 1.0));
    }
    let region = BoxPolytope::new(Vec3::splat(size));
    let region = region.polytope();
    region.faces.iter().for_each(|face| walls.push(&region.outline(face, |corner| corner), face.normal, 1.0));

    let (decomposer, detail) = (Decomposer { solid, center, size }, DETAIL * solid.thickness);
    let mut cells = vec![decomposer.cell(surface, walls, true)];
    let volume = |cells: &[Cell]| cells.iter().map(|cell| cell.lump.volume).sum::<f32>();
    for _ in 1..MOST_CELLS {
        let is_too_large = solid.encloses.is_some() && volume(&cells) > (1.0 + SPARE_VOLUME) * solid.volume;
        let limit = if is_too_large { detail } else { SPARE_DEPTH * size };
        let too_deep = (0..cells.len()).filter(|&index| cells[index].depth > limit);
        let Some(worst) = too_deep.max_by(|&a, &b| cells[a].excess.total_cmp(&cells[b].excess)) else { break };
        match decomposer.best_cut(&cells[worst]) {
            Some(plane) => {
                let halves = decomposer.halves(&cells.swap_remove(worst), plane, true);
                cells.extend(halves);
            }
            None => cells[worst].depth = 0.0,
        }
    }
    let spare = MERGED_VOLUME * volume(&cells);
    let lumps = merge(
        cells.into_iter().map(|cell| cell.lump).filter(|lump| lump.volume > 0.0).collect(),
        (MOST_PIECES, spare),
        detail,
    );
    let hull_of = |lump: &Lump| Hull::new(&lump.corners.iter().map(|&corner| corner + center).collect::<Vec<_>>()).ok();
    lumps.iter().filter_map(hull_of).map(|hull| (Pose3::IDENTITY, Arc::new(hull).into())).collect()
}

impl Decomposer<'_> {
    /// Measures a cell. Unless it `is_final`, its hull is coarse.
    fn cell(&self, surface: Polygons, walls: Polygons, is_final: bool) -> Cell {
        let Solid { encloses, thickness, .. } = *self.solid;
        let points: Vec<Vec3> = match encloses {
            Some(encloses) => {
                // A corner is tested just inside the region, since a wall often lies along a face of the mesh.
                let (near, planes) = (1e-4 * self.size, walls.iter().map(|wall| wall.plane()).collect::<Vec<_>>());
                let is_inside = |&&corner: &&Vec3| {
                    let meeting = planes.iter().filter(|(normal, offset)| normal.dot(corner) > offset - near);
                    let outward = meeting.map(|plane| plane.0).sum::<Vec3>().normalize_or_zero();
                    corner.length() < self.size && encloses(corner - outward * near + self.center)
                };
                surface.corners.iter().chain(walls.corners.iter().filter(is_inside)).copied().collect()
            }
            None => {
                let sides =
                    surface.iter().flat_map(|polygon| [1.0, -1.0].map(|side| (polygon.corners, polygon.normal * side)));
                sides
                    .flat_map(|(corners, normal)| corners.iter().map(move |&corner| corner + normal * thickness))
                    .collect()
            }
        };
        let (most, detail) = if is_final { (256, DETAIL) } else { (32, 4.0 * DETAIL) };
        let (lump, sample) = (Lump::around(&points, most, detail * thickness), surface.sample());

        // A ray leaves along the normal that the surface would have if the hull were squeezed to a ball. Along the true one, a thin
        // slice of a ring would seem to have no hole.
        let mean = lump.corners.iter().sum::<Vec3>() / lump.corners.len() as f32;
        let outer = |offset: Vec3| Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
        let spread: Mat3 = lump.corners.iter().map(|&corner| outer((corner - mean) / self.size)).sum();
        let depth_of = |polygon: polygons::Polygon| {
            let along = (spread * polygon.normal).normalize_or(polygon.normal);
            let rise = |sign: f32| lump.exit(polygon.middle(), along * sign) * along.dot(polygon.normal);
            if encloses.is_some() { rise(1.0) } else { (rise(1.0) + rise(-1.0) - 2.0 * thickness).max(0.0) }
        };
        let depths: Vec<f32> = sample.iter().map(depth_of).collect();
        let excess = sample.iter().zip(&depths).map(|(polygon, depth)| polygon.area() * depth).sum();
        Cell { surface, sample, walls, lump, excess, depth: depths.iter().copied().fold(0.0, f32::max), depths }
    }

    fn halves(&self, cell: &Cell, (normal, offset): Plane, is_final: bool) -> [Cell; 2] {
        let (slack, surface) = (1e-5 * self.size, if is_final { &cell.surface } else { &cell.sample });
        [1.0, -1.0].map(|sign| {
            let (plane, mut square) = ((normal * sign, offset * sign), Polygons::default());
            // The new wall is a square in the plane, less what is outside the old walls.
            let (u, v) = plane.0.any_orthonormal_pair();
            square.push(
                &[u + v, v - u, -u - v, u - v].map(|corner| normal * offset + corner * (2.0 * self.size)),
                plane.0,
                1.0,
            );
            let cap = cell.walls.iter().fold(square, |cap, wall| cap.behind(wall.plane(), slack));
            let mut walls = cell.walls.behind(plane, slack);
            cap.iter().for_each(|cap| walls.push(cap.corners, cap.normal, 1.0));
            self.cell(surface.behind(plane, slack), walls, is_final)
        })
    }

    /// It tries the middle of each axis, the planes of some deep polygons, and those that stand on their sides.
    fn best_cut(&self, cell: &Cell) -> Option<Plane> {
        let middle = Aabb3::from_points(cell.lump.corners.iter().copied()).center();
        let mut planes: Vec<Plane> = Vec3::AXES.map(|axis| (axis, axis.dot(middle))).into();
        let mut deep: Vec<_> = cell.sample.iter().zip(&cell.depths).filter(|deep| *deep.1 > 0.3 * cell.depth).collect();
        deep.sort_by(|a, b| b.1.total_cmp(a.1));
        for (polygon, _) in deep.iter().step_by(deep.len().div_ceil(TRIED).max(1)) {
            let sides = polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1));
            let upright =
                sides.filter_map(|(&from, &to)| Some(((to - from).cross(polygon.normal).try_normalize()?, from)));
            for (normal, point) in upright.chain([(polygon.normal, polygon.corners[0])]) {
                let is_alike = |&(known, offset): &Plane| {
                    known.dot(normal).abs() > 0.999 && (known.dot(point) - offset).abs() < 1e-3 * self.size
                };
                if !planes.iter().any(is_alike) {
                    planes.push((normal, normal.dot(point)));
                }
            }
        }
        let score = |&plane: &Plane| {
            let halves = self.halves(cell, plane, false);
            let [a, b] = halves.each_ref().map(|half| half.lump.volume);
            // A cut that gains nothing by itself may open the way for the next, and is best made through the middle.
            let imbalance = 0.1 * cell.excess * (a - b).abs() / cell.lump.volume;
            (a.min(b) > 1e-3 * cell.lump.volume)
                .then_some((a + b + halves[0].excess + halves[1].excess + imbalance, plane))
        };
        planes.iter().filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }
}

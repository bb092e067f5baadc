//! The mid phase: culls the triangles that stay clear of a convex shape, eight at a time.
//!
//! A BVH finds all that overlap the shape's AABB, and most of those lie beside or below the shape itself. The gap along
//! any axis is a lower bound on the distance, so one good axis is enough to drop a triangle.

use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, LANES, Lanes3, Pack, Simd, Wide, Wide3, WideQuat, dispatch, nearest_on_triangle};
use tumult_math::{Aabb3, D3, Pose3, SimdLevel, Vector};

use crate::composite::HalfSpace;
use crate::d3::piece::Piece3;
use crate::shape::{DataOf, Piece, PieceIndex, ShapeClass, ShapeData};
use crate::sweep::RelativeSweep;

/// If the first shape is a surface, keeps only its triangles that the second may come within the sweep's margin of.
pub(crate) fn cull_triangles(
    [surface, solid]: [&DataOf<D3>; 2],
    sweep: RelativeSweep<D3>,
    level: SimdLevel,
    pieces: &mut Vec<[PieceIndex; 2]>,
) {
    // A half-space's box is so large that rounding would hide a touch.
    let is_finite = || !solid.as_any().is::<HalfSpace<D3>>();
    if surface.class() == ShapeClass::Surface && !pieces.is_empty() && is_finite() {
        dispatch(level, TriangleCull { surface, solid, sweep, pieces });
    }
}

struct TriangleCull<'a> {
    surface: &'a DataOf<D3>,
    solid: &'a DataOf<D3>,
    sweep: RelativeSweep<D3>,
    pieces: &'a mut Vec<[PieceIndex; 2]>,
}

impl Kernel for TriangleCull<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { surface, solid, sweep: RelativeSweep { start, translation, margin }, pieces } = self;
        let ((core, radius), pose) = (rounded_box(solid), start.inverse());
        let turn =
            WideQuat { axis: Wide3::splat(simd, pose.rotation().xyz()), w: Wide::splat(simd, pose.rotation().w) };
        let origin = Wide3::splat(simd, pose.position() - core.center());
        let swept_box = SweptBox {
            half: Wide3::splat(simd, core.size() * 0.5),
            translation: Wide3::splat(simd, pose.transform_vector(translation)),
        };
        // Far from a surface's origin, its corners are rounded coarsely.
        // A stand-in reaches a little beyond its surface.
        let margin = margin
            + radius
            + 1e-6 * start.position().largest()
            + if solid.class() == ShapeClass::Surface { solid.thickness() } else { 0.0 };
        let (mut corners, mut kept) = ([Lanes3::default(); 3], 0);
        for first in (0..pieces.len()).step_by(LANES) {
            let count = LANES.min(pieces.len() - first);
            for (lane, piece) in pieces[first..first + count].iter().enumerate() {
                if let Piece::Convex(Piece3::Triangle(triangle)) = surface.piece(piece[0]) {
                    triangle.corners.set(&mut corners, lane);
                }
            }
            let a = turn.rotate(corners[0].load(simd)) + origin;
            let b = turn.rotate(corners[1].load(simd)) + origin;
            let c = turn.rotate(corners[2].load(simd)) + origin;
            let clear = swept_box.least_gap([a, b, c]).gt(margin).bits();
            for lane in 0..count {
                pieces[kept] = pieces[first + lane];
                kept += usize::from(clear >> lane & 1 == 0);
            }
        }
        pieces.truncate(kept);
    }
}

/// A box, and a radius around it, that hold a convex shape.
pub(super) fn rounded_box(solid: &DataOf<D3>) -> (Aabb3, f32) {
    match solid.class().is_convex().then(|| solid.piece(PieceIndex::default())) {
        Some(Piece::Convex(Piece3::Ball(radius))) => (Aabb3::new(Vec3::ZERO, Vec3::ZERO), radius),
        Some(Piece::Convex(Piece3::Capsule { half, radius })) => (Aabb3::new(Vec3::Y * -half, Vec3::Y * half), radius),
        _ => (solid.bounds(&Pose3::IDENTITY), 0.0),
    }
}

/// A box that starts about the origin, and moves straight.
#[derive(Clone, Copy)]
struct SweptBox<L: Simd> {
    half: Wide3<L>,
    translation: Wide3<L>,
}

impl<L: Simd> SweptBox<L> {
    /// No more than the least distance to each triangle on the way: the wider gap along two likely axes.
    #[inline(always)]
    fn least_gap(self, corners @ [a, b, c]: [Wide3<L>; 3]) -> Wide<L> {
        let Wide3 { x, y, z } = nearest_to(corners, Wide3::splat(a.x.simd(), Vec3::ZERO));
        let in_box = Wide3 { x: x.clamp_abs(self.half.x), y: y.clamp_abs(self.half.y), z: z.clamp_abs(self.half.z) };
        let normal = (b - a).cross(c - a);
        let away = normal.or_else(normal.dot(a).gt(0.0), -normal);
        self.gap_along(nearest_to(corners, in_box) - in_box, corners).max(self.gap_along(away, corners))
    }

    #[inline(always)]
    fn gap_along(self, axis: Wide3<L>, [a, b, c]: [Wide3<L>; 3]) -> Wide<L> {
        let extent = axis.x.abs() * self.half.x + axis.y.abs() * self.half.y + axis.z.abs() * self.half.z;
        let nearest = axis.dot(a).min(axis.dot(b)).min(axis.dot(c));
        (nearest - extent - axis.dot(self.translation).max(0.0)) * axis.length().recip_or_zero()
    }
}

#[inline(always)]
fn nearest_to<L: Simd>([a, b, c]: [Wide3<L>; 3], point: Wide3<L>) -> Wide3<L> {
    let [along_b, along_c] = nearest_on_triangle(point - a, b - a, c - a).along;
    a + (b - a) * along_b + (c - a) * along_c
}

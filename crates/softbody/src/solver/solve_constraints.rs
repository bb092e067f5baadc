//! One Gauss-Seidel pass over a set of constraints: the material, then the fold limit.

use tumult_math::simd::{Kernel, Simd};

use crate::layout::batch::REGION;
use crate::layout::constraints::ConstraintSet;
use crate::layout::tiles::TILE;
use crate::solver::dihedral::{FoldStatus, solve_corner_limit, solve_dihedral_bending, solve_dihedral_limit};
use crate::solver::points::{PackedPoint, PointStore, TilePoints, WidePoints, out_of_line};
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::xpbd::{solve_areas, solve_bending, solve_distance, solve_springs, solve_viscosity, solve_volumes};

/// One pass over one set of a soft body's constraints.
pub(crate) struct SolveConstraints<'a> {
    pub(crate) soft_body: &'a SolverSoftBody,
    pub(crate) set: &'a ConstraintSet,
    pub(crate) points: &'a mut [PackedPoint],
    pub(crate) previous: &'a [PackedPoint],
    /// The batches of folds that are near their limit, which are found anew if `scan`.
    pub(crate) watched: &'a mut Vec<u32>,
    pub(crate) scan: bool,
}

impl Kernel for SolveConstraints<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { soft_body, set, points, previous, watched, scan } = self;
        let springs = [soft_body.settings.nominal_substep(), soft_body.h];
        if soft_body.settings.young_modulus.is_some() {
            // Finite elements take the place of its cells, and its links are only viscous.
            solve_viscosity(simd, (points, previous), &set.stretch, soft_body.viscosity);
            return solve_springs(simd, (points, previous), &set.springs, springs);
        } else if let Ok(region) = <&mut [PackedPoint; REGION]>::try_from(&mut *points) {
            out_of_line!(simd, solve_cloth(simd, soft_body, set, region));
        } else {
            out_of_line!(simd, solve_cloth(simd, soft_body, set, points));
        }
        if set.hinges_bend {
            solve_dihedral_bending(simd, points, &set.hinges, soft_body.bend);
        }
        solve_springs(simd, (points, previous), &set.springs, springs);
        solve_areas(simd, points, &set.triangles, soft_body.bulk);
        solve_volumes(simd, points, &set.tetrahedra, soft_body.bulk);

        if scan {
            watched.clear();
            let batches = if soft_body.limit.fraction > 0.0 { set.hinges.len() + set.corners.len() } else { 0 };
            watched.extend(0..batches as u32);
        }
        for _ in 0..soft_body.limit.passes {
            let (mut kept, mut worst) = (0, FoldStatus::Open);
            for place in 0..watched.len() {
                let fold = match set.hinges.get(watched[place] as usize) {
                    Some(hinges) => solve_dihedral_limit(simd, (points, previous), hinges, &soft_body.limit),
                    None => solve_corner_limit(
                        simd,
                        (points, previous),
                        &set.corners[watched[place] as usize],
                        &soft_body.limit,
                    ),
                };
                watched[kept] = watched[place];
                (kept, worst) = (kept + usize::from(fold > FoldStatus::Open), worst.max(fold));
            }
            watched.truncate(kept);
            if worst < FoldStatus::WellPast {
                break;
            }
        }
    }
}

/// The constraints that all cloth has, and where most of its time goes.
#[inline(always)]
fn solve_cloth<L: Simd>(
    simd: L,
    soft_body: &SolverSoftBody,
    set: &ConstraintSet,
    points: &mut (impl PointStore + ?Sized),
) {
    let lock = Some((soft_body.settings.shear_lock(), soft_body.stretch));
    solve_bending(simd, points, &set.bends, soft_body.bend);
    solve_distance(simd, points, &set.shear, soft_body.shear, lock);
    if let Some(first) = set.tiles.first() {
        let mut near = TilePoints([WidePoints::gather(simd, points, &first.slots[0]); TILE]);
        for tiles in &set.tiles {
            for (place, slots) in near.0.iter_mut().zip(&tiles.slots) {
                *place = WidePoints::gather(simd, points, slots);
            }
            solve_bending(simd, &mut near, &tiles.bends, soft_body.bend);
            solve_distance(simd, &mut near, &tiles.shear, soft_body.shear, lock);
            solve_distance(simd, &mut near, &tiles.stretch, soft_body.stretch, None);
            for (place, slots) in near.0.iter().zip(&tiles.slots) {
                place.scatter(points, slots);
            }
        }
    }
    solve_distance(simd, points, &set.stretch, soft_body.stretch, None);
}

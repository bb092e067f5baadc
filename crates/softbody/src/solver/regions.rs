//! The part of a sub-step that each region takes alone, on a thread of its own.

use tumult_core::{Result, Scheduler};
use tumult_fields::solver::{FieldBatch, FieldStep};
use tumult_math::Aabb3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Lanes3, dispatch};

use crate::layout::batch::REGION;
use crate::solver::integrate::PredictPositions;
use crate::solver::particles::ParticleRange;
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::solve_constraints::SolveConstraints;

/// What force fields do to some particles.
pub(crate) type ApplyFields<'a> = &'a (dyn Fn(&FieldStep, FieldBatch<'_>) -> Result<()> + Sync);

#[derive(Default)]
pub(crate) struct Region {
    pub(crate) soft_body: usize,
    /// Its number in its soft body.
    pub(crate) index: usize,
    /// Its first block among those of all soft bodies.
    pub(crate) block: usize,
    /// The next region's.
    pub(crate) end_block: usize,
    pub(crate) watched: Vec<u32>,
    /// What its last sub-step gave.
    velocities: Option<Result<Aabb3>>,
}

pub(crate) struct RegionPass<'a> {
    pub(crate) soft_bodies: &'a [SolverSoftBody],
    pub(crate) origin: Vec3,
    pub(crate) index: u32,
    /// The sub-steps in the step.
    pub(crate) count: u32,
    /// Whether to look at all folds.
    pub(crate) scan: bool,
    pub(crate) fields: Option<ApplyFields<'a>>,
}

impl RegionPass<'_> {
    /// Integrates and constrains `regions`, whose particles are `range`. It returns the box that holds their
    /// velocities.
    pub(crate) fn run(
        &self,
        regions: &mut [Region],
        range: ParticleRange<'_>,
        scheduler: &mut Scheduler,
    ) -> Result<Aabb3> {
        let mut rest = Some(range);
        let parts = regions.iter_mut().filter_map(|region| {
            let (own, after) = rest.take()?.split_at(region.end_block - region.block);
            rest = Some(after);
            Some((region, own))
        });
        scheduler.for_each(parts, |(region, range), _| region.velocities = Some(self.run_one(region, range)));
        regions
            .iter_mut()
            .filter_map(|region| region.velocities.take())
            .try_fold(Aabb3::empty(), |all, own| Ok(all.union(&own?)))
    }

    fn run_one(&self, region: &mut Region, mut range: ParticleRange<'_>) -> Result<Aabb3> {
        let soft_body = &self.soft_bodies[region.soft_body];
        let (layout, level, h) = (&*soft_body.layout, soft_body.settings.simd, soft_body.h);
        let count = (layout.count - region.index * REGION).min(REGION);
        let moment = FieldStep {
            time: soft_body.clock.0 + f64::from(h) * f64::from(self.index),
            step: soft_body.clock.1,
            dt: h * self.count as f32,
            h,
            level,
        };
        let fields = &|positions: &[Lanes3], velocities: &mut [Lanes3]| {
            let ids = &layout.particles[region.index * REGION / LANES..][..positions.len()];
            self.fields.map_or(Ok(()), |act| {
                act(&moment, FieldBatch { origin: self.origin, positions, velocities, ids, count })
            })
        };
        let velocities =
            dispatch(level, PredictPositions { soft_body, range: &mut range, count, resumes: self.index > 0, fields })?;
        let (set, watched) = (&layout.regions[region.index], &mut region.watched);
        dispatch(
            level,
            SolveConstraints {
                soft_body,
                set,
                points: range.points,
                previous: range.previous,
                watched,
                scan: self.scan,
            },
        );
        Ok(velocities)
    }
}

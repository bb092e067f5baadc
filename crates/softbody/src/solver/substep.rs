//! The stages of a sub-step, and the memory that they share.

use tumult_core::{ColliderId, Result, Scheduler, Workers};
use tumult_coupling::{Ledger, RigidProxies};
use tumult_math::Aabb3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, dispatch};

use crate::layout::batch::REGION;
use crate::solver::aerodynamics::measure_areas;
use crate::solver::attachments::{Attached, BodyAttachment, Span};
use crate::solver::bvh::BlockBvh;
use crate::solver::damping::PieceFit;
use crate::solver::elasticity::ApplyElasticity;
use crate::solver::gas::{accumulate_drift, solve_gas_pressure};
use crate::solver::loads::Loads;
use crate::solver::particles::{SolverParticles, StagedParticles};
use crate::solver::points::PackedPoint;
use crate::solver::regions::{ApplyFields, Region, RegionPass};
use crate::solver::rigid_contacts::candidates::{ContactCandidates, FindCandidates, collider_speeds};
use crate::solver::rigid_contacts::elements::CornerPushes;
use crate::solver::rigid_contacts::solve::{SolveBounds, SolveRigidContacts};
use crate::solver::self_collision::verlet_list::{CrossedPairs, VerletList};
use crate::solver::skin::{SkinBlock, SolveSkin, SolveTethers};
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::solve_constraints::SolveConstraints;
use crate::solver::stitches::solve_stitches;

/// Folds are scanned, and areas measured, about this many seconds apart.
const SCAN_PERIOD: f32 = 1.0 / 200.0;
/// With fewer particles than this, threads cost more than they save. Searches for contacts pay sooner.
const MIN_PARALLEL_PARTICLES: [usize; 2] = [2 * REGION, 512];

/// Memory that steps reuse. Nothing in it carries over from one to the next.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) soft_bodies: Vec<SolverSoftBody>,
    pub(crate) origin: Vec3,
    pub(crate) rigid: RigidProxies,
    pub(crate) attachments: Vec<BodyAttachment>,
    pub(crate) spans: Vec<Span>,
    pub(crate) loads: Loads,
    pub(crate) skin_blocks: Vec<SkinBlock>,
    pub(crate) fits: Vec<PieceFit>,
    pub(crate) ledger: Ledger,
    /// For the ledger: a soft body, a point and an impulse.
    pub(crate) fluid_impulses: Vec<(usize, [Vec3; 2])>,
    pub(crate) waters: Vec<ColliderId>,
    /// What sleepers watch.
    pub(crate) watched_rigid: RigidProxies,
    pushes: CornerPushes,
    elastic_scratch: [Vec<PackedPoint>; 2],
    /// One soft body's particles, on their way in or out.
    pub(crate) staged: StagedParticles,
    /// The pairs that the step left on the wrong side.
    pub(crate) crossed_pairs: CrossedPairs,
    pub(crate) particles: SolverParticles,
    regions: Vec<Region>,
    /// For each soft body, the folds between its regions that are near their limit.
    watched: Vec<Vec<u32>>,
    verlet_list: VerletList,
    bvh: BlockBvh,
    pub(crate) candidates: ContactCandidates,
    /// How much further things may move before `candidates` is stale.
    candidate_margin: f32,
    vectors: Vec<Vec3>,
    pub(crate) proxies: Vec<usize>,
    pub(crate) workers: Workers,
}

impl Workspace {
    /// Takes `count` sub-steps. `crossed_pairs` are those that the last step left.
    pub(crate) fn solve(
        &mut self,
        count: u32,
        crossed_pairs: &CrossedPairs,
        fields: Option<ApplyFields<'_>>,
    ) -> Result<()> {
        debug_assert_eq!(self.particles.points.len(), LANES * self.particles.starts.len());
        debug_assert_eq!(self.particles.points.len(), self.particles.previous.len());
        let collides = self.soft_bodies.len() > 1 || self.soft_bodies[0].settings.self_collision;
        let allowed = self.soft_bodies.iter().map(|soft_body| soft_body.settings.threads).min().unwrap_or(1);
        let worth = self.particles.points.len() >= MIN_PARALLEL_PARTICLES[usize::from(collides)];
        self.list_regions();
        if collides {
            self.add_rest_positions();
        }
        self.verlet_list.begin(&self.soft_bodies, crossed_pairs);
        self.candidate_margin = f32::MIN;
        let mut workers = std::mem::take(&mut self.workers);
        let outcome = workers.scope(if worth { allowed } else { 1 }, |scheduler| {
            (0..count).try_for_each(|index| self.substep([index, count], fields, collides, scheduler))
        });
        self.workers = workers;
        outcome?;
        self.verlet_list.finish(&self.soft_bodies, &self.particles.points, &mut self.crossed_pairs);
        Ok(())
    }

    /// One sub-step. It is a Gauss-Seidel pass, so where constraints conflict, the later stage wins.
    fn substep(
        &mut self,
        [index, count]: [u32; 2],
        fields: Option<ApplyFields<'_>>,
        collides: bool,
        scheduler: &mut Scheduler,
    ) -> Result<()> {
        let h = self.soft_bodies[0].h;
        let scan = index.is_multiple_of(((SCAN_PERIOD / h) as u32).max(1));
        if scan {
            self.measure_areas();
        }
        let is_large = self.particles.points.len() >= MIN_PARALLEL_PARTICLES[0];
        let mut shared = if is_large { scheduler.reborrow() } else { Scheduler::serial() };
        // Integrate, then solve the constraints within each region, then those across regions and the gas.
        let step = RegionPass { soft_bodies: &self.soft_bodies, origin: self.origin, index, count, scan, fields };
        let velocities = step.run(&mut self.regions, self.particles.range(), &mut shared)?;
        self.solve_across_regions(index, scan);
        // Move the rigid bodies, then solve pins on them, self-collision, rigid contacts, the bounds and skins.
        self.rigid.advance(h);
        let remaining = (count - 1 - index) as f32 / count as f32;
        let Self { particles, rigid, soft_bodies, loads, .. } = self;
        let attached =
            &mut Attached { points: &mut particles.points, proxies: &mut rigid.bodies, soft_bodies, loads, remaining };
        self.spans.iter().for_each(|span| span.solve(&self.attachments, attached));
        self.attachments.iter().for_each(|attachment| attachment.solve(attached));
        if collides {
            let closing = velocities.size().max_element() * h;
            self.verlet_list.solve(&self.soft_bodies, &mut self.particles, &mut self.bvh, closing, scheduler);
        }
        self.solve_rigid_contacts(&velocities, h * count as f32);
        for soft_body in self.soft_bodies.iter().filter(|soft_body| !soft_body.skin_blocks.is_empty()) {
            let (blocks, points) =
                (&self.skin_blocks[soft_body.skin_blocks.clone()], &mut self.particles.points[soft_body.first..]);
            dispatch(soft_body.settings.simd, SolveSkin { blocks, points, fraction: 1.0 - remaining });
        }
        self.attachments.iter().for_each(|attachment| attachment.restore_mass(&mut self.particles.points));
        Ok(())
    }

    fn list_regions(&mut self) {
        let count = self.soft_bodies.iter().map(|soft_body| soft_body.layout.regions.len()).sum();
        self.regions.resize_with(count, Region::default);
        self.watched.resize_with(self.soft_bodies.len(), Vec::new);
        let soft_bodies = self.soft_bodies.iter().enumerate();
        let all = soft_bodies.flat_map(|(number, soft_body)| {
            (0..soft_body.layout.regions.len()).map(move |index| (number, soft_body, index))
        });
        for (region, (number, soft_body, index)) in self.regions.iter_mut().zip(all) {
            (region.soft_body, region.index, region.block) =
                (number, index, (soft_body.first + index * REGION) / LANES);
        }
        let mut end = self.particles.starts.len();
        for region in self.regions.iter_mut().rev() {
            region.end_block = std::mem::replace(&mut end, region.block);
        }
    }

    fn measure_areas(&mut self) {
        let SolverParticles { points, forces, .. } = &mut self.particles;
        for soft_body in &self.soft_bodies {
            measure_areas(soft_body, &points[soft_body.slots()], &mut forces[soft_body.blocks()], &mut self.vectors);
        }
    }

    fn solve_across_regions(&mut self, index: u32, scan: bool) {
        for (soft_body, watched) in self.soft_bodies.iter_mut().zip(&mut self.watched) {
            let (level, particles) = (soft_body.settings.simd, &mut self.particles);
            if soft_body.settings.young_modulus.is_some() {
                let (elements, scratch) = (soft_body.layout.elements(&soft_body.topology), &mut self.elastic_scratch);
                dispatch(level, ApplyElasticity { soft_body, elements, particles, scratch });
            }
            let (points, previous) =
                (&mut self.particles.points[soft_body.slots()], &self.particles.previous[soft_body.slots()]);
            dispatch(
                level,
                SolveConstraints { soft_body, set: &soft_body.layout.cross_region, points, previous, watched, scan },
            );
            solve_gas_pressure(soft_body, points, &mut self.vectors);
            solve_stitches(soft_body, points, index);
            if soft_body.has_tethers {
                let (blocks, points) =
                    (&self.skin_blocks[soft_body.skin_blocks.clone()], &mut self.particles.points[soft_body.first..]);
                dispatch(level, SolveTethers { blocks, points });
            }
            accumulate_drift(soft_body, &self.particles);
        }
    }

    fn solve_rigid_contacts(&mut self, velocities: &Aabb3, dt: f32) {
        let Self { soft_bodies, rigid, particles, bvh, candidates, loads, pushes, .. } = self;
        let (level, h) = (soft_bodies[0].settings.simd, soft_bodies[0].h);
        if !rigid.colliders.is_empty() {
            let moving = rigid.colliders.iter().take_while(|collider| rigid.bodies[collider.body_index].can_move());
            let fastest = moving
                .map(|collider| collider_speeds(collider, &rigid.bodies[collider.body_index])[0])
                .fold(0.0, f32::max);
            let speed = velocities.min().abs().max(velocities.max().abs()).length() + fastest;
            // Constraints can move a particle further than its prediction did.
            let spare = soft_bodies.iter().fold(0.0, |most, soft_body| soft_body.settings.particle_radius.max(most));
            let travel = speed * h;
            if self.candidate_margin < travel {
                self.candidate_margin = (0.4 * speed * dt).max(travel) + spare;
                bvh.refit(soft_bodies, &particles.previous);
                dispatch(
                    level,
                    FindCandidates {
                        candidates,
                        rigid,
                        soft_bodies,
                        particles,
                        bvh,
                        loads,
                        margin: self.candidate_margin + travel + spare,
                        dt,
                    },
                );
            }
            self.candidate_margin -= travel;
            dispatch(
                level,
                SolveRigidContacts { candidates, rigid, soft_bodies, particles, loads, pushes, travel: 2.0 * travel },
            );
        }
        soft_bodies.iter().for_each(|soft_body| dispatch(level, SolveBounds { soft_body, particles }));
    }
}

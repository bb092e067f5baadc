//! Moves the bodies to where the solver left them, and gives new boxes to the colliders that need them.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::ShapeData;
use tumult_core::{PerWorker, Scheduler};
use tumult_math::simd::{Kernel, Simd, dispatch, lanes_in};
use tumult_math::{Aabb, Vector};

use crate::body::data::BodyState;
use crate::body::records::SolverBody;
use crate::collider::data::fits;
use crate::event::Event;
use crate::keys::BodyKey;
use crate::solver::body_access::{Batch, Order, Side};
use crate::solver::group_sets::GroupSets;
use crate::solver::kernels::{BodyKernel, Kernels, StepMotion};
use crate::solver::soft_step::SoftStep;
use crate::state::State;

/// Up to this many radians in a step, the sum of a body's turns is its turn.
const SMALL_TURN: f32 = 0.1;
/// A body's surface is within this many radii of gyration of the axis that it turns about. A log that rolls is slower than its length suggests.
pub(crate) const RIM: f32 = 2.5;
/// Past this many times the sleep speed, a body's rest starts afresh.
const TWITCH: f32 = 8.0;

#[derive(Default)]
pub(crate) struct BodyFinalizer<S: Geometry> {
    boxes: PerWorker<(ColliderKey, Aabb<S>)>,
    broken: PerWorker<BodyKey>,
    /// The bodies that moved far enough to have passed through something.
    pub(crate) fast: PerWorker<BodyKey>,
}

/// One bit for each lane that needs more attention.
struct Flags {
    broken: u8,
    fast: u8,
    out_of_room: u8,
}

struct Finish<'a, 'b, S: Geometry, B: BodyKernel<S>> {
    batch: &'a mut Batch<'b, S, BodyState<S>, B::Rows>,
    dt: f32,
    sleep_speed: f32,
}

impl<S: Geometry, B: BodyKernel<S>> Kernel for Finish<'_, '_, S, B> {
    type Output = Flags;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Flags {
        let Self { batch, dt, sleep_speed } = self;
        let StepMotion { moved, speeds, arm, gyration, broken } = B::finish(simd, batch);
        let state = &mut *batch.state;
        (state.force, state.torque) = Default::default();

        // Being pushed out of an overlap moves a body without giving it a velocity, and counts for half. Being wedged gives it
        // a velocity without moving it, and counts for a quarter.
        let extent = state.extent.load(simd).min(gyration * RIM);
        let (velocity, progress) = (speeds[0] + speeds[1] * extent, (moved[0] + moved[1] * extent) * dt.recip());
        let speed = velocity.min(progress).max(progress * 0.5).max(velocity * 0.25);
        let rest_time = state.rest_time.load(simd);
        // A twitch, as of a disc that rocks on a seam, takes back only as much rest as it lasts.
        let left = speed.lt(TWITCH * sleep_speed).select((rest_time - dt).max(0.0), 0.0);
        let rest_time = speed.lt(sleep_speed).select(rest_time + dt, rest_time.min(left));
        state.rest_time.store(rest_time);

        let travel = moved[0] + moved[1] * arm;
        let room = state.room.load(simd) - travel;
        state.room.store(room);
        Flags {
            broken: broken.bits(),
            fast: travel.gt(state.safe_travel.load(simd)).bits(),
            out_of_room: room.lt((speeds[0] + speeds[1] * arm) * dt).bits(),
        }
    }
}

impl<S: Geometry> BodyFinalizer<S> {
    pub(crate) fn open(&mut self, scheduler: &Scheduler) {
        _ = (self.boxes.open(scheduler), self.broken.open(scheduler), self.fast.open(scheduler));
    }

    /// Finishes the bodies of a group that has just been solved.
    pub(crate) fn finalize<K: Kernels<S>>(
        &self,
        state: &State<S>,
        group: &mut GroupSets<S>,
        solver: &mut SoftStep<S, K>,
        scheduler: &mut Scheduler,
    ) {
        let (dt, level, sleep_speed) = (state.dt, state.settings.simd, state.tolerances.sleep_speed);
        let (slots, records) = (&mut solver.body_slots, &mut solver.bodies.records);
        for (frame, motion) in records.frames.all.iter().zip(&mut records.motions.all).take(1 + group.bodies.len()) {
            if motion.turn.length_squared() > SMALL_TURN * SMALL_TURN && frame.arm > 0.0 {
                motion.turn = SolverBody { frame: *frame, motion: *motion }.true_turn();
            }
        }
        group.bodies.run((Order::ByColor, 8), slots, records, scheduler, |mut block, worker| {
            let (mut boxes, mut fast) = (self.boxes.local(worker), self.fast.local(worker));
            while let Some((mut batch, head)) = block.next_batch() {
                let flags = dispatch(level, Finish::<S, K::Bodies> { batch: &mut batch, dt, sleep_speed });
                let sound = head.filled & !flags.broken;
                lanes_in(head.filled & flags.broken).for_each(|lane| self.broken.local(worker).push(head.owners[lane]));
                fast.extend(lanes_in(sound & flags.fast).map(|lane| head.owners[lane]));
                // Each level is fetched for all lanes at once, so that the waits overlap.
                let owners = || lanes_in(sound & flags.out_of_room).map(|lane| head.owners[lane]);
                let colliders = || owners().filter_map(|body| state.colliders_of.of(body).next());
                for key in colliders() {
                    state.colliders.prefetch(key);
                    state.broad_phase.prefetch(key);
                }
                colliders().for_each(|key| state.colliders[key].shape.prefetch());
                for lane in lanes_in(sound & flags.out_of_room) {
                    let body = batch.bodies.body(Side::B, lane);
                    batch.state.room.0[lane] = renew_boxes(state, head.owners[lane], &body, &mut boxes);
                }
            }
        });
    }

    /// Moves the proxies that got new boxes, and sets aside the bodies that overflowed.
    pub(crate) fn apply(&mut self, state: &mut State<S>) {
        state.broad_phase.move_proxies(self.boxes.merge(|moved| moved.0));
        for &key in self.broken.merge(|&key| key) {
            state.solver_bodies.halt(key);
            state.disable_body(key);
            state.bodies[key].settings.enabled = false;
            state.pending.push_back(Event::BodySetAside {
                body: state.bodies.id(key),
                user_data: state.bodies[key].settings.user_data,
            });
        }
    }
}

/// Lists new boxes for those of a body's colliders that need them, and returns how far it can move within them all.
fn renew_boxes<S: Geometry>(
    state: &State<S>,
    key: BodyKey,
    body: &SolverBody<S>,
    boxes: &mut Vec<(ColliderKey, Aabb<S>)>,
) -> f32 {
    let mut room = f32::INFINITY;
    for key in state.colliders_of.of(key) {
        let collider = &state.colliders[key];
        let (tight, needed, roomy) = collider.boxes(&body.ahead(state.dt), &state.tolerances);
        let mut bounds = *state.broad_phase.fat_aabb(key);
        if !fits(&bounds, &needed, &roomy) {
            bounds = roomy;
            if state.sensor_count > 0 || !state.characters.is_empty() {
                // A sensor or a character that the body has just passed through must still find it.
                bounds = bounds.union(&collider.shape.bounds(&collider.pose(&body.behind().start)));
            }
            boxes.push((key, bounds));
        }
        let sides = (tight.min() - bounds.min()).lower(bounds.max() - tight.max());
        room = sides.components().iter().fold(room, |room, &side| room.lower(side));
    }
    room
}

//! Continuous collision detection (CCD), which stops fast bodies from tunnelling.
//!
//! There are two guards. The narrow phase makes speculative contacts from the velocities at the start of a step, so most
//! fast bodies are stopped by the solver and lose no time. This stage catches the rest: a body that was knocked toward a
//! wall within the step, or pressed through one. Each body that moved over half its inner radius is swept along its path,
//! and put back at its first time of impact (TOI), which `tumult_collide::toi` finds by conservative advancement. The rest
//! of its mechanism is then [drawn after it](crate::mechanism::rejoin).
//!
//! Only bullets are swept against dynamic bodies, and what has left its foreseen course within the step: a ricochet along its last leg, or
//! a flipper that a motor starts from rest.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::BroadPhaseLayer;
use tumult_collide::narrow_phase::ContactManifold;
use tumult_collide::shape::{ConvexPiece, PieceIndex, ShapeClass, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_core::PerWorker;
use tumult_math::{Pose, Rotation, Vector};

use crate::body::data::BodyState;
use crate::body::def::BodyType;
use crate::character::mover::STEPPABLE;
use crate::collider::data::ColliderData;
use crate::contact::edit::ContactEdit;
use crate::contact::hook::Touching;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::mechanism::dimension::{ByDimension, in_dimension};
use crate::mechanism::rejoin::Rejoiner;
use crate::solver::reports::{Leg, SolverReports};
use crate::state::State;
use crate::step::context::StepContext;

/// A fast body is never let deeper into an obstacle than this share of its inner radius, so its centre stays on the side that it came from.
const DEEPEST: f32 = 0.75;

#[derive(Clone, Copy)]
struct Impact<S: Geometry> {
    body: BodyKey,
    time: f32,
    /// Where its centre is left: where it hit, and on as far as the obstacle takes it in the rest of the step.
    pose: Pose<S>,
    touching: Touching<S>,
}

#[derive(Default)]
pub(crate) struct Ccd<S: Geometry> {
    impacts: PerWorker<Impact<S>>,
    rewound: Vec<BodyKey>,
    rejoiner: ByDimension<Rejoiner<3>, Rejoiner<6>>,
}

impl<S: Geometry> Ccd<S> {
    /// Sweeps the `fast` bodies, and then closes their joints and those that the solver has opened.
    pub(crate) fn solve_continuous(
        &mut self,
        context: &mut StepContext<S>,
        fast: &[BodyKey],
        reports: &mut SolverReports<S>,
    ) {
        let (guarded, opened) = (reports.guarded.merge(|&key| key), reports.opened_joints.merge(|&key| key));
        let (flung, ricochets) = (reports.flung.merge(|&key| key), reports.ricochets.merge(|&(key, _)| key));
        let (state, impacts) = (&*context.state, self.impacts.open(context.scheduler));
        context.counters.swept = fast.len();
        context.scheduler.parallel_for(fast.len(), 16, |range, worker| {
            let mut impacts = impacts.local(worker);
            for body in &fast[range] {
                let [is_guarded, is_flung] = [&guarded, &flung].map(|bodies| bodies.binary_search(body).is_ok());
                let leg =
                    ricochets.binary_search_by_key(body, |ricochet| ricochet.0).ok().map(|place| ricochets[place].1);
                sweep(state, *body, [is_guarded, is_flung], leg, &mut impacts);
            }
        });

        let state = &mut *context.state;
        let impacts = self
            .impacts
            .merge(|impact| (impact.body, impact.time.to_bits(), impact.touching.colliders, impact.touching.pieces));
        for impacts in impacts.chunk_by(|a, b| a.body == b.body) {
            // Asked here, not by the workers, because it calls the user's predicate and hook.
            let Some(&Impact { body, time, pose, .. }) = impacts.iter().find(|impact| state.stops(&impact.touching))
            else {
                continue;
            };
            debug_assert!((0.0..=1.0).contains(&time), "a time of impact is a fraction of the step");
            let back = pose.position() - state.solver_bodies.frames[body].center;
            let unturn = pose.rotation().compose(state.solver_bodies.frames[body].rotation.inverse());
            let uneven = state.dynamic.get(body).filter(|lane| lane.uneven > 0.0);
            state.place_center(body, pose);
            let motion = &mut state.solver_bodies.motions[body];
            if let Some(BodyState { free, .. }) = uneven {
                // A stick's spin about its length would otherwise become a spin across it, with thousands of times the energy.
                motion.angular = S::flatten_angular(
                    S::lift_rotation(unturn) * S::lift_angular(motion.angular) * S::lift_angular(free),
                );
            }
            (motion.shift, motion.turn) = (motion.shift + back, motion.turn * time);
            for_each_in!(collider in state.colliders_of, body, state.refresh_bounds(collider));
            self.rewound.push(body);
        }
        in_dimension!(S, self.rejoiner, rejoin(state, &self.rewound, opened));
        self.rewound.clear();
    }
}

impl<S: Geometry> State<S> {
    /// Whether an obstacle stops what runs into it. One whose contact is dropped or limited is to be passed through.
    fn stops(&self, touching: &Touching<S>) -> bool {
        let holds = |edit: ContactEdit<S>| {
            edit.is_enabled && edit.max_impulse == f32::INFINITY && edit.mass_scales[1] < f32::INFINITY
        };
        let [obstacle, body] = touching.colliders.map(|key| self.colliders[key].body);
        // A character is knocked on ahead of all but the lightest bodies.
        let gives_way = self
            .characters
            .get(&obstacle)
            .is_some_and(|character| self.bodies[body].mass.mass > STEPPABLE * character.mass);
        !gives_way
            && self.may_pair(touching.colliders)
            && (!self.are_edited(touching.colliders) || holds(self.ask_hook(touching)))
    }
}

/// The time at which the centre of a convex `mover` comes near the obstacle. That is all that can be kept out once an end of it is deep inside.
fn core_impact<S: Geometry>(
    toi: &ToiInput<S>,
    (obstacle, piece): (&ColliderData<S>, PieceIndex),
    mover: &ColliderData<S>,
) -> Option<(f32, ContactManifold<S>)> {
    let (sweep, center) = (toi.sweeps[1], mover.shape.properties().mass_data.center);
    let (core, start) = (S::ball_data(0.0), sweep.start.transform_point(center));
    let path = Sweep::linear(Pose::at(start), sweep.pose_at(1.0).transform_point(center) - start);
    let least = (1.0 - DEEPEST) * mover.inner_radius;
    let toi = ToiInput::<S> {
        pieces: [obstacle.shape.piece(piece), core.piece(PieceIndex::default())],
        sweeps: [toi.sweeps[0], &path],
        tolerances: toi.tolerances,
    };
    toi.time_of_impact(|start| (start > 0.0).then(|| least.min(0.9 * start)), 0.1 * least)
}

/// Lists a body's impacts. If it has ricocheted, it is swept only along the `leg` since then.
fn sweep<S: Geometry>(
    state: &State<S>,
    body: BodyKey,
    [is_guarded, is_flung]: [bool; 2],
    leg: Option<Leg<S>>,
    impacts: &mut Vec<Impact<S>>,
) {
    let mut record = state.solver_bodies.body(body);
    let (is_flung, share) = (is_flung || leg.is_some(), leg.map_or(1.0, |leg| leg.share));
    let path = if let Some(leg) = leg {
        record.motion.linear = leg.velocity;
        record.after(-share * state.dt).ahead(share * state.dt)
    } else {
        record.behind()
    };
    let sink = state.settings.solver.ccd_depth();
    let is_bullet = state.bodies[body].settings.bullet;
    // The solver has had the bodies that a flung one touches or is joined to.
    let is_solved = |other: BodyKey| {
        !is_bullet && state.bodies[other].is_dynamic() && state.neighbours(body).any(|neighbour| neighbour == other)
    };
    let layers = match (is_guarded, is_bullet || is_flung) {
        (true, false) => return,
        (true, true) => &[BroadPhaseLayer::Asleep, BroadPhaseLayer::Awake][..],
        (false, true) => &BroadPhaseLayer::ALL,
        (false, false) => &[BroadPhaseLayer::Static, BroadPhaseLayer::Kinematic],
    };
    for key in state.colliders_of.of(body) {
        let mover = &state.colliders[key];
        if mover.settings.sensor {
            continue;
        }
        let (sweep, radius) = (mover.sweep(&path), mover.inner_radius);
        state.broad_phase.query(layers, &sweep.swept_aabb(&mover.shape.bounds(&sweep.start)), |other| {
            let obstacle = &state.colliders[other];
            if obstacle.body == body
                || obstacle.settings.sensor
                || !obstacle.settings.filter.meets(mover.settings.filter)
                || is_solved(obstacle.body)
            {
                return;
            }
            // A buried mesh or compound is on its way out, through the inner faces of the solid.
            if !mover.shape.class().is_convex() && obstacle.shape.class() == ShapeClass::Compound {
                let (probe, pose) = state.probe(other);
                if probe.closest_point(pose.inverse_transform_point(path.pivot), 0.0).is_some() {
                    return;
                }
            }
            let sweeps = [&obstacle.sweep(&state.solver_bodies.body(obstacle.body).behind().tail(share)), &sweep];
            ToiInput::<S>::for_each_piece_pair([&obstacle.shape, &mover.shape], sweeps, 0.0, |pieces @ [a, b]| {
                let is_one_way = obstacle.one_way_of(a).is_some() || mover.one_way_of(b).is_some();
                let deepest =
                    if is_one_way { state.tolerances.speculative.min(DEEPEST * radius) } else { DEEPEST * radius };
                let mut is_sunken = false;
                let goal = |start: f32| {
                    is_sunken = start <= -deepest;
                    (!is_sunken).then(|| (start.min(0.0) - sink * radius).max(-DEEPEST * radius))
                };
                let toi = ToiInput::<S> {
                    pieces: [obstacle.shape.piece(a), mover.shape.piece(b)],
                    sweeps,
                    tolerances: &state.tolerances,
                };
                let found = toi.time_of_impact(goal, 0.2 * sink * radius);
                let is_cored = is_sunken && !is_one_way && mover.shape.class().is_convex();
                let Some((time, collision)) = (if is_cored { core_impact(&toi, (obstacle, a), mover) } else { found })
                else {
                    return;
                };
                if obstacle.repels(mover, pieces, sweeps, collision.normal) {
                    let (normal, pose) =
                        (sweeps[0].pose_at(time).transform_vector(collision.normal), sweep.pose_at(time));
                    let point = pose.transform_point(toi.pieces[1].support(pose.inverse_transform_vector(-normal)))
                        - normal * toi.pieces[1].radius();
                    let touching =
                        Touching { colliders: [other, key], pieces, point, normal, separation: collision.distance };
                    // A kinematic one goes on to the end of the step, and would leave the body behind it.
                    let on_obstacle = sweeps[0].pose_at(time).inverse_transform_point(point);
                    let shift = sweeps[0].pose_at(1.0).transform_point(on_obstacle) - point;
                    // A rider also goes along with it, as far as it would have gone by itself.
                    let (way, length) = (shift - normal * normal.dot(shift)).direction().unwrap_or_default();
                    let ride = way * (way.dot(path.translation) * (1.0 - time)).upper(0.0).lower(length);
                    let is_kinematic = state.bodies[obstacle.body].settings.body_type == BodyType::Kinematic;
                    let push = if is_kinematic { normal * normal.dot(shift).max(0.0) + ride } else { S::Vector::ZERO };
                    let pose = path.pose_at(time);
                    let pose = Pose::new(pose.position() + push, pose.rotation());
                    impacts.push(Impact { body, time: 1.0 - share * (1.0 - time), pose, touching });
                }
            });
        });
    }
}

//! Continuous collision detection (CCD), which stops fast bodies from tunnelling.
//!
//! There are two guards. The narrow phase makes speculative contacts from the velocities at the start of a step, so most
//! fast bodies are stopped by the solver and lose no time. This stage catches the rest: a body that was knocked toward a
//! wall within the step, or pressed through one. Each body that moved over half its inner radius is swept along its path,
//! and put back at its first time of impact (TOI), which `tumult_collide::toi` finds by conservative advancement. The rest
//! of its mechanism is then [drawn after it](crate::mechanism::rejoin).
//!
//! Only bullets are swept against dynamic bodies, and what a motor has flung within the step, such as a flipper that starts from rest.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::BroadPhaseLayer;
use tumult_collide::shape::{ConvexPiece, ShapeClass, ShapeData};
use tumult_collide::toi::ToiInput;
use tumult_core::PerWorker;
use tumult_math::{Pose, Vector};

use crate::body::def::BodyType;
use crate::character::mover::STEPPABLE;

use crate::contact::edit::ContactEdit;
use crate::contact::hook::Touching;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::mechanism::dimension::{ByDimension, in_dimension};
use crate::mechanism::rejoin::Rejoiner;
use crate::solver::reports::SolverReports;
use crate::state::State;
use crate::step::context::StepContext;

/// A fast body is never let deeper into an obstacle than this share of its inner radius, so its centre stays on the side that it came from.
const DEEPEST: f32 = 0.75;

#[derive(Clone, Copy)]
struct Impact<S: Geometry> {
    body: BodyKey,
    time: f32,
    /// How far the obstacle pushes it on in the rest of the step.
    push: S::Vector,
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
        let flung = reports.flung.merge(|&key| key);
        let (state, impacts) = (&*context.state, self.impacts.open(context.scheduler));
        context.counters.swept = fast.len();
        context.scheduler.parallel_for(fast.len(), 16, |range, worker| {
            let mut impacts = impacts.local(worker);
            for body in &fast[range] {
                let [is_guarded, is_flung] = [&guarded, &flung].map(|bodies| bodies.binary_search(body).is_ok());
                sweep(state, *body, is_guarded, is_flung, &mut impacts);
            }
        });

        let state = &mut *context.state;
        let impacts = self
            .impacts
            .merge(|impact| (impact.body, impact.time.to_bits(), impact.touching.colliders, impact.touching.pieces));
        for impacts in impacts.chunk_by(|a, b| a.body == b.body) {
            // Asked here, not by the workers, because it calls the user's predicate and hook.
            let Some(&Impact { body, time, push, .. }) = impacts.iter().find(|impact| state.stops(&impact.touching))
            else {
                continue;
            };
            debug_assert!((0.0..=1.0).contains(&time), "a time of impact is a fraction of the step");
            let pose = state.solver_bodies.body(body).behind().pose_at(time);
            state.place_center(body, Pose::new(pose.position() + push, pose.rotation()));
            let motion = &mut state.solver_bodies.motions[body];
            (motion.shift, motion.turn) = (motion.shift * time + push, motion.turn * time);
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

fn sweep<S: Geometry>(state: &State<S>, body: BodyKey, is_guarded: bool, is_flung: bool, impacts: &mut Vec<Impact<S>>) {
    let path = state.solver_bodies.body(body).behind();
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
            // A buried mesh is on its way out, through the inner faces of the solid.
            if mover.shape.class() == ShapeClass::Surface && obstacle.shape.class() == ShapeClass::Compound {
                let (probe, pose) = state.probe(other);
                if probe.closest_point(pose.inverse_transform_point(path.pivot), 0.0).is_some() {
                    return;
                }
            }
            let sweeps = [&obstacle.sweep(&state.solver_bodies.body(obstacle.body).behind()), &sweep];
            ToiInput::<S>::for_each_piece_pair([&obstacle.shape, &mover.shape], sweeps, 0.0, |pieces @ [a, b]| {
                let is_one_way = obstacle.one_way_of(a).is_some() || mover.one_way_of(b).is_some();
                let deepest =
                    if is_one_way { state.tolerances.speculative.min(DEEPEST * radius) } else { DEEPEST * radius };
                let goal =
                    |start: f32| (start > -deepest).then(|| (start.min(0.0) - sink * radius).max(-DEEPEST * radius));
                let toi = ToiInput::<S> {
                    pieces: [obstacle.shape.piece(a), mover.shape.piece(b)],
                    sweeps,
                    tolerances: &state.tolerances,
                };
                let Some((time, collision)) = toi.time_of_impact(goal, 0.2 * sink * radius) else { return };
                if obstacle.repels(mover, pieces, sweeps, collision.normal) {
                    let (normal, pose) =
                        (sweeps[0].pose_at(time).transform_vector(collision.normal), sweep.pose_at(time));
                    let point = pose.transform_point(toi.pieces[1].support(pose.inverse_transform_vector(-normal)))
                        - normal * toi.pieces[1].radius();
                    let touching =
                        Touching { colliders: [other, key], pieces, point, normal, separation: collision.distance };
                    // A kinematic one goes on to the end of the step, and would leave the body behind it.
                    let on_obstacle = sweeps[0].pose_at(time).inverse_transform_point(point);
                    let advance = normal.dot(sweeps[0].pose_at(1.0).transform_point(on_obstacle) - point);
                    let is_kinematic = state.bodies[obstacle.body].settings.body_type == BodyType::Kinematic;
                    let push = if is_kinematic { normal * advance.max(0.0) } else { S::Vector::ZERO };
                    impacts.push(Impact { body, time, push, touching });
                }
            });
        });
    }
}

//! Finds the impacts along a fast body's path.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::narrow_phase::ContactManifold;
use tumult_collide::shape::{ConvexPiece, PieceIndex, ShapeClass, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_math::{Pose, Vector};

use crate::body::def::BodyType;
use crate::collider::data::ColliderData;
use crate::contact::hook::Touching;
use crate::keys::BodyKey;
use crate::solver::reports::Leg;
use crate::state::State;

/// A fast body is never let deeper into an obstacle than this share of its inner radius, so its centre stays on the side that it came from.
const DEEPEST: f32 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct Impact<S: Geometry> {
    pub(super) body: BodyKey,
    pub(super) time: f32,
    /// Where its centre is left: where it hit, and on as far as the obstacle takes it in the rest of the step.
    pub(super) pose: Pose<S>,
    pub(super) touching: Touching<S>,
}

impl<S: Geometry> Impact<S> {
    /// By body, and then by time.
    pub(super) fn order(&self) -> (BodyKey, u32, [ColliderKey; 2], [PieceIndex; 2]) {
        (self.body, self.time.to_bits(), self.touching.colliders, self.touching.pieces)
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
pub(super) fn sweep<S: Geometry>(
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
        let sweep = mover.sweep(&path);
        state.broad_phase.query(layers, &sweep.swept_aabb(&mover.shape.bounds(&sweep.start)), |other| {
            let obstacle = &state.colliders[other];
            if obstacle.body == body
                || obstacle.settings.sensor
                || !obstacle.settings.filter.meets(mover.settings.filter)
                || is_solved(obstacle.body)
            {
                return;
            }
            sweep_pair(state, [other, key], (&path, share), impacts);
        });
    }
}

/// Lists the impacts of an obstacle with a collider whose body takes a `path` in the last `share` of the step.
pub(super) fn sweep_pair<S: Geometry>(
    state: &State<S>,
    [other, key]: [ColliderKey; 2],
    (path, share): (&Sweep<S>, f32),
    impacts: &mut Vec<Impact<S>>,
) {
    let (obstacle, mover, sink) = (&state.colliders[other], &state.colliders[key], state.settings.solver.ccd_depth());
    let (body, sweep, radius) = (mover.body, mover.sweep(path), mover.inner_radius);
    // What is buried is on its way out, through the inner faces of the solid.
    let is_buried = || {
        let (probe, pose) = state.probe(other);
        obstacle.shape.class() == ShapeClass::Compound
            && probe.closest_point(pose.inverse_transform_point(path.pivot), 0.0).is_some()
    };
    let sweeps = [&obstacle.sweep(&state.solver_bodies.body(obstacle.body).behind().tail(share)), &sweep];
    ToiInput::<S>::for_each_piece_pair([&obstacle.shape, &mover.shape], sweeps, 0.0, |pieces @ [a, b]| {
        let is_one_way = obstacle.one_way_of(a).is_some() || mover.one_way_of(b).is_some();
        let deepest = if is_one_way { state.tolerances.speculative.min(DEEPEST * radius) } else { DEEPEST * radius };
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
        let Some((time, collision)) = (if is_cored { core_impact(&toi, (obstacle, a), mover) } else { found }) else {
            return;
        };
        if obstacle.repels(mover, pieces, sweeps, collision.normal) && !is_buried() {
            let (normal, pose) = (sweeps[0].pose_at(time).transform_vector(collision.normal), sweep.pose_at(time));
            let point = pose.transform_point(toi.pieces[1].support(pose.inverse_transform_vector(-normal)))
                - normal * toi.pieces[1].radius();
            let touching = Touching { colliders: [other, key], pieces, point, normal, separation: collision.distance };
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
}

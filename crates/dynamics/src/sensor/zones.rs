//! The forces of water and wind on the awake bodies inside them.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::buoyancy::submerged_fraction;
use tumult_collide::collider::Zone;
use tumult_collide::shape::ShapeData;
use tumult_core::{ArrayMapExt, PerWorker};
use tumult_math::simd::{Pack, lanes_in};
use tumult_math::{Inertia, Pose, Vector};

use crate::body::records::Frame;

use crate::keys::{BodyKey, PairKey};

use crate::solver::body_access::Side;
use crate::solver::constraint_graph::ConstraintGraph;
use crate::state::State;
use crate::step::context::StepContext;

/// Buoyancy takes no body upward past this speed in m/s. One far lighter than water would reach it within a step, and
/// be fired out.
const FASTEST_RISE: f32 = 4.0;
/// One step's buoyancy gives no more speed than would undo this share of a body's draught in the next. The surface is a
/// spring, and would be too stiff for a very light body, so that is lent mass. It is less than that of the water which it moves.
const STIFFEST: f32 = 0.4;
/// A body is also lent what it lacks of this share of the water that it displaces, or drag could not be applied in whole.
const LEAST_MASS: f32 = 0.1;
/// How much a floating body loses by making waves, in seconds, for each unit of the water's drag rate.
const WAVE_MAKING: f32 = 0.15;
/// How hard rocking is damped, beside bobbing. With less a light body shivers, and with more it is slow to fall over.
const ROCKING: f32 = 0.6;

/// What one zone does to one collider.
#[derive(Clone, Copy, Default)]
struct Effect<S: Geometry> {
    body: BodyKey,
    pair: PairKey,
    /// From the centre of mass to the centroid of the part inside.
    arm: S::Vector,
    wind: S::Vector,
    /// The mass of the fluid that it displaces.
    displaced: f32,
    /// The force of drag for each unit of speed.
    drag: f32,
    /// About how deep the part inside is.
    draught: f32,

    /// The force that the surface puts against each unit of bobbing speed.
    bobbing_drag: f32,
    /// Its velocity through the fluid.
    slip: S::Vector,
    spin: S::Angular,
}

#[derive(Default)]
pub(crate) struct ZoneForces<S: Geometry> {
    effects: PerWorker<Effect<S>>,
    loans: Vec<Loan<S>>,
    /// Stands in for the world's pairs with a sensor while they are out of the state.
    sensing: ConstraintGraph<u8, PairKey>,
}

/// A body whose mass and inertia have been multiplied for the solver, but not its weight.
struct Loan<S: Geometry> {
    body: BodyKey,
    factor: f32,
    frame: Frame<S>,
}

impl<S: Geometry> ZoneForces<S> {
    pub(crate) fn apply_zones(&mut self, context: &mut StepContext<S>) {
        let (state, effects) = (&mut *context.state, self.effects.open(context.scheduler));
        let [area, volume] = [S::DIMENSIONS - 1, S::DIMENSIONS].each(|power| state.tolerances.metre_to_the(power));
        let (down, gravity) = state.settings.gravity.direction().unwrap_or((-S::Vector::axis(1), 0.0));
        let down_as_x = Pose::<S>::new(S::Vector::ZERO, S::rotation_between(down, S::Vector::axis(0)));
        std::mem::swap(&mut self.sensing, &mut state.sensing);
        self.sensing.visit_awake(2, &state.solver_bodies, context.scheduler, |batches, worker| {
            let mut effects = effects.local(worker);
            for (bodies, _, head) in batches {
                for lane in lanes_in(head.filled) {
                    let [sensor, visitor] = state.pairs[head.owners[lane]].colliders.each(|key| &state.colliders[key]);
                    let Some(zone) = sensor.settings.zone.filter(|_| state.bodies[visitor.body].is_dynamic()) else {
                        continue;
                    };
                    let [holder, body] = [Side::A, Side::B].each(|side| bodies.body(side, lane));
                    // A force is held for the whole step. Taken from its start it would lag, and keep a floater rocking.
                    let [holder, body] = [holder, body].each(|body| body.after(0.5 * state.dt));
                    let (zone_pose, pose) = (sensor.pose(&holder.frame.pose()), visitor.pose(&body.frame.pose()));
                    let own = state.pairs[head.owners[lane]].colliders;
                    // Where waters overlap, the denser has the place, and of equals the one with the lower key.
                    let displaces = |&key: &ColliderKey| {
                        let other = &state.colliders[key].settings;
                        matches!((zone, other.zone), (Zone::Water(_), Some(Zone::Water(_))))
                            && (other.density(), own[0]) > (sensor.settings.density(), key)
                    };
                    let others =
                        state.pairs_of.of(own[1]).map(|pair| state.pairs[pair].colliders[0]).filter(displaces).map(
                            |key| {
                                let other = &state.colliders[key];
                                (
                                    &other.shape,
                                    other
                                        .pose(&state.solver_bodies.body(other.body).after(0.5 * state.dt).frame.pose())
                                        .relative_to(&zone_pose),
                                )
                            },
                        );
                    let Some((surface, swell_velocity)) =
                        state.surface_over(own[0], &zone_pose, (&visitor.shape, &pose))
                    else {
                        continue;
                    };
                    let submerged = submerged_fraction::<S>(
                        (&sensor.shape, surface),
                        others,
                        &visitor.shape,
                        &pose.relative_to(&zone_pose),
                    );
                    let Some((share, centroid)) = submerged else { continue };
                    let centroid = zone_pose.transform_point(centroid);
                    let slip = body.velocity_at(centroid)
                        - holder.velocity_at(centroid)
                        - zone_pose.transform_vector(sensor.settings.conveyor)
                        - if share < 1.0 { swell_velocity } else { S::Vector::ZERO };
                    let mut effect = Effect {
                        body: visitor.body,
                        pair: head.owners[lane],
                        arm: centroid - body.frame.center,
                        slip,
                        spin: body.motion.angular - holder.motion.angular,
                        ..Effect::default()
                    };
                    match zone {
                        Zone::Wind(pressure) => {
                            let pressure = zone_pose.transform_vector(pressure);
                            let shown = pressure.direction().map_or(0.0, |(along, _)| {
                                visitor.shape.projected_area(pose.inverse_transform_vector(along))
                            });
                            effect.wind = pressure * (shown * share / area);
                        }
                        Zone::Water(rate) => {
                            let from_centroid = Pose::new(pose.position() - centroid, pose.rotation());
                            let keel = visitor.shape.bounds(&(down_as_x * from_centroid)).max().components()[0];
                            let reach = visitor.arm + visitor.radius;
                            effect.draught = (2.0 * keel).max(0.01 * state.tolerances.slop);
                            let inside = share * visitor.shape.properties().volume();
                            effect.displaced = sensor.settings.density() * inside / volume;
                            // Drag grows with speed, as the body sweeps through its own length in less time.
                            effect.drag = effect.displaced * rate * (1.0 + 0.1 * slip.length() / reach);
                            let speed = WAVE_MAKING * rate * (gravity * reach).sqrt();
                            effect.bobbing_drag = effect.displaced / effect.draught * (1.0 - share * share) * speed;
                        }
                    }
                    effects.push(effect);
                }
            }
        });
        std::mem::swap(&mut self.sensing, &mut state.sensing);
        let effects = self.effects.merge(|effect| (effect.body, effect.pair));
        effects.chunk_by(|a, b| a.body == b.body).for_each(|effects| apply(state, effects, &mut self.loans));
    }

    /// Takes back the mass that was lent, once the solver has run.
    pub(crate) fn take_back_loans(&mut self, state: &mut State<S>) {
        for Loan { body, factor, frame: old } in self.loans.drain(..) {
            let (mass, frame) = (state.bodies[body].mass, &mut state.solver_bodies.frames[body]);
            (frame.inverse_mass, frame.gravity_scale) = (old.inverse_mass, old.gravity_scale);
            // An uneven one has been worked out afresh for the body's new rotation.
            frame.inverse_inertia =
                if mass.unit_inertia.is_uniform() { old.inverse_inertia } else { frame.inverse_inertia * factor };
            state.dynamic.edit(body, |lanes, lane| (mass.unit_inertia * mass.mass).set(&mut lanes.inertia, lane));
        }
    }
}

/// Adds up the effects on one body.
fn apply<S: Geometry>(state: &mut State<S>, effects: &[Effect<S>], loans: &mut Vec<Loan<S>>) {
    let key = effects[0].body;
    let is_stirred =
        effects.iter().any(|effect| state.solver_bodies.body(state.pairs[effect.pair].bodies[0]).is_moving());
    if is_stirred {
        state.wake_if_asleep(key);
    }
    if !state.bodies[key].awake {
        return;
    }
    let (mut force, mut torque, factor) = water_load(state, effects);
    if factor > 1.0 {
        let (mass, frame) = (state.bodies[key].mass, &mut state.solver_bodies.frames[key]);
        loans.push(Loan { body: key, factor, frame: *frame });
        (frame.inverse_mass, frame.gravity_scale) = (frame.inverse_mass / factor, frame.gravity_scale / factor);
        frame.inverse_inertia = frame.inverse_inertia * factor.recip();
        state.dynamic.edit(key, |lanes, lane| (mass.unit_inertia * (mass.mass * factor)).set(&mut lanes.inertia, lane));
    }
    for effect in effects {
        force += effect.wind;
        torque += S::cross(effect.arm, effect.wind);
    }
    state.add_load(key, force, torque);
}

/// The force and torque of water on one body, and the factor on its mass. The limits that keep a light body calm hold for the sum.
fn water_load<S: Geometry>(state: &State<S>, effects: &[Effect<S>]) -> (S::Vector, S::Angular, f32) {
    let sum = |term: fn(&Effect<S>) -> f32| effects.iter().map(term).sum::<f32>();
    let displaced = sum(|effect| effect.displaced);
    if displaced == 0.0 {
        return Default::default();
    }
    let (mass, frame, dt) =
        (state.bodies[effects[0].body].mass, &state.solver_bodies.frames[effects[0].body], state.dt);
    let (down, gravity) = state.settings.gravity.direction().unwrap_or_default();
    let (mut arm, mut slip, mut spin) = (S::Vector::ZERO, S::Vector::ZERO, S::Angular::ZERO);
    let mut draught = 0.0;
    for effect in effects {
        let weight = effect.displaced / displaced;
        (arm, slip, spin) = (arm + effect.arm * weight, slip + effect.slip * weight, spin + effect.spin * weight);
        draught += effect.draught * weight;
    }
    // The speed that a unit impulse gives the centre of buoyancy.
    let inv_mass = |direction: S::Vector| {
        let lever = S::cross(arm, direction);
        mass.mass.recip() + lever.dot(frame.inverse_inertia.apply(lever))
    };

    let factor = (displaced * gravity * dt * dt * inv_mass(down) / (STIFFEST * draught))
        .max(LEAST_MASS * displaced / mass.mass)
        .max(1.0);
    let (inv_mass, lent_mass) = (|direction| inv_mass(direction) / factor, mass.mass * factor);

    let to_gain = (FASTEST_RISE * state.tolerances.metre + slip.dot(down)).max(0.0);
    let lift = gravity.min((mass.mass * gravity + lent_mass * to_gain / dt) / displaced);

    // Lent mass is dragged as displaced water is. Together, the drags take no more than the whole of the body's motion in a step.
    let along = slip.direction().unwrap_or_default().0;
    let dragged = ((lent_mass - mass.mass) / displaced).max(1.0);
    let slowing = dt * dragged * sum(|effect| effect.drag) * (inv_mass(along) + lent_mass.recip());
    let easing = (2.0 * slowing).max(1.0).recip();
    let bobbing_drag = sum(|effect| effect.bobbing_drag).min((1.0 - slowing * easing) / (dt * inv_mass(down)));
    let rocking_drag = ROCKING * bobbing_drag;

    let unit_inertia = mass.unit_inertia.rotated(frame.rotation);
    let mut force = down * (-bobbing_drag * down.dot(slip));
    let mut torque = S::cross(arm, force) - unit_inertia.apply(S::cross(down, S::orbit(spin, down))) * rocking_drag;
    for effect in effects {
        let push = down * (-lift * effect.displaced) - effect.slip * (effect.drag * dragged * easing);
        force += push;
        torque += S::cross(effect.arm, push) - unit_inertia.apply(effect.spin) * (effect.drag * dragged * easing);
    }
    (force, torque, factor)
}

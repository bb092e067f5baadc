//! The forces of water and wind on the awake bodies inside them.

use tumult_collide::Geometry;
use tumult_collide::internal::{Form, Zone, immersion};
use tumult_math::internal::{Each, Inertia, Vector};

use super::Step;
use crate::kernels::Kernels;
use crate::outbox::Outbox;
use crate::store::batches::{Shelf, lanes_in};
use crate::store::window::Side;
use crate::store::{BodyKey, PairKey, State};

/// Buoyancy takes no body upward past this speed in m/s. One far lighter than water would reach it within a step, and
/// be fired out.
const FASTEST_RISE: f32 = 4.0;

/// What one zone does to one collider.
#[derive(Clone, Copy)]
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
    /// Its velocity through the fluid.
    slip: S::Vector,
    spin: S::Angular,
}

#[derive(Default)]
pub(super) struct Scratch<S: Geometry> {
    effects: Outbox<Effect<S>>,
}

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    pub(super) fn apply_zones(&mut self) {
        let (state, effects) = (&mut *self.state, self.scratch.zones.effects.open(self.crew));
        let [area, volume] = [S::DIMENSIONS - 1, S::DIMENSIONS].each(|power| state.tolerances.metre_to_the(power));
        state.sensing.run(
            (Shelf::Watched, 2),
            &mut Vec::<()>::new(),
            &mut state.hot,
            self.crew,
            |mut block, worker| {
                let mut effects = effects.tray(worker);
                while let Some((batch, owners)) = block.next_batch() {
                    for lane in lanes_in(owners.filled) {
                        let [sensor, visitor] =
                            state.pairs[owners.keys[lane]].colliders.each(|key| &state.colliders[key]);
                        let Some(zone) = sensor.settings.zone.filter(|_| state.bodies[visitor.body].is_dynamic())
                        else {
                            continue;
                        };
                        let [holder, body] = [Side::A, Side::B].each(|side| batch.bodies.snapshot(side, lane));
                        let (zone_pose, pose) = (sensor.pose(&holder.frame.pose()), visitor.pose(&body.frame.pose()));
                        let Some((share, centroid)) =
                            immersion::<S>(&sensor.form, &visitor.form, &pose.relative_to(&zone_pose))
                        else {
                            continue;
                        };
                        let centroid = zone_pose.transform_point(centroid);
                        let slip = body.velocity_at(centroid)
                            - holder.velocity_at(centroid)
                            - zone_pose.transform_vector(sensor.settings.conveyor);
                        let (mut wind, mut displaced, mut drag) = (S::Vector::ZERO, 0.0, 0.0);
                        match zone {
                            Zone::Wind(pressure) => {
                                let pressure = zone_pose.transform_vector(pressure);
                                let shown = pressure.direction().map_or(0.0, |(along, _)| {
                                    visitor.form.silhouette(pose.inverse_transform_vector(along))
                                });
                                wind = pressure * (shown * share / area);
                            }
                            Zone::Water(rate) => {
                                displaced =
                                    sensor.settings.density() * share * visitor.form.measure().volume.amount / volume;
                                // Drag grows with speed, as the body sweeps through its own length in less time.
                                drag = displaced * rate * (1.0 + 0.1 * slip.length() / (visitor.arm + visitor.radius));
                            }
                        }
                        let (pair, arm, spin) = (
                            owners.keys[lane],
                            centroid - body.frame.center,
                            body.motion.angular - holder.motion.angular,
                        );
                        effects.push(Effect { body: visitor.body, pair, arm, wind, displaced, drag, slip, spin });
                    }
                }
            },
        );
        let effects = self.scratch.zones.effects.merge(|effect| (effect.body, effect.pair));
        effects.chunk_by(|a, b| a.body == b.body).for_each(|effects| apply(state, effects));
    }
}

/// Adds up the effects on one body. The limits that keep a light body calm hold for the sum.
fn apply<S: Geometry>(state: &mut State<S>, effects: &[Effect<S>]) {
    let key = effects[0].body;
    let is_stirred = effects.iter().any(|effect| state.hot.snapshot(state.pairs[effect.pair].bodies[0]).is_moving());
    if is_stirred {
        state.wake_if_asleep(key);
    }
    if !state.bodies[key].awake {
        return;
    }
    let (mass, dt) = (state.bodies[key].mass, state.dt);
    let (down, gravity) = state.settings.gravity.direction().unwrap_or_default();
    let (displaced, drag) =
        effects.iter().fold((0.0, 0.0), |sum, effect| (sum.0 + effect.displaced, sum.1 + effect.drag));
    let to_gain = (FASTEST_RISE * state.tolerances.metre + effects[0].slip.dot(down)).max(0.0);
    let lift = gravity.min(mass.amount * (gravity + to_gain / dt) / displaced.max(f32::MIN_POSITIVE));
    let easing = 1.0 / (1.0 + 2.0 * dt * drag / mass.amount);

    let gyration = mass.gyration.rotated(state.hot.frames[key].rotation);
    let (mut force, mut torque) = (S::Vector::ZERO, S::Angular::ZERO);
    for effect in effects {
        let push = effect.wind - down * (lift * effect.displaced) - effect.slip * (effect.drag * easing);
        force += push;
        torque += S::cross(effect.arm, push) - gyration.apply(effect.spin) * (effect.drag * easing);
    }
    state.add_load(key, force, torque);
}

//! Sleep, as particle solvers share it.
//!
//! Nothing tells a sleeper of a change, so in each step it hashes what could move it, and wakes if that differs. It goes on bearing its
//! loads, or they would wake and fall.

use glam::Vec3;

use tumult_core::{BodyId, Filter, StateHasher};
use tumult_fields::{FieldSample, Fields};
use tumult_math::{Aabb3, Space, Vector};

use crate::body_proxy::BodyProxy;
use crate::proxies::RigidProxies;
use crate::surroundings::{BodyImpulse, SpatialVector, Surroundings};

/// Colliders are hashed as for a step of this many seconds, so that the hash does not change with the step.
const WATCH: f32 = 1.0 / 50.0;

/// A character is still if it is slower than gravity would make it in this many seconds, and is hashed by where it is to within what that
/// speed covers in a tenth of a second. Under the Earth's gravity those are 1 cm/s and 1 mm.
const STILL_FALL: f32 = 0.001;

/// How long some particles have been still, and what they remember while they sleep.
#[derive(Debug, Default)]
pub struct Rest {
    /// The seconds for which no particle has strayed from its place.
    pub still_time: f32,
    /// Those places. There are none while the particles are fast.
    pub places: Vec<Vec3>,
    /// What they fell asleep in, if they sleep.
    pub sleep: Option<Sleep>,
    /// What they go on doing to bodies. Of several that sleep together, the first has it all.
    pub loads: Vec<RestingLoad>,
}

/// What particles fell asleep in.
#[derive(Clone, Copy, Debug)]
pub struct Sleep {
    /// Their box, in world units.
    pub bounds: Aabb3,
    /// A hash of all that could move them.
    pub surroundings: u64,
}

/// The steady force of sleeping particles on a body.
#[derive(Clone, Copy, Debug)]
pub struct RestingLoad {
    /// The body.
    pub body: BodyId,
    /// The force, and its torque.
    pub force: SpatialVector,
}

tumult_core::clone_in_place!([] Rest { still_time, places, sleep, loads });
tumult_core::archivable!([] Rest { still_time, places, sleep, loads });
tumult_core::archivable!([] Sleep { bounds, surroundings });
tumult_core::archivable!([] RestingLoad { body, force });

impl Default for Sleep {
    fn default() -> Self {
        Self { bounds: Aabb3::empty(), surroundings: 0 }
    }
}

impl Default for RestingLoad {
    fn default() -> Self {
        Self { body: BodyId::from_bits(0), force: SpatialVector::default() }
    }
}

impl Rest {
    /// Whether the particles sleep.
    pub fn is_asleep(&self) -> bool {
        self.sleep.is_some()
    }

    /// Forgets that they were still.
    pub fn wake(&mut self) {
        (self.still_time, self.sleep) = (0.0, None);
        self.places.clear();
        self.loads.clear();
    }

    /// Takes note of a step of `dt`. The time starts again if any particle is over `stray` from its place.
    pub fn time_stillness(&mut self, positions: impl Iterator<Item = Vec3> + Clone, stray: f32, dt: f32) {
        let mut places = self.places.iter();
        let mut is_near = |at: Vec3| places.next().is_some_and(|&place| at.distance_squared(place) <= stray * stray);
        if positions.clone().all(&mut is_near) && places.next().is_none() {
            self.still_time += dt;
        } else {
            self.wake();
            self.places.extend(positions);
        }
    }

    /// Remembers what a step of `dt` did to the bodies.
    pub fn keep_loads(&mut self, rigid: &RigidProxies, dt: f32) {
        let load = |proxy: &BodyProxy| RestingLoad { body: proxy.body, force: proxy.impulse().map(|part| part / dt) };
        self.loads.extend(rigid.bodies.iter().filter(|proxy| proxy.is_dynamic()).map(load));
    }

    /// Does that again, for a step of `dt`.
    pub fn bear_loads<S: Space>(&self, world: &mut dyn Surroundings<S>, dt: f32) {
        for &RestingLoad { body, force } in &self.loads {
            let mut push = BodyImpulse { impulse: force.map(|part| part * dt), ..Default::default() };
            // A character never sleeps, so it would drift under any force but the one that holds it just still.
            let walker = world.motion(body, dt).ok().and_then(|motion| motion.walker);
            if let Some(walker) = walker.filter(|walker| !walker.is_standing && force[0].dot(walker.up) > 0.0) {
                push.impulse[0] = -(walker.velocity + walker.acceleration * dt) / walker.inverse_mass;
            }
            world.apply_particle_impulse(body, BodyImpulse { bearing: push.impulse[0], ..push });
        }
    }
}

/// Adds to a hash what `fields` do to particles at rest, in a solver that has taken so many seconds and steps. It is `None` if one fails.
pub fn hash_fields<S: Space>(
    fields: Option<&Fields<S>>,
    positions: impl Iterator<Item = S::Vector>,
    (time, steps): (f64, u64),
    hasher: &mut StateHasher,
) -> Option<()> {
    let Some(fields) = fields.filter(|fields| fields.has_active()) else { return Some(()) };
    for (index, position) in (0..).zip(positions) {
        let mut sample = FieldSample::at(position);
        (sample.time, sample.step, sample.index) = (time, steps, index);
        let acceleration = tumult_fields::solver::evaluate(fields, sample).ok()?.explicit;
        // A field that does not reach them may come and go.
        if acceleration != S::Vector::ZERO {
            hasher.numbers(acceleration.components());
        }
    }
    Some(())
}

fn is_still(BodyProxy { start, .. }: &BodyProxy) -> bool {
    match start.walker {
        Some(walker) => !walker.is_walking && walker.velocity.length() <= STILL_FALL * walker.acceleration.length(),
        None => start.velocity == <[_; 2]>::default() && (start.asleep || start.inverse_mass == 0.0),
    }
}

impl RigidProxies {
    /// Gathers what is near `bounds` and the `holders`, and adds it to a hash. It is `None` if any of it moves, or nothing may sleep.
    pub fn watch<S: Space>(
        &mut self,
        world: &dyn Surroundings<S>,
        (bounds, filter, dt): (&Aabb3, Filter, f32),
        holders: impl Iterator<Item = BodyId>,
        hasher: &mut StateHasher,
    ) -> Option<()> {
        world.allows_sleep().then_some(())?;
        hasher.numbers(world.gravity().components());
        let region = (bounds.center(), &bounds.translated(-bounds.center()));
        // A longer step must look further ahead, for what is on its way.
        if dt > WATCH {
            self.gather(world, region, (filter, dt), &[]).ok()?;
            self.bodies.iter().all(is_still).then_some(())?;
        }
        self.gather(world, region, (filter, WATCH), &[]).ok()?;
        for body in holders {
            self.find_or_add_body(world, body, WATCH, &[]).ok()?;
        }
        let grain = 0.1 * STILL_FALL * world.gravity().length();
        let rounded = |proxy: &BodyProxy, vector: Vec3| {
            if proxy.start.walker.is_some() && grain > 0.0 { (vector / grain).round() + 0.0 } else { vector }
        };
        for collider in &self.colliders {
            [collider.key.0.to_bits(), collider.key.1.into(), collider.filter.groups(), collider.filter.mask()]
                .into_iter()
                .for_each(|word| hasher.word(word));
            let [low, high] =
                [collider.bounds.min(), collider.bounds.max()].map(|at| rounded(&self.bodies[collider.body_index], at));
            let vectors = [low, high, collider.conveyor, collider.one_way.unwrap_or_default()];
            vectors.iter().for_each(|vector| hasher.numbers(&vector.extend(collider.friction).to_array()));
        }
        for proxy @ BodyProxy { body, start, .. } in &self.bodies {
            is_still(proxy).then_some(())?;
            hasher.word(body.to_bits());
            hasher.numbers(&rounded(proxy, start.center).to_array());
            hasher.numbers(&start.rotation.to_array());
        }
        Some(())
    }
}

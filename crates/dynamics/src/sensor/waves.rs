//! The surface of wavy water, from the game's wave function.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::collider::Zone;
use tumult_collide::shape::ShapeData;
use tumult_coupling::WaterSample;
use tumult_math::glam::vec3;
use tumult_math::{Aabb, Pose, Rotation, Space, Vector};

use crate::lists::for_each_in;
use crate::state::State;

/// The surface is sampled about this many metres apart across a collider, at no more than so many places along each axis.
const SPACING: f32 = 0.25;
const MOST_SAMPLES: usize = 8;
/// The surface's speed is measured over at least this many seconds, or rounding would swamp it.
const LEAST_INTERVAL: f64 = 1.0 / 240.0;

type Surface<S> = (Option<[<S as Space>::Vector; 2]>, <S as Space>::Vector);

/// The surface across one collider, in the world.
struct Swell<S: Geometry> {
    normal: S::Vector,
    point: S::Vector,
    velocity: S::Vector,
}

/// The rotation that takes up, which is against `gravity`, to +Y.
fn levelling<S: Geometry>(gravity: S::Vector) -> S::Rotation {
    let up = S::Vector::axis(1);
    S::rotation_between((-gravity).direction().map_or(up, |(against, _)| against), up)
}

/// The plane that best fits `height` across a shape at `pose`, at the start of the step that ends at `time`.
///
/// For a hull with upright sides, that plane gives the same buoyancy and the same moment as the waves themselves.
fn fit_swell<S: Geometry>(
    height: impl Fn(S::Vector, f64) -> f32,
    (shape, pose): (&S::ShapeData, &Pose<S>),
    (gravity, metre): (S::Vector, f32),
    (time, dt): (f64, f32),
) -> Swell<S> {
    let (turn, up) = (levelling::<S>(gravity), S::Vector::axis(1));
    let bounds: Aabb<S> = shape.bounds(&(Pose::new(S::Vector::ZERO, turn) * *pose));
    let (size, start, interval) = (S::lift(bounds.size()), time - f64::from(dt), f64::from(dt).max(LEAST_INTERVAL));
    let count = |side: f32| ((side / (SPACING * metre)).ceil() as usize).clamp(2, MOST_SAMPLES);
    let (across, deep) = (count(size.x), if S::DIMENSIONS == 3 { count(size.z) } else { 1 });
    let (mut sum, mut later, mut moment, mut spread) = (0.0, 0.0, S::Vector::ZERO, up);
    for index in 0..across * deep {
        let share = |index: usize, count: usize| (index as f32 + 0.5) / count as f32 - 0.5;
        let offset = S::flatten(size * vec3(share(index % across, across), 0.0, share(index / across, deep)));
        let point = turn.unrotate(bounds.center() + offset);
        let now = height(point, start) - bounds.center().dot(up);
        (sum, later) = (sum + now, later + (height(point, start + interval) - bounds.center().dot(up)));
        (moment, spread) = (moment + offset * now, spread + offset * offset);
    }
    let (samples, mut slope) = ((across * deep) as f32, moment);
    slope
        .components_mut()
        .iter_mut()
        .zip(spread.components())
        .for_each(|(slope, spread)| *slope /= spread.max(f32::MIN_POSITIVE));
    Swell {
        normal: turn.unrotate((up - slope) / (up - slope).length()),
        point: turn.unrotate(bounds.center() + up * (sum / samples)),
        velocity: turn.unrotate(up * ((later - sum) / (samples * interval as f32))),
    }
}

impl<S: Geometry> State<S> {
    /// The waves across a shape in a zone that is at the pose `at`: any normal and point in its coordinates, and their velocity. There is
    /// nothing if the game's heights are not finite.
    pub(crate) fn surface_over(
        &self,
        zone: ColliderKey,
        at: &Pose<S>,
        shape: (&S::ShapeData, &Pose<S>),
    ) -> Option<Surface<S>> {
        let settings = &self.colliders[zone].settings;
        let Some(height) =
            self.waves.as_ref().filter(|_| settings.wavy && matches!(settings.zone, Some(Zone::Water(_))))
        else {
            return Some(Default::default());
        };
        let (water, units) = (self.party(zone), (self.settings.gravity, self.tolerances.metre));
        let Swell { normal, point, velocity } =
            fit_swell::<S>(|point, time| height(water, point, time), shape, units, (self.time, self.dt));
        let surface = [at.inverse_transform_vector(normal), at.inverse_transform_point(point)];
        (surface[0] + surface[1] + velocity).is_finite().then_some((Some(surface), velocity))
    }

    /// A water collider at a point, unless that is over `reach` outside it.
    pub(crate) fn water_at(&self, key: ColliderKey, point: S::Vector, reach: f32) -> Option<WaterSample> {
        let (water, (probe, pose)) = (&self.colliders[key], self.probe(key));
        let Some(Zone::Water(drag)) = water.settings.zone else { return None };
        let (local, turn) = (pose.inverse_transform_point(point), levelling::<S>(self.settings.gravity));
        let outside = probe.closest_point(local, reach)?.distance;
        let mut depth = -outside;
        if outside == 0.0 {
            // Only its top counts from inside, or what lies on its bed would be partly dry.
            let up = pose.inverse_transform_vector(turn.unrotate(S::Vector::axis(1)));
            depth = reach;
            if probe.closest_point(local + up * reach, 0.0).is_none() {
                probe.cast_ray(local + up * reach, -up, reach, |found| {
                    depth = reach - found.distance;
                    found.distance
                });
            }
        }
        let mut velocity =
            self.solver_bodies.body(water.body).velocity_at(point) + pose.transform_vector(water.settings.conveyor);
        if let Some(height) = self.waves.as_ref().filter(|_| water.settings.wavy) {
            let [now, later] = [0.0, LEAST_INTERVAL].map(|wait| height(self.party(key), point, self.time + wait));
            let under = Some(now - turn.rotate(point).components()[1])
                .filter(|under| *under > -reach && (now + later).is_finite())?;
            depth = depth.min(under);
            if under < reach {
                velocity += turn.unrotate(S::Vector::axis(1)) * ((later - now) / LEAST_INTERVAL as f32);
            }
        }
        let density = water.settings.density() / self.tolerances.metre_to_the(S::DIMENSIONS);
        Some(WaterSample { depth, density, drag, velocity: S::lift(velocity) })
    }

    /// Keeps awake the bodies in wavy water that its surface is near, since that may move at any time.
    pub(crate) fn wake_in_waves(&mut self) {
        let Some(height) = self.waves.clone() else { return };
        let (turn, mut next) = (levelling::<S>(self.settings.gravity), self.attended.first().copied());
        while let Some(water) = next {
            next = self.attended.range(water..).nth(1).copied();
            if self.colliders[water].settings.wavy {
                let (party, time) = (self.party(water), self.time);
                self.wake_near_surface(water, turn, |point| height(party, point, time));
            }
        }
    }

    fn wake_near_surface(&mut self, water: ColliderKey, levelling: S::Rotation, height: impl Fn(S::Vector) -> f32) {
        for_each_in!(pair in self.pairs_of, water, {
            let (pair, body) = (self.pairs[pair], self.pairs[pair].bodies[1]);
            let (center, record) = (self.solver_bodies.frames[body].center, &self.bodies[body]);
            let is_near = || (height(center) - levelling.rotate(center).components()[1]).abs() < record.extent;
            if pair.sensing && pair.touching > 0 && record.is_dynamic() && is_near() {
                self.wake(body);
            }
        });
    }
}

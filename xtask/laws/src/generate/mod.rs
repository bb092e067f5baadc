//! Draws scenes at random. The constants here are the range that the engine is held to: never narrow them to get a pass.

mod barriers;
mod builds;
mod calm;
mod company;
mod driven;
mod encounters;
mod mechanism;
mod shapes;
mod thrown;

use std::f64::consts::PI;

use tumult::glam::{DQuat, DVec3, dvec3};

pub(crate) use self::builds::rebuild;
use crate::case::Family;
use crate::random::Random;
use crate::scene::{Body, Role, Scene, Shape, Trial};

/// The least and the most that a body measures in any direction, in metres.
const SIZES: [f64; 2] = [0.01, 20.0];
const MAX_ASPECT: f64 = 200.0;
const MAX_MASS_RATIO: f64 = 1000.0;
/// How far an anchor may be from its body, in that body's radii.
const MAX_LEVER: f64 = 100.0;
const MAX_HERTZ: f64 = 1000.0;
/// In m/s. It bounds a body's rim speed too, so only a body under a third of a metre in radius gets the top spin.
const MAX_SPEED: f64 = 100.0;
/// In rad/s.
const MAX_SPIN: f64 = 300.0;

/// A scene in the making.
///
/// It first draws the scene's character: a size, a spread of sizes and masses, a speed and so on. Bodies drawn about
/// those give both ordinary scenes and extreme ones, where independent draws would make every scene extreme.
pub(crate) struct Generator {
    random: Random,
    family: Family,
    scene: Scene,
    scale: f64,
    /// Sizes are within this factor of `scale`.
    spread: f64,
    least_mass: f64,
    mass_ratio: f64,
    speed: f64,
    spin: f64,
    restitution: f64,
}

impl Generator {
    pub(crate) fn new(mut random: Random, is_planar: bool, family: Family) -> Self {
        let scene = Scene {
            is_planar,
            units_per_metre: random.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 16.0, 32.0, 100.0]),
            gravity: 9.81,
            floor: 0.0,
            can_sleep: true,
            bodies: Vec::new(),
            joints: Vec::new(),
            blobs: Vec::new(),
            trial: Trial::Ticks(if family == Family::Particles { 60 } else { 120 }),
        };
        let scale = random.log(SIZES[0], SIZES[1]);
        let spread = if random.chance(0.1) { SIZES[1] / SIZES[0] } else { random.ratio(10.0) };
        let mass_ratio = random.ratio(MAX_MASS_RATIO);
        let least_mass = if is_planar { scale.powi(2) } else { 1000.0 * scale.powi(3) } / mass_ratio.sqrt();
        let (speed, spin) = (random.log(0.2, MAX_SPEED), random.log(0.2, MAX_SPIN));
        let bouncy = random.range(0.0, 1.0);
        let restitution = random.pick(&[0.0, 0.0, 0.0, bouncy, bouncy, 1.0]);
        Self { random, family, scene, scale, spread, least_mass, mass_ratio, speed, spin, restitution }
    }

    /// Zeroes Z in 2D.
    fn flat(&self, vector: DVec3) -> DVec3 {
        if self.scene.is_planar { vector.with_z(0.0) } else { vector }
    }

    /// A unit vector, evenly spread.
    fn direction(&mut self) -> DVec3 {
        let z = if self.scene.is_planar { 0.0 } else { self.random.range(-1.0, 1.0) };
        let (angle, ring) = (self.random.range(-PI, PI), (1.0 - z * z).sqrt());
        dvec3(ring * angle.cos(), ring * angle.sin(), z)
    }

    /// A unit vector to turn about.
    fn axis(&mut self) -> DVec3 {
        if self.scene.is_planar { DVec3::Z * self.random.sign() } else { self.direction() }
    }

    /// Often none, since faces that are exactly parallel take their own paths through the engine.
    fn rotation(&mut self) -> DQuat {
        if self.random.chance(0.25) {
            DQuat::IDENTITY
        } else {
            DQuat::from_axis_angle(self.axis(), self.random.range(0.0, PI))
        }
    }

    fn size(&mut self) -> f64 {
        self.random.log((self.scale / self.spread).max(SIZES[0]), (self.scale * self.spread).min(SIZES[1]))
    }

    fn mass(&mut self) -> f64 {
        self.least_mass * self.random.log(1.0, self.mass_ratio)
    }

    fn friction(&mut self) -> f64 {
        let any = self.random.range(0.0, 1.5);
        self.random.pick(&[0.0, 0.5, 0.5, 0.5, any, any])
    }

    fn speed(&mut self) -> f64 {
        self.speed * self.random.range(0.3, 1.3).min(1.0)
    }

    /// An angular velocity for a body of this radius, which is often zero.
    fn spin(&mut self, radius: f64) -> DVec3 {
        if self.random.chance(0.4) { DVec3::ZERO } else { self.axis() * self.spin.min(MAX_SPEED / radius) }
    }

    /// A dynamic body at rest at the origin.
    fn body_of(&mut self, shape: Shape) -> Body {
        let (rotation, mass, friction) = (self.rotation(), self.mass(), self.friction());
        Body { rotation, mass, friction, restitution: self.restitution, ..Body::new(Role::Dynamic, shape, DVec3::ZERO) }
    }

    fn body(&mut self) -> Body {
        let shape = self.shape();
        self.body_of(shape)
    }

    /// Returns its index.
    fn add(&mut self, body: Body) -> usize {
        self.scene.bodies.push(body);
        self.scene.bodies.len() - 1
    }

    fn add_post(&mut self, position: DVec3) -> usize {
        self.add(Body::new(Role::Fixed, Shape::None, position))
    }
}

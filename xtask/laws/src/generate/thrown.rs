//! Scenes of things that are thrown at each other and at the ground.

use tumult::glam::DVec3;

use super::mechanism::Allowed;
use super::{Generator, MAX_SPEED, SIZES};
use crate::case::Family;
use crate::geometry::support;
use crate::scene::{Blob, Body, Role, Scene, Shape, Stuff, Trial};

impl Generator {
    /// Nothing in it does work.
    pub(crate) fn passive(mut self) -> Scene {
        // Slime has no unstrained state to start from, so it would bring energy that cannot be read.
        self.add_things(Allowed { anchors: true, motors: false }, Stuff::Water);
        self.add_surroundings();
        self.scene
    }

    /// Nothing outside acts on it.
    pub(crate) fn isolated(mut self) -> Scene {
        let fluid = self.random.pick(&[Stuff::Water, Stuff::Water, Stuff::Slime]);
        self.add_things(Allowed { anchors: false, motors: true }, fluid);
        self.scene.gravity = 0.0;
        self.scene
    }

    /// A mechanism under any load.
    pub(crate) fn loaded(mut self) -> Scene {
        self.add_things(Allowed { anchors: true, motors: true }, Stuff::Water);
        self.add_surroundings();
        self.scene
    }

    /// Every body has friction and damping, and nothing does work.
    pub(super) fn damped(mut self) -> Scene {
        self.add_things(Allowed { anchors: true, motors: false }, Stuff::Water);
        self.add_ground(1.5);
        let damping = self.random.log(1.0, 4.0);
        for body in &mut self.scene.bodies {
            (body.damping, body.friction) = (damping, body.friction.max(0.2));
        }
        Scene { trial: Trial::Settling, ..self.scene }
    }

    /// Fills an empty scene with the things of its family.
    pub(super) fn add_things(&mut self, allowed: Allowed, fluid: Stuff) {
        let loose = match self.family {
            Family::Mechanisms => {
                self.add_mechanism(allowed);
                self.random.pick(&[0, 0, 1, 2])
            }
            Family::Particles => {
                // A blob starts inside a ball, and must be fast enough to cross the slack in that.
                self.speed = self.speed.max(self.scale).min(MAX_SPEED);
                let stuffs = [Stuff::Cloth, Stuff::Rope, Stuff::Jelly, Stuff::Balloon];
                let (soft, other) = (self.random.pick(&stuffs), self.random.pick(&stuffs));
                let [second, third] =
                    [(); 2].map(|()| self.random.pick(&[Stuff::Water, Stuff::Water, Stuff::Honey, Stuff::Sand]));
                let fluid = if fluid == Stuff::Water { second } else { fluid };
                let mixes = [&[soft][..], &[soft], &[fluid], &[soft, other], &[soft, fluid], &[second, third]];
                for &stuff in self.random.pick(&mixes) {
                    self.add_blob(stuff, allowed.anchors);
                }
                self.random.pick(&[0, 1, 1, 2])
            }
            _ => self.random.pick(&[1, 2, 2, 3, 4, 6, 12]),
        };
        for _ in 0..loose {
            let body = self.body();
            if let Some(body) = self.thrown(body) {
                self.add(body);
            }
        }
    }

    /// Places a body clear of all else, and aims it at something that it will soon reach.
    fn thrown(&mut self, mut body: Body) -> Option<Body> {
        let targets: Vec<_> = self.scene.things().filter(|thing| thing.shape != Shape::None).cloned().collect();
        let speed = self.speed();
        body.spin = self.spin(body.radius());
        if targets.is_empty() {
            return Some(Body { velocity: self.direction() * speed * self.random.pick(&[0.0, 1.0, 1.0]), ..body });
        }
        for _attempt in 0..20 {
            let (target, heading) = (&targets[self.random.count(0, targets.len() - 1)], self.direction());
            body.position = target.position - heading * (target.radius() + body.radius() + 0.01);
            body.advance_to(target, heading);
            body.position -= heading * (0.002 + speed * self.random.log(0.001, 0.2));
            if targets.iter().all(|other| body.is_clear_of(other)) {
                let aim = heading + self.direction() * self.random.pick(&[0.0, 0.1, 0.5]);
                return Some(Body { velocity: aim.normalize() * speed, ..body });
            }
        }
        None
    }

    fn add_blob(&mut self, stuff: Stuff, may_pin: bool) {
        let dimensions = match stuff {
            Stuff::Rope | Stuff::Balloon => 1,
            Stuff::Cloth => 2,
            _ => 3 - usize::from(self.scene.is_planar),
        };
        let count = self.random.count([6, 4, 3][dimensions - 1], [20, 9, 5][dimensions - 1]);
        // Masses go with the scene's scale, so a fluid of another size could have an absurd density.
        let side = if stuff.is_fluid() { self.scale } else { self.size() };
        let spacing = (side / (count - 1) as f64).max(SIZES[0]);
        // Fluid feels what is within 2.5 spacings, and a soft body what is within its particles' radius.
        let reach = if stuff.is_fluid() { 2.5 } else { 0.5 };
        let bounds =
            self.body_of(Shape::Ball((0.5 * (count - 1) as f64 * (dimensions as f64).sqrt() + reach) * spacing));
        if let Some(mut bounds) = self.thrown(Body { restitution: 0.0, ..bounds }) {
            let is_pinned = may_pin && !stuff.is_fluid() && self.random.chance(0.3);
            if is_pinned {
                (bounds.velocity, bounds.spin) = (DVec3::ZERO, DVec3::ZERO);
            }
            self.scene.blobs.push(Blob { stuff, count, spacing, is_pinned, bounds });
        }
    }

    /// Adds gravity and a ground, or neither, and perhaps an obstacle.
    fn add_surroundings(&mut self) {
        if self.random.chance(0.2) {
            let obstacle = self.body();
            if let Some(body) = self.thrown(obstacle) {
                self.add(Body { role: Role::Fixed, velocity: DVec3::ZERO, spin: DVec3::ZERO, ..body });
            }
        }
        if self.random.chance(0.3) {
            self.scene.gravity = 0.0;
        } else {
            self.add_ground(0.5);
        }
    }

    /// How far the things in the scene reach along a unit vector, terrains apart.
    pub(super) fn reach(&self, direction: DVec3) -> f64 {
        let reach = |thing: &Body| match thing.shape {
            Shape::Terrain(_) => f64::MIN,
            Shape::None => thing.position.dot(direction),
            _ => support(&thing.pieces(), direction).dot(direction),
        };
        self.scene.things().map(reach).fold(f64::MIN, f64::max)
    }

    /// The radius of a ball about the origin that holds the things in the scene, terrains apart.
    pub(super) fn extent(&self) -> f64 {
        let things = self.scene.things().filter(|thing| !matches!(thing.shape, Shape::Terrain(_)));
        things.map(|thing| thing.position.length() + thing.radius()).fold(SIZES[0], f64::max)
    }

    /// Adds a ground under everything, wide enough for `seconds` of travel, and returns its index.
    pub(super) fn add_ground(&mut self, seconds: f64) -> usize {
        let extent = self.extent();
        let terrain = self.terrain(4.0 * extent + (self.speed + 5.0) * seconds, 2.0 * extent);
        let top = -self.reach(DVec3::NEG_Y) - self.random.log(0.002, 5.0);
        self.scene.floor = top + terrain.heights.iter().copied().fold(0.0, f64::min);
        let friction = self.friction();
        self.add(Body { friction, ..Body::new(Role::Fixed, Shape::Terrain(terrain), DVec3::Y * top) })
    }
}

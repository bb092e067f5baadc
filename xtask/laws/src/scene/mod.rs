//! A scene as plain data, in metres. A 2D scene lies in the plane Z = 0.

mod blob;
mod body;
mod joint;
mod shape;
mod terrain;

use tumult::glam::{DQuat, DVec3};

pub(crate) use self::blob::{Blob, Stuff};
pub(crate) use self::body::{Body, Role};
pub(crate) use self::joint::{Joint, Kind};
pub(crate) use self::shape::{Build, Shape};
pub(crate) use self::terrain::{Surface, Terrain};

/// The usual step, in seconds.
pub(crate) const TICK: f64 = 1.0 / 60.0;

/// All that is needed to put one law to the test once.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) is_planar: bool,
    /// The units in which the engine is given it.
    pub(crate) units_per_metre: f64,
    /// Along −Y.
    pub(crate) gravity: f64,
    /// The height of the ground's lowest point.
    pub(crate) floor: f64,
    pub(crate) can_sleep: bool,
    pub(crate) bodies: Vec<Body>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) blobs: Vec<Blob>,
    pub(crate) trial: Trial,
}

/// How a scene is run. A law that makes two claims has a trial for each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trial {
    /// For this many ticks.
    Ticks(usize),
    /// Until it sleeps.
    Settling,
    /// For some seconds, in which something keeps it moving.
    Driven,
    /// Until it rests, and then by these steps.
    Steps(Vec<f64>),
    /// Through one impact, at two rates.
    Impact,
    /// With and without its [bystanders](Body::is_bystander), for this many ticks.
    Company(usize),
}

impl Scene {
    /// How many rigid bodies it has, fixed ones too.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    pub(crate) fn ticks(&self) -> usize {
        match self.trial {
            Trial::Ticks(ticks) | Trial::Company(ticks) => ticks,
            _ => 0,
        }
    }

    /// The same with only some of its bodies, and the joints among those.
    pub(crate) fn only(&self, keep: &dyn Fn(usize, &Body) -> bool) -> Self {
        let mut bodies = Vec::new();
        let mut place = |(index, body): (usize, &Body)| {
            keep(index, body).then(|| {
                bodies.push(body.clone());
                bodies.len() - 1
            })
        };
        let places: Vec<_> = self.bodies.iter().enumerate().map(&mut place).collect();
        let moved =
            |joint: &Joint| Some(Joint { bodies: [places[joint.bodies[0]]?, places[joint.bodies[1]]?], ..*joint });
        let joints = self.joints.iter().filter_map(moved).collect();
        Self { bodies, joints, blobs: self.blobs.clone(), trial: self.trial.clone(), ..*self }
    }

    /// Turns all but gravity about the origin.
    pub(crate) fn turn(&mut self, turn: DQuat) {
        for body in self.bodies.iter_mut().chain(self.blobs.iter_mut().map(|blob| &mut blob.bounds)) {
            (body.position, body.rotation) = (turn * body.position, turn * body.rotation);
            (body.velocity, body.spin) = (turn * body.velocity, turn * body.spin);
        }
        for joint in &mut self.joints {
            (joint.anchors, joint.axes) = (joint.anchors.map(|point| turn * point), turn * joint.axes);
            joint.grounds = joint.grounds.map(|point: DVec3| turn * point);
        }
    }

    /// Its bodies, and then a ball around each blob.
    pub(crate) fn things(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().chain(self.blobs.iter().map(|blob| &blob.bounds))
    }

    pub(crate) fn has_springs(&self) -> bool {
        self.joints.iter().any(|joint| joint.spring.is_some())
    }

    /// Whether no two things that can collide overlap.
    pub(crate) fn starts_clear(&self) -> bool {
        let things: Vec<_> = self.things().collect();
        let is_exempt = |a: usize, b: usize| {
            !(things[a].is_free() || things[b].is_free())
                || self.joints.iter().any(|joint| !joint.collides() && [[a, b], [b, a]].contains(&joint.bodies))
        };
        (0..things.len()).all(|a| (0..a).all(|b| is_exempt(a, b) || things[a].is_clear_of(things[b])))
    }
}

/// One line that says what is in it.
impl std::fmt::Display for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        const NAMED: usize = 6;
        let mut parts: Vec<_> = self.bodies.iter().take(NAMED).map(Body::to_string).collect();
        parts.extend(self.joints.iter().take(NAMED).map(|joint| {
            let levers = [0, 1].map(|side| self.bodies[joint.bodies[side]].position.distance(joint.anchors[side]));
            format!("{joint} levers{levers:.3?}")
        }));
        parts.extend(self.blobs.iter().map(|blob| format!("{:?} in {}", blob.stuff, blob.bounds)));
        if self.bodies.len() > NAMED {
            parts.push(format!("{} bodies and {} joints in all", self.bodies.len(), self.joints.len()));
        }
        write!(formatter, "{}; gravity {:.2}", parts.join("; "), self.gravity)
    }
}

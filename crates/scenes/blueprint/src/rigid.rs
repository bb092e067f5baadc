//! The types that describe a scene, in metres, kilograms, seconds and radians.
//!
//! A 2D scene lies in the plane z = 0 and turns about z, so only the shapes differ between dimensions.

use serde::{Deserialize, Serialize};

use crate::joint::PinJoint;

/// The simulated time of one step, in seconds.
pub const TIME_STEP: f32 = 1.0 / 60.0;

/// A scene of either dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnyBlueprint {
    /// A scene in the plane.
    D2(Blueprint<Shape2>),
    /// A scene in space.
    D3(Blueprint<Shape3>),
}

/// Everything needed to build, run and evaluate a scene made of shapes `S`. Nothing in it may sleep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blueprint<S> {
    /// In m/s².
    pub gravity: [f32; 3],
    /// How many steps of [`TIME_STEP`] a run takes.
    pub steps: usize,
    /// Joints and recorded poses refer to these by index.
    pub bodies: Vec<Body<S>>,
    /// The joints between the bodies.
    pub joints: Vec<PinJoint>,
    /// What a picture should show, in world space.
    pub view: Bounds,
    /// Where the dynamic bodies' origins must stay. It is in the frame of the first body, so it turns with a drum.
    pub enclosure: Bounds,
    /// What the scene's error is.
    pub measure: Measure,
}

/// A way to evaluate a run from the poses alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// The deepest overlap at the end, in metres.
    Overlap,
    /// The largest joint gap at the end, in metres. A joint that is past a limit adds the arc that its second body's
    /// origin has gone too far.
    JointGap,
    /// The furthest that any body gets from its start at any time, in metres.
    Drift,
    /// The largest sum of joint gaps at any time, as a fraction of the chain's length.
    Stretch,
}

impl Measure {
    /// Whether it needs the poses after every step.
    pub fn spans_the_run(self) -> bool {
        matches!(self, Self::Drift | Self::Stretch)
    }
}

/// A box aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: [f32; 3],
    /// The highest corner.
    pub max: [f32; 3],
}

/// Where a body's origin is, and how the body is turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// The pose of a 2D body, turned anticlockwise by `angle` radians.
    pub fn planar([x, y]: [f32; 2], angle: f32) -> Self {
        let (sin, cos) = (angle / 2.0).sin_cos();
        Self { position: [x, y, 0.0], rotation: [0.0, 0.0, sin, cos] }
    }

    /// The anticlockwise angle of a 2D body, in radians.
    pub fn angle(&self) -> f32 {
        2.0 * self.rotation[2].atan2(self.rotation[3])
    }
}

/// The part of a vector that a 2D engine uses.
pub fn xy([x, y, _]: [f32; 3]) -> [f32; 2] {
    [x, y]
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    /// Nothing.
    Static,
    /// Its own constant velocity.
    Kinematic,
    /// Gravity, contacts and joints.
    Dynamic,
}

/// A rigid body, whose mass comes from its colliders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body<S> {
    /// What moves it.
    pub kind: BodyKind,
    /// Where it starts.
    pub pose: Pose,
    /// In m/s.
    pub linear_velocity: [f32; 3],
    /// In rad/s; in 2D only z counts.
    pub angular_velocity: [f32; 3],
    /// What it is made of.
    pub colliders: Vec<Collider<S>>,
}

/// A shape on a body. Nothing bounces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider<S> {
    /// Its geometry.
    pub shape: S,
    /// The shape's origin in the body's frame.
    pub offset: [f32; 3],
    /// In kg/m² or kg/m³.
    pub density: f32,
    /// The Coulomb coefficient.
    pub friction: f32,
    /// If false, it gives the body mass and touches nothing.
    pub collides: bool,
}

/// A shape in the plane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape2 {
    /// A disc.
    Circle {
        /// In metres.
        radius: f32,
    },
    /// A rectangle about its centre.
    Rectangle {
        /// The full width and height.
        size: [f32; 2],
    },
    /// A capsule along local y.
    Capsule {
        /// The distance between the centres of the caps.
        height: f32,
        /// In metres.
        radius: f32,
    },
    /// A convex polygon.
    Polygon {
        /// Its corners, anticlockwise.
        points: Vec<[f32; 2]>,
    },
    /// An open, one-sided line of segments.
    Chain {
        /// The solid is on the right of someone walking these, so ground runs from left to right.
        points: Vec<[f32; 2]>,
    },
}

/// A shape in space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape3 {
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A box about its centre.
    Box {
        /// The full width, height and depth.
        size: [f32; 3],
    },
    /// A capsule along local y.
    Capsule {
        /// The distance between the centres of the caps.
        height: f32,
        /// In metres.
        radius: f32,
    },
    /// A convex hull.
    Hull {
        /// The points that it wraps.
        points: Vec<[f32; 3]>,
    },
    /// A one-sided surface.
    Mesh {
        /// The corners of the triangles.
        vertices: Vec<[f32; 3]>,
        /// Indices into `vertices`, anticlockwise seen from outside.
        triangles: Vec<[u32; 3]>,
    },
    /// Convex hulls that make one solid.
    Compound {
        /// The points that each wraps.
        hulls: Vec<Vec<[f32; 3]>>,
    },
    /// Cubes on a grid that has a corner at the origin.
    Voxels {
        /// The side of each, in metres.
        size: f32,
        /// Column by column, each from the bottom up.
        cells: Vec<[i32; 3]>,
    },
}

impl Shape3 {
    /// The centre and the full size of a box for each column of voxels, for an engine that has none.
    pub fn columns(size: f32, cells: &[[i32; 3]]) -> impl Iterator<Item = [[f32; 3]; 2]> {
        cells.chunk_by(|&[x, y, z], &next| next == [x, y + 1, z]).map(move |column| {
            let lengths = [1.0, column.len() as f32, 1.0];
            [
                std::array::from_fn(|axis| (column[0][axis] as f32 + 0.5 * lengths[axis]) * size),
                lengths.map(|length| length * size),
            ]
        })
    }
}

//! Turns a scene into the engine's own plain data, in the scene's units.

use tumult::format::{self, Description, Limit, Numbers, ObjectId, SoftShape};
use tumult::glam::{DQuat, DVec3, dvec3};

use crate::scene::{Blob, Body, Joint, Kind, Role, Scene, Shape, Stuff};

pub(super) fn describe(scene: &Scene) -> Description {
    let units = Units { is_planar: scene.is_planar, metre: scene.units_per_metre };
    let blobs = |is_fluid: bool| scene.blobs.iter().filter(move |blob| blob.stuff.is_fluid() == is_fluid);
    Description {
        units_per_metre: Some(scene.units_per_metre as f32),
        gravity: Some(units.vector(DVec3::NEG_Y * scene.gravity)),
        sleep: Some(scene.can_sleep),
        bodies: scene.bodies.iter().enumerate().map(|(index, body)| units.body(index, body)).collect(),
        joints: scene
            .joints
            .iter()
            .enumerate()
            .map(|(index, joint)| units.joint(index, joint, &scene.bodies))
            .collect(),
        soft_bodies: blobs(false).map(|blob| units.soft_body(blob)).collect(),
        fluids: blobs(true).map(|blob| units.fluid(blob)).collect(),
        ..Description::empty(if scene.is_planar { 2 } else { 3 })
    }
}

/// That of the body or joint at this index. Ids count from 1.
pub(super) fn id(index: usize) -> ObjectId {
    ObjectId::new(index as u32 + 1)
}

pub(super) struct Units {
    pub(super) is_planar: bool,
    metre: f64,
}

impl Units {
    pub(super) fn length(&self, metres: f64) -> f32 {
        (metres * self.metre) as f32
    }

    pub(super) fn vector(&self, metres: DVec3) -> Numbers {
        let vector = (metres * self.metre).as_vec3();
        if self.is_planar { vector.truncate().to_array().into() } else { vector.to_array().into() }
    }

    pub(super) fn vectors(&self, points: &[DVec3]) -> Vec<Numbers> {
        points.iter().map(|&point| self.vector(point)).collect()
    }

    fn rotation(&self, rotation: DQuat) -> Numbers {
        let x = rotation * DVec3::X;
        if self.is_planar { (x.y.atan2(x.x) as f32).into() } else { rotation.as_quat().to_array().into() }
    }

    fn body(&self, index: usize, body: &Body) -> format::Body {
        let mut colliders = self.colliders(&body.shape);
        for collider in &mut colliders {
            (collider.friction, collider.restitution) = (Some(body.friction as f32), Some(body.restitution as f32));
        }
        let still = format::Body {
            id: Some(id(index)),
            body_type: Some(format::BodyType::Kinematic),
            position: Some(self.vector(body.position)),
            rotation: Some(self.rotation(body.rotation)),
            colliders,
            ..Default::default()
        };
        let spin = body.spin.as_vec3();
        let angular_velocity = Some(if self.is_planar { spin.z.into() } else { spin.to_array().into() });
        let (velocity, damping) = (Some(self.vector(body.velocity)), Some(body.damping as f32));
        match body.role {
            Role::Fixed => format::Body { body_type: Some(format::BodyType::Fixed), ..still },
            Role::Kinematic => format::Body { velocity, angular_velocity, ..still },
            Role::Dynamic => format::Body {
                body_type: Some(format::BodyType::Dynamic),
                angular_velocity,
                mass: Some(body.mass as f32),
                linear_damping: damping,
                angular_damping: damping,
                ..still
            },
            Role::Character(walk) => {
                // These are the defaults: steps of a fifth of its height, and slopes of 50°.
                let (up, step_height) = (self.vector(DVec3::Y / self.metre), self.length(0.4 * body.radius()));
                let standing = format::Character::new(up, body.mass as f32, step_height, 50f32.to_radians());
                let character = format::Character { walk: Some(self.vector(walk)), flight: velocity, ..standing };
                format::Body { character: Some(character), ..still }
            }
        }
    }

    fn joint(&self, index: usize, joint: &Joint, bodies: &[Body]) -> format::Joint {
        let kind = match joint.kind {
            Kind::Revolute => format::JointKind::Revolute,
            Kind::Prismatic => format::JointKind::Prismatic,
            Kind::Weld => format::JointKind::Weld,
            Kind::Distance => format::JointKind::Distance,
            Kind::Wheel => format::JointKind::Wheel,
            Kind::Spherical => format::JointKind::Spherical,
            Kind::Pose => format::JointKind::Motor,
            Kind::Drag => format::JointKind::Drag,
            Kind::Gear => format::JointKind::Gear,
            Kind::Pulley => format::JointKind::Pulley,
        };
        let (world, is_drag) = (Body::new(Role::Fixed, Shape::None, DVec3::ZERO), joint.kind == Kind::Drag);
        let frame = |side: usize| {
            let body = if is_drag && side == 0 { &world } else { &bodies[joint.bodies[side]] };
            let position = Some(self.vector(body.local(joint.anchors[side])));
            Some(format::Pose { position, rotation: Some(self.rotation(body.rotation.inverse() * joint.axes)) })
        };
        let limit_unit = if joint.slides() || joint.kind == Kind::Wheel { self.metre } else { 1.0 };
        let [speed_unit, force_unit] = if joint.slides() { [self.metre; 2] } else { [1.0, self.metre.powi(2)] };
        let motor = |[speed, most]: [f64; 2]| {
            format::Motor::new((speed * speed_unit) as f32, Limit((most * force_unit) as f32))
        };
        format::Joint {
            id: Some(id(index)),
            body_a: (!is_drag).then(|| id(joint.bodies[0])),
            frame_a: frame(0),
            frame_b: frame(1),
            grounds: (joint.kind == Kind::Pulley).then(|| joint.grounds.map(|point| self.vector(point))),
            ratio: Some(joint.ratio as f32),
            limits: joint.limits.map(|limits| limits.map(|limit| Limit((limit * limit_unit) as f32))),
            cone: joint.cone.map(|cone| cone as f32),
            motor: joint.motor.map(motor),
            spring: joint.spring.map(|[hertz, damping]| format::JointSpring::new(hertz as f32, damping as f32)),
            collide: Some(joint.collides()),
            ..format::Joint::new(kind, id(joint.bodies[1]))
        }
    }

    fn soft_body(&self, blob: &Blob) -> format::SoftBody {
        let (bounds, half, spacing) = (&blob.bounds, 0.5 * blob.side(), self.length(blob.spacing));
        let shape = match blob.stuff {
            Stuff::Cloth => SoftShape::Grid(format::Grid::new(blob.count, blob.count, spacing)),
            Stuff::Jelly => SoftShape::Block { size: self.vector(DVec3::splat(blob.side())), spacing },
            Stuff::Balloon => SoftShape::Balloon { radius: self.length(half) },
            _ => {
                let [from, to] = [-half, half].map(|x| self.vector(DVec3::X * x));
                SoftShape::Rope { from, to, links: blob.count - 1 }
            }
        };
        // A grid is placed by its first corner.
        let diagonal = if self.is_planar { dvec3(half, half, 0.0) } else { dvec3(half, 0.0, half) };
        let offset = if blob.stuff == Stuff::Cloth { bounds.rotation * -diagonal } else { DVec3::ZERO };
        format::SoftBody {
            position: Some(self.vector(bounds.position + offset)),
            rotation: Some(self.rotation(bounds.rotation)),
            pins: Some(if blob.is_pinned { vec![0] } else { Vec::new() }),
            total_mass: Some(bounds.mass as f32),
            damping: Some(bounds.damping as f32),
            // A file's default for cloth is none, but a new body's is this.
            internal_damping: matches!(blob.stuff, Stuff::Cloth | Stuff::Rope).then_some(1.2),
            friction: Some(bounds.friction as f32),
            ..format::SoftBody::new(shape)
        }
    }

    fn fluid(&self, blob: &Blob) -> format::Fluid {
        let (bounds, count, dimensions) = (&blob.bounds, blob.count, if self.is_planar { 2 } else { 3 });
        let site = |index: usize| {
            let along = |axis: u32| (index / count.pow(axis) % count) as f64 * blob.spacing - 0.5 * blob.side();
            bounds.position + bounds.rotation * dvec3(along(0), along(1), if self.is_planar { 0.0 } else { along(2) })
        };
        let sites: Vec<_> = (0..count.pow(dimensions)).map(site).collect();
        let model = match blob.stuff {
            Stuff::Slime => format::FluidModel::Relaxation(format::Relaxation::new(self.length(2.2 * blob.spacing))),
            stuff => format::FluidModel::Water(format::Water {
                scaled_viscosity: (stuff == Stuff::Honey).then_some(4.0),
                friction_angle: (stuff == Stuff::Sand).then_some(0.58),
                ..format::Water::new(self.length(blob.spacing))
            }),
        };
        format::Fluid {
            capacity: Some(sites.len()),
            density: Some((bounds.mass / (count as f64 * blob.spacing).powi(dimensions as i32)) as f32),
            positions: self.vectors(&sites),
            velocities: sites.iter().map(|&site| self.vector(bounds.velocity_at(site))).collect(),
            ..format::Fluid::new(model)
        }
    }
}

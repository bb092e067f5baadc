//! Reading one wheel, for a game's meshes, sounds and skid marks.

use tumult_collide::shape::ShapeData;
use tumult_collide::{Geometry, Part};
use tumult_math::{Color, DrawList, Figure, Pose, Rotation, Vector};

use crate::character::data::Touch;
use crate::state::State;
use crate::vehicle::data::{Vehicle, Wheel};
use crate::vehicle::tuning::Axle;

const TYRE: Color = Color::rgb(62, 66, 76);
const SPOKE: Color = Color::rgb(222, 226, 232);

/// One wheel of a vehicle, as the last step left it.
#[derive(Clone, Copy)]
pub struct WheelRef<'a, S: Geometry> {
    pub(crate) state: &'a State<S>,
    pub(crate) vehicle: &'a Vehicle<S>,
    pub(crate) index: usize,
}

impl<S: Geometry> std::fmt::Debug for WheelRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Wheel").field("index", &self.index).field("load", &self.load()).finish_non_exhaustive()
    }
}

impl<S: Geometry> WheelRef<'_, S> {
    fn record(&self) -> &Wheel<S> {
        &self.vehicle.wheels[self.index]
    }

    /// The settings of its axle.
    pub fn axle(&self) -> Axle {
        self.vehicle.layout.wheels[self.index].axle
    }

    /// The pose of its hub in the world. Unsteered and before it has rolled, it has the chassis's rotation.
    pub fn pose(&self) -> Pose<S> {
        self.pose_between(1.0)
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn pose_between(&self, fraction: f32) -> Pose<S> {
        let angle = self.angle() + (fraction - 1.0) * self.state.dt * self.angular_velocity();
        self.state.pose_between(self.vehicle.body, fraction) * self.rolled_to(angle)
    }

    /// Its pose in the chassis's coordinates, for a mesh that is a child of the chassis's.
    pub fn local_pose(&self) -> Pose<S> {
        self.rolled_to(self.angle())
    }

    fn rolled_to(&self, angle: f32) -> Pose<S> {
        let layout = &self.vehicle.layout;
        let rotation = layout.steered(self.steering()).compose(S::Rotation::from_turn(layout.spin_axis * angle));
        Pose::new(layout.wheels[self.index].hub + layout.settings.up * self.compression(), rotation)
    }

    /// How far it has risen on its spring, from 0 to its axle's travel, in world units.
    pub fn compression(&self) -> f32 {
        self.record().compression
    }

    /// How far it is steered to the right, in radians.
    pub fn steering(&self) -> f32 {
        self.record().steering
    }

    /// How far it has rolled forward, from −π to π.
    pub fn angle(&self) -> f32 {
        self.record().angle
    }

    /// How fast it rolls forward, in radians a second.
    pub fn angular_velocity(&self) -> f32 {
        self.vehicle.shafts[self.vehicle.layout.wheels[self.index].shaft].speed / self.axle().radius
    }

    /// The torque that its differential gives it, or its whole track, in kg·units²/s².
    pub fn drive_torque(&self) -> f32 {
        self.vehicle.shafts[self.vehicle.layout.wheels[self.index].shaft].force * self.axle().radius
    }

    /// How hard the ground presses on it, in kg·units/s².
    pub fn load(&self) -> f32 {
        self.record().load
    }

    /// The force of the ground along it, forward, in kg·units/s².
    pub fn forward_force(&self) -> f32 {
        self.record().force[0]
    }

    /// The force of the ground across it, to the right, in kg·units/s².
    pub fn side_force(&self) -> f32 {
        self.record().force[1]
    }

    /// How much faster its tread moves than its hub, as a share of the hub's speed. It is −1 if it is locked going forward.
    pub fn slip_ratio(&self) -> f32 {
        self.record().slip[0]
    }

    /// How far its hub moves to the right of where it points, in radians.
    pub fn slip_angle(&self) -> f32 {
        libm::atanf(self.record().slip[1])
    }

    /// How fast its tread slides over the ground, in world units a second, if it is past its peak of grip. Otherwise it is 0.
    pub fn skid_speed(&self) -> f32 {
        let (Wheel { slip, velocity, .. }, axle) = (self.record(), self.axle());
        let is_skidding = (slip[0] / axle.forward_slip).powi(2) + (slip[1] / axle.side_slip).powi(2) > 1.2;
        let along = self.angular_velocity() * axle.radius - velocity[0];
        if is_skidding { (along * along + velocity[1] * velocity[1]).sqrt() } else { 0.0 }
    }

    /// What it stands on, if it bears a load.
    pub fn ground(&self) -> Option<Touch<S>> {
        let ground = self.record().ground.filter(|_| self.load() > 0.0)?;
        let (pose, settings) =
            (self.state.pose(self.vehicle.body) * self.rolled_to(0.0), &self.vehicle.layout.settings);
        let normal = self.state.collider_pose(ground.collider).transform_vector(ground.normal);
        let axis = S::cross(pose.transform_vector(settings.up), pose.transform_vector(settings.forward));
        let down = S::orbit(axis, S::orbit(axis, normal)).direction().unwrap_or_default().0;
        Some(Touch {
            other: self.state.party(ground.collider),
            point: pose.position() + down * self.axle().radius,
            normal,
        })
    }

    /// What it has run into that is too steep to roll onto.
    pub fn obstacle(&self) -> Option<Touch<S>> {
        let wall = self.record().wall?;
        let normal = self.state.collider_pose(wall.collider).transform_vector(wall.normal);
        Some(Touch {
            other: self.state.party(wall.collider),
            point: self.pose().position() - normal * self.axle().radius,
            normal,
        })
    }

    /// The triangle, link, piece or cell that it stands on, with its material and user data.
    pub fn ground_part(&self) -> Option<Part<S>> {
        let ground = self.record().ground.filter(|_| self.load() > 0.0)?;
        let collider = &self.state.colliders[ground.collider];
        collider.shape.has_piece(ground.piece).then(|| collider.parts().part(ground.piece))
    }

    pub(crate) fn draw(&self, list: &mut DrawList<S>, fraction: f32) {
        let (pose, layout, Axle { radius, width, .. }) =
            (self.pose_between(fraction), &self.vehicle.layout, self.axle());
        let figure = match S::DIMENSIONS {
            2 => Figure::Ball(radius),
            _ => Figure::Cylinder { height: width.max(0.1 * radius), radius },
        };
        list.push(figure, pose * Pose::new(S::Vector::ZERO, layout.shape_rotation), TYRE);
        let (spoke, right) =
            (layout.settings.forward * radius, S::lift(layout.settings.forward).cross(S::lift(layout.settings.up)));
        let face = S::flatten(right) * (0.51 * width).copysign(layout.wheels[self.index].aside);
        list.line(pose.transform_point(face - spoke), pose.transform_point(face + spoke), SPOKE);
    }
}

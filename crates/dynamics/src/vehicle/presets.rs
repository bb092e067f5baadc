//! Vehicles that drive well as they are. All are in metres, with their origin on the ground between their wheels.
//!
//! The rear tyres of each are stiffer and grip more than the front, so that at its limit it runs wide and does not spin.

use std::f32::consts::TAU;

use tumult_collide::{Collider, Geometry, Shape, ShapeDesc};
use tumult_math::STANDARD_GRAVITY;
use tumult_math::glam::{Vec3, vec3};

use crate::body::def::BodyDef;
use crate::vehicle::def::VehicleDef;
use crate::vehicle::tuning::{Axle, Engine, Handling, Transmission};

/// A point so far forward of the origin, and so high.
fn point<S: Geometry>(forward: f32, height: f32) -> S::Vector {
    S::flatten(if S::DIMENSIONS == 2 { vec3(forward, height, 0.0) } else { vec3(0.0, height, -forward) })
}

/// A box of this length, height and width, whose underside is at `bottom`.
fn block<S: Geometry>(size: Vec3, forward: f32, bottom: f32) -> Collider<S> {
    let sides = S::flatten(if S::DIMENSIONS == 2 { size } else { vec3(size.z, size.y, size.x) });
    let collider = Collider::new(Shape::from_desc(ShapeDesc::Cuboid { size: sides }));
    collider.at(point::<S>(forward, bottom + 0.5 * size.y)).friction(0.3)
}

fn chassis<S: Geometry>(mass: f32, center_height: f32) -> BodyDef<S> {
    BodyDef::dynamic().mass(mass).center_of_mass(point::<S>(0.0, center_height))
}

impl<S: Geometry> VehicleDef<S> {
    /// Adds an axle so far forward, which stands on the ground once it has sagged. In 2D one wheel does the work of a pair.
    fn standing_axle(self, forward: f32, axle: Axle) -> Self {
        let wheels = if S::DIMENSIONS == 2 && axle.track > 0.0 { 2.0 } else { 1.0 };
        let sag = STANDARD_GRAVITY / (TAU * axle.hertz * TAU * axle.hertz);
        let axle = axle.inertia(wheels * axle.inertia).brake(wheels * axle.brake).handbrake(wheels * axle.handbrake);
        self.axle(point::<S>(forward, axle.radius - sag), axle)
    }

    /// A car of 1,400 kg, 4.2 m long and 1.8 m wide, on a wheelbase of 2.6 m.
    ///
    /// In 3D it drives its rear wheels. In 2D it is seen from the side, stands higher and drives both.
    #[doc(alias = "side_on_car")]
    pub fn car() -> Self {
        let axle = Axle::default().track(1.6).travel(0.25).anti_roll(15_000.0).brake(2500.0).locking(150.0);
        let (front, rear) = (axle.steering(0.6).side_grip(1.1).side_slip(0.07), axle.handbrake(4000.0).drive(1.0));
        if S::DIMENSIONS == 2 {
            let body = chassis(1400.0, 0.6).collider(block(vec3(3.4, 0.5, 0.0), 0.0, 0.5));
            return Self::new(body.collider(block(vec3(1.7, 0.45, 0.0), -0.2, 1.0)))
                .standing_axle(1.3, front.radius(0.42).travel(0.32).inertia(3.0).drive(1.0))
                .standing_axle(-1.3, rear.radius(0.42).travel(0.32).inertia(3.0))
                .transmission(Transmission::default().final_drive(4.1).center_locking(6000.0));
        }
        let body = chassis(1400.0, 0.5).collider(block(vec3(4.2, 0.55, 1.8), 0.0, 0.3));
        Self::new(body.collider(block(vec3(2.1, 0.55, 1.6), -0.25, 0.85)))
            .standing_axle(1.3, front.locking(0.0))
            .standing_axle(-1.3, rear)
    }

    /// A lorry of 9 tonnes, 7.5 m long and 2.4 m wide, on three axles of which the last two drive.
    #[doc(alias = "truck")]
    pub fn lorry() -> Self {
        let axle = Axle::default().track(2.1).radius(0.5).width(0.35).inertia(12.0).travel(0.3).brake(9000.0);
        let axle = axle.anti_roll(80_000.0).forward_grip(1.0).forward_sliding_grip(0.85).side_sliding_grip(0.85);
        let rear = axle.drive(1.0).locking(3000.0).handbrake(12_000.0).side_grip(1.0);
        let body = chassis(9000.0, 1.1).collider(block(vec3(7.5, 0.6, 2.4), 0.0, 0.6));
        let engine = Engine::default().torque(1600.0).idle_rpm(600.0).peak_rpm(1500.0).max_rpm(2600.0).inertia(2.5);
        let gearbox = Transmission::default().reverse(7.0).final_drive(4.3).center_locking(6000.0);
        Self::new(body.collider(block(vec3(1.9, 1.6, 2.3), 2.7, 1.2)))
            .standing_axle(2.5, axle.steering(0.7).side_grip(0.9).side_slip(0.08))
            .standing_axle(-1.2, rear)
            .standing_axle(-2.4, rear)
            .engine(engine)
            .gears([7.0, 4.6, 3.1, 2.1, 1.45, 1.0])
            .transmission(gearbox.shift_up_rpm(2200.0).shift_down_rpm(1150.0).shift_time(0.35))
            .handling(Handling::default().steering_time(0.5).air_drag(3.5))
    }

    /// A tank of 30 tonnes, 6.4 m long and 3.2 m wide, with seven wheels in each track. It can turn on the spot.
    #[doc(alias = "tracked")]
    pub fn tank() -> Self {
        let axle = Axle::default().track(2.7).radius(0.4).width(0.5).inertia(20.0).travel(0.4).anti_roll(0.0);
        let axle = axle.drive(1.0).brake(9000.0).handbrake(12_000.0).rolling_resistance(0.04);
        let axle = axle.forward_grip(1.0).forward_sliding_grip(0.95).side_grip(0.8).side_sliding_grip(0.7);
        let body = chassis(30_000.0, 1.0).collider(block(vec3(5.4, 0.5, 2.2), 0.0, 0.5));
        let body = body.collider(block(vec3(6.4, 0.6, 3.2), 0.0, 1.0)).collider(block(vec3(2.6, 0.7, 2.2), -0.2, 1.6));
        let engine = Engine::default().torque(3600.0).idle_rpm(700.0).peak_rpm(1800.0).max_rpm(2800.0).inertia(5.0);
        let gearbox = Transmission::default().reverse(5.0).final_drive(5.5);
        // The end wheels are raised, so that a track climbs onto what it meets.
        let tank = Self::new(body).axle(point::<S>(2.8, 0.7), axle);
        let tank = [1.9, 0.95, 0.0, -0.95, -1.9].into_iter().fold(tank, |tank, at| tank.standing_axle(at, axle));
        tank.axle(point::<S>(-2.8, 0.7), axle)
            .engine(engine)
            .gears([5.5, 3.4, 2.1, 1.4, 1.1])
            .transmission(gearbox.shift_up_rpm(2500.0).shift_down_rpm(1300.0).shift_time(0.1))
            .handling(Handling::default().track_turn_rate(1.6).steering_time(0.4).air_drag(4.0).traction_control(0.0))
    }

    /// A motorcycle of 250 kg with its rider, on a wheelbase of 1.45 m. The rider balances it, and leans by up to 40°.
    #[doc(alias = "motorbike", alias = "bike")]
    pub fn motorcycle() -> Self {
        let axle = Axle::default().radius(0.31).width(0.14).inertia(0.6).travel(0.22).hertz(1.8).damping_ratio(0.7);
        let body = chassis(250.0, 0.55).collider(block(vec3(1.3, 0.55, 0.3), 0.0, 0.35));
        let engine = Engine::default().torque(55.0).idle_rpm(1300.0).peak_rpm(7000.0).max_rpm(9500.0).inertia(0.03);
        let gearbox = Transmission::default().reverse(1.0).final_drive(4.0).shift_time(0.1);
        Self::new(body.collider(block(vec3(0.4, 0.6, 0.36), -0.1, 0.9)))
            .standing_axle(0.725, axle.steering(0.6).brake(420.0).side_grip(1.15).side_slip(0.055))
            .standing_axle(-0.725, axle.drive(1.0).brake(250.0).handbrake(600.0))
            .engine(engine)
            .gears([2.5, 1.9, 1.5, 1.25, 1.1])
            .transmission(gearbox.shift_up_rpm(8000.0).shift_down_rpm(4000.0))
            .handling(Handling::default().max_lean(0.7).steering_time(0.5).air_drag(0.3))
    }
}

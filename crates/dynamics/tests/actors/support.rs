use tumult::dynamics::{CharacterDef, VehicleDef, VehicleMut};
pub(crate) use tumult_testkit::*;

/// The centre of the standard character is this far over level ground.
pub(crate) const STANDING: f32 = 0.905;

pub(crate) fn person<D: Dim>(scene: &mut Scene<D>, x: f32, y: f32) -> BodyId {
    let id = scene.add_character(CharacterDef::capsule(1.2, 0.3).mass(80.0).at(D::xy(x, y + STANDING))).unwrap();
    scene.run(2);
    id
}

pub(crate) fn crushes<D: Dim>(scene: &Scene<D>) -> usize {
    scene.log.iter().filter(|event| matches!(event, Event::CharacterCrushed { .. })).count()
}

/// A point so far along the way that a vehicle faces, and so high.
pub(crate) fn ahead<D: Dim>(forward: f32, height: f32) -> D::Vector {
    D::vector(if D::DIMENSIONS == 2 { vec3(forward, height, 0.0) } else { vec3(0.0, height, -forward) })
}

/// The rotation that lifts a vehicle's nose.
pub(crate) fn pitched<D: Dim>(angle: f32) -> D::Rotation {
    D::Rotation::from_turn(D::angular(if D::DIMENSIONS == 2 { Vec3::Z } else { Vec3::X } * angle))
}

/// A box of this length along the way that a vehicle faces.
pub(crate) fn slab<D: Dim>(length: f32, height: f32, width: f32) -> Shape<D> {
    if D::DIMENSIONS == 2 { D::block(length, height, 0.0) } else { D::block(width, height, length) }
}

pub(crate) fn road<D: Dim>() -> Scene<D> {
    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, 0.0, Shape::half_space());
    scene
}

/// A car of 1,400 kg with the default parts on a wheelbase of 2.6, and with no help, air or rolling resistance.
pub(crate) fn plain_car<D: Dim>() -> VehicleDef<D> {
    let axle = tumult::dynamics::Axle::default().track(1.6).rolling_resistance(0.0).brake(6000.0).handbrake(4000.0);
    let body =
        BodyDef::dynamic().mass(1400.0).collider(Collider::new(slab::<D>(4.0, 0.4, 1.8)).at(ahead::<D>(0.0, 0.45)));
    VehicleDef::new(body)
        .axle(ahead::<D>(1.3, 0.19), axle.steering(0.5))
        .axle(ahead::<D>(-1.3, 0.19), axle.drive(1.0))
        .handling(
            tumult::dynamics::Handling::default().cornering(0.0).anti_lock(0.0).traction_control(0.0).air_drag(0.0),
        )
}

pub(crate) trait Garage<D: Dim> {
    fn park(&mut self, def: VehicleDef<D>) -> BodyId;
    fn drive(&mut self, id: BodyId) -> VehicleMut<'_, D>;
    fn speed(&self, id: BodyId) -> f32;
    /// The cosine of its tilt.
    fn upright(&self, id: BodyId) -> f32;
    /// Works the throttle for one step, toward a speed.
    fn cruise(&mut self, id: BodyId, speed: f32);
}

impl<D: Dim> Garage<D> for Scene<D> {
    fn park(&mut self, def: VehicleDef<D>) -> BodyId {
        self.add_vehicle(def).unwrap()
    }

    fn drive(&mut self, id: BodyId) -> VehicleMut<'_, D> {
        self.vehicle_mut(id).unwrap()
    }

    fn speed(&self, id: BodyId) -> f32 {
        self.vehicle(id).unwrap().speed()
    }

    fn upright(&self, id: BodyId) -> f32 {
        self.get(id).rotation().rotate(D::xy(0.0, 1.0)).y()
    }

    fn cruise(&mut self, id: BodyId, speed: f32) {
        let throttle = (speed - self.speed(id)).clamp(0.0, 1.0);
        self.drive(id).set_throttle(throttle).unwrap();
        self.tick();
    }
}

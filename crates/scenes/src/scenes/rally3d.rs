//! The four ready vehicles drive round a field with a ramp, ice and cones. The keys take one over.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

/// Each vehicle's lane, as a radius about the origin, and its speed.
const LANES: [(f32, f32); 4] = [(30.0, 14.0), (24.0, 8.0), (18.0, 6.0), (36.0, 14.0)];

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-13.0, -1.0, -9.0), vec3(13.0, 3.0, 9.0)).seen_from(25.0, 28.0);
    let mut scene = Setup3::new(def, view, 600)?;
    add_field(&mut scene)?;
    let presets = [VehicleDef::car(), VehicleDef::lorry(), VehicleDef::tank(), VehicleDef::motorcycle()];
    let mut vehicles = Vec::new();
    for (preset, (radius, _)) in presets.into_iter().zip(LANES) {
        vehicles.push(scene.world().add_vehicle(preset.at(Vec3::X * radius))?);
    }

    let (mut chosen, mut was_held) = (0, false);
    let help = "Up and down drive, left and right steer, and Space takes the next vehicle";
    Ok(scene.driven_by(help).script(move |simulation, tick| {
        let (world, is_held) = (simulation.world_mut(), tick.keys.is_some_and(|keys| keys.action));
        chosen = (chosen + usize::from(!std::mem::replace(&mut was_held, is_held) && is_held)) % vehicles.len();
        for (index, (&id, (radius, speed))) in vehicles.iter().zip(LANES).enumerate() {
            let pose = world.body(id)?.pose();
            let ahead =
                Quat::from_rotation_y(8.0 / radius) * pose.position().with_y(0.0).normalize_or(Vec3::X) * radius;
            let (goal, mut vehicle) = (pose.inverse_transform_point(ahead), world.vehicle_mut(id)?);
            let own = vec2(3.0 * libm::atan2f(goal.x, -goal.z), (speed - vehicle.speed()).max(0.0));
            let stick = tick.keys.filter(|_| index == chosen).map_or(own, |keys| keys.stick);
            vehicle.set_steering(stick.x)?;
            vehicle.set_throttle(stick.y)?;
        }
        tick.view.center_on(world.body(vehicles[chosen])?.position().with_y(1.0));
        Ok(())
    }))
}

fn add_field(scene: &mut Setup3) -> Result<()> {
    scene.add_painted(
        BodyDef::fixed().at(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(400.0, 1.0, 400.0)),
        colors::GRASS,
    )?;
    let at = |angle: f32, radius: f32| {
        let turn = Quat::from_rotation_y(angle);
        BodyDef::fixed().at(turn * Vec3::X * radius).rotation(turn)
    };
    let profile = [vec3(0.0, 0.0, 4.0), vec3(0.0, 0.9, -2.0), vec3(0.0, 0.0, -2.0)];
    let ramp = Collider::convex_hull(profile.into_iter().flat_map(|corner| [-4.0, 4.0].map(|x| corner.with_x(x))));
    scene.add_painted(at(1.3, 31.0).collider(ramp), colors::WOOD)?;
    scene.add_painted(
        at(4.5, 27.0).collider(Collider::cuboid(24.0, 0.01, 6.0).friction(0.05)),
        Color::rgb(200, 228, 244),
    )?;
    for index in 0..24u8 {
        let place = at(2.9 + 0.03 * f32::from(index / 6), 27.5 + f32::from(index % 6)).body_type(BodyType::Dynamic);
        scene.add_painted(place.mass(3.0).collider(Collider::cone(0.7, 0.22).at(Vec3::Y * 0.35)), colors::CRANE)?;
    }
    Ok(())
}

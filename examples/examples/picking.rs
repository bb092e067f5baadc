//! Finds the body under the cursor, and drags it.

use tumult::d3::prelude::*;
use tumult::glam::camera::rh;
use tumult::math::screen_to_ray;

fn main() -> Result<(), Error> {
    let mut simulation = Simulation::new(WorldDef::default())?;
    let world = simulation.world_mut();
    world.add_body(BodyDef::fixed().at(vec3(0.0, -0.5, 0.0)).collider(Collider::cuboid(20.0, 1.0, 20.0)))?;
    let ball = world.add_body(BodyDef::dynamic().at(vec3(0.0, 0.5, 0.0)).collider(Collider::sphere(0.5)))?;

    // These would come from the game's window and camera.
    let viewport = vec2(1280.0, 720.0);
    let view = rh::view::look_at_mat4(vec3(0.0, 2.0, 8.0), vec3(0.0, 0.5, 0.0), Vec3::Y);
    let camera = rh::proj::directx::perspective(1.0, viewport.x / viewport.y, 0.1, 100.0) * view;

    let pressed = screen_to_ray(vec2(640.0, 360.0), viewport, camera)?;
    let pick = simulation.pick(pressed, QueryFilter::default())?.expect("the ball is in the middle of the screen");
    let Picked::Body { body, .. } = pick.picked else { unreachable!("there is no cloth") };
    println!("picked {body:?} at {:.2}", pick.point);

    // The cursor moves up, and holds the body at the distance where it was picked.
    let grip = simulation.world_mut().add_joint(JointDef::drag(body, pick.point))?;
    let moved = screen_to_ray(vec2(640.0, 100.0), viewport, camera)?;
    simulation.world_mut().joint_mut(grip)?.set_target(moved.point_at(pick.distance))?;
    for _ in 0..60 {
        simulation.advance(1.0 / 60.0)?;
    }
    simulation.world_mut().remove_joint(grip)?;

    let position = simulation.world().body(ball)?.position();
    println!("let go of it at {position:.2}");
    assert!(position.y > 2.0);
    Ok(())
}

//! Balls on curved tracks.

use super::*;

/// A mesh of so many strips, between ribs that each have two ends.
fn ribbon(strips: u32, rib: impl Fn(u32) -> [Vec3; 2]) -> Shape<D3> {
    let triangles =
        (0..strips).flat_map(|strip| [[0, 1, 2], [1, 3, 2]].map(|corners| corners.map(|at| at + 2 * strip)));
    Shape::mesh((0..=strips).flat_map(rib), triangles)
}

#[test]
fn a_ball_loops_the_loop() {
    for corners in [64, 128, 256] {
        let (mut scene, angle) = (Scene::<D2>::weightless(), std::f32::consts::TAU / corners as f32);
        let corner = |index: i32| vec2(0.0, 3.0).rotate_angle((index % corners) as f32 * angle);
        scene.fix(0.0, 0.0, Collider::chain((0..=corners).map(corner)).friction(0.0));
        let ball = scene.add(BodyDef::dynamic().at(vec2(2.69, 0.0)).velocity(vec2(0.0, 15.0)).collider(D2::round(0.3)));
        let mut turned = 0.0;
        while turned < std::f32::consts::TAU {
            let before = scene.get(ball).position();
            scene.run(1);
            turned += before.angle_to(scene.get(ball).position());
        }
        // Each corner takes the speed across the next face.
        assert_percent("speed", scene.get(ball).velocity().length(), 15.0 * angle.cos().powi(corners), 5.0);
    }
}

#[test]
fn a_marble_rolls_round_a_fine_mesh() {
    let (mut scene, faces) = (Scene::<D3>::weightless(), 240);
    let angle = std::f32::consts::PI / faces as f32;
    let rib = |index: u32| [-1.0, 1.3].map(|z| vec2(0.0, -1.0).rotate_angle(index as f32 * angle).extend(z));
    scene.fix(0.0, 0.0, ribbon(faces, rib));
    let marble = BodyDef::dynamic().at(vec3(0.0, -0.95, 0.0)).collider(D3::round(0.05));
    let marble = scene.add(marble.velocity(vec3(6.0, 0.0, 0.0)).angular_velocity(vec3(0.0, 0.0, -120.0)));
    scene.run(40);
    // Each corner keeps the angular momentum about the point that the ball meets.
    let speed = 6.0 * ((angle.cos() + 0.4) / 1.4).powi(faces as i32);
    assert_percent("velocity", scene.get(marble).velocity().x, -speed, 3.0);
}

#[test]
fn a_half_pipe_of_slivers_has_no_ghost_collisions() {
    for strips in [192, 256, 384] {
        let (mut scene, angle) = (Scene::<D3>::new(), std::f32::consts::PI / strips as f32);
        let rib = |index: u32| [-2.0, 2.0].map(|z| vec2(-3.0, 0.0).rotate_angle(index as f32 * angle).extend(z));
        scene.fix(0.0, 3.0, Collider::new(ribbon(strips, rib)).friction(0.0));
        let ball = scene.add(BodyDef::dynamic().at(vec3(-2.72, 2.0, 0.0)).collider(D3::round(0.1)));
        scene.run(90);
        // The corners take under 3%.
        assert_percent("height", scene.worst(50, |scene| scene.get(ball).position().y), 2.0, 6.0);
    }
}

#[test]
fn a_drum_and_a_log_gain_nothing_in_a_smooth_valley() {
    [Shape::cylinder(0.6, 0.2), Shape::<D3>::capsule(0.6, 0.2)].into_iter().for_each(swings_in_a_smooth_valley);
}

fn swings_in_a_smooth_valley(shape: Shape<D3>) {
    let mut scene = Scene::<D3>::new();
    let rib = |index: u32| [-1.0, 1.3].map(|z| vec2(0.0, -8.0).rotate_angle(0.0125 * (index as f32 - 40.0)).extend(z));
    scene.fix(0.0, 8.0, ribbon(80, rib));
    let start = (vec2(0.0, -7.799).rotate_angle(0.3) + vec2(0.0, 8.0)).extend(0.0);
    let drum = BodyDef::dynamic().at(start).rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let drum = scene.add(drum.collider(shape));
    scene.run(1500);
    // The corners take 2% of its swing in these four, and it may lose as much again twice over.
    assert_percent("swing", scene.worst(420, |scene| scene.get(drum).position().x), 0.96 * start.x, 4.0);
}

#[test]
fn a_small_cone_goes_on_rolling_round_its_tip() {
    let mut scene = Scene::<D3>::new();
    scene.floor();
    let rotation = tumult::glam::Quat::from_rotation_z(std::f32::consts::FRAC_PI_2 + 0.35_f32.atan());
    let (along, spin) = (rotation * vec3(0.0, -0.1, 0.0), vec3(6.0, 0.0, 0.0));
    let cone = BodyDef::dynamic().at(0.5 * along).rotation(rotation).angular_velocity(spin);
    let cone = scene.add(cone.velocity(spin.cross(0.75 * along)).collider(Collider::cone(0.1, 0.035)));
    scene.run(60);
    assert_percent("spin", scene.get(cone).angular_velocity().length(), 6.0, 10.0);
}

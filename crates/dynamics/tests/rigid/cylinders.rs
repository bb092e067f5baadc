//! Cylinders, whose contacts come from a general search and not from a routine of their own.

use std::f32::consts::FRAC_PI_2;

use tumult_testkit::*;

fn drum(at: Vec3) -> BodyDef<D3> {
    BodyDef::dynamic().at(at).collider(Shape::cylinder(1.0, 0.5))
}

/// A scene for each kind of level ground.
fn grounds() -> impl Iterator<Item = (&'static str, Scene<D3>)> {
    let solids = [("box", D3::block(40.0, 1.0, 40.0)), ("cylinder", Shape::cylinder(1.0, 20.0))];
    let surfaces = D3::surfaces(&[0.0; 30], 40.0).into_iter().map(|ground| (ground, 0.0));
    surfaces.chain(solids.map(|ground| (ground, -0.5))).map(|((name, shape), y)| {
        let mut scene = Scene::new();
        scene.fix(0.0, y, shape);
        (name, scene)
    })
}

#[test]
fn cylinder_stands_still() {
    for (name, mut scene) in grounds() {
        let at = vec3(3.1, 0.5, -1.7);
        let body = scene.add(drum(at));
        assert_under(name, scene.worst(600, |scene| scene.get(body).position().distance(at)), 0.001);
        assert_under("spin", scene.get(body).angular_velocity().length(), 0.005);
    }
}

#[test]
fn tilted_cylinder_settles_on_its_cap() {
    for (name, mut scene) in grounds() {
        let body = scene.add(drum(vec3(3.1, 0.8, -1.7)).rotation(Quat::from_rotation_z(0.3)));
        scene.run(300);
        assert_near(name, scene.get(body).position().y, 0.5, 0.001);
        assert_near("axis", scene.get(body).rotation() * Vec3::Y, Vec3::Y, 0.002);
        assert_under("spin", scene.get(body).angular_velocity().length(), 0.01);
    }
}

#[test]
fn cylinders_stack() {
    for stagger in [0.0, 0.05] {
        let mut scene = Scene::<D3>::new();
        scene.floor();
        let place = |level: usize| vec3(stagger * (level % 2) as f32, 0.5 + level as f32, stagger * (level % 3) as f32);
        let drums = [0, 1, 2, 3, 4, 5].map(|level| scene.add(drum(place(level))));
        scene.run(600);
        assert_near("top", scene.get(drums[5]).position(), place(5), 0.01);
        assert_under("its speed", scene.get(drums[5]).velocity().length(), 0.005);
    }
}

#[test]
fn cylinder_rolls_straight_at_the_rate_of_theory() {
    for (name, mut scene) in grounds() {
        scene.set_gravity(vec3(1.5, -GRAVITY, 0.0)).unwrap();
        let body = scene.add(drum(vec3(-8.0, 0.5, 0.3)).rotation(Quat::from_rotation_x(FRAC_PI_2)));
        assert_under(name, scene.worst(300, |scene| (scene.get(body).position().y - 0.5).abs()), 0.002);
        assert_percent(name, scene.get(body).velocity(), Vec3::X * 5.0, 1.0);
    }
}

#[test]
fn plank_on_rollers_goes_twice_as_far_as_they_do() {
    let mut scene = Scene::<D3>::new();
    scene.floor();
    let rollers = [-2.0, 2.0].map(|x| scene.add(drum(vec3(x, 0.5, 0.0)).rotation(Quat::from_rotation_x(FRAC_PI_2))));
    let plank = scene.add(BodyDef::dynamic().at(Vec3::Y * 1.1).collider(D3::block(10.0, 0.2, 0.8)));
    for _ in 0..120 {
        scene.edit(plank).apply_force(Vec3::X * 2000.0).unwrap();
        scene.tick();
    }
    let travel = scene.get(plank).position().x;
    assert!(travel > 1.0);
    assert_percent("roller", scene.get(rollers[0]).position().x + 2.0, 0.5 * travel, 1.0);
}

#[test]
fn cylinder_spins_on_the_spot() {
    for at in [vec3(0.1, 0.5, 0.2), vec3(1.1, 0.5, 0.8), vec3(3.1, 0.5, -1.7)] {
        for (name, mut scene) in grounds() {
            let body = scene.add(drum(at).angular_velocity(Vec3::Y * 15.0));
            assert_under(name, scene.worst(300, |scene| scene.get(body).position().distance(at)), 0.01);
        }
    }
}

#[test]
fn cone_rolls_on_round_its_tip() {
    let mut scene = Scene::<D3>::new();
    scene.floor();
    let (axis, spin) = (vec3(0.7, 0.2, 0.0).normalize(), Vec3::X * -4.0);
    let cone = BodyDef::dynamic().at(axis * 0.35).rotation(Quat::from_rotation_arc(Vec3::Y, -axis));
    let cone =
        scene.add(cone.angular_velocity(spin).velocity(spin.cross(axis * 0.525)).collider(Shape::cone(0.7, 0.2)));
    scene.run(60);
    assert_percent("spin", scene.get(cone).angular_velocity().length(), 4.0, 5.0);
}

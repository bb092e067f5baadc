//! What motors do at their extremes: a start from rest, a fast rotor, and a winch that runs out of rope.

use super::*;

in_both!(a_bat_that_starts_from_rest_hits_the_ball, a_winch_stalls_when_it_is_wound_in);

fn a_bat_that_starts_from_rest_hits_the_ball<D: Jointed>() {
    for (is_kinematic, spin) in [(false, 40.0), (false, 60.0), (true, 60.0), (true, 120.0)] {
        for angle in (0..25).map(|place| 0.3 + 0.06 * place as f32) {
            let mut scene = Scene::<D>::weightless();
            if is_kinematic {
                scene.add(BodyDef::kinematic().collider(D::block(1.6, 0.06, 0.2)).angular_velocity(D::about_z(spin)));
            } else {
                let bat = BodyDef::dynamic().at(D::xy(0.4, 0.0)).collider(D::block(0.8, 0.06, 0.2)).mass(1.0);
                let (frame, bat) = (scene.add(BodyDef::fixed()), scene.add(bat));
                scene.add_joint(D::upright_hinge(frame, bat, D::xy(0.0, 0.0)).motor(spin, 5000.0)).unwrap();
            }
            let ball = BodyDef::dynamic().at(D::xy(0.6 * angle.cos(), 0.6 * angle.sin())).collider(D::round(0.04));
            let ball = scene.add(ball.mass(0.1));
            // Too soon for a second turn to make up for a miss.
            scene.run((2.4 / spin / DT).ceil() as usize);
            let speed = scene.get(ball).velocity().length();
            assert!(speed > 0.5 * spin, "at {spin} rad/s, a ball at {angle} rad leaves at {speed}");
        }
    }
}

fn a_winch_stalls_when_it_is_wound_in<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let (frame, load) = (scene.add(BodyDef::fixed()), scene.add(box_at(0.0, -4.0).mass(500.0)));
    let rope = JointDef::<D>::rope(frame, load, D::xy(0.0, 0.0), D::xy(0.0, -3.5), 3.5);
    scene.add_joint(rope.motor(-1.0, 8000.0)).unwrap();
    scene.run(300);
    assert_under("speed", scene.worst(120, |scene| scene.get(load).velocity().length()), 0.01);
    assert_near("position", scene.get(load).position(), D::xy(0.0, -0.5), 0.02);
}

#[test]
fn hinged_blades_flap_no_further_as_they_spin() {
    for spin in [10.0, 25.0, 40.0] {
        let mut scene = Scene::<D3>::new();
        let hub = BodyDef::dynamic().collider(D3::round(0.2)).mass(20.0).angular_velocity(Vec3::Y * spin);
        let (frame, hub) = (scene.add(BodyDef::fixed()), scene.add(hub));
        scene.add_joint(JointDef::<D3>::revolute(frame, hub, Vec3::ZERO, Vec3::Y).motor(spin, 1e5)).unwrap();
        let hinges = [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].map(|out| {
            let blade = BodyDef::dynamic().at(out * 2.3).rotation(Quat::from_rotation_arc(Vec3::X, out)).mass(15.0);
            let blade = blade.velocity(Vec3::Y.cross(out) * 2.3 * spin).angular_velocity(Vec3::Y * spin);
            let blade = scene.add(blade.collider(D3::block(4.0, 0.04, 0.3)));
            scene.add_joint(JointDef::<D3>::revolute(hub, blade, out * 0.3, out.cross(Vec3::Y))).unwrap()
        });
        let mut flap = |steps| scene.worst(steps, |scene| scene.joint(hinges[3]).unwrap().angle().abs());
        let first = flap(120);
        assert_under("flap over the first", flap(2400) / first, 1.05);
    }
}

#[test]
fn a_short_stroke_throws_with_all_its_work() {
    for (torque, stop) in [(3500.0, 0.2), (3000.0, 0.2), (3000.0, 0.4)] {
        let mut scene = Scene::<D2>::weightless();
        let base = scene.add(BodyDef::fixed());
        let arm = scene.add(BodyDef::dynamic().at(vec2(1.0, 0.0)).mass(6.0).collider(Collider::rectangle(2.0, 0.1)));
        let ball =
            scene.add(BodyDef::dynamic().at(vec2(1.5, 0.15)).mass(2.0).collider(Collider::circle(0.1).friction(0.0)));
        scene
            .add_joint(JointDef::<D2>::revolute(base, arm, vec2(0.0, 0.0)).limits(0.0, stop).motor(100.0, torque))
            .unwrap();
        scene.run(15);
        // The motor's work goes to the arm, whose inertia is 8 kg·m², and to the ball, which slides out a little.
        let spin = f32::sqrt(2.0 * torque * stop / (8.0 + 2.0 * 1.5 * 1.5));
        assert_percent("speed", scene.get(ball).velocity().length(), 1.5 * spin, 8.0);
    }
}

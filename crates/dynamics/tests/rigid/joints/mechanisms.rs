//! Mechanisms that iteration gets wrong: long levers, heavy loads, stiff springs and sharp blows.

use tumult::math::Inertia;

use super::*;

in_both!(
    windmill,
    long_levers,
    welded_beam,
    stiff_weld_spring,
    long_chain,
    hinged_spin,
    breaking_joint,
    joint_on_edge,
    a_shaken_flail_gains_only_what_the_hand_gives,
    a_chain_swings_and_hangs_as_theory_says,
    a_heavy_body_stands_on_a_light_foot,
    a_slow_motor_keeps_its_wheel_awake,
    a_jointed_body_bounces,
    a_brake_holds_while_it_whirls_or_hangs,
    a_jerked_chain_parts_and_does_not_crumble,
    a_press_stalls_on_a_light_stack,
    a_given_centre_and_inertia_set_the_period,
);

/// Kinetic and gravitational.
pub(super) fn energy<D: Dim>(scene: &Scene<D>) -> f32 {
    scene.bodies().map(|body| body.kinetic_energy() - body.mass() * scene.gravity().dot(body.center_of_mass())).sum()
}

pub(super) fn widest_gap<D: Dim>(scene: &Scene<D>) -> f32 {
    scene.joints().map(|joint| gap(scene, joint.id())).fold(0.0, f32::max)
}

fn fastest<D: Dim>(scene: &Scene<D>) -> f32 {
    scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// Joins `count` bodies in a row along X from a fixed one, each a `pitch` on, with the anchors midway.
fn row<D: Dim>(
    scene: &mut Scene<D>,
    (count, pitch): (usize, f32),
    shape: Shape<D>,
    join: impl Fn(BodyId, BodyId, D::Vector) -> JointDef<D>,
) -> Vec<BodyId> {
    let mut last = scene.add(BodyDef::fixed());
    let link = |index| {
        let body = scene.add(BodyDef::dynamic().at(D::xy(pitch * (index as f32 + 0.5), 0.0)).collider(shape.clone()));
        scene.add_joint(join(std::mem::replace(&mut last, body), body, D::xy(pitch * index as f32, 0.0))).unwrap();
        body
    };
    (0..count).map(link).collect()
}

/// With no springs to hold any, energy must not rise from one step to any later one.
#[track_caller]
fn assert_energy_never_rises<D: Dim>(scene: &mut Scene<D>, steps: usize, scale: f32) {
    let mut least = energy(scene);
    let rise = scene.worst(steps, |scene| {
        least = least.min(energy(scene));
        energy(scene) - least
    });
    assert_under("the rise in energy", rise / scale, 0.02);
    assert_under("the widest gap", widest_gap(scene), 0.001);
}

fn windmill<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let hub = scene.add(BodyDef::dynamic().collider(D::round(0.25)));
    let blades = [0.0, 1.0, 2.0, 3.0].map(|quarters: f32| {
        let (angle, outward) = (quarters * PI / 2.0, D::xy((quarters * PI / 2.0).cos(), (quarters * PI / 2.0).sin()));
        let blade = scene
            .add(BodyDef::dynamic().at(outward * 0.75).rotation(D::turned(angle)).collider(D::block(1.0, 0.1, 0.1)));
        scene.add_joint(JointDef::weld(hub, blade, outward * 0.25)).unwrap();
        blade
    });
    scene.edit(blades[0]).set_velocity(D::xy(0.0, 1.0)).unwrap();
    let start = energy(&scene);
    assert_energy_never_rises(&mut scene, 1200, start);
    // It turns as one body, with the nudge's angular momentum.
    let inertia = |body: BodyRef<D>| D::lift_inertia(body.inertia()).diagonal.z;
    let (blade, mass) = (inertia(scene.get(blades[0])), scene.get(blades[0]).mass());
    let whole = inertia(scene.get(hub)) + 4.0 * (blade + mass * 0.75 * 0.75);
    assert_near("spin", scene.get(hub).angular_velocity(), D::about_z(mass * 0.75 / whole), 0.002);
}

fn long_levers<D: Jointed>() {
    for join in [JointDef::weld, D::pin] {
        let mut scene = Scene::<D>::new();
        let balls = row(&mut scene, (3, 1.0), D::round(0.02), join);
        let fall = scene.get(balls[0]).mass() * GRAVITY * 4.5;
        assert_energy_never_rises(&mut scene, 600, fall);
    }
}

#[test]
fn hinged_bars() {
    let mut scene = Scene::<D3>::weightless();
    let hinge = |a, b, at| JointDef::<D3>::revolute(a, b, at, Vec3::Z);
    for bar in row(&mut scene, (20, 1.0), D3::block(1.0, 0.02, 0.02), hinge) {
        scene.edit(bar).set_velocity(vec3(0.0, 0.0, 3.0)).unwrap();
    }
    let start = energy(&scene);
    assert_energy_never_rises(&mut scene, 600, start);
}

fn welded_beam<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let bars = row(&mut scene, (6, 0.5), D::block(0.5, 0.1, 0.1), JointDef::weld);
    assert_under("sag", scene.worst(600, |scene| scene.get(bars[5]).position().y().abs()), 0.01);
    assert_under("speed", fastest(&scene), 0.001);
}

fn stiff_weld_spring<D: Jointed>() {
    for hertz in [60.0, 120.0, 1000.0, 1e5] {
        let mut scene = Scene::<D>::weightless();
        let bars =
            row(&mut scene, (3, 0.5), D::block(0.5, 0.1, 0.1), |a, b, at| JointDef::weld(a, b, at).spring(hertz, 1.0));
        scene.edit(bars[2]).set_velocity(D::xy(0.0, 1.0)).unwrap();
        let start = energy(&scene);
        assert_under("energy", scene.worst(300, energy) / start, 1.0);
        assert_under("speed", fastest(&scene), 0.001);
    }
}

#[test]
fn servo_arm() {
    let servos = [|hinge: JointDef<D3>| hinge.spring(30.0, 1.0), |hinge: JointDef<D3>| hinge.motor(0.0, 1e6)];
    for servo in servos {
        let mut scene = Scene::<D3>::new();
        let (mut last, mut x) = (scene.add(BodyDef::fixed()), 0.0);
        let axes = [Vec3::Y, Vec3::Z, Vec3::Z, Vec3::X, Vec3::Z, Vec3::X];
        for ((axis, length), mass) in
            axes.into_iter().zip([0.4, 1.2, 1.0, 0.3, 0.2, 0.1]).zip([200.0, 120.0, 80.0, 30.0, 15.0, 5.0])
        {
            let link = scene.add(
                BodyDef::dynamic().at(Vec3::X * (x + 0.5 * length)).mass(mass).collider(D3::block(length, 0.15, 0.15)),
            );
            scene.add_joint(servo(JointDef::<D3>::revolute(last, link, Vec3::X * x, axis))).unwrap();
            (last, x) = (link, x + length);
        }
        let load = scene.add(BodyDef::dynamic().at(Vec3::X * (x + 0.15)).mass(200.0).collider(D3::cube(0.3)));
        scene.add_joint(JointDef::weld(last, load, Vec3::X * x)).unwrap();
        assert_under(
            "droop",
            scene.worst(300, |scene| scene.get(load).position().distance(Vec3::X * (x + 0.15))),
            0.02,
        );
        assert_under("speed", fastest(&scene), 0.001);
    }
}

fn long_chain<D: Jointed>() {
    for (count, ratio, most) in [(30, 100.0, 0.001), (30, 1000.0, 0.001), (300, 1000.0, 0.005)] {
        let mut scene = Scene::<D>::new();
        let links = row(&mut scene, (count, 0.5), D::block(0.5, 0.1, 0.1), D::pin);
        let mass = scene.get(links[0]).mass();
        scene.edit(links[count - 1]).set_mass(ratio * mass).unwrap();
        let stretch =
            |scene: &Scene<D>| scene.joints().map(|joint| gap(scene, joint.id())).sum::<f32>() / (0.5 * count as f32);
        assert_under("stretch", scene.worst(600, stretch), most);
    }
}

#[test]
fn gyroscope() {
    let mut scene = Scene::<D3>::new();
    let (post, disc) = (
        scene.add(BodyDef::fixed()),
        Collider::new(Shape::cylinder(0.02, 0.3)).rotation(Quat::from_rotation_z(PI / 2.0)),
    );
    let disc = scene.add(BodyDef::dynamic().at(Vec3::X * 0.2).angular_velocity(Vec3::X * 60.0).collider(disc));
    scene.add_joint(D3::pin(post, disc, Vec3::ZERO)).unwrap();
    let (start, mut heading, mut turned) = (energy(&scene), Vec3::X, 0.0);
    let droop = scene.worst(300, |scene| {
        let now = scene.get(disc).position();
        turned += std::mem::replace(&mut heading, now).with_y(0.0).angle_between(now.with_y(0.0));
        (-now.y / 0.2).asin()
    });
    assert_under("droop in degrees", droop.to_degrees(), 5.0);
    // It precesses at m·g·d / (I·ω).
    assert_percent("precession", turned / 5.0, GRAVITY * 0.2 / (0.5 * 0.3 * 0.3 * 60.0), 3.0);
    assert_under("energy", scene.worst(900, energy) / start, 1.001);
}

fn hinged_spin<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let hinge = |a, b, at| D::upright_hinge(a, b, at);
    let bar = row(&mut scene, (1, 1.0), D::block(1.0, 0.05, 0.05), hinge)[0];
    scene.edit(bar).set_velocity(D::xy(0.0, 25.0)).unwrap();
    scene.edit(bar).set_angular_velocity(D::about_z(50.0)).unwrap();
    assert_under("spin", scene.worst(600, |scene| scene.get(bar).angular_velocity().length()), 50.5);
    assert_percent("spin", scene.get(bar).angular_velocity().length(), 50.0, 5.0);
}

fn breaking_joint<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let (frame, pane) =
        (scene.add(BodyDef::fixed()), scene.add(BodyDef::dynamic().mass(5.0).collider(D::block(0.05, 2.0, 2.0))));
    let weld = scene.add_joint(JointDef::weld(frame, pane, D::Vector::ZERO).break_force(100.0)).unwrap();
    let ball = scene.add(ball_at(-2.0, 0.0).mass(500.0).velocity(D::xy(20.0, 0.0)));
    scene.run(30);
    assert!(scene.joint(weld).is_err());
    assert_percent("speed", scene.get(ball).velocity().x(), 19.8, 3.0);
    let momentum = 500.0 * scene.get(ball).velocity().x() + 5.0 * scene.get(pane).velocity().x();
    assert_near("what the weld took", 500.0 * 20.0 - momentum, 100.0 * DT, 0.1);
}

/// The hand's velocity is constant through a step, so as seen from the hand nothing does work.
fn a_shaken_flail_gains_only_what_the_hand_gives<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let hand = scene.add(BodyDef::kinematic());
    let mut last = hand;
    for index in 0..13 {
        let (top, mass) = (-0.15 * index as f32, if index == 12 { 6.0 } else { 0.1 });
        let link = BodyDef::dynamic().at(D::xy(0.0, top - 0.075)).mass(mass).collider(D::block(0.02, 0.1, 0.02));
        let link = scene.add(link);
        scene.add_joint(D::hinge(std::mem::replace(&mut last, link), link, D::xy(0.0, top))).unwrap();
    }
    for step in 0..600 {
        let velocity = D::xy(if step / 23 % 2 == 0 { 6.5 } else { -6.5 }, 0.0);
        scene.body_mut(hand).unwrap().set_velocity(velocity).unwrap();
        let energy = |scene: &Scene<D>| -> f32 {
            let drift = |body: &BodyRef<D>| body.mass() * velocity.dot(velocity * 0.5 - body.velocity());
            scene.bodies().map(|body| body.kinetic_energy() + drift(&body)).sum()
        };
        let before = energy(&scene);
        scene.run(1);
        assert_under("energy", energy(&scene), 1.02 * before + 1.0);
    }
}

fn joint_on_edge<D: Jointed>() {
    for (speed, start) in
        [10.0, 20.0, 30.0, 40.0].into_iter().flat_map(|speed| [1.0, 1.1, 1.27, 1.4].map(|start| (speed, start)))
    {
        let mut scene = Scene::<D>::weightless();
        scene.fix(start + 0.5, -0.8, D::cube(1.0));
        let thrown = BodyDef::dynamic().velocity(D::xy(speed, 0.0));
        let ball = scene.add(thrown.clone().mass(20.0).collider(D::round(0.15)));
        let limb = scene.add(thrown.at(D::xy(0.0, -0.3)).mass(2.0).collider(D::pill(0.2, 0.05)));
        scene.add_joint(D::pin(ball, limb, D::xy(0.0, -0.15))).unwrap();
        let before = energy(&scene);
        assert_under("gap", scene.worst(60, widest_gap), 0.02);
        assert_under("energy, since it must have hit", energy(&scene) / before, 0.999);
    }
}

#[test]
fn slender_inertia() {
    for rotation in [Quat::IDENTITY, D3::tilt()] {
        let mut scene = Scene::<D3>::weightless();
        let [left, right] = [-5.0, 5.0].map(|x| Collider::new(D3::round(0.05)).at(Vec3::X * x));
        let body = scene.add(BodyDef::dynamic().rotation(rotation).mass(2.0).collider(left).collider(right));
        scene.edit(body).apply_angular_impulse(rotation * Vec3::X * 0.01).unwrap();
        assert_percent("spin", scene.get(body).angular_velocity().length(), 0.01 / (0.4 * 2.0 * 0.05 * 0.05), 1.0);
    }
}

fn a_chain_swings_and_hangs_as_theory_says<D: Jointed>() {
    let (mut scene, mut links) = (Scene::<D>::new(), Vec::new());
    let mut last = scene.add(BodyDef::fixed());
    for index in 0..30 {
        // The slowest mode of a hanging chain has the shape J₀(2.405·√(s / L)), where s is the height above its end.
        let squared = 2.405_f32.powi(2) * (29.5 - index as f32) / 30.0 / 4.0;
        let shape = 1.0 - squared + squared.powi(2) / 4.0 - squared.powi(3) / 36.0 + squared.powi(4) / 576.0;
        let def = BodyDef::dynamic().at(D::xy(0.0, -0.25 - 0.5 * index as f32)).velocity(D::xy(0.3 * shape, 0.0));
        links.push(scene.add(def.mass(2.0).collider(D::block(0.05, 0.5, 0.05))));
        scene
            .add_joint(D::pin(
                std::mem::replace(&mut last, links[index]),
                links[index],
                D::xy(0.0, -0.5 * index as f32),
            ))
            .unwrap();
    }
    let (mut crossings, mut was_right) = (Vec::new(), true);
    for step in 1..=1200 {
        scene.tick();
        let is_right = links.iter().map(|&link| scene.get(link).position().x()).sum::<f32>() > 0.0;
        crossings.extend((std::mem::replace(&mut was_right, is_right) != is_right).then_some(step as f32 * DT));
    }
    assert_percent("period", crossings[5] / 3.0, 2.0 * TAU / 2.405 * (15.0 / GRAVITY).sqrt(), 1.0);
    assert_percent("the hook's load", scene.joints().next().unwrap().reaction_force().y(), 60.0 * GRAVITY, 0.1);
}

fn a_heavy_body_stands_on_a_light_foot<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let foot = scene.add(BodyDef::dynamic().at(D::xy(0.0, 2.05)).mass(1.0).collider(D::block(1.0, 0.1, 1.0)));
    let load = scene.add(box_at(0.0, 2.8).mass(10_000.0));
    scene.add_joint(JointDef::weld(foot, load, D::xy(0.0, 2.1))).unwrap();
    assert_under("sinking", scene.worst(120, |scene| 0.8 - scene.get(load).position().y()), 0.002);
    assert_near("where it rests", scene.get(load).position(), D::xy(0.0, 0.8), 0.002);
    assert!(!scene.get(load).is_awake());
}

fn a_slow_motor_keeps_its_wheel_awake<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    let (post, wheel) = (scene.add(BodyDef::fixed()), scene.add(BodyDef::dynamic().collider(D::round(0.1))));
    let hinge = scene
        .add_joint(D::upright_hinge(post, wheel, D::Vector::ZERO).motor(TAU / 60.0, 100.0).limits(0.0, 1.0))
        .unwrap();
    scene.run(300);
    assert_percent("angle", scene.joint(hinge).unwrap().angle(), TAU / 12.0, 1.0);
    scene.run(400);
    assert!(!scene.get(wheel).is_awake(), "it has stalled at its limit");
}

fn a_given_centre_and_inertia_set_the_period<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let def = BodyDef::dynamic().rotation(D::turned(0.05)).mass(3.0).collider(D::cube(0.2));
    let [post, bob] = [BodyDef::fixed(), def.center_of_mass(D::xy(0.0, -0.5)).inertia(D::Inertia::uniform(2.0))]
        .map(|def| scene.add(def));
    scene.add_joint(D::upright_hinge(post, bob, D::Vector::ZERO)).unwrap();
    let quarter = (1..).find(|_| {
        scene.tick();
        scene.get(bob).center_of_mass().x() < 0.0
    });
    assert_near(
        "a quarter period",
        quarter.unwrap() as f32 * DT,
        0.25 * TAU * ((2.0 + 3.0 * 0.25) / (3.0 * GRAVITY * 0.5)).sqrt(),
        DT,
    );
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(scene.edit(bob).set_inertia(D::Inertia::uniform(bad)).unwrap_err().to_string().contains("inertia"));
    }
}

fn a_jointed_body_bounces<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    scene.floor();
    let falling = BodyDef::dynamic().velocity(D::xy(0.0, -7.0));
    let tip = scene
        .add(falling.clone().at(D::xy(0.0, 1.0)).mass(0.1).collider(Collider::new(D::round(0.1)).restitution(0.6)));
    let load = scene.add(falling.at(D::xy(0.0, 2.0)).mass(100.0).collider(D::round(0.3)));
    scene.add_joint(JointDef::weld(tip, load, D::xy(0.0, 1.5))).unwrap();
    scene.run(30);
    assert_near("velocity", scene.get(load).velocity(), D::xy(0.0, 0.6 * 7.0), 0.02);
}

fn a_brake_holds_while_it_whirls_or_hangs<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let (hub, ball) = (scene.add(BodyDef::fixed()), scene.add(ball_at(2.0, 0.0).mass(10.0).velocity(D::xy(0.0, 10.0))));
    let cable = JointDef::distance(hub, ball, D::Vector::ZERO, D::xy(2.0, 0.0)).limits(1.0, 25.0).motor(0.0, 1e5);
    scene.add_joint(cable).unwrap();
    scene.run(600);
    assert_near("length", scene.get(ball).position().length(), 2.0, 0.002);

    let mut scene = Scene::<D>::new();
    let (roof, load) = (scene.add(BodyDef::fixed()), scene.add(ball_at(0.0, -2.0).mass(100.0)));
    scene.add_joint(JointDef::prismatic(roof, load, D::Vector::ZERO, D::xy(0.0, 1.0)).motor(0.0, 1100.0)).unwrap();
    scene.run(3600);
    assert_near("height", scene.get(load).position().y(), -2.0, 0.001);
}

/// The top link bears the most weight, and the bottom one the most inertia, so either or both may go.
fn a_jerked_chain_parts_and_does_not_crumble<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let links =
        row(&mut scene, (15, 0.3), D::block(0.3, 0.04, 0.04), |a, b, anchor| D::pin(a, b, anchor).break_force(2e3));
    links.iter().for_each(|&link| scene.edit(link).set_mass(if link == links[14] { 80.0 } else { 0.2 }).unwrap());
    scene.edit(links[14]).set_velocity(D::xy(8.0, 0.0)).unwrap();
    scene.run(60);
    assert!((13..=14).contains(&scene.joints().count()), "{} joints are left", scene.joints().count());
}

fn a_press_stalls_on_a_light_stack<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let (floor, plate) = (scene.floor(), BodyDef::dynamic().at(D::xy(0.0, 2.0)).collider(D::block(2.0, 0.5, 2.0)));
    let plate = scene.add(plate.mass(500.0));
    scene.add_joint(JointDef::prismatic(floor, plate, D::xy(0.0, 2.0), D::xy(0.0, 1.0)).motor(-1.0, 1e6)).unwrap();
    for y in [0.25, 0.75, 1.25] {
        scene.add(BodyDef::dynamic().at(D::xy(0.0, y)).collider(D::cube(0.5)).mass(2.0));
    }
    scene.run(300);
    assert_near("height of the plate", scene.get(plate).position().y(), 1.75, 0.02);
}

//! Joints that close loops: linkages, bridges, nets, and joints that repeat or contradict each other.

use super::mechanisms::{energy, widest_gap};
use super::*;

in_both!(
    a_four_bar_linkage_runs_for_a_minute,
    a_jammed_linkage_stalls_any_motor,
    a_scissor_lift_bears_its_load,
    a_taut_bridge_bears_a_load_and_sleeps,
    joints_that_contradict_each_other_stay_calm,
    a_net_holds_as_it_gains_and_loses_loops,
    a_welded_cantilever_is_rigid_at_any_size,
    like_welds_bear_alike,
    a_large_breakable_wall_stands,
    a_chain_that_falls_in_a_heap_gains_no_energy,
    a_servo_follows_what_its_arm_becomes,
    a_rope_net_bears_a_heavy_knot,
    a_bare_hinge_counts_its_turns,
    coupled_wheels_coast_through_their_dead_centres
);

/// A bar of 2 kg a metre.
fn bar<D: Dim>(scene: &mut Scene<D>, from: [f32; 2], to: [f32; 2]) -> BodyId {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    let collider = Collider::new(D::block(x.hypot(y), 0.05, 0.05)).filter(Filter::new(1, 0));
    let def = BodyDef::dynamic().at(D::xy(from[0] + 0.5 * x, from[1] + 0.5 * y)).rotation(D::turned(y.atan2(x)));
    scene.add(def.mass(2.0 * x.hypot(y)).collider(collider))
}

fn a_four_bar_linkage_runs_for_a_minute<D: Jointed>() {
    let (mut scene, pins) = (Scene::<D>::sleepy(), [[0.0, 0.0], [0.0, 0.5], [1.8, 1.2], [1.6, 0.0]]);
    let frame = scene.add(BodyDef::fixed());
    let [crank, coupler, rocker] = [0, 1, 2].map(|index| bar(&mut scene, pins[index], pins[index + 1]));
    let hinge = |a, b, [x, y]: [f32; 2]| D::upright_hinge(a, b, D::xy(x, y));
    let motor = scene.add_joint(hinge(frame, crank, pins[0]).motor(6.0, 1e4)).unwrap();
    for (a, b, pin) in [(crank, coupler, pins[1]), (coupler, rocker, pins[2]), (rocker, frame, pins[3])] {
        scene.add_joint(hinge(a, b, pin)).unwrap();
    }
    assert_under("gap", scene.worst(3600, widest_gap), 0.001);
    assert_percent("angle", scene.joint(motor).unwrap().angle(), 360.0, 0.1);
}

/// The crank is too long to go round.
fn a_jammed_linkage_stalls_any_motor<D: Jointed>() {
    for torque in [1e3, 1e6, 1e9] {
        let (mut scene, pins) = (Scene::<D>::new(), [[0.0, 0.0], [0.6, 0.8], [1.4, 0.7], [1.6, 0.0]]);
        let frame = scene.add(BodyDef::fixed());
        let [crank, coupler, rocker] = [0, 1, 2].map(|index| bar(&mut scene, pins[index], pins[index + 1]));
        let hinge = |a, b, [x, y]: [f32; 2]| D::upright_hinge(a, b, D::xy(x, y));
        let motor = scene.add_joint(hinge(frame, crank, pins[0]).motor(2.0, torque)).unwrap();
        for (a, b, pin) in [(crank, coupler, pins[1]), (coupler, rocker, pins[2]), (rocker, frame, pins[3])] {
            scene.add_joint(hinge(a, b, pin)).unwrap();
        }
        assert_under("gap", scene.worst(180, widest_gap), 0.01);
        // It gets as far as where the coupler and the rocker are in line, by the law of cosines. With no friction, their knee
        // then swings to and fro through that line.
        let reach = 0.8_f32.hypot(0.1) + 0.2_f32.hypot(0.7);
        let stop = ((1.0 + 1.6 * 1.6 - reach * reach) / (2.0 * 1.6)).acos() - 0.8_f32.atan2(0.6);
        assert_near("angle", scene.worst(60, |scene| scene.joint(motor).unwrap().angle()), stop, 0.02);
    }
}

fn a_scissor_lift_bears_its_load<D: Jointed>() {
    let (mut scene, [width, rise]) = (Scene::<D>::sleepy(), [1.4, 0.5]);
    let mut below = [scene.add(BodyDef::fixed()); 2];
    for stage in 0..5 {
        let y = rise * stage as f32;
        let bars = [0.0, width].map(|x| bar(&mut scene, [x, y], [width - x, y + rise]));
        let pins = [
            (below[1], bars[0], 0.0, y),
            (below[0], bars[1], width, y),
            (bars[0], bars[1], 0.5 * width, y + 0.5 * rise),
        ];
        pins.into_iter().for_each(|(a, b, x, y)| _ = scene.add_joint(D::upright_hinge(a, b, D::xy(x, y))).unwrap());
        below = bars;
    }
    let loads = [(below[1], 0.0), (below[0], width)].map(|(bar, x)| {
        let load = scene.add(BodyDef::dynamic().at(D::xy(x, 5.0 * rise)).mass(250.0).collider(D::round(0.1)));
        scene.add_joint(D::upright_hinge(bar, load, D::xy(x, 5.0 * rise))).unwrap();
        load
    });
    assert_under("sag", scene.worst(180, |scene| 5.0 * rise - scene.get(loads[0]).position().y()), 0.02);
    assert!(!scene.get(loads[0]).is_awake());
}

#[test]
fn a_door_on_hinges_that_are_out_of_line_stays_calm() {
    let mut scene = Scene::<D3>::new();
    let frame = scene.add(BodyDef::fixed());
    let door = scene.add(BodyDef::dynamic().at(Vec3::X * 0.5).mass(20.0).collider(D3::block(1.0, 2.0, 0.05)));
    let [top, _] = [vec3(0.0, 0.8, 0.0), vec3(0.001, -0.8, 0.0)]
        .map(|at| scene.add_joint(JointDef::<D3>::revolute(frame, door, at, Vec3::Y)).unwrap());
    assert_under("speed at rest", scene.worst(120, |scene| scene.get(door).velocity().length()), 0.001);
    scene.edit(door).set_velocity(Vec3::NEG_Z).unwrap();
    scene.edit(door).set_angular_velocity(Vec3::Y * 2.0).unwrap();
    let start = energy(&scene);
    assert_under("energy", scene.worst(45, energy) / start, 1.02);
    assert_percent("its swing", scene.joint(top).unwrap().angle(), 1.5, 10.0);
    assert_under("energy", scene.worst(1200, energy) / start, 1.02);
}

fn a_taut_bridge_bears_a_load_and_sleeps<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    let bank = scene.add(BodyDef::fixed());
    let mut last = bank;
    for index in 0..=20 {
        let plank =
            BodyDef::dynamic().at(D::xy(0.5 * index as f32 + 0.25, 0.0)).mass(5.0).collider(D::block(0.5, 0.1, 1.0));
        let next = if index < 20 { scene.add(plank) } else { bank };
        scene
            .add_joint(D::upright_hinge(std::mem::replace(&mut last, next), next, D::xy(0.5 * index as f32, 0.0)))
            .unwrap();
    }
    let load = scene.add(box_at(5.0, 1.0).mass(1000.0));
    assert_under("gap", scene.worst(600, widest_gap), 0.01);
    assert!(scene.get(load).position().y() > 0.2 && !scene.get(load).is_awake());
}

fn joints_that_contradict_each_other_stay_calm<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    let (frame, mut last) = (scene.add(BodyDef::fixed()), None);
    // A chain that is 10% too short for its posts, and a box that is welded in two places.
    for index in 0..10 {
        let link = bar(&mut scene, [index as f32, 0.0], [index as f32 + 1.0, 0.0]);
        scene.add_joint(D::pin(last.replace(link).unwrap_or(frame), link, D::xy(index as f32, 0.0))).unwrap();
    }
    let frames = [11.0, 0.5].map(|x| Pose::at(D::xy(x, 0.0)));
    scene
        .add_joint(JointDef::from_frames(JointKind::Generic, Some(frame), last.unwrap(), frames).lock_translation())
        .unwrap();
    let welded = scene.add(box_at(0.0, 5.0));
    for (x, angle) in [(0.0, 0.0), (0.3, 0.5)] {
        let frames = [Pose::new(D::xy(x, 5.0), D::turned(angle)), Pose::IDENTITY];
        scene.add_joint(JointDef::from_frames(JointKind::Weld, Some(frame), welded, frames)).unwrap();
    }
    assert_under(
        "speed",
        scene.worst(300, |scene| scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)),
        1.0,
    );
    assert!(scene.bodies().all(|body| !body.is_awake()));
}

/// It is wide, and so is iterated, until rows of its joints are switched off.
fn a_net_holds_as_it_gains_and_loses_loops<D: Jointed>() {
    let (mut scene, mut knots, mut across) = (Scene::<D>::new(), Vec::new(), Vec::new());
    for index in 0..13 * 12 {
        let (x, y) = ((index % 12) as f32, -((index / 12) as f32));
        knots.push(scene.add(
            if index < 12 { BodyDef::fixed() } else { BodyDef::dynamic() }.at(D::xy(x, y)).collider(D::round(0.4)),
        ));
        if index >= 12 {
            scene.add_joint(D::pin(knots[index - 12], knots[index], D::xy(x, y + 0.5))).unwrap();
            across.extend(
                (x > 0.0).then(|| scene.add_joint(D::pin(knots[index - 1], knots[index], D::xy(x - 0.5, y))).unwrap()),
            );
        }
    }
    for enabled in [true, false, true] {
        across[..80].iter().for_each(|&joint| scene.joint_mut(joint).unwrap().set_enabled(enabled));
        assert_under("gap", scene.worst(120, widest_gap), 0.005);
        assert_near("the last knot", scene.get(knots[155]).position(), D::xy(11.0, -12.0), 0.02);
    }
}

#[test]
fn a_long_bridge_on_two_ropes_hangs_calmly() {
    let (mut scene, planks) = (Scene::<D3>::new(), 100);
    let place = |index: i32| vec3(0.5 * index as f32, -0.001 * (index * (planks - index)) as f32, 0.0);
    let bank = scene.add(BodyDef::fixed());
    let mut last = bank;
    for index in 0..=planks {
        let along = place(index + 1) - place(index);
        let plank = BodyDef::dynamic().at(place(index) + 0.5 * along).rotation(D3::turned(along.y.atan2(along.x)));
        let next = if index < planks { scene.add(plank.mass(5.0).collider(D3::block(0.45, 0.06, 2.0))) } else { bank };
        for z in [-0.9, 0.9] {
            scene.add_joint(D3::pin(last, next, place(index).with_z(z))).unwrap();
        }
        last = next;
    }
    // A parabola this shallow is within millimetres of a catenary.
    assert_under("speed", scene.worst(300, fastest), 0.3);
    assert_under("gap", widest_gap(&scene), 0.001);
}

fn fastest<D: Dim>(scene: &Scene<D>) -> f32 {
    scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// Welds 50 kg blocks of 0.5 m to their neighbours, column by column from the origin.
fn welded_wall<D: Jointed>(scene: &mut Scene<D>, [columns, rows]: [usize; 2], strength: Option<f32>) -> Vec<BodyId> {
    let weld = |a, b, at| strength.into_iter().fold(JointDef::weld(a, b, at), JointDef::break_force);
    let mut blocks = Vec::new();
    for index in 0..columns * rows {
        let (x, y) = (0.5 * (index / rows) as f32, 0.25 + 0.5 * (index % rows) as f32);
        blocks.push(scene.add(BodyDef::dynamic().at(D::xy(x, y)).mass(50.0).collider(D::cube(0.5))));
        if index >= rows {
            scene.add_joint(weld(blocks[index - rows], blocks[index], D::xy(x - 0.25, y))).unwrap();
        }
        if index % rows > 0 {
            scene.add_joint(weld(blocks[index - 1], blocks[index], D::xy(x, y - 0.25))).unwrap();
        }
    }
    blocks
}

fn a_welded_cantilever_is_rigid_at_any_size<D: Jointed>() {
    for [columns, rows] in [[10, 3], [34, 3], [60, 3], [40, 25]] {
        let mut scene = Scene::<D>::sleepy();
        let (wall, blocks) = (scene.add(BodyDef::fixed()), welded_wall(&mut scene, [columns, rows], None));
        for &block in &blocks[..rows] {
            let anchor = scene.get(block).position();
            scene.add_joint(JointDef::weld(wall, block, anchor)).unwrap();
        }
        let tip = blocks[rows * (columns - 1)];
        assert_under("sag", scene.worst(120, |scene| 0.25 - scene.get(tip).position().y()), 0.01);
        assert!(!scene.get(tip).is_awake());
    }
}

fn like_welds_bear_alike<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let (posts, sign) = (scene.add(BodyDef::fixed()), scene.add(box_at(-5.0, 5.0).mass(100.0)));
    let welds = [-5.5, -4.5].map(|x| scene.add_joint(JointDef::weld(posts, sign, D::xy(x, 5.0))).unwrap());
    scene.floor();
    welded_wall(&mut scene, [9, 9], None);
    scene.run(60);
    for weld in welds {
        assert_percent("its share", scene.joint(weld).unwrap().reaction_force().y(), 50.0 * GRAVITY, 2.0);
    }
    // Each column stands on the floor, and its lowest weld bears the eight blocks above.
    let most = scene.joints().map(|joint| joint.reaction_force().length()).fold(0.0, f32::max);
    assert_percent("the most in the wall", most, 8.0 * 50.0 * GRAVITY, 10.0);
}

fn a_large_breakable_wall_stands<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    welded_wall(&mut scene, [24, 24], Some(1.5 * 24.0 * 50.0 * GRAVITY));
    scene.run(60);
    assert_eq!(scene.joints().count(), 2 * 24 * 23);
}

fn a_chain_that_falls_in_a_heap_gains_no_energy<D: Jointed>() {
    let (mut scene, mut last) = (Scene::<D>::new(), None);
    scene.floor();
    let step = D::vector(vec3(0.01, 0.2, 0.003));
    for index in 0..50 {
        let top = D::xy(0.0, 0.5) + step * index as f32;
        let link = scene.add(BodyDef::dynamic().at(top + step * 0.5).mass(0.3).collider(D::block(0.05, 0.2, 0.05)));
        last.replace(link).map(|last| scene.add_joint(D::pin(last, link, top)).unwrap());
    }
    let start = energy(&scene);
    assert_under("energy", scene.worst(240, energy) / start, 1.02);
    assert_under("gap", widest_gap(&scene), 0.01);
}

fn a_servo_follows_what_its_arm_becomes<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let frame = scene.add(BodyDef::fixed());
    let [upper, fore] =
        [[[0.0, 0.0], [1.0, 0.0]], [[1.0, 0.0], [0.0, 0.0]]].map(|[from, to]| bar(&mut scene, from, to));
    let shoulder = scene.add_joint(D::upright_hinge(frame, upper, D::xy(0.0, 0.0)).spring(5.0, 1.0)).unwrap();
    scene.add_joint(D::upright_hinge(upper, fore, D::xy(1.0, 0.0)).limits(0.0, PI).motor(3.0, 1e3)).unwrap();
    scene.run(240);
    // Unfolded it is a bar of length L = 2, whose weight turns it at 3·g / (2·L).
    assert_percent("droop", scene.joint(shoulder).unwrap().angle(), -0.75 * GRAVITY / (5.0 * TAU).powi(2), 5.0);
}

fn a_rope_net_bears_a_heavy_knot<D: Jointed>() {
    for side in [6, 12] {
        let (mut scene, mut knots, heavy) = (Scene::<D>::new(), Vec::new(), side * side - side / 2);
        let at = |index: usize| D::xy(0.3 * (index % side) as f32, -0.3 * (index / side) as f32);
        for index in 0..side * side {
            let def = if index < side {
                BodyDef::fixed()
            } else {
                BodyDef::dynamic().mass(if index == heavy { 80.0 } else { 0.2 })
            };
            knots.push(scene.add(def.at(at(index)).collider(D::round(0.05))));
            for back in [1, side].into_iter().filter(|&back| index >= side && (back == side || index % side > 0)) {
                scene
                    .add_joint(JointDef::<D>::rope(
                        knots[index - back],
                        knots[index],
                        at(index - back),
                        at(index),
                        0.32,
                    ))
                    .unwrap();
            }
        }
        let height = |scene: &Scene<D>| scene.get(knots[heavy]).position().y();
        assert_under("its rise", scene.worst(240, |scene| height(scene) - at(heavy).y()), 0.001);
        assert_percent("its depth", height(&scene), -0.32 * (side - 1) as f32, 1.0);
    }
}

fn a_bare_hinge_counts_its_turns<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let (frame, wheel) = (scene.add(BodyDef::fixed()), scene.add(ball_at(0.0, 0.0).angular_velocity(D::about_z(10.0))));
    let hinge = scene.add_joint(D::upright_hinge(frame, wheel, D::xy(0.0, 0.0))).unwrap();
    scene.run(60);
    assert_percent("angle", scene.joint(hinge).unwrap().angle(), 10.0, 0.1);
    if D::DIMENSIONS == 2 {
        scene.joint_mut(hinge).unwrap().set_limits(-3.0, 3.0).unwrap();
        assert_percent("angle within new limits", scene.joint(hinge).unwrap().angle(), 10.0 - 2.0 * TAU, 0.1);
    }
}

fn coupled_wheels_coast_through_their_dead_centres<D: Jointed>() {
    for spin in [10.0, 20.0, 30.0, 60.0] {
        let mut scene = Scene::<D>::weightless();
        let (frame, rod) = (scene.add(BodyDef::fixed()), bar(&mut scene, [0.0, 0.3], [2.0, 0.3]));
        scene.edit(rod).set_velocity(D::xy(-0.3 * spin, 0.0)).unwrap();
        let wheels = [0.0, 1.0, 2.0].map(|x| {
            let wheel = scene.add(
                BodyDef::dynamic()
                    .at(D::xy(x, 0.0))
                    .mass(50.0)
                    .angular_velocity(D::about_z(spin))
                    .collider(D::round(0.45)),
            );
            scene.add_joint(D::upright_hinge(frame, wheel, D::xy(x, 0.0))).unwrap();
            scene.add_joint(D::upright_hinge(wheel, rod, D::xy(x, 0.3))).unwrap();
            wheel
        });
        scene.run(300);
        wheels
            .into_iter()
            .for_each(|wheel| assert_percent("spin", scene.get(wheel).angular_velocity(), D::about_z(spin), 2.0));
    }
}

//! Gears, pulleys, and a rack and pinion.

use tumult::math::Inertia;

use super::*;

in_both!(
    gears_share_a_torque_by_their_ratio,
    planet_rolls_round_a_fixed_sun,
    a_gear_changes_its_ratio,
    gears_on_one_axis_turn_with_their_housing,
    gears_turn_on_their_hinges_wherever_their_origins_are,
    a_pinion_lifts_its_rack,
    a_spring_carries_what_its_teeth_drive,
    pulley_is_an_atwood_machine,
    pulley_goes_slack_and_pays_out,
    pulley_anchors_may_reach_their_grounds,
    a_load_stops_at_its_pulley,
    small_planets_keep_their_teeth_at_speed,
);

fn turned<D: Jointed>(angle: f32) -> D::Rotation {
    D::Rotation::from_turn(D::spin(angle))
}

/// A wheel of mass 2 and inertia 0.25, hinged to `carrier`.
fn cog<D: Jointed>(scene: &mut Scene<D>, carrier: BodyId, at: D::Vector) -> (BodyId, JointId) {
    let cog = scene.add(
        BodyDef::dynamic()
            .at(at)
            .rotation(turned::<D>(0.7))
            .mass(MASS)
            .inertia(D::Inertia::uniform(0.25))
            .collider(D::round(0.5)),
    );
    (cog, scene.add_joint(D::hinge(carrier, cog, at)).unwrap())
}

fn gears_share_a_torque_by_their_ratio<D: Jointed>() {
    for (ratio, spacing) in [(2.0, 1.5), (-0.5, 1.5), (3.0, 0.0)] {
        let mut scene = Scene::<D>::weightless();
        let base = scene.add(BodyDef::fixed());
        let ((a, axle), (b, _)) =
            (cog(&mut scene, base, D::Vector::ZERO), cog(&mut scene, base, D::skew(spacing, 0.0)));
        let gear = scene.add_joint(D::gear(a, b, ratio)).unwrap();
        scene.joint_mut(axle).unwrap().set_motor(100.0, 1.0).unwrap();
        scene.run(240);
        let (inertia, share) = (MASS * 0.125, 1.0 / (1.0 + ratio * ratio));
        assert_percent("driver", scene.get(a).angular_velocity(), D::spin(4.0 * share / inertia), 0.5);
        assert_percent("follower", scene.get(b).angular_velocity(), D::spin(-ratio * 4.0 * share / inertia), 0.5);
        assert_percent("torque", scene.joint(gear).unwrap().reaction_torque(), D::spin(-ratio * share), 1.0);
        let expected = turned::<D>(0.7 - ratio * scene.joint(axle).unwrap().angle());
        assert_under("slip", misalignment::<D>(scene.get(b).rotation(), expected), 0.005);
    }
}

fn gears_on_one_axis_turn_with_their_housing<D: Jointed>() {
    for spacing in [0.0, 0.01, 0.02, 0.03] {
        let mut scene = Scene::<D>::weightless();
        let base = scene.add(BodyDef::fixed());
        let (housing, _) = cog(&mut scene, base, D::Vector::ZERO);
        let mut wheel = |at| {
            let wheel = scene.add(BodyDef::dynamic().at(at).mass(1e-3).inertia(D::Inertia::uniform(0.25)));
            (wheel, scene.add_joint(D::hinge(housing, wheel, at)).unwrap())
        };
        let ((a, driven), (b, follower)) = (wheel(D::Vector::ZERO), wheel(D::skew(spacing, 0.0)));
        scene.add_joint(D::gear(a, b, 3.0)).unwrap();
        scene.joint_mut(driven).unwrap().set_motor(3.0, 50.0).unwrap();
        scene.run(120);
        // Three like inertias share no angular momentum: ω + (ω + 3) + (ω − 9) = 0.
        assert_percent("housing", scene.get(housing).angular_velocity(), D::spin(2.0), 0.5);
        let [driven, follower] = [driven, follower].map(|hinge| scene.joint(hinge).unwrap().angle());
        assert_under("slip", (follower + 3.0 * driven).abs(), 0.005);
    }
}

fn gears_turn_on_their_hinges_wherever_their_origins_are<D: Jointed>() {
    for spacing in [0.0, 0.6] {
        let mut scene = Scene::<D>::new();
        let base = scene.add(BodyDef::fixed());
        let [(a, driven), (b, follower)] = [0.0, spacing].map(|x| {
            let arm = scene.add(BodyDef::dynamic().at(D::skew(x, 0.5 + x)).inertia(D::Inertia::uniform(0.1)));
            // The hinge at its far end is not its axle.
            let hand = scene.add(BodyDef::dynamic().at(D::skew(x, 1.2)).inertia(D::Inertia::uniform(0.1)));
            scene.add_joint(D::hinge(arm, hand, D::skew(x, 1.2))).unwrap();
            (arm, scene.add_joint(D::hinge(base, arm, D::skew(x, 0.0))).unwrap())
        });
        scene.add_joint(D::gear(a, b, 2.0)).unwrap();
        scene.joint_mut(driven).unwrap().set_motor(0.5, 500.0).unwrap();
        scene.run(120);
        let [driven, follower] = [driven, follower].map(|hinge| scene.joint(hinge).unwrap().angle());
        assert_under("drive", (driven - 1.0).abs(), 0.01);
        assert_under("slip", (follower + 2.0 * driven).abs(), 0.005);
    }
}

fn a_gear_changes_its_ratio<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let base = scene.add(BodyDef::fixed());
    let ((a, axle), (b, _)) = (cog(&mut scene, base, D::Vector::ZERO), cog(&mut scene, base, D::skew(1.5, 0.0)));
    let gear = scene.add_joint(D::gear(a, b, 1.0)).unwrap();
    scene.joint_mut(axle).unwrap().set_motor(2.0, 100.0).unwrap();
    for ratio in [3.0, -0.5] {
        scene.joint_mut(gear).unwrap().set_ratio(ratio).unwrap();
        scene.run(60);
        assert_percent("follower", scene.get(b).angular_velocity(), D::spin(-2.0 * ratio), 0.5);
    }
    assert!(scene.joint_mut(gear).unwrap().set_ratio(0.0).is_err());
    assert!(scene.joint_mut(axle).unwrap().set_ratio(2.0).is_err());
    assert_eq!(scene.joint(gear).unwrap().ratio(), -0.5);
}

#[test]
fn a_differential_drives_sprung_wheels() {
    for flip in [false, true] {
        let mut scene = Scene::<D3>::new();
        let frame = scene.add(BodyDef::fixed());
        let part = |at| {
            BodyDef::dynamic().at(at).collider(Shape::sphere(0.02)).mass(1.0).inertia(tumult::math::Sym3::uniform(0.1))
        };
        let [cage, spider] = [Vec3::ZERO, Vec3::Y * 0.1].map(|at| scene.add(part(at)));
        let drive =
            scene.add_joint(JointDef::<D3>::revolute(frame, cage, Vec3::ZERO, Vec3::Z).motor(10.0, 100.0)).unwrap();
        scene.add_joint(JointDef::<D3>::revolute(cage, spider, Vec3::Y * 0.1, Vec3::Y)).unwrap();
        let hubs = [Vec3::Z, Vec3::NEG_Z].map(|at| {
            let wheel = scene.add(part(at));
            let [(a, first), (b, second)] =
                if flip { [(spider, Vec3::Y), (wheel, at)] } else { [(wheel, at), (spider, Vec3::Y)] };
            scene.add_joint(JointDef::<D3>::gear(a, b, [first, second], 1.0)).unwrap();
            scene.add_joint(JointDef::<D3>::wheel(frame, wheel, at, Vec3::Y, Vec3::Z)).unwrap()
        });
        scene.joint_mut(hubs[0]).unwrap().set_motor(4.0, 100.0).unwrap();
        scene.run(180);
        let [left, right, cage] = [hubs[0], hubs[1], drive].map(|joint| scene.joint(joint).unwrap().angle());
        assert!(cage > 29.0 && scene.joint(hubs[1]).unwrap().translation() < -0.02);
        assert_under("slip", (left + right - 2.0 * cage).abs(), 0.02);
    }
}

fn planet_rolls_round_a_fixed_sun<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let sun = scene.add(BodyDef::fixed());
    let (carrier, axle) = cog(&mut scene, sun, D::Vector::ZERO);
    let (planet, _) = cog(&mut scene, carrier, D::skew(1.5, 0.0));
    scene.add_joint(D::gear(sun, planet, 2.0)).unwrap();
    scene.joint_mut(axle).unwrap().set_motor(2.0, 200.0).unwrap();
    scene.run(600);
    assert_percent("planet's spin", scene.get(planet).angular_velocity(), D::spin(6.0), 1.0);
    let expected = turned::<D>(0.7 + 3.0 * scene.joint(axle).unwrap().angle());
    assert_under("slip", misalignment::<D>(scene.get(planet).rotation(), expected), 0.02);
}

#[test]
fn a_bevel_gear_turns_a_corner() {
    let mut scene = Scene::<D3>::weightless();
    let base = scene.add(BodyDef::fixed());
    let [(a, axle), (b, _)] = [Vec3::X, Vec3::Y].map(|axle| {
        let cog = scene.add(BodyDef::dynamic().at(axle).collider(D3::round(0.5)));
        (cog, scene.add_joint(JointDef::<D3>::revolute(base, cog, axle, axle)).unwrap())
    });
    scene.add_joint(JointDef::<D3>::gear(a, b, [Vec3::X, Vec3::Y], 100.0)).unwrap();
    scene.joint_mut(axle).unwrap().set_motor(0.5, 1e9).unwrap();
    scene.run(60);
    assert_percent("follower", scene.get(b).angular_velocity(), Vec3::NEG_Y * 50.0, 0.1);
}

fn a_pinion_lifts_its_rack<D: Jointed>() {
    let mut scene = Scene::<D>::with(WorldDef::default().gravity(D::skew(-GRAVITY, 0.0)));
    let base = scene.add(BodyDef::fixed());
    let ((pinion, axle), rack) = (cog(&mut scene, base, D::Vector::ZERO), scene.add(lopsided(D::skew(0.0, -1.0), 1.0)));
    let slider = scene.add_joint(JointDef::prismatic(base, rack, D::skew(0.0, -1.0), D::skew(1.0, 0.0))).unwrap();
    scene.add_joint(D::rack(pinion, rack, 0.4)).unwrap();
    scene.joint_mut(axle).unwrap().set_motor(3.0, 1e3).unwrap();
    scene.run(300);
    let (axle, slider) = (scene.joint(axle).unwrap(), scene.joint(slider).unwrap());
    assert_near("travel", slider.translation(), 0.4 * axle.angle(), 0.001);
    assert_percent("angle", axle.angle(), 15.0, 0.1);
    assert_percent("torque", axle.reaction_torque(), D::spin(0.4 * WEIGHT), 1.0);
}

fn a_spring_carries_what_its_teeth_drive<D: Jointed>() {
    for is_on_rack in [false, true] {
        let spring = |def: JointDef<D>, is_here| if is_here { def.spring(1.0, 0.1).rest(0.3) } else { def };
        let mut rig = Rig::<D>::new(0.0, 0.0, -1.0, |base, rack| {
            spring(JointDef::prismatic(base, rack, D::skew(0.0, -1.0), D::skew(1.0, 0.0)), is_on_rack)
        });
        let (base, rack) = (rig.base, rig.body);
        let [(pinion, _), (idler, _), (flywheel, axle)] = [0.0, 1.5, 3.0].map(|x| cog(&mut rig, base, D::skew(x, 0.0)));
        rig.remove_joint(axle).unwrap();
        let axle = rig.add_joint(spring(D::hinge(base, flywheel, D::skew(3.0, 0.0)), !is_on_rack)).unwrap();
        for teeth in [D::rack(pinion, rack, 0.4), D::gear(pinion, idler, 2.0), D::gear(flywheel, idler, 0.8)] {
            rig.add_joint(teeth).unwrap();
        }
        rig.assert_rings(1.0, 0.1, |rig| match is_on_rack {
            true => rig.read().translation() - 0.3,
            false => rig.joint(axle).unwrap().angle() - 0.3,
        });
    }
}

/// Lopsided bodies that hang by their centres, `drop` under their grounds.
fn atwood<D: Jointed>(ratio: f32, drop: f32) -> (Scene<D>, [BodyId; 2], JointId) {
    let mut scene = Scene::<D>::new();
    let anchors = [D::xy(-1.0, 0.0), D::xy(1.0, 0.0)];
    let [a, b] = anchors.map(|at| scene.add(lopsided(at, 1.0)));
    let joint =
        scene.add_joint(JointDef::pulley(a, b, anchors, anchors.map(|at| at + D::xy(0.0, 1.0) * drop), ratio)).unwrap();
    (scene, [a, b], joint)
}

fn pulley_is_an_atwood_machine<D: Jointed>() {
    for ratio in [0.5, 2.0] {
        let (mut scene, [a, b], joint) = atwood::<D>(ratio, 5.0);
        scene.run(60);
        let tension = WEIGHT * (1.0 + ratio) / (1.0 + ratio * ratio);
        assert_percent("first", scene.get(a).velocity(), D::xy(0.0, 1.0) * (tension / MASS - GRAVITY), 0.5);
        assert_percent("second", scene.get(b).velocity(), D::xy(0.0, 1.0) * (ratio * tension / MASS - GRAVITY), 0.5);
        assert_percent("force", scene.joint(joint).unwrap().reaction_force(), D::xy(0.0, 1.0) * ratio * tension, 0.5);
    }
}

fn pulley_goes_slack_and_pays_out<D: Jointed>() {
    let (mut scene, [a, b], joint) = atwood::<D>(1.0, 5.0);
    scene.edit(a).set_velocity(D::xy(0.0, 1.0) * 6.0).unwrap();
    scene.run(12);
    assert_percent("free fall", scene.get(b).velocity().y(), -0.2 * GRAVITY, 0.01);
    scene.joint_mut(joint).unwrap().set_rest(11.0).unwrap();
    scene.run(50);
    assert_near("sum of heights", scene.get(a).center_of_mass().y() + scene.get(b).center_of_mass().y(), -1.0, 0.002);
    assert!(scene.joint_mut(joint).unwrap().set_rest(-1.0).is_err());
}

fn pulley_anchors_may_reach_their_grounds<D: Jointed>() {
    for drop in [0.0, 0.3] {
        let (mut scene, [a, b], _) = atwood::<D>(2.0, drop);
        let fastest = scene.worst(240, |scene| scene.get(a).velocity().length() + scene.get(b).velocity().length());
        assert_under("speed", fastest, 6.0);
        assert!(scene.get(a).is_enabled() && scene.get(b).is_enabled());
    }
}

fn a_load_stops_at_its_pulley<D: Jointed>() {
    let (mut scene, [light, heavy], _) = atwood::<D>(2.0, 5.0);
    scene.edit(light).set_mass(0.01 * MASS).unwrap();
    assert_under("its height", scene.worst(180, |scene| scene.get(light).center_of_mass().y()), 5.0);
    assert_near("where it stops", scene.get(light).center_of_mass(), D::xy(-1.0, 5.0), 0.02);
    assert_near("the counterweight", scene.get(heavy).center_of_mass(), D::xy(1.0, -2.5), 0.02);
}

fn small_planets_keep_their_teeth_at_speed<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let sun = scene.add(BodyDef::fixed());
    let [carrier, planet] =
        [0.0, 0.015].map(|x| scene.add(BodyDef::dynamic().at(D::skew(x, 0.0)).collider(D::round(0.005))));
    let axle = scene.add_joint(D::hinge(sun, carrier, D::Vector::ZERO).motor(50.0, 1.0)).unwrap();
    let pin = scene.add_joint(D::hinge(carrier, planet, D::skew(0.015, 0.0)).limits(-1e4, 1e4)).unwrap();
    scene.add_joint(D::gear(sun, planet, 2.0)).unwrap();
    scene.run(120);
    let [turned, rolled] = [axle, pin].map(|joint| scene.joint(joint).unwrap().angle());
    assert_percent("the carrier's angle", turned, 100.0, 1.0);
    assert_near("the planet's", rolled, 2.0 * turned, 0.02);
}

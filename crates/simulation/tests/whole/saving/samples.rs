//! Files of each version of the format, which every release must open. Never change them.

use std::f32::consts::PI;

use serde_json::{Value, json};
use tumult::Simulation;
use tumult::dynamics::JointKind;
use tumult::fields::{Field, FieldKind};
use tumult::fluid::{FluidDef, FluidModel};
use tumult::softbody::SoftBodyDef;

use super::{assert_alike, description, load};
use tumult_testkit::jumble::Whole;
use tumult_testkit::*;

in_both!(version_1_opens_whole, absent_keys_keep_their_meaning, the_engines_defaults_are_still_those_of_version_1);

fn version_1_opens_whole<S: Whole>() {
    let text = std::fs::read_to_string(format!(
        "{}/tests/whole/saving/v1-{}d.json",
        env!("CARGO_MANIFEST_DIR"),
        S::DIMENSIONS
    ))
    .unwrap();
    let mut simulation = load::<S>(&text).unwrap();
    // Its caches are another release's. All else must come back.
    let mut expected: Value = serde_json::from_str(&text).unwrap();
    expected.as_object_mut().unwrap().remove("caches").unwrap();
    assert_alike(&serde_json::from_str(&description(&simulation)).unwrap(), &expected, "");

    // What was left out must keep its meaning.
    let world = simulation.world();
    assert_eq!((world.gravity(), world.substeps(), simulation.clock().tick_length()), (S::xy(0.0, -9.81), 4, DT));
    let link = world.body(world.joints().next().unwrap().body_b()).unwrap();
    assert_percent("a link's mass", link.mass(), S::WATER * 0.3_f32.powi(S::DIMENSIONS as i32), 0.01);
    assert_eq!(world.collider(link.colliders().next().unwrap()).unwrap().material(), Material::new(1.0, 0.5, 0.0));
    let flag = simulation.soft_bodies().nth(2).unwrap().1;
    let settings = [flag.stiffness(), flag.shear_stiffness(), flag.bend_stiffness(), flag.damping(), flag.friction()];
    assert_eq!(settings, [0.85, 0.02, 0.03, 1.2, 0.5]);
    assert!(flag.particle_count() > 25 && flag.is_pinned(0).unwrap(), "it had torn");
    let FluidModel::Relaxation(goo) = simulation.fluids().nth(1).unwrap().1.model() else { panic!("it is not goo") };
    assert_eq!([goo.rest_density(), goo.stiffness(), goo.viscosity()], [4.0, 0.5, 0.12]);
    let wind = simulation.fields().kind(simulation.fields().ids().nth(1).unwrap()).unwrap();
    assert!(matches!(wind, FieldKind::Wind { strength: 1.0, radius: 1.0, .. }));
    assert!(
        S::DIMENSIONS == 3 || world.joints().any(|joint| joint.kind() == JointKind::Revolute && joint.angle() > 7.0),
        "the 2D hinge had wound on"
    );

    (0..30).for_each(|_| simulation.tick().unwrap());
    simulation.validate().unwrap();
}

/// A file at two units to a metre, with one of each thing that has defaults. It leaves them all out, or spells them out.
fn of_defaults<S: Whole>(is_spelt_out: bool) -> String {
    let with = |mut object: Value, defaults: &[&Value]| {
        let keys = defaults.iter().filter(|_| is_spelt_out).flat_map(|keys| keys.as_object().unwrap().clone());
        object.as_object_mut().unwrap().extend(keys);
        object
    };
    let (flat, xy) = (S::DIMENSIONS == 2, |x: f32, y: f32| json!([x, y, 0.0][..S::DIMENSIONS]));
    let (zero, along, water) = (xy(0.0, 0.0), xy(1.0, 0.0), if flat { 1 } else { 1000 });
    let field = |kind, defaults| with(json!({"kind": kind}), &[&defaults]);
    let cloth = json!({
        "stiffness": 0.85, "shear_stiffness": 0.02, "bend_stiffness": 0.03, "damping": 1.2, "internal_damping": 0,
        "max_fold_angle": if flat { PI / 2.0 } else { 2.0 * PI / 3.0 }, "fold_stiffness": 1, "friction": 0.5, "drag": 1,
        "lift": 1, "self_collision": true, "color": [214, 84, 84, 255], "pins": [],
    });
    let soft = |shape, defaults| with(json!({"shape": shape}), &[&cloth, &defaults]);
    let fluid = json!({"capacity": 100_000, "density": water, "max_substeps": 128, "color": [40, 120, 220, 255]});
    let goo = json!({
        "rest_density": 4, "stiffness": 0.5, "near_stiffness": 0.5, "viscosity": 0.12, "iterations": 3, "particle_diameter": 2.5,
    });
    let collider = with(
        json!({"shape": {"ball": {"radius": 1}}}),
        &[&json!({"density": water, "friction": 0.5, "restitution": 0})],
    );
    let body =
        json!({"type": "dynamic", "gravity_scale": 1, "linear_damping": 0, "angular_damping": 0, "min_substeps": 1});
    let vortex = json!({
        "at": zero, "axis": if flat { json!(1) } else { json!([0, 0, 1]) }, "perpendicular": 20, "radial": 0,
        "falloff_pow": 2, "falloff_min": 0.02, "falloff_max": "infinity", "damping": 0,
    });
    let jelly = json!({"stiffness": 0.15, "damping": 0, "internal_damping": 8, "self_collision": false});
    let grid = json!({"pins": [0, 1, 2], "particle_mass": 0.1, "particle_radius": 0.2});
    let rope = json!({"stiffness": 1, "max_fold_angle": PI, "particle_mass": 0.1, "particle_radius": 0.15});
    let balloon = json!({"stiffness": 0.3, "damping": 0, "internal_damping": 8, "gas": 1, "particle_mass": 0.1});
    let fields = [
        field("constant", json!({"direction": along, "strength": 2})),
        field("wind", json!({"direction": along, "strength": 2, "radius": 2, "at": zero})),
        field("point", json!({"at": zero, "strength": 2, "falloff_pow": 0, "flow": 0})),
        field("drag", json!({"linear": 0, "quadratic": 0})),
        field("noise", json!({"strength": 2, "seed": 0})),
        field("vortex", vortex),
        field("turbulence", json!({"strength": 2, "frequency": 1.5, "flow": 0, "seed": 0})),
    ];
    let soft_bodies = [
        soft(json!({"grid": {"cols": 3, "rows": 2, "spacing": 1}}), grid),
        soft(json!({"rope": {"from": zero, "to": along, "links": 2}}), rope),
        soft(json!({"block": {"size": vec![1; S::DIMENSIONS], "spacing": 1}}), jelly),
        soft(json!({"balloon": {"radius": 1}}), balloon),
    ];
    let models = [
        json!({"water": with(json!({"spacing": 1}), &[&json!({"viscosity": 1e-6, "surface_tension": 0})])}),
        json!({"relaxation": with(json!({"smoothing_radius": 9}), &[&goo])}),
    ];
    let file = json!({
        "format": "tumult", "version": 1, "dimensions": S::DIMENSIONS, "units_per_metre": 2,
        "bodies": [with(json!({"colliders": [collider]}), &[&body])], "fields": fields, "soft_bodies": soft_bodies,
        "fluids": models.map(|model| with(json!({"model": model}), &[&fluid])),
    });
    let world = json!({
        "gravity": xy(0.0, -19.62), "substeps": 4, "sleep": true, "tick": DT, "max_ticks": 10,
    });
    with(file, &[&world]).to_string()
}

fn absent_keys_keep_their_meaning<S: Whole>() {
    let [absent, spelt_out] = [false, true].map(|is_spelt_out| load::<S>(of_defaults::<S>(is_spelt_out)).unwrap());
    assert_same_lines(&absent, &spelt_out, "Version 1 files have changed their meaning. Undo the change to `save`.");
}

fn the_engines_defaults_are_still_those_of_version_1<S: Whole>() {
    let mut made = Simulation::<S>::new(WorldDef::pixels(2.0)).unwrap();
    made.world_mut().add_body(BodyDef::dynamic().collider(S::round(1.0))).unwrap();
    for field in
        [Field::constant, Field::wind, Field::point, Field::drag, Field::noise, Field::vortex, Field::turbulence]
    {
        made.fields_mut().add_active(field()).unwrap();
    }
    let rope = SoftBodyDef::rope(S::xy(0.0, 0.0), S::xy(1.0, 0.0), 2).damping(1.2);
    for def in [
        SoftBodyDef::grid(3, 2, 1.0).damping(1.2),
        rope,
        SoftBodyDef::block(S::flatten(Vec3::ONE), 1.0),
        SoftBodyDef::balloon(1.0),
    ] {
        made.add_soft_body(def).unwrap();
    }
    for def in [FluidDef::water(1.0), FluidDef::relaxation(9.0)] {
        made.add_fluid(def).unwrap();
    }
    let advice = "A default of the engine has changed, which does files no harm. Leave `save/defaults.rs` as it is, give \
        the old value to the builder above, and list the difference under \"Absent keys\" in docs/save-files.md.";
    assert_same_lines(&made, &load::<S>(of_defaults::<S>(false)).unwrap(), advice);
}

#[track_caller]
fn assert_same_lines<S: Whole>(found: &Simulation<S>, expected: &Simulation<S>, advice: &str) {
    let [found, expected] = [found, expected].map(description);
    assert_eq!(found.lines().zip(expected.lines()).find(|(found, expected)| found != expected), None, "{advice}");
}

#[test]
fn every_shorthand_for_people_loads() {
    let text = include_str!("v1-by-hand.json");
    let mut simulation = load::<D3>(text).unwrap();
    let counts: Vec<_> = simulation.soft_bodies().map(|(_, body)| body.particle_count()).collect();
    assert_eq!(counts, [20, 11, 27, 162, 2, 4, 4]);
    assert_eq!(simulation.fluids().next().unwrap().1.particle_count(), 64);
    (0..60).for_each(|_| simulation.tick().unwrap());
    let (door, hinge) =
        (simulation.world().body(BodyId::from_bits(7)).unwrap(), simulation.world().joints().next().unwrap());
    assert_percent("the door's angle", hinge.angle(), 1.0, 3.0);
    assert_near("the door", door.position(), vec3(4.0 + 0.5 * 1_f32.cos(), 1.2, -0.5 * 1_f32.sin()), 0.02);
    let rope = simulation.soft_bodies().nth(1).unwrap().1;
    assert_near("the rope's end", rope.positions()[0], door.pose().transform_point(vec3(0.5, 1.1, 0.0)), 0.02);
}

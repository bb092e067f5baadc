//! Files of each version of the format, which every release must open. Never change them.

use tumult::dynamics::JointKind;
use tumult::fluid::FluidModel;
use tumult::math::FieldKind;

use super::{assert_alike, description, load};
use crate::jumble::Whole;
use crate::support::*;

in_both!(version_1_opens_whole);

fn version_1_opens_whole<S: Whole>() {
    let text = std::fs::read_to_string(format!(
        "{}/tests/whole/saving/v1-{}d.json",
        env!("CARGO_MANIFEST_DIR"),
        S::DIMENSIONS
    ))
    .unwrap();
    let mut simulation = load::<S>(&text).unwrap();
    // Its caches are another release's. All else must come back.
    let mut expected: serde_json::Value = serde_json::from_str(&text).unwrap();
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

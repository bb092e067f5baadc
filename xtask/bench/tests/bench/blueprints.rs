//! The generators make the scenes that the benchmarks describe, and fair ones at any size.

use glam::Vec3;
use tumult_bench::measure::evaluate;
use tumult_scenes::blueprint::{
    AnyBlueprint, Blueprint, BodyKind, CATALOGUE, Measure, Shape2, Shape3, select, small_pyramids,
};

/// Evaluates an expression on the blueprint of either dimension.
macro_rules! either {
    ($scene:expr, $blueprint:ident => $value:expr) => {
        match $scene {
            AnyBlueprint::D2($blueprint) => $value,
            AnyBlueprint::D3($blueprint) => $value,
        }
    };
}

fn full(name: &str) -> AnyBlueprint {
    select(&[name]).unwrap()[0].full()
}

fn names(words: &[&str]) -> Vec<&'static str> {
    select(words).unwrap().iter().map(|generator| generator.name).collect()
}

fn dynamic_count<S>(blueprint: &Blueprint<S>) -> usize {
    blueprint.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).count()
}

#[test]
fn every_scene_starts_apart_joined_and_enclosed() {
    for generator in CATALOGUE {
        for size in [0, 1, 2, 7, 30, 200, generator.full_size] {
            let mut scene = generator.sized(size);
            let start = [either!(&scene, blueprint => blueprint.bodies.iter().map(|body| body.pose).collect())];
            for measure in [Measure::Overlap, Measure::JointGap] {
                either!(&mut scene, blueprint => blueprint.measure = measure);
                let accuracy = evaluate(&scene, &start).unwrap();
                assert!(accuracy.error < 1e-4 && accuracy.escaped == 0, "{} at {size}: {accuracy:?}", generator.name);
            }
        }
    }
}

#[test]
fn every_scene_starts_in_view() {
    for generator in CATALOGUE {
        either!(generator.sized(100), blueprint => {
            for body in blueprint.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic) {
                let position = Vec3::from(body.pose.position);
                let clamped = position.clamp(blueprint.view.min.into(), blueprint.view.max.into());
                assert_eq!(position, clamped, "{}", generator.name);
            }
        });
    }
}

#[test]
fn the_full_scenes_have_their_stated_bodies_joints_and_steps() {
    let stated = [
        ("pyramid", (5050, 0, 200)),
        ("joint_grid", (9900, 9900 + 99 * 99, 100)),
        ("mixed_pile2d", (100 * 50, 0, 300)),
        ("mixed_pile3d", (16 * 16 * 16, 0, 300)),
        ("hull_pile2d", (100 * 50, 0, 300)),
        ("hull_pile3d", (16 * 16 * 16, 0, 300)),
        ("tumbler", (2000, 0, 600)),
        ("terrain", (2000, 0, 300)),
        ("props", (1500, 0, 300)),
        ("ragdolls", (400 * 12, 400 * 11, 300)),
        ("plough", (5000, 0, 300)),
        ("smash", (8000 + 1, 0, 200)),
        ("many_stacks", (300 * 55, 0, 200)),
        ("pyramid_rest", (5050, 0, 1200)),
        ("tower", (50, 0, 1200)),
        ("heavy_1000", (2, 0, 600)),
        ("chain_100", (30, 30, 600)),
    ];
    for (word, expected) in stated {
        for generator in select(&[word]).unwrap() {
            let counts = either!(generator.full(), made => (dynamic_count(&made), made.joints.len(), made.steps));
            assert_eq!(counts, expected, "{}", generator.name);
        }
    }
}

#[test]
fn only_the_last_body_is_heavy() {
    for (name, ratio) in [("heavy_10000_2d", 10_000.0), ("chain_1000_3d", 1000.0)] {
        let densities: Vec<_> = either!(full(name), blueprint => {
            blueprint.bodies.iter().flat_map(|body| &body.colliders).map(|collider| collider.density).collect()
        });
        let (last, rest) = densities.split_last().unwrap();
        assert!(*last == ratio && rest.iter().all(|&density| density == 1.0), "{name}: {densities:?}");
    }
}

#[test]
fn the_props_span_their_densities() {
    for name in ["props2d", "props3d"] {
        let mut densities: Vec<_> =
            either!(full(name), made => made.bodies[1..].iter().map(|body| body.colliders[0].density).collect());
        densities.sort_by(f32::total_cmp);
        assert!((0.2..0.3).contains(&densities[0]) && (7.9..8.0).contains(densities.last().unwrap()), "{name}");
    }
}

#[test]
fn the_smash_has_no_gravity_and_one_dense_fast_block() {
    for name in ["smash2d", "smash3d"] {
        either!(full(name), made => {
            let moving = made.bodies.iter().filter(|body| body.linear_velocity != [0.0; 3]);
            let moving: Vec<_> = moving.map(|body| (body.linear_velocity, body.colliders[0].density)).collect();
            assert_eq!((made.gravity, moving), ([0.0; 3], vec![([30.0, 0.0, 0.0], 8.0)]), "{name}");
        });
    }
}

#[test]
fn a_hundred_thousand_bodies_in_small_pyramids_stay_near_the_origin() {
    for dimensions in [2, 3] {
        either!(small_pyramids(100_000, dimensions), made => {
            assert_eq!(dynamic_count(&made), 100_000);
            assert!(made.bodies.iter().flat_map(|body| body.pose.position).all(|part| part.abs() < 310.0));
        });
    }
}

#[test]
fn the_chain_terrain_has_2000_segments_from_left_to_right() {
    let AnyBlueprint::D2(terrain) = full("terrain2d") else { panic!("not 2D") };
    let Shape2::Chain { points } = &terrain.bodies[0].colliders[0].shape else { panic!("not a chain") };
    assert_eq!(points.len(), 2001);
    assert!(points.windows(2).all(|edge| edge[1][0] - edge[0][0] == 0.5));
}

#[test]
fn the_mesh_terrain_has_100_000_triangles_that_face_up() {
    let AnyBlueprint::D3(terrain) = full("terrain3d") else { panic!("not 3D") };
    let Shape3::Mesh { vertices, triangles } = &terrain.bodies[0].colliders[0].shape else { panic!("not a mesh") };
    assert_eq!(triangles.len(), 100_000);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| Vec3::from(vertices[index as usize]));
        assert_eq!((b - a).cross(c - a).y, 0.25);
    }
}

#[test]
fn a_peer_reads_the_scene_that_a_second_generation_gives() {
    for generator in CATALOGUE {
        let json = serde_json::to_string(&generator.sized(20)).unwrap();
        assert!(serde_json::from_str::<AnyBlueprint>(&json).unwrap() == generator.sized(20), "{}", generator.name);
    }
}

#[test]
fn scenes_are_selected_by_name_stem_or_group() {
    assert_eq!(names(&["pyramid"]), ["pyramid2d", "pyramid3d"]);
    assert_eq!(names(&["heavy_100", "tower3d", "heavy_100_2d"]), ["tower3d", "heavy_100_2d", "heavy_100_3d"]);
    assert_eq!(names(&[]).len(), 12);
    assert_eq!(names(&["games"]).len(), 12);
    assert_eq!(names(&["accuracy"]).len(), 14);
    assert!(select(&["tower", "pyramid4d"]).unwrap_err().to_string().contains("`pyramid4d`"));
}

//! Sand, against its friction angle and Beverloo's law.

use crate::tank::*;

in_both!(a_heap_stands_at_its_friction_angle, a_hopper_flows_alike_at_any_depth, sand_bears_a_stone);

/// The slope of the line through the tops of columns, between two places along X.
fn slope<D: Wet>(sand: &Fluid<D>, [from, to]: [f32; 2]) -> f32 {
    let top = |x: f32| {
        greatest(sand.positions().iter().filter(|at| (at.x() - x).abs() < sand.spacing()).map(|at| at.y()).chain([0.0]))
    };
    let places: Vec<f32> = (0..=20).map(|step| from + (to - from) * step as f32 / 20.0).collect();
    let middle = 0.5 * (from + to);
    let rise: f32 = places.iter().map(|&x| (x - middle) * top(x)).sum();
    (-rise / places.iter().map(|x| (x - middle).powi(2)).sum::<f32>()).atan().to_degrees()
}

/// Poured gently against a wall. In 3D the sides are smooth, or they would help to hold it up.
fn a_heap_stands_at_its_friction_angle<D: Wet>() {
    for degrees in [33.0_f32, 22.0, 40.0].into_iter().take(if D::DIMENSIONS == 2 { 3 } else { 1 }) {
        let mut scene = Scene::<D>::new();
        scene.add(
            BodyDef::fixed().at(D::xy(0.0, -0.5)).collider(Collider::new(D::block(20.0, 1.0, 20.0)).friction(1.0)),
        );
        for at in
            [vec3(-5.0, 0.0, 0.0), vec3(4.0, 0.0, 5.1), vec3(4.0, 0.0, -5.1)].into_iter().take(2 * D::DIMENSIONS - 3)
        {
            scene.add(BodyDef::fixed().at(D::vector(at)).collider(Collider::new(D::cube(10.0)).friction(0.0)));
        }
        let mut sand =
            made(FluidDef::water(0.05).material(FluidMaterial::sand().with_friction_angle(degrees.to_radians())));
        let (mut top, across) = (0.0, if D::DIMENSIONS == 2 { 0.05 } else { 0.2 });
        while top < 1.3 {
            sand.fill(between([0.0, top + 0.05], [0.1, top + 0.1], across)).unwrap();
            run_in(&mut sand, &mut scene, 8);
            top = greatest(
                sand.positions()
                    .iter()
                    .zip(sand.velocities())
                    .filter(|(_, velocity)| velocity.length() < 0.3)
                    .map(|(at, _)| at.y())
                    .chain([top]),
            );
        }
        run_in(&mut sand, &mut scene, 180);
        let foot = 1.3 / degrees.to_radians().tan();
        let (before, early) = (sand.positions().to_vec(), slope(&sand, [0.15 * foot, 0.8 * foot]));
        run_in(&mut sand, &mut scene, 3600);
        let creep = mean(before.iter().zip(sand.positions()).map(|(&from, &to)| (to - from).length()));
        assert_near("its slope at first", early, degrees, 3.0);
        assert_near("its slope", slope(&sand, [0.15 * foot, 0.8 * foot]), degrees, 3.0);
        assert_under("creep", creep, 0.25 * 0.05);
    }
}

fn a_hopper_flows_alike_at_any_depth<D: Wet>() {
    let flow = |material: FluidMaterial, depth: f32| {
        let mut scene = Scene::<D>::new();
        for way in [-1.0, 1.0] {
            scene.fix(way * 0.65, -0.05, D::block(1.0, 0.1, 1.0));
        }
        let mut sand = made(FluidDef::water(0.05).material(material).bounds(between([-0.45, -1.0], [0.45, 9.0], 0.4)));
        sand.fill(D::region(0.9, depth, 0.4)).unwrap();
        let drain = sand.add_drain(between([-1.0, -1.0], [1.0, -0.3], 1.0)).unwrap();
        run_in(&mut sand, &mut scene, 45);
        let before = sand.drained(drain).unwrap();
        run_in(&mut sand, &mut scene, 60);
        (sand.drained(drain).unwrap() - before) as f32
    };
    let [shallow, deep] = [2.0, 4.0].map(|depth| flow(FluidMaterial::sand(), depth));
    assert!(shallow > 20.0);
    assert_percent("the flow from twice the depth", deep, shallow, 15.0);
    assert!(flow(FluidMaterial::water(), 4.0) > 1.35 * flow(FluidMaterial::water(), 2.0));
}

fn sand_bears_a_stone<D: Wet>() {
    let mut scene = Scene::<D>::sleepy();
    let stone = scene
        .add(BodyDef::dynamic().at(D::xy(0.0, 0.66)).collider(Collider::new(D::cube(0.3)).density(2.6 * D::WATER)));
    let mut sand = pool(FluidDef::water(0.05).material(FluidMaterial::sand()), &mut scene, [1.2, 0.5, 0.8]);
    run_in(&mut sand, &mut scene, 420);
    assert_near("its height", scene.get(stone).position().y(), 0.6, 0.06);
    assert!(!sand.is_awake(), "it moves at {}", top_speed(&sand));
}

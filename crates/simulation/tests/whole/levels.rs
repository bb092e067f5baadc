//! The shapes of levels, with particles, checkpoints and save files.

use tumult::collide::{CellKind, CellRun, ShapeDesc};
use tumult::fluid::FluidDef;
use tumult::fracture::{Break, Fracture};
use tumult::glam::ivec3;
use tumult::math::Aabb;
use tumult::softbody::SoftBodyDef;
use tumult::{SaveFile, Simulation};

use tumult_testkit::jumble::*;
use tumult_testkit::*;

in_both!(
    particles_rest_on_every_shape,
    water_drains_through_a_cell_that_is_dug,
    a_level_is_saved_and_rewound_exactly,
    a_hook_and_waves_are_not_saved
);

fn cells<S: Whole>(palette: &[CellKind<S>], rows: impl Iterator<Item = ([i32; 3], u32)>) -> Shape<S> {
    let runs = rows.map(|(first, length)| CellRun { first: S::flatten_cell(first.into()), length, kind: 1 }).collect();
    Shape::from_desc(ShapeDesc::Grid { cell_size: S::Vector::splat(0.25), palette, runs })
}

/// Each has a level top 4 m wide at Y = 0.
fn tables<S: Whole>() -> Vec<(&'static str, Shape<S>)> {
    let lowered = |shape: Shape<S>| Shape::compound([(Pose::at(S::xy(0.0, -0.25)), shape)]);
    let planks = Shape::compound((-2..2).map(|x| (Pose::at(S::xy(x as f32 + 0.5, -0.25)), S::block(1.0, 0.5, 4.0))));
    let rows = || (-8..8).flat_map(|z| [-2, -1].map(|y| ([-8, y, z], 16)));
    let corner = |index: u32| {
        S::point((index & 1) as f32 * 4.0 - 2.0, (index >> 1 & 1) as f32 - 1.0, (index >> 2) as f32 * 4.0 - 2.0)
    };
    let vertices = Vec::from_iter((0..8).map(corner));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = Vec::from_iter(faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]));
    let outlines =
        [vec![corner(0), corner(1), corner(3), corner(2)], vec![S::xy(0.0, -0.8), S::xy(-0.3, -0.4), S::xy(0.3, -0.4)]];
    let own = match S::DIMENSIONS {
        2 => ShapeDesc::Outlines(&outlines),
        _ => ShapeDesc::ConvexDecomposition(Box::new(ShapeDesc::Mesh { vertices: &vertices, triangles: &triangles })),
    };
    let mut tables = vec![
        ("compound", planks.clone()),
        ("scaled compound", planks.scaled(S::point(-1.0, 2.0, 1.0))),
        ("grid", cells(&[CellKind::full().material(Material::WOOD).user_data(u64::MAX)], rows())),
        ("rounded box", lowered(S::block(4.0, 0.3, 4.0).rounded(0.1))),
        ("outlines or decomposition", Shape::from_desc(own)),
        ("half-space", Shape::half_space()),
    ];
    if S::DIMENSIONS == 3 {
        let cone = Shape::from_desc(ShapeDesc::Cone { height: 1.0, radius: 2.5 });
        tables.push(("cone", Shape::compound([(Pose::new(S::xy(0.0, -0.5), S::turned(std::f32::consts::PI)), cone)])));
    }
    tables
}

fn on<S: Whole>(ground: Shape<S>) -> (Simulation<S>, ColliderId) {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let body = simulation.world_mut().add_body(BodyDef::fixed()).unwrap();
    let collider = simulation.world_mut().add_collider(body, ground).unwrap();
    (simulation, collider)
}

fn lowest<V: Vector>(points: &[V]) -> f32 {
    points.iter().map(|point| point.components()[1]).fold(f32::MAX, f32::min)
}

fn particles_rest_on_every_shape<S: Whole>() {
    for (name, table) in tables::<S>() {
        let (mut simulation, _) = on(table);
        let rope = simulation
            .add_soft_body(SoftBodyDef::rope(S::point(-1.0, 1.0, 0.7), S::point(-0.2, 1.2, 0.7), 16))
            .unwrap();
        let walls = Aabb::new(S::point(0.1, -5.0, -0.3), S::point(0.7, 5.0, 0.3));
        let water = simulation.add_fluid(FluidDef::water(0.1).bounds(walls)).unwrap();
        simulation.fill_fluid(water, Aabb::new(S::point(0.1, 0.5, -0.3), S::point(0.7, 0.8, 0.3))).unwrap();
        (0..120).for_each(|_| simulation.tick().unwrap());
        assert_near(name, lowest(simulation.soft_body(rope).unwrap().positions()), 0.03, 0.03);
        assert_near(name, lowest(simulation.fluid(water).unwrap().positions()), 0.05, 0.05);
    }
}

fn water_drains_through_a_cell_that_is_dug<S: Whole>() {
    let (mut simulation, floor) = on(cells(&[CellKind::full()], (-2..2).map(|z| ([-2, -1, z], 4))));
    let walls = Aabb::new(S::point(-0.5, -1.0, -0.5), S::point(0.5, 5.0, 0.5));
    let water = simulation.add_fluid(FluidDef::water(0.06).bounds(walls)).unwrap();
    simulation.fill_fluid(water, Aabb::new(S::point(-0.5, 0.0, -0.5), S::point(0.5, 0.3, 0.5))).unwrap();
    let mut share_below = |edit: &dyn Fn(&mut Simulation<S>)| {
        edit(&mut simulation);
        (0..150).for_each(|_| simulation.tick().unwrap());
        let drops = simulation.fluid(water).unwrap().positions();
        drops.iter().filter(|drop| drop.y() < -0.1).count() as f32 / drops.len() as f32
    };
    assert_eq!(share_below(&|_| {}), 0.0);
    let dig = |simulation: &mut Simulation<S>| {
        simulation.world_mut().collider_mut(floor).unwrap().set_cell(S::flatten_cell(ivec3(0, -1, 0)), 0).unwrap()
    };
    assert!(share_below(&dig) > 0.3);
}

/// Every shape falls on a grid, which is dug, and is then shattered.
fn a_level_is_saved_and_rewound_exactly<S: Whole>() {
    let palette = [CellKind::full(), CellKind::half(S::xy(-1.0, 1.0)).one_way(S::xy(0.0, 1.0))];
    let (mut simulation, floor) = on(cells(&palette, (-6..6).flat_map(|z| [-2, -1].map(|y| ([-6, y, z], 60)))));
    let shapes = tables::<S>()
        .into_iter()
        .filter(|table| table.0 != "half-space")
        .map(|table| table.1.scaled(S::Vector::splat(0.25)));
    let mut bodies = Vec::new();
    for (shape, place) in shapes.zip(0u8..) {
        let collider = match shape.part_count() {
            4 => Collider::new(shape).part_materials([(Material::ICE, 1), (Material::STEEL, 2)], [0, 1, 1, 0]),
            _ => Collider::new(shape).max_impulse(5.0 * S::WATER),
        };
        let body = BodyDef::dynamic().at(S::xy(2.0 * f32::from(place), 0.5)).rotation(S::turned(0.2));
        bodies.push(simulation.world_mut().add_body(body.collider(collider)).unwrap());
    }
    let run = |simulation: &mut Simulation<S>, ticks: usize| {
        let one = |_| {
            let (tick, world) = (simulation.ticks() as i32, simulation.world_mut());
            let cell = S::flatten_cell(ivec3(tick / 2, -1, tick % 2));
            world.collider_mut(floor).unwrap().set_cell(cell, (tick % 3) as u8).unwrap();
            world.split_loose_cells(floor, cell, cell).unwrap();
            if let Some(&body) = bodies.get(tick as usize / 10).filter(|_| tick % 10 == 9) {
                let blow = Fracture::at(world.body(body).unwrap().center_of_mass()).pieces(4);
                assert!(world.fracture(body, blow).unwrap().len() > 1);
            }
            simulation.tick().unwrap();
            (simulation.state_hash(), format!("{:?}", simulation.events().collect::<Vec<_>>()))
        };
        (0..ticks).map(one).collect::<Vec<_>>()
    };
    for _ in 0..5 {
        let (text, checkpoint) = (simulation.save().unwrap().to_json(), simulation.checkpoint());
        let expected = run(&mut simulation, 14);
        assert_same_run(&run(&mut Simulation::load(&SaveFile::parse(text).unwrap()).unwrap(), 14), &expected);
        simulation.restore(&checkpoint).unwrap();
        assert_same_run(&run(&mut simulation, 14), &expected);
    }
}

fn a_hook_and_waves_are_not_saved<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    simulation.world_mut().set_contact_hook(|_| {});
    assert!(simulation.save().unwrap_err().to_string().contains("contact hook"));
    simulation.world_mut().clear_contact_hook();
    simulation.world_mut().set_waves(|_, _, _| 0.0);
    assert!(simulation.save().unwrap_err().to_string().contains("wave function"));
    simulation.world_mut().clear_waves();
    simulation.save().unwrap();
}

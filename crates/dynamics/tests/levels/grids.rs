//! Voxels and tile maps.

use tumult::dynamics::CharacterDef;

use super::*;

in_both!(
    a_frictionless_body_crosses_a_thousand_cells,
    tumbling_bodies_stay_on_top,
    a_slope_of_cells_is_smooth,
    an_edit_wakes_only_what_is_near_and_a_restore_undoes_it,
    buried_in_cells,
    a_small_body_is_pushed_up_through_layers_of_cells,
    a_table_is_lifted_out_of_the_cells_that_bury_it,
    a_concave_body_is_lifted_out_of_cells,
    a_body_of_cells_has_the_mass_of_its_parts,
    cells_have_their_own_materials_and_sides,
    loose_parts_split_off,
    a_ray_enters_and_leaves_only_at_the_outside,
    a_character_walks_over_cells,
    bad_edits_change_nothing,
    a_box_slides_from_a_one_way_cell_to_a_solid_one,
    each_rung_of_one_way_cells_holds,
    a_block_falls_into_a_hole_of_its_own_size,
    a_given_mass_is_shared_with_loose_parts,
);

fn full<D: Dim>(size: f32) -> Shape<D> {
    empty_grid(size, &[CellKind::full()])
}

fn a_frictionless_body_crosses_a_thousand_cells<D: Dim>() {
    let voxel_block = || {
        Shape::from_desc(ShapeDesc::Grid {
            cell_size: D::Vector::splat(0.4),
            palette: &[CellKind::full()],
            runs: tumult::collide::CellRun::joined(
                (0..8).map(|index| (cell::<D>(index % 2 - 1, index / 2 % 2 - 1, index / 4 - 1), 1)),
            ),
        })
    };
    for (name, shape) in [("box", D::cube(0.8)), ("ball", D::round(0.4)), ("voxels", voxel_block())] {
        for (speed, floor) in [4.0, 30.0]
            .into_iter()
            .flat_map(|speed| [(speed, Collider::new(full(0.25))), (speed, Collider::new(full(0.25)).hooked())])
        {
            let mut scene = Scene::<D>::new();
            // The cells of a hooked grid meet as separate colliders do, whose seams are not quite as smooth.
            let percent = if floor.is_hooked() { 0.5 } else { 0.1 };
            add_grid(&mut scene, BodyDef::fixed(), floor, [ivec3(-4, -2, -8), ivec3(1010, -1, 8)]);
            let body = BodyDef::dynamic().at(D::xy(0.0, 0.4)).velocity(D::xy(speed, 0.0));
            let body = scene.add(body.collider(Collider::new(shape.clone()).friction(0.0)));
            let hop = scene.worst((250.0 / speed / DT) as usize, |scene| scene.get(body).position().y() - 0.4);
            assert_percent(name, scene.get(body).velocity(), D::xy(speed, 0.0), percent);
            assert_under("hop", hop, 0.001);
        }
    }
}

fn tumbling_bodies_stay_on_top<D: Dim>() {
    let mut random = Random(3);
    for size in [0.1, 1.0] {
        let (mut scene, reach) = (Scene::<D>::sleepy(), (40.0 / size) as i32);
        add_grid(
            &mut scene,
            BodyDef::fixed(),
            full(size),
            [ivec3(-reach, -1, -reach / 4), ivec3(reach, -1, reach / 4)],
        );
        for index in 0..24 {
            let def = BodyDef::dynamic().at(D::xy(2.0 * (index - 12) as f32, 2.0)).rotation(random.rotation::<D>());
            let shape = random.solid::<D>([0.1, 0.8][index as usize % 2]);
            scene.add(def.velocity(D::xy(0.0, random.between(-30.0, 0.0))).angular_damping(2.0).collider(shape));
        }
        scene.run(180);
        for collider in scene.colliders().skip(1) {
            assert!(scene.get(collider.body()).center_of_mass().y() > 0.0, "{:?}", collider.shape().desc());
            let gap = scene.distance(scene.colliders().next().unwrap().id(), collider.id()).unwrap().unwrap();
            assert_under("depth", -gap.distance, 0.005);
        }
    }
}

fn a_slope_of_cells_is_smooth<D: Dim>() {
    for shape in [D::cube(0.6), D::round(0.3)] {
        let mut scene = Scene::<D>::new();
        let ramp = scene.fix(0.0, 0.0, empty_grid(0.5, &[CellKind::full(), CellKind::half(D::xy(-1.0, 1.0))]));
        for step in 0..40 {
            let mut ramp = scene.edit_collider_of(ramp);
            ramp.fill_cells(cell::<D>(step, -1, -3), cell::<D>(step, step, 3), 1).unwrap();
            ramp.fill_cells(cell::<D>(step, step, -3), cell::<D>(step, step, 3), 2).unwrap();
        }
        let start = D::xy(18.0, 18.0 + 0.3 * 2_f32.sqrt());
        let body = BodyDef::dynamic().at(start).rotation(D::turned(std::f32::consts::FRAC_PI_4));
        let body = scene.add(body.collider(Collider::new(shape).friction(0.0)));
        scene.run(120);
        assert_percent("velocity", scene.get(body).velocity(), D::xy(-GRAVITY, -GRAVITY), 0.5);
    }
}

fn an_edit_wakes_only_what_is_near_and_a_restore_undoes_it<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let ground = add_grid(&mut scene, BodyDef::fixed(), full(1.0), [ivec3(-20, -4, -5), ivec3(20, -1, 5)]);
    let [near, far] =
        [0.5, 4.5].map(|x| scene.add(BodyDef::dynamic().at(D::vector(vec3(x, 0.3, 0.5))).collider(D::cube(0.6))));
    scene.run(90);
    let (checkpoint, hash) = (scene.checkpoint(), scene.state_hash());
    scene.edit_collider_of(ground).set_cell(cell::<D>(0, -1, 0), 0).unwrap();
    assert_eq!((scene.get(near).is_awake(), scene.get(far).is_awake()), (true, false));
    assert_ne!(scene.state_hash(), hash);
    scene.run(90);
    assert_near("height in the pit", scene.get(near).position().y(), -0.7, 0.002);
    assert_eq!(scene.contact_events(), (3, 1), "only the body that fell has left the ground");

    scene.restore(&checkpoint);
    assert_eq!((scene.state_hash(), scene.edit_collider_of(ground).cell(cell::<D>(0, -1, 0)).unwrap()), (hash, 1));
    scene.edit_collider_of(ground).set_cell(cell::<D>(4, 0, 0), 1).unwrap();
    scene.run(120);
    let out = scene.get(far).position() - D::vector(vec3(4.5, 0.3, 0.5));
    assert!(
        out.largest() > 0.79 && out.y() > -0.002,
        "a body is pushed out of a new cell, but is {out:?} from its middle"
    );
}

fn buried_in_cells<D: Dim>() {
    for (size, shape) in [(0.1, D::round(0.25)), (1.0, D::round(0.25)), (0.3, D::cube(0.5))] {
        let (mut scene, reach) = (Scene::<D>::new(), (4.0 / size) as i32);
        add_grid(&mut scene, BodyDef::fixed(), full(size), [IVec3::splat(-reach), ivec3(reach, -1, reach)]);
        let body = scene.add(BodyDef::dynamic().at(D::vector(vec3(0.03, -1.3, 0.02))).collider(shape));
        scene.run(60);
        assert_near("height", scene.get(body).position().y(), 0.25, 0.01);
    }
}

fn a_small_body_is_pushed_up_through_layers_of_cells<D: Dim>() {
    for side in [0.06, 0.15] {
        let mut scene = Scene::<D>::new();
        add_grid(&mut scene, BodyDef::fixed(), full(0.5), [IVec3::splat(-12), ivec3(12, -1, 12)]);
        let body = scene.add(BodyDef::dynamic().at(D::vector(vec3(0.2, -1.3, 0.2))).collider(D::cube(side)));
        scene.run(120);
        assert_near("height", scene.get(body).position().y(), 0.5 * side, 0.005);
    }
}

fn a_table_is_lifted_out_of_the_cells_that_bury_it<D: Dim>() {
    let leg = |[x, z]: [f32; 2]| (Pose::at(D::vector(vec3(x, 0.35, z))), D::block(0.06, 0.7, 0.06));
    let legs = [[-0.5, -0.3], [0.5, -0.3], [-0.5, 0.3], [0.5, 0.3]].map(leg).into_iter().take(2 * (D::DIMENSIONS - 1));
    let table = Shape::compound(legs.chain([(Pose::at(D::xy(0.0, 0.72)), D::block(1.2, 0.04, 0.8))]));
    for (depth, aside) in [0.5, 1.0, 2.0].into_iter().flat_map(|depth| [0.02, 0.13, 0.36].map(|aside| (depth, aside))) {
        let mut scene = Scene::<D>::new();
        add_grid(&mut scene, BodyDef::fixed(), full(0.5), [IVec3::splat(-16), ivec3(16, -1, 16)]);
        let body = scene.add(BodyDef::dynamic().at(D::vector(vec3(aside, -depth, 0.21))).collider(table.clone()));
        scene.run(120);
        assert_near("height", scene.get(body).position().y(), 0.0, 0.01);
    }
}

fn a_concave_body_is_lifted_out_of_cells<D: Dim>() {
    let leg = |x: f32| (Pose::at(D::xy(x, 0.0)), D::block(0.1, 0.5, 0.8));
    let mut shapes = vec![Shape::compound([leg(-0.5), leg(0.5), (Pose::at(D::xy(0.0, 0.3)), D::block(1.1, 0.1, 0.8))])];
    let corner =
        |index: u32| D::vector(vec3((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2) as f32) * 0.5 - 0.25);
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let (vertices, triangles) =
        (Vec::from_iter((0..8).map(corner)), faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat());
    shapes
        .extend((D::DIMENSIONS == 3).then(|| {
            Shape::from_desc(tumult::collide::ShapeDesc::Mesh { vertices: &vertices, triangles: &triangles })
        }));
    for (shape, size) in shapes.into_iter().flat_map(|shape| [(shape.clone(), 0.5), (shape, 1.0)]) {
        let (mut scene, reach) = (Scene::<D>::new(), (6.0 / size) as i32);
        add_grid(&mut scene, BodyDef::fixed(), full(size), [IVec3::splat(-reach), ivec3(reach, -1, reach)]);
        let body = scene.add(BodyDef::dynamic().at(D::vector(vec3(0.03, -1.25, 0.02))).collider(shape));
        scene.run(120);
        assert_near("height", scene.get(body).position().y(), 0.25, 0.01);
    }
}

fn a_body_of_cells_has_the_mass_of_its_parts<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let palette = [CellKind::full(), CellKind::half(D::xy(0.0, 1.0)).material(Material::STEEL)];
    let cells = add_grid(&mut scene, BodyDef::dynamic(), empty_grid(0.5, &palette), [ivec3(-3, 0, 0), ivec3(2, 1, 1)]);
    scene.edit_collider_of(cells).set_cell(cell::<D>(2, 2, 0), 2).unwrap();
    let slab = Collider::new(D::block(3.0, 1.0, 1.0)).at(D::vector(vec3(0.0, 0.5, 0.5)));
    let half = Collider::new(D::block(0.5, 0.25, 0.5)).at(D::vector(vec3(1.25, 1.125, 0.25))).material(Material::STEEL);
    let plain = scene.add(BodyDef::dynamic().collider(slab).collider(half));
    let spin = D::angular(vec3(1.0, 2.0, 3.0));
    [cells, plain].into_iter().for_each(|body| scene.edit(body).set_angular_velocity(spin).unwrap());
    let [cells, plain] = [cells, plain].map(|body| scene.get(body));
    assert_percent("mass", cells.mass(), plain.mass(), 0.01);
    assert_near("centre", cells.center_of_mass(), plain.center_of_mass(), 1e-5);
    assert_percent("angular momentum", cells.angular_momentum(), plain.angular_momentum(), 0.01);
}

fn cells_have_their_own_materials_and_sides<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let ice = CellKind::full().material(Material::new(1.0, 0.0, 0.0)).user_data(7);
    let palette = [CellKind::full(), ice, CellKind::full().one_way(D::xy(0.0, 1.0))];
    let ground =
        add_grid(&mut scene, BodyDef::fixed(), empty_grid(1.0, &palette), [ivec3(-20, -1, -2), ivec3(20, -1, 2)]);
    scene.edit_collider_of(ground).fill_cells(cell::<D>(-20, -1, -2), cell::<D>(-1, -1, 2), 2).unwrap();
    scene.edit_collider_of(ground).fill_cells(cell::<D>(10, 2, -2), cell::<D>(14, 2, 2), 3).unwrap();
    let slider =
        scene.add(BodyDef::dynamic().at(D::xy(-5.0, 0.1)).velocity(D::xy(6.0, 0.0)).collider(D::block(0.4, 0.2, 0.4)));
    let jumper = scene.add(ball_at(12.0, 0.5).velocity(D::xy(0.0, 9.0)));
    scene.run(30);
    assert_percent("speed on ice", scene.get(slider).velocity().x(), 6.0, 0.1);
    assert!(
        scene.get(slider).contacts().all(|contact| contact.other_part.user_data == 7 && contact.other_part.index == 2)
    );
    assert!(scene.get(slider).contacts().count() > 0);
    scene.run(150);
    assert_near("distance on stone", scene.get(slider).position().x(), 36.0 / GRAVITY, 0.25);
    assert_near("height on the ledge", scene.get(jumper).position().y(), 3.5, 0.005);
    let part = ray_down(&scene, -7.5, 5.0).unwrap().part;
    assert_eq!((part.cell, part.user_data, part.material.friction()), (Some(cell::<D>(-8, -1, 0)), 7, 0.0));
}

fn loose_parts_split_off<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let ground = add_grid(&mut scene, BodyDef::fixed(), full(0.5), [ivec3(-20, -2, -10), ivec3(20, -1, 10)]);
    let (id, neck) = (scene.collider_of(ground), cell::<D>(0, 0, 0));
    scene.edit_collider_of(ground).fill_cells(neck, cell::<D>(0, 1, 0), 1).unwrap();
    scene.edit_collider_of(ground).fill_cells(cell::<D>(-1, 2, 0), cell::<D>(1, 2, 0), 1).unwrap();
    assert_eq!(scene.split_loose_cells(id, neck, neck).unwrap(), []);
    scene.edit_collider_of(ground).set_cell(neck, 0).unwrap();
    let [part] = scene.split_loose_cells(id, neck, neck).unwrap()[..] else { panic!("one part is loose") };
    assert_percent(
        "mass",
        scene.get(part).mass(),
        4.0 * 0.5_f32.powi(D::DIMENSIONS as i32) * Collider::<D>::WATER_DENSITY,
        0.01,
    );
    assert_eq!(scene.edit_collider_of(ground).cell(cell::<D>(0, 2, 0)).unwrap(), 0);
    scene.run(60);
    assert_near("place", scene.get(part).position(), D::xy(0.0, -0.5), 0.02);
}

fn a_ray_enters_and_leaves_only_at_the_outside<D: Dim>() {
    let (mut scene, mut random) = (Scene::<D>::new(), Random(8));
    let grid = add_grid(&mut scene, BodyDef::fixed(), full(0.5), [IVec3::splat(-6), IVec3::splat(5)]);
    let block = scene.fix(0.0, 0.0, D::cube(6.0));
    for index in 0..300 {
        let ends = [random.vector::<D::Vector>(6.0), random.vector(6.0)];
        // Some run along the seams.
        let [from, to] = if index % 3 == 0 {
            [D::xy(-9.0, 0.5 * (index % 5) as f32), D::xy(9.0, 0.5 * (index % 5) as f32)]
        } else {
            ends
        };
        let hits = |body| {
            scene.cast_ray_all(Ray::segment(from, to), QueryFilter::default().with_exits().without_body(body)).unwrap()
        };
        let (found, exact) = (hits(block), hits(grid));
        assert_eq!(found.len(), exact.len(), "from {from:?} to {to:?}: {found:?}");
        for (found, exact) in found.iter().zip(exact) {
            assert_near("distance", found.distance, exact.distance, 1e-3);
            assert_eq!((found.exit, found.normal), (exact.exit, exact.normal));
        }
    }
}

fn a_character_walks_over_cells<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let ground = add_grid(&mut scene, BodyDef::fixed(), full(0.25), [ivec3(-8, -1, -8), ivec3(60, -1, 8)]);
    scene.edit_collider_of(ground).fill_cells(cell::<D>(16, 0, -8), cell::<D>(60, 0, 8), 1).unwrap();
    let player = scene.add_character(CharacterDef::capsule(1.2, 0.3).at(D::xy(0.0, 0.91))).unwrap();
    scene.character_mut(player).unwrap().walk(D::xy(4.0, 0.0)).unwrap();
    scene.run(120);
    assert_near("place", scene.get(player).position(), D::xy(8.0, 1.155), 0.15);
}

fn bad_edits_change_nothing<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let (ground, floor) = (add_grid(&mut scene, BodyDef::fixed(), full(1.0), [IVec3::ZERO, IVec3::ONE]), scene.floor());
    let hash = scene.state_hash();
    let mut grid = scene.edit_collider_of(ground);
    assert_refused(grid.set_cells([(cell::<D>(0, 0, 0), 0), (cell::<D>(3, 0, 0), 2)]), "kind of cell");
    assert_refused(grid.set_cell(cell::<D>(70_000, 0, 0), 1), "would span");
    assert_refused(grid.set_cell(cell::<D>(i32::MIN, 0, 0), 1), "cell coordinate");
    assert_refused(scene.edit_collider_of(floor).set_cell(cell::<D>(0, 0, 0), 1), "not voxels or a tile map");
    assert_refused(empty_grid::<D>(1.0, &[]).check(), "number of kinds");
    assert_refused(empty_grid::<D>(1.0, &[CellKind::half(D::Vector::ZERO)]).check(), "kind of cell");
    assert_eq!(scene.state_hash(), hash);

    scene.edit_collider_of(ground).fill_cells(D::flatten_cell(IVec3::MIN), D::flatten_cell(IVec3::MAX), 0).unwrap();
    let ball = scene.add(ball_at(0.5, 3.0));
    scene.run(60);
    assert_near("height", scene.get(ball).position().y(), 0.5, 0.002);
}

fn ledges<D: Dim>() -> Shape<D> {
    empty_grid(0.5, &[CellKind::full().one_way(D::xy(0.0, 1.0)), CellKind::full()])
}

fn a_box_slides_from_a_one_way_cell_to_a_solid_one<D: Dim>() {
    for speed in [0.3, 1.0, 10.0] {
        let mut scene = Scene::<D>::new();
        let floor = add_grid(&mut scene, BodyDef::fixed(), ledges(), [ivec3(-4, -1, -2), ivec3(-1, -1, 2)]);
        scene.edit_collider_of(floor).fill_cells(cell::<D>(0, -1, -2), cell::<D>(80, -1, 2), 2).unwrap();
        let slider = BodyDef::dynamic().at(D::xy(-0.6, 0.3)).velocity(D::xy(speed, 0.0));
        let slider = scene.add(slider.collider(Collider::new(D::cube(0.6)).friction(0.0)));
        scene.run(180);
        assert_percent("velocity", scene.get(slider).velocity(), D::xy(speed, 0.0), 0.5);
    }
}

fn each_rung_of_one_way_cells_holds<D: Dim>() {
    for rung in [1.0, 1.5, 2.0] {
        let mut scene = Scene::<D>::new();
        add_grid(&mut scene, BodyDef::fixed(), ledges(), [ivec3(-2, 1, -2), ivec3(2, 3, 2)]);
        let jump = D::xy(0.0, (2.0 * GRAVITY * (rung + 0.25 + 0.5)).sqrt());
        let jumper = BodyDef::dynamic().at(D::xy(0.1, -0.1)).velocity(jump).lock_rotation();
        let jumper = scene.add(jumper.collider(D::block(0.4, 0.8, 0.4)));
        scene.run(120);
        assert_near("feet", scene.get(jumper).position().y() - 0.4, rung, 0.005);
    }
}

fn a_block_falls_into_a_hole_of_its_own_size<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let ground = add_grid(&mut scene, BodyDef::fixed(), full(1.0), [ivec3(-3, -4, -3), ivec3(3, -1, 3)]);
    let block = scene.add(BodyDef::dynamic().at(D::Vector::splat(0.5)).collider(D::cube(1.0)));
    scene.run(60);
    scene.edit_collider_of(ground).fill_cells(cell::<D>(0, -2, 0), cell::<D>(0, -1, 0), 0).unwrap();
    scene.run(120);
    assert_near("height", scene.get(block).position().y(), -1.5, 0.005);
}

fn a_given_mass_is_shared_with_loose_parts<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let bar = add_grid(&mut scene, BodyDef::dynamic().mass(10.0), full(1.0), [IVec3::ZERO, ivec3(5, 0, 0)]);
    let (id, gap) = (scene.collider_of(bar), cell::<D>(2, 0, 0));
    scene.edit_collider_of(bar).set_cell(gap, 0).unwrap();
    let loose = scene.split_loose_cells(id, gap, gap).unwrap()[0];
    assert_near("masses", vec2(scene.get(bar).mass(), scene.get(loose).mass()), vec2(6.0, 4.0), 1e-4);
}

//! The contact hook, and a collider's greatest impulse.

use tumult::dynamics::JointDef;

use super::*;

in_both!(
    a_bounce_that_the_hook_sets_is_as_true_as_a_material_s,
    a_dropped_contact_lets_a_body_through_unreported,
    the_hook_sets_friction_bounce_and_surface_velocity,
    a_mass_scale_makes_one_body_heavy_to_the_other,
    a_contact_passes_on_no_more_than_its_greatest_impulse,
    the_hook_covers_jointed_bodies,
    the_parts_of_a_collider_share_its_greatest_impulse,
    the_floor_holds_under_a_cell_that_is_dropped,
);

fn hooked_floor<D: Dim>(scene: &mut Scene<D>) -> BodyId {
    scene.fix(0.0, -0.05, Collider::new(D::block(200.0, 0.1, 200.0)).hooked())
}

fn a_dropped_contact_lets_a_body_through_unreported<D: Dim>() {
    for speed in [0.0, 200.0] {
        let mut scene = Scene::<D>::new();
        let floor = hooked_floor(&mut scene);
        let [ghost, solid] =
            [1, 0].map(|data| scene.add(ball_at(5.0 * data as f32, 1.0).velocity(D::xy(0.0, -speed)).user_data(data)));
        scene.set_contact_hook(move |contact| {
            assert_eq!(contact.own().body, floor);
            assert!(contact.set_friction(f32::NAN).is_err());
            if contact.other().body_data == 1 {
                contact.disable();
            }
        });
        scene.run(60);
        assert_percent("velocity", scene.get(ghost).velocity(), D::xy(0.0, -speed - GRAVITY), 0.01);
        assert_near("height", scene.get(ghost).position().y(), 1.0 - speed - 0.5 * GRAVITY, 0.05);
        assert_near("height", scene.get(solid).position().y(), 0.5, 0.002);
        assert_eq!(scene.contact_events(), (1, 0));
    }
}

fn the_hook_sets_friction_bounce_and_surface_velocity<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let hooked = |x: f32, y: f32, shape: Shape<D>, data| {
        BodyDef::dynamic().at(D::xy(x, y)).user_data(data).collider(Collider::new(shape).hooked())
    };
    let slider = scene.add(hooked(0.0, 0.5, D::cube(1.0), 0).velocity(D::xy(3.0, 0.0)));
    let [ball, tank] =
        [hooked(-10.0, 5.5, D::round(0.5), 1), hooked(-20.0, 0.5, D::cube(1.0), 2)].map(|def| scene.add(def));
    scene.set_contact_hook(|contact| {
        assert_near("normal", contact.normal(), D::xy(0.0, -1.0), 0.01);
        match contact.own().body_data {
            0 => contact.set_friction(0.1),
            1 => contact.set_restitution(0.8),
            _ => contact.set_surface_velocity(D::xy(2.0, 0.0)),
        }
        .unwrap()
    });
    scene.run(70);
    assert_percent("apex", scene.worst(80, |scene| scene.get(ball).position().y() - 0.5), 0.64 * 5.0, 3.0);
    assert_percent("slider", scene.get(slider).velocity().x(), 3.0 - 0.1 * GRAVITY * 2.5, 3.0);
    assert_percent("tank", scene.get(tank).velocity(), D::xy(-2.0, 0.0), 1.0);
    scene.clear_contact_hook();
    scene.run(60);
    assert_near("tank without the hook", scene.get(tank).velocity(), D::Vector::ZERO, 0.01);
}

fn a_mass_scale_makes_one_body_heavy_to_the_other<D: Dim>() {
    for (scale, speed) in [(1.0, 2.0), (3.0, 3.0), (f32::INFINITY, 4.0)] {
        let mut scene = Scene::<D>::weightless();
        let bully = BodyDef::dynamic().at(D::xy(-2.0, 0.0)).velocity(D::xy(4.0, 0.0));
        let bodies =
            [bully.collider(Collider::new(D::round(0.5)).hooked()), ball_at(0.0, 0.0)].map(|def| scene.add(def));
        scene.set_contact_hook(move |contact| contact.set_mass_scales(scale, 1.0).unwrap());
        scene.run(60);
        bodies.into_iter().for_each(|body| assert_percent("speed", scene.get(body).velocity().x(), speed, 1.0));
    }
}

fn a_contact_passes_on_no_more_than_its_greatest_impulse<D: Dim>() {
    for speed in [3.0, 20.0, 300.0] {
        let mut scene = Scene::<D>::weightless();
        let pane = scene.fix(0.0, 0.0, Collider::new(D::block(0.02, 4.0, 4.0)).max_impulse(10.0));
        let ball = scene.add(ball_at(-6.0, 0.0).mass(10.0).velocity(D::xy(speed, 0.0)));
        let hit = |event: &Event<D>| if let Event::Hit { impulse, .. } = *event { Some(impulse) } else { None };
        while !scene.log.iter().any(|event| hit(event).is_some()) {
            assert!(scene.steps() < 200);
            scene.tick();
        }
        assert_percent("impulse", scene.log.iter().find_map(hit).unwrap(), 10.0, 0.1);
        scene.remove_body(pane).unwrap();
        scene.run(5);
        assert_near("velocity", scene.get(ball).velocity(), D::xy(speed - 1.0, 0.0), 0.002);
    }

    let mut scene = Scene::<D>::new();
    let ice = scene.fix(0.0, -0.05, Collider::new(D::block(20.0, 0.1, 20.0)).max_impulse(50.0 * GRAVITY * DT));
    let [light, heavy] = [45.0, 100.0].map(|mass| scene.add(box_at(0.05 * mass, 0.5).mass(mass)));
    scene.run(12);
    assert_near("light", scene.get(light).position().y(), 0.5, 0.003);
    assert_percent("heavy", scene.get(heavy).velocity().y(), -0.5 * GRAVITY * 0.2, 3.0);
    scene.edit_collider_of(ice).set_max_impulse(f32::INFINITY).unwrap();
    scene.run(60);
    assert_near("heavy, once the ice holds", scene.get(heavy).position().y(), 0.5, 0.003);
}

fn the_hook_covers_jointed_bodies<D: Dim>() {
    for (is_dropped, height) in [(false, 0.5), (true, 2.0 - 0.5 * GRAVITY * 4.0)] {
        let mut scene = Scene::<D>::new();
        hooked_floor(&mut scene);
        let [a, b] = [0.0, 1.0].map(|x| scene.add(box_at(x, 2.0)));
        scene.add_joint(JointDef::weld(a, b, D::xy(0.5, 2.0))).unwrap();
        scene.set_contact_hook(move |contact| {
            if is_dropped {
                contact.disable()
            }
        });
        scene.run(120);
        assert_near("height", scene.get(b).position().y(), height, if is_dropped { 0.1 } else { 0.003 });
    }
}

fn the_parts_of_a_collider_share_its_greatest_impulse<D: Dim>() {
    let quarters = (0..4).map(|part| (Pose::at(D::xy(0.1 * part as f32 - 0.15, -0.025)), D::block(0.1, 0.05, 1.0)));
    let panes =
        [empty_grid(0.05, &[CellKind::full()]), Shape::compound(quarters), D::surfaces(&[0.0; 21], 1.0).remove(0).1];
    for (pane, speed) in panes.iter().flat_map(|pane| [(pane, 20.0), (pane, 200.0)]) {
        let mut scene = Scene::<D>::weightless();
        let pane = scene.fix(0.0, 0.0, Collider::new(pane.clone()).max_impulse(40.0));
        scene.edit_collider_of(pane).fill_cells(cell::<D>(-9, -1, -9), cell::<D>(9, -1, 9), 1).ok();
        let stone = BodyDef::dynamic().at(D::xy(0.0, 0.2)).velocity(D::xy(0.0, -speed)).mass(10.0);
        let stone = scene.add(stone.collider(D::cube(0.2)));
        scene.tick();
        assert_percent("loss of speed", speed + scene.get(stone).velocity().y(), 4.0, 1.0);
    }
}

fn the_floor_holds_under_a_cell_that_is_dropped<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let grid = Collider::new(empty_grid(1.0, &[CellKind::full(), CellKind::full().user_data(7)])).hooked();
    let floor = add_grid(&mut scene, BodyDef::fixed(), grid, [ivec3(-2, -1, -2), ivec3(12, -1, 2)]);
    scene.edit_collider_of(floor).fill_cells(cell::<D>(3, 0, -2), cell::<D>(4, 0, 2), 2).unwrap();
    scene.set_contact_hook(|contact| {
        if contact.part().user_data == 7 {
            contact.disable()
        }
    });
    let slider = BodyDef::dynamic().at(D::xy(0.0, 0.3)).velocity(D::xy(3.0, 0.0));
    let slider = scene.add(slider.collider(Collider::new(D::cube(0.6)).friction(0.0)));
    scene.run(180);
    assert_near("place", scene.get(slider).position(), D::xy(9.0, 0.3), 0.02);
}

fn a_bounce_that_the_hook_sets_is_as_true_as_a_material_s<D: Dim>() {
    for aside in [0.0, 0.1, 0.2, 0.45] {
        let mut scene = Scene::<D>::new();
        let floor = Collider::new(empty_grid::<D>(1.0, &[CellKind::full()])).hooked();
        let floor = scene.add(BodyDef::fixed().collider(floor));
        scene.edit_collider_of(floor).fill_cells(cell::<D>(-4, -1, -4), cell::<D>(4, -1, 4), 1).unwrap();
        scene.set_contact_hook(|contact| contact.set_restitution(0.8).unwrap());
        let body = scene.add(BodyDef::dynamic().at(D::vector(vec3(aside, 3.25, 0.1))).collider(D::cube(0.5)));
        scene.run(55);
        assert_percent("height", scene.worst(55, |scene| scene.get(body).position().y() - 0.25), 0.64 * 3.0, 2.0);
        assert_near("way aside", scene.get(body).position().x(), aside, 0.02);
    }
}

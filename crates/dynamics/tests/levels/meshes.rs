//! Meshes that move, enclose, are decomposed or are scaled.

use std::f32::consts::TAU;

use tumult::glam::Vec2;

use super::*;

in_both!(inside_mesh_sensor, an_open_surface_lands_on_a_surface, parts_of_a_surface_have_their_own_materials);

type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

/// What a closed profile of radii and heights sweeps out about Y.
fn lathe(profile: &[Vec2], sides: u32) -> Mesh {
    let count = profile.len() as u32;
    let spokes = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32));
    let vertices =
        spokes.flat_map(|spoke| profile.iter().map(move |at| vec3(at.x * spoke.x, at.y, at.x * spoke.y))).collect();
    let index = |side: u32, step: u32| side % sides * count + step % count;
    let quad =
        |(side, step)| [index(side, step), index(side, step + 1), index(side + 1, step + 1), index(side + 1, step)];
    let quads = (0..sides).flat_map(|side| (0..count).map(move |step| (side, step))).map(quad);
    (vertices, quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

pub(super) fn torus() -> Mesh {
    lathe(&Vec::from_iter((0..12).map(|step| vec2(1.0, 0.0) + 0.3 * Vec2::from_angle(TAU * step as f32 / 12.0))), 24)
}

fn cup() -> Mesh {
    lathe(&[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0), (0.44, 1.0), (0.44, 0.06), (0.0, 0.06)].map(Vec2::from), 24)
}

fn cube(size: f32) -> Mesh {
    let corner = |index: u32| (vec3((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2) as f32) - 0.5) * size;
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    ((0..8).map(corner).collect(), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// A closed mesh or chain in the form of a cube.
fn hollow_cube<D: Dim>(size: f32) -> Shape<D> {
    let (corners, triangles) = cube(size);
    let points = |order: &[usize]| Vec::from_iter(order.iter().map(|&index| D::vector(corners[index])));
    match D::DIMENSIONS {
        2 => Shape::from_desc(ShapeDesc::Chain(&points(&[0, 1, 3, 2, 0]))),
        _ => Shape::from_desc(ShapeDesc::Mesh { vertices: &points(&[0, 1, 2, 3, 4, 5, 6, 7]), triangles: &triangles }),
    }
}

#[test]
fn mesh_on_mesh() {
    for (name, ground) in D3::surfaces(&[0.0; 21], 20.0) {
        for ((vertices, triangles), height) in [(cube(1.0), 0.5), (torus(), 0.3)] {
            for (speed, tilt) in [(0.0, 0.1), (60.0, 0.0)] {
                let mut scene = Scene::<D3>::sleepy();
                scene.fix(0.0, 0.0, ground.clone());
                let body =
                    BodyDef::dynamic().at(vec3(0.2, 3.0, 0.1)).velocity(Vec3::NEG_Y * speed).rotation(D3::turned(tilt));
                let body = scene.add(body.collider(Shape::mesh(vertices.clone(), triangles.clone())));
                scene.run(300);
                assert_near(name, scene.get(body).position().y, height, 0.01);
                assert!(!scene.get(body).is_awake());
            }
        }
    }
}

#[test]
fn mesh_on_mesh_in_the_plane() {
    let mut scene = Scene::<D2>::sleepy();
    scene.fix(0.0, 0.0, D2::surfaces(&[0.0; 21], 20.0).remove(0).1);
    let bodies =
        [1.0, 3.0].map(|y| scene.add(BodyDef::dynamic().at(vec2(0.0, y)).collider(hollow_cube(2.0 - 0.5 * y))));
    scene.run(200);
    assert_near("heights", Vec2::from(bodies.map(|body| scene.get(body).position().y)), vec2(0.75, 1.75), 0.01);
}

fn an_open_surface_lands_on_a_surface<D: Dim>() {
    for (name, tray) in D::surfaces(&[0.3, 0.0, 0.0, 0.3], 2.0) {
        let mut scene = Scene::<D>::sleepy();
        scene.fix(0.0, 0.0, D::surfaces(&[0.0; 11], 20.0).remove(0).1);
        let body = scene.add(BodyDef::dynamic().at(D::xy(0.1, 2.0)).collider(tray));
        scene.run(240);
        assert_near(name, scene.get(body).position().y(), 0.0, 0.02);
    }
}

fn inside_mesh_sensor<D: Dim>() {
    for scale in [1.0, -1.0] {
        let mut scene = Scene::<D>::weightless();
        let sensor =
            scene.fix(0.0, 0.0, Collider::new(hollow_cube(4.0).scaled(D::vector(vec3(scale, 1.0, 1.0)))).sensor());
        scene.add(ball_at(-4.0, 0.2).velocity(D::xy(4.0, 0.0)));
        scene.run(70);
        assert_eq!(scene.sensor_events(), (1, 0));
        assert!(scene.edit_collider_of(sensor).contains_point(D::xy(1.0, 1.0)).unwrap());
        scene.run(50);
        assert_eq!(scene.sensor_events(), (1, 1));
    }
}

#[test]
fn a_decomposition_has_the_volume_and_the_hollows_of_its_mesh() {
    for ((vertices, triangles), lowest) in [(torus(), None), (cup(), Some(0.06)), (cube(1.0), Some(0.5))] {
        let mut scene = Scene::<D3>::new();
        let shape = Shape::convex_decomposition(vertices.clone(), triangles.clone());
        let hulls = Shape::compound([(Pose::IDENTITY, shape.clone())]);
        let bodies = [shape.clone(), hulls, Shape::mesh(vertices, triangles)]
            .map(|shape| scene.add(BodyDef::dynamic().collider(shape).disabled()));
        let [solid, hulls, mesh] = bodies.map(|body| scene.get(body).mass());
        println!("{} hulls have {} of the volume", shape.part_count(), hulls / mesh);
        assert_eq!(solid, mesh);
        assert_percent("volume of the hulls", hulls, mesh, 10.0);

        scene.fix(0.0, 0.0, shape);
        let ball = scene.add(BodyDef::dynamic().at(vec3(0.02, 2.0, 0.0)).collider(Shape::sphere(0.3)));
        scene.run(120);
        match lowest {
            Some(lowest) => assert_near("height", scene.get(ball).position().y, lowest + 0.3, 0.03),
            None => assert_under("height", scene.get(ball).position().y, -10.0),
        }
    }
}

#[test]
fn a_decomposition_is_as_close_however_its_mesh_is_turned() {
    let mut random = Random(3);
    let bowl = lathe(
        &[(0.0, 0.0), (0.4, 0.0), (0.8, 0.2), (1.0, 0.5), (0.95, 0.5), (0.76, 0.24), (0.4, 0.05), (0.0, 0.05)]
            .map(Vec2::from),
        24,
    );
    for (vertices, triangles) in [torus(), cup(), bowl] {
        for turn in (0..6u8).map(|trial| Quat::from_scaled_axis(random.vector::<Vec3>(0.4) * f32::from(trial))) {
            let shape = Shape::convex_decomposition(vertices.iter().map(|&vertex| turn * vertex), triangles.clone());
            let mut scene = Scene::<D3>::new();
            let bodies =
                [Shape::compound(shape.pieces()), shape].map(|shape| scene.add(BodyDef::dynamic().collider(shape)));
            assert_percent("volume of the hulls", scene.get(bodies[0]).mass(), scene.get(bodies[1]).mass(), 10.0);
        }
    }
}

#[test]
fn an_open_mesh_is_not_decomposed() {
    let (vertices, triangles) = cube(1.0);
    assert_refused(Shape::convex_decomposition(vertices, triangles[1..].to_vec()).check(), "it is open");
}

#[test]
fn a_scaled_mesh_is_the_mesh_of_its_scaled_vertices() {
    let ((vertices, triangles), scale, mut random) = (torus(), vec3(2.0, -0.5, 1.5), Random(2));
    let (shape, mut scene) = (Shape::mesh(vertices.clone(), triangles.clone()), Scene::<D3>::weightless());
    let copied = Shape::mesh(vertices.iter().map(|&vertex| vertex * scale), triangles);
    assert!(shape.scaled(scale).unscaled().unwrap().0.is_same(&shape));
    let bodies = [shape.scaled(scale), copied]
        .map(|shape| scene.add(BodyDef::dynamic().angular_velocity(Vec3::ONE).collider(shape)));
    assert_percent(
        "angular momentum",
        scene.get(bodies[0]).angular_momentum(),
        scene.get(bodies[1]).angular_momentum(),
        0.01,
    );
    let mut hits = 0;
    for _ in 0..200 {
        let ray = Ray::segment(random.vector(4.0), random.vector(2.0));
        let [a, b] = bodies.map(|body| {
            scene
                .cast_ray(ray, QueryFilter::default().without_body(body))
                .unwrap()
                .map(|hit| (hit.triangle, hit.distance))
        });
        assert_eq!(a, b);
        hits += usize::from(a.is_some());
    }
    assert!(hits > 20);
}

fn parts_of_a_surface_have_their_own_materials<D: Dim>() {
    for (name, ground) in D::surfaces(&[0.0; 21], 20.0) {
        let mut scene = Scene::<D>::new();
        let floor = scene.fix(0.0, 0.0, ground.clone());
        let mut indices = vec![0; ground.part_count()];
        for [x, z] in (0..6400)
            .map(|index| [index % 80, index / 80].map(|step| 0.25 * step as f32 - 9.9))
            .filter(|at| at[0] > 0.0)
        {
            indices[scene.edit_collider_of(floor).part_at(D::vector(vec3(x, 0.0, z + 0.07))).unwrap().unwrap().index
                as usize] = 1;
        }
        scene.remove_body(floor).unwrap();
        let palette = [(Material::new(1.0, 0.0, 0.0), 5), (Material::new(1.0, 0.5, 0.0), 6)];
        assert_refused(Collider::new(ground.clone()).part_materials(palette, [0]).check(), "1 indices are given");
        scene.fix(0.0, 0.0, Collider::new(ground).part_materials(palette, indices));
        let slider = scene
            .add(BodyDef::dynamic().at(D::xy(-5.0, 0.1)).velocity(D::xy(6.0, 0.0)).collider(D::block(0.4, 0.2, 0.4)));
        scene.run(180);
        assert_near(name, scene.get(slider).position().x(), 36.0 / GRAVITY, 0.25);
        assert_eq!([-3.3, 7.3].map(|x| ray_down(&scene, x, 1.0).unwrap().part.user_data), [5, 6]);
        assert_eq!(scene.get(slider).contacts().next().unwrap().other_part.user_data, 6);
    }
}

#[test]
fn a_mirrored_part_is_solid_and_a_cavity_is_not() {
    for (size, x, volume) in
        [(0.8, 2.0, 1.512), (0.2, 0.7, 1.008), (0.2, 0.55, 1.008), (0.5, 0.0, 0.875), (1.0, 3.0, 2.0)]
    {
        let ((mut vertices, mut triangles), (more, faces)) = (cube(1.0), cube(size));
        vertices.extend(more.iter().map(|&vertex| vertex + Vec3::X * x));
        triangles.extend(faces.iter().map(|&[a, b, c]| [a + 8, c + 8, b + 8]));
        for shape in
            [Shape::mesh(vertices.clone(), triangles.clone()), Shape::convex_decomposition(vertices, triangles)]
        {
            let mut scene = Scene::<D3>::new();
            let body = scene.add(BodyDef::dynamic().collider(shape));
            assert_percent("mass", scene.get(body).mass(), 1000.0 * volume, 0.01);
        }
    }
}

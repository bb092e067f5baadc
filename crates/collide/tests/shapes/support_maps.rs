//! Shapes that the engine has no code for, given only as support maps. `manifolds.rs` collides them with all others.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use tumult::d3::prelude::*;
use tumult_collide::ShapeDesc;
use tumult_collide::mass::{MassData, ShapeProperties};
use tumult_collide::shape::{PieceIndex, ShapeData, SupportMap, shape_data, support_map_shape};
use tumult_math::{D3, Figure, Inertia, Sym3};

use crate::random::Random;

/// A cone on the plane y = 0, with its tip up.
#[derive(Debug)]
struct Cone {
    height: f32,
    radius: f32,
}

impl Cone {
    fn rim(&self, direction: Vec3) -> Vec3 {
        direction.with_y(0.0).normalize_or(Vec3::X) * self.radius
    }
}

impl SupportMap for Cone {
    fn support(&self, direction: Vec3) -> Vec3 {
        let (tip, rim) = (Vec3::Y * self.height, self.rim(direction));
        if tip.dot(direction) > rim.dot(direction) { tip } else { rim }
    }

    fn support_face(&self, direction: Vec3, corner: &mut dyn FnMut(Vec3)) -> Option<Vec3> {
        let rim = self.rim(direction);
        let side = (rim * (self.height / self.radius)).with_y(self.radius).normalize();
        if side.dot(direction) > -direction.y {
            corner(rim);
            corner(Vec3::Y * self.height);
            return None;
        }
        (0..8).for_each(|step| corner(Quat::from_rotation_y(-TAU * step as f32 / 8.0) * rim));
        Some(Vec3::NEG_Y)
    }

    fn properties(&self) -> ShapeProperties<D3> {
        let Self { height: h, radius: r } = *self;
        let across = 0.15 * r * r + 0.0375 * h * h;
        let unit_inertia = Sym3::from_diagonal(vec3(across, 0.3 * r * r, across));
        ShapeProperties {
            mass_data: MassData { mass: PI * r * r * h / 3.0, center: Vec3::Y * 0.25 * h, unit_inertia },
            inner_radius: (0.25 * h).min(0.75 * h * r / h.hypot(r)),
        }
    }

    fn desc(&self) -> ShapeDesc<'_, D3> {
        unimplemented!("these tests save nothing")
    }
}

/// All within a radius of a box of this half size.
#[derive(Debug)]
struct RoundedBox(Vec3, f32);

impl SupportMap for RoundedBox {
    fn support(&self, direction: Vec3) -> Vec3 {
        self.0.copysign(direction)
    }

    fn radius(&self) -> f32 {
        self.1
    }

    fn support_face(&self, direction: Vec3, corner: &mut dyn FnMut(Vec3)) -> Option<Vec3> {
        let axis = direction.abs().max_position();
        let (normal, u) = (Vec3::AXES[axis] * direction[axis].signum(), Vec3::AXES[(axis + 1) % 3]);
        let v = normal.cross(u);
        for offset in [u + v, v - u, -u - v, u - v] {
            corner((normal + offset) * self.0);
        }
        Some(normal)
    }

    /// Roughly: as if its corners were sharp.
    fn properties(&self) -> ShapeProperties<D3> {
        let half = self.0 + self.1;
        let unit_inertia = Sym3::from_diagonal(Sym3::of_point(half).diagonal / 3.0);
        ShapeProperties::centered(8.0 * half.element_product(), unit_inertia, half.min_element())
    }

    fn desc(&self) -> ShapeDesc<'_, D3> {
        unimplemented!("these tests save nothing")
    }
}

pub(crate) fn cone(height: f32, radius: f32) -> Shape {
    support_map_shape(Cone { height, radius })
}

pub(crate) fn rounded_box(half: Vec3, radius: f32) -> Shape {
    support_map_shape(RoundedBox(half, radius))
}

#[test]
fn a_ray_crosses_a_support_map_where_it_crosses_the_same_capsule() {
    let mut random = Random(4);
    for size in [0.01, 1.0, 100.0] {
        let shapes = [rounded_box(Vec3::Y * size, 0.5 * size), Shape::capsule(2.0 * size, 0.5 * size)];
        let mut hits = 0;
        for _ in 0..1000 {
            let origin: Vec3 = random.vector(5.0 * size);
            let direction = (random.vector::<Vec3>(size) - origin).normalize();
            let [found, exact] = shapes
                .each_ref()
                .map(|shape| shape_data(shape).unwrap().ray_interval(PieceIndex::default(), origin, direction));
            let Some(exact) = exact else {
                assert!(found.is_none_or(|found| found.exit.distance - found.entry.distance < 0.1 * size));
                continue;
            };
            // A line that only grazes may go either way.
            if exact.exit.distance - exact.entry.distance > 0.3 * size {
                let found = found.expect("a hit");
                for (found, exact) in [(found.entry, exact.entry), (found.exit, exact.exit)] {
                    assert!((found.distance - exact.distance).abs() < 2e-3 * size, "{found:?} for {exact:?}");
                    assert!(found.normal.dot(exact.normal) > 0.99, "{found:?} for {exact:?}");
                }
                hits += 1;
            }
        }
        assert!(hits > 300);
    }
}

#[test]
fn a_ray_through_a_cone_crosses_its_surface() {
    let (shape, mut random) = (cone(1.0, 1.0), Random(5));
    for _ in 0..1000 {
        let (inside, direction) = (Vec3::Y * 0.3 + random.vector::<Vec3>(0.2), random.unit::<Vec3>());
        let found = shape_data(&shape).unwrap().ray_interval(PieceIndex::default(), inside, direction).unwrap();
        assert!(found.entry.distance < 0.0 && found.exit.distance > 0.0);
        for point in [found.entry, found.exit].map(|crossing| inside + direction * crossing.distance) {
            let height = (-point.y).max((point.with_y(0.0).length() + point.y - 1.0) / 2f32.sqrt());
            assert!(height.abs() < 2e-3, "{point} is {height} off");
        }
    }
}

#[test]
fn a_support_map_is_drawn_and_scaled_as_a_hull() {
    let volume = |shape: &Shape| shape_data(shape).unwrap().properties().volume();
    let cone = cone(2.0, 0.5);
    let Figure::Mesh { vertices, triangles } = shape_data(&cone).unwrap().figure() else { panic!("not a mesh") };
    assert!((volume(&Shape::mesh(vertices.to_vec(), triangles.to_vec())) / volume(&cone) - 1.0).abs() < 0.02);
    assert!((volume(&cone.scaled(vec3(1.0, 2.0, 3.0))) / volume(&cone) - 6.0).abs() < 0.12);
}

#[test]
fn support_maps_rest_on_a_box_and_on_a_mesh() -> Result<(), Error> {
    let floors =
        [Collider::cuboid(20.0, 1.0, 20.0).at(Vec3::Y * -0.5), Collider::height_field([0.0; 81], 9, vec2(20.0, 20.0))];
    for floor in floors {
        let mut world = World::new(WorldDef::default())?;
        world.add_body(BodyDef::fixed().collider(floor))?;
        let mut drop = |shape: Shape, x: f32, angle: f32| {
            let def = BodyDef::dynamic().at(vec3(x, 1.0, 0.3)).rotation(Quat::from_rotation_z(angle));
            world.add_body(def.collider(Collider::new(shape).rolling_resistance(0.1)))
        };
        // On its side, a cone's centre is as high as it is far from that side.
        let resting = [
            (drop(cone(1.0, 0.5), -4.0, 0.1)?, 0.25),
            (drop(cone(1.0, 0.3), 0.0, FRAC_PI_2)?, 0.75 * 0.3 / 1f32.hypot(0.3)),
            (drop(rounded_box(Vec3::splat(0.3), 0.1), 4.0, 0.2)?, 0.4),
        ];
        for _ in 0..300 {
            world.step(1.0 / 60.0)?;
        }
        for (id, height) in resting {
            let body = world.body(id)?;
            assert!((body.center_of_mass().y - height).abs() < 0.005, "{} for {height}", body.center_of_mass());
            assert!(body.velocity().y.abs() < 0.01);
        }
    }
    Ok(())
}

#[test]
fn queries_see_a_support_map_and_can_cast_one() -> Result<(), Error> {
    let mut world = World::new(WorldDef::default())?;
    world.add_body(BodyDef::fixed().collider(Collider::new(cone(1.0, 1.0))))?;
    let (all, slope) = (QueryFilter::default(), vec3(1.0, 1.0, 0.0).normalize());

    let hit = world.cast_ray(Ray::new(vec3(0.5, 5.0, 0.0), Vec3::NEG_Y), all)?.unwrap();
    assert!((hit.distance - 4.5).abs() < 1e-3 && hit.normal.dot(slope) > 0.999, "{hit:?}");
    let closest = world.closest_point(vec3(1.0, 1.0, 0.0), 10.0, all)?.unwrap();
    assert!(closest.point.abs_diff_eq(vec3(0.5, 0.5, 0.0), 5e-3), "{closest:?}");
    assert_eq!(world.overlap_point(vec3(0.4, 0.5, 0.0), all)?.len(), 1);
    assert!(world.overlap_point(vec3(0.6, 0.5, 0.0), all)?.is_empty());
    let path = Ray::new(Vec3::Y * 5.0, Vec3::NEG_Y);
    let hit = world.cast_shape(&rounded_box(Vec3::splat(0.4), 0.1), Quat::IDENTITY, path, all)?.unwrap();
    assert!((hit.distance - 3.5).abs() < 1e-3, "{hit:?}");
    Ok(())
}

#[test]
fn particles_see_a_support_map_as_planes() {
    use tumult_collide::shape::ConvexPiece;

    let shape = rounded_box(vec3(0.3, 0.2, 0.1), 0.1);
    let (piece, mut planes) = (shape_data(&shape).unwrap().piece(PieceIndex::default()), 0);
    piece.primitive(|[x, y, z, offset]| {
        let exact = piece.support(vec3(x, y, z)).dot(vec3(x, y, z)) + piece.radius();
        assert!((offset - exact).abs() < 0.003, "{offset} for {exact}");
        planes += 1;
    });
    assert!(planes > 26 && piece.with_corners(|corners| !corners.is_empty()));
}

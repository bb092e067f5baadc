//! Rays, shape casts, overlaps and the outline.

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn casts_give_entity_point_normal_and_distance() {
    let mut game = Game::new();
    let [near_wall, far_wall] = [5.0, 10.0].map(|x| game.spawn((at(x, 0.0, 0.0), Collider::cuboid(2.0, 4.0, 4.0))));
    let mist = game.spawn((at(2.0, 0.0, 0.0), Collider::sphere(1.0).sensor()));
    game.edit::<Collider>(far_wall).filter = Filter::new(2, u64::MAX);
    game.run(1);
    game.once(move |query: SpatialQuery| {
        let (ray, all) = (Ray::new(Vec3::ZERO, Vec3::X), SpatialFilter::default());
        let hit = query.cast_ray(ray, &all).unwrap().unwrap();
        assert_eq!((hit.entity, hit.point, hit.normal, hit.distance), (near_wall, Vec3::X * 4.0, Vec3::NEG_X, 4.0));

        let seen = |filter| query.cast_ray_all(ray, &filter).unwrap().iter().map(|hit| hit.entity).collect::<Vec<_>>();
        assert_eq!(seen(all.clone().with_sensors()), [mist, near_wall, far_wall]);
        assert_eq!(seen(all.clone().without(near_wall)), [far_wall]);
        assert_eq!(seen(Filter::new(1, 2).into()), [far_wall]);
        assert_eq!(query.cast_ray(ray.max_length(3.0), &all), Ok(None));
        assert!(query.cast_ray(Ray::new(Vec3::ZERO, Vec3::ZERO), &all).is_err());

        let hit = query.cast_shape(&Shape::sphere(0.5), Quat::IDENTITY, ray, &all).unwrap().unwrap();
        assert_eq!(hit.entity, near_wall);
        about(hit.distance, 3.5, 1e-3);
        near(hit.point + hit.normal, Vec3::X * 3.0, 1e-3);
        assert_eq!(query.overlap_shape(&Shape::sphere(2.0), Pose::at(Vec3::X * 7.5), &all).unwrap().len(), 2);
    });

    // No tick has passed.
    game.entity(near_wall).despawn();
    assert_eq!(game.probe(Vec3::ZERO, Vec3::X).unwrap().entity, far_wall);
}

fn outline(collider: Collider) -> Vec<(Vec3, Vec3)> {
    let mut game = Game::new();
    game.spawn((at(1.0, 2.0, 3.0), collider));
    game.run(1);
    let (mut lines, center) = (Vec::new(), vec3(1.0, 2.0, 3.0));
    game.physics().outline(default(), 1.0, |from, to, _| lines.push((from - center, to - center)));
    lines
}

#[test]
fn the_outline_lies_on_each_shape() {
    let length = |lines: &[(Vec3, Vec3)]| lines.iter().map(|(from, to)| from.distance(*to)).sum::<f32>();
    let cuboid = outline(Collider::cuboid(2.0, 4.0, 6.0));
    assert!(cuboid.iter().all(|line| line.0.abs() == vec3(1.0, 2.0, 3.0)));
    assert_eq!((cuboid.len(), length(&cuboid)), (12, 48.0));

    let capsule = outline(Collider::capsule(2.0, 0.5));
    capsule.iter().for_each(|line| about(line.0.distance(Vec3::Y * line.0.y.clamp(-1.0, 1.0)), 0.5, 1e-4));
    // Four circles and four sides; three circles; two circles and four sides.
    let circle = std::f32::consts::PI;
    about(length(&capsule), 4.0 * circle + 8.0, 0.05);
    about(length(&outline(Collider::sphere(0.5))), 3.0 * circle, 0.05);
    about(length(&outline(Collider::cylinder(2.0, 0.5))), 2.0 * circle + 8.0, 0.05);
}

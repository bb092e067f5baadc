//! Submerged volumes among round zones that overlap, against the volume of a lens.

use tumult_collide::Shape;
use tumult_collide::buoyancy::submerged_fraction;
use tumult_collide::shape::shape_data;
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3};

#[test]
fn round_zones_that_overlap_take_their_lenses_from_a_ball() {
    let (pool, ball) = (Shape::sphere(5.0), Shape::sphere(1.0));
    let [pool, ball] = [&pool, &ball].map(|shape| shape_data(shape).unwrap());
    // Two unit balls whose centres are 1 apart share 5/16 of their volume. A zone that is there again takes no more.
    for (sides, lenses) in [(&[1.0][..], 1.0), (&[1.0, -1.0], 2.0), (&[1.0, -1.0, 1.0, -1.0, 1.0, -1.0], 2.0)] {
        let others = sides.iter().map(|&side| (ball, Pose3::at(Vec3::X * side)));
        let (share, _) = submerged_fraction::<D3>((pool, None), others, ball, &Pose3::IDENTITY).unwrap();
        assert!((share - (1.0 - lenses * 5.0 / 16.0)).abs() < 0.03, "{share} is left by {sides:?}");
    }
}

//! Contacts at any size, speed and step length.

mod fast;
mod impacts;
mod resting;
mod tabletop;
mod tracks;

use tumult_testkit::*;

fn elastic<D: Dim>(shape: Shape<D>) -> Collider<D> {
    Collider::new(shape).friction(0.0).restitution(1.0)
}

fn fastest<D: Dim>(scene: &Scene<D>) -> f32 {
    scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// The cells of a cube of this many a side, about the origin. In 2D, those of a square.
fn lattice<D: Dim>(side: i32) -> impl Iterator<Item = D::Vector> {
    let cell =
        move |index: i32| vec3((index % side) as f32, (index / side % side) as f32, (index / side / side) as f32);
    (0..side.pow(D::DIMENSIONS as u32)).map(move |index| D::vector(cell(index) - 0.5 * (side - 1) as f32))
}

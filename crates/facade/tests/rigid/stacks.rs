//! Tall stacks.

use crate::support::*;

/// Each contact is a spring, so a tower sinks. It must not also buckle.
fn a_tower_of_fifty_stands<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let boxes: Vec<BodyId> = (0..50).map(|row| scene.add(box_at(0.01 * (row % 2) as f32, 0.5 + row as f32))).collect();
    let lean = scene.worst(1200, |scene| scene.get(boxes[49]).position().x().abs());
    assert_under("lean of the top box", lean, 0.5);
    assert_under("speed of the top box", scene.get(boxes[49]).velocity().length(), 0.05);
}

in_both!(a_tower_of_fifty_stands);

//! The tree, against a list of its boxes.

use std::collections::BTreeMap;

use tumult_collide::bvh::{BoxDistance, BuildMemory, Bvh, FromPoint};
use tumult_collide::query::SlabRay;
use tumult_math::{Aabb, D2, D3, Space, Vector};

use crate::random::Random;

fn any_box<S: Space>(random: &mut Random) -> Aabb<S> {
    // Some are huge, some are points, and some lie on each other.
    let size = S::Vector::splat([0.0, 0.5, 2.0, 2.0, 2.0, 30.0][random.below(6)]);
    Aabb::from_center_size(if random.below(8) == 0 { S::Vector::ZERO } else { random.vector(20.0) }, size)
}

fn agrees<S: Space>(tree: &Bvh<S>, boxes: &BTreeMap<u32, Aabb<S>>, random: &mut Random) {
    assert_eq!(tree.count(), boxes.len());
    let (bounds, mut found) = (any_box::<S>(random), Vec::new());
    tree.query(&bounds, |leaf| found.push(leaf));
    found.sort_unstable();
    assert!(found.iter().eq(boxes.iter().filter(|(_, other)| other.overlaps(&bounds)).map(|(leaf, _)| leaf)));
    finds_nearest(tree, boxes, &FromPoint::<S>(random.vector(30.0)));
    let direction = if random.below(2) == 0 { S::Vector::axis(1) } else { random.unit() };
    finds_nearest(tree, boxes, &SlabRay::<S>::new(random.vector(30.0), direction, S::Vector::splat(0.3)));
}

fn finds_nearest<S: Space>(tree: &Bvh<S>, boxes: &BTreeMap<u32, Aabb<S>>, from: &impl BoxDistance<S>) {
    let nearest = tree.search(25.0, from, |leaf, limit| from.distance_to(&boxes[&leaf]).min(limit));
    assert_eq!(nearest, boxes.values().map(|bounds| from.distance_to(bounds)).fold(25.0, f32::min));
}

fn edits_keep_it_right<S: Space>() {
    let mut random = Random(1);
    for count in [0, 1, 2, 5, 17, 400] {
        let mut boxes: BTreeMap<u32, Aabb<S>> = (0..count).map(|leaf| (2 * leaf, any_box(&mut random))).collect();
        let mut tree = Bvh::build(boxes.clone().into_iter());
        for round in 0..3000 {
            agrees(&tree, &boxes, &mut random);
            let (leaf, bounds) = (random.below(2 * count as usize + 3) as u32, any_box(&mut random));
            assert_eq!(tree.leaf(leaf), boxes.get(&leaf).copied());
            if round % 700 == 699 {
                tree.rebuild(&mut BuildMemory::default());
            } else if round / 1000 == 1 || random.below(4) == 0 {
                tree.remove(leaf);
                boxes.remove(&leaf);
            } else if boxes.insert(leaf, bounds).is_some() && random.below(2) == 0 {
                tree.update_without_refit(leaf, &bounds);
                tree.refit();
            } else {
                tree.insert(leaf, &bounds);
            }
        }
    }
}

#[test]
fn a_query_that_meets_thousands_visits_each_once() {
    let mut random = Random(2);
    let boxes: BTreeMap<u32, Aabb<D3>> = (0..20_000).map(|leaf| (leaf, any_box(&mut random))).collect();
    let tree = Bvh::build(boxes.clone().into_iter());
    (0..30).for_each(|_| agrees(&tree, &boxes, &mut random));
}

#[test]
fn any_edits_leave_a_tree_that_finds_what_brute_force_does() {
    edits_keep_it_right::<D2>();
    edits_keep_it_right::<D3>();
}

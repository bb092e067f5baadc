//! Sorts scraps into the groups that become bodies.
//!
//! Those of one cell that touch are a group. One that is dust, or that no cut has touched, then joins the nearest other.

use tumult_collide::Geometry;
use tumult_collide::query::gap_between;
use tumult_collide::shape::shape_data;
use tumult_collide::tolerances::Tolerances;

use crate::scraps::Scrap;

/// A piece is also dust if it is thinner than this share of the least size, and of the thickest scrap.
const THINNEST: f32 = 0.1;

/// The scraps of each body to be. Those that are to stay on the body, if there are any, are one group.
pub(crate) fn group<S: Geometry>(mut scraps: Vec<Scrap<S>>, least: f32) -> Vec<Vec<Scrap<S>>> {
    let (tolerances, mut groups) = (Tolerances::new(least / crate::LEAST_SIZE), Vec::<Vec<Scrap<S>>>::new());
    let distance = |a: &Scrap<S>, b: &Scrap<S>| {
        let shapes = shape_data(&a.shape.1).ok().zip(shape_data(&b.shape.1).ok());
        let gap = shapes.and_then(|(first, second)| {
            gap_between::<S>(first, second, &b.shape.0.relative_to(&a.shape.0), &tolerances)
        });
        gap.map_or(f32::MAX, |gap| gap.distance)
    };
    let thickest = scraps.iter().map(|scrap| scrap.inner_radius).fold(0.0, f32::max);
    let near = THINNEST * least.min(thickest);
    let touch = |a: &Scrap<S>, b: &Scrap<S>| a.bounds.grown(near).overlaps(&b.bounds) && distance(a, b) < near;

    scraps.reverse();
    while let Some(first) = scraps.pop() {
        let (mut group, mut spread) = (vec![first], 0);
        while let Some(from) = group.get(spread) {
            let joined: Vec<_> = scraps
                .extract_if(.., |other| other.cell == from.cell && (from.cell.is_none() || touch(from, other)))
                .collect();
            group.extend(joined);
            spread += 1;
        }
        groups.push(group);
    }

    let least_volume = (0..S::DIMENSIONS).fold(1.0, |product, _| product * least);
    let is_dust = |group: &[Scrap<S>]| {
        group.iter().map(|scrap| scrap.volume).sum::<f32>() < least_volume
            || group.iter().all(|scrap| 2.0 * scrap.inner_radius < near)
    };
    let mut next = 0;
    while next < groups.len() && groups.len() > 1 {
        let is_stray = !groups[next].iter().any(Scrap::is_cut)
            && groups.iter().filter(|other| other[0].cell == groups[next][0].cell).count() > 1;
        if !is_stray && !is_dust(&groups[next]) {
            next += 1;
            continue;
        }
        // Those before it are sound, and stay so as they grow.
        let group = groups.remove(next);
        let rank = |other: &Vec<Scrap<S>>| {
            let pairs = || group.iter().flat_map(|a| other.iter().map(move |b| (a, b)));
            let apart = pairs().map(|(a, b)| b.bounds.distance_to(a.bounds.center())).fold(f32::MAX, f32::min);
            (is_stray && other[0].cell != group[0].cell, !pairs().any(|(a, b)| touch(a, b)), apart.to_bits())
        };
        if let Some(home) = groups.iter_mut().min_by_key(|other| rank(other)) {
            home.extend(group);
        }
    }
    groups
}

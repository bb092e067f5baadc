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

/// Tells whether two scraps touch.
pub(crate) struct Touching {
    near: f32,
    tolerances: Tolerances,
}

impl Touching {
    pub(crate) fn new<S: Geometry>(scraps: &[Scrap<S>], least: f32) -> Self {
        let thickest = scraps.iter().map(|scrap| scrap.inner_radius).fold(0.0, f32::max);
        Self { near: THINNEST * least.min(thickest), tolerances: Tolerances::new(least / crate::LEAST_SIZE) }
    }

    pub(crate) fn holds<S: Geometry>(&self, a: &Scrap<S>, b: &Scrap<S>) -> bool {
        let gap = || {
            let (first, second) = shape_data(&a.shape.1).ok().zip(shape_data(&b.shape.1).ok())?;
            gap_between::<S>(first, second, &b.shape.0.relative_to(&a.shape.0), &self.tolerances)
        };
        a.bounds.grown(self.near).overlaps(&b.bounds) && gap().is_some_and(|gap| gap.distance < self.near)
    }
}

/// The connected components of some items.
pub(crate) fn connected<T>(mut items: Vec<T>, are_joined: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    let mut components = Vec::new();
    items.reverse();
    while let Some(first) = items.pop() {
        let (mut component, mut spread) = (vec![first], 0);
        while let Some(from) = component.get(spread) {
            let joined: Vec<_> = items.extract_if(.., |other| are_joined(from, other)).collect();
            component.extend(joined);
            spread += 1;
        }
        components.push(component);
    }
    components
}

/// The scraps of each body to be. Those that are to stay on the body, if there are any, are one group.
pub(crate) fn group<S: Geometry>(scraps: Vec<Scrap<S>>, least: f32) -> Vec<Vec<Scrap<S>>> {
    let touching = Touching::new(&scraps, least);
    let mut groups = connected(scraps, |a, b| a.cell == b.cell && (a.cell.is_none() || touching.holds(a, b)));

    let least_volume = (0..S::DIMENSIONS).fold(1.0, |product, _| product * least);
    let is_dust = |group: &[Scrap<S>]| {
        group.iter().map(|scrap| scrap.volume).sum::<f32>() < least_volume
            || group.iter().all(|scrap| 2.0 * scrap.inner_radius < touching.near)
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
            (is_stray && other[0].cell != group[0].cell, !pairs().any(|(a, b)| touching.holds(a, b)), apart.to_bits())
        };
        if let Some(home) = groups.iter_mut().min_by_key(|other| rank(other)) {
            home.extend(group);
        }
    }
    groups
}

//! Joins the pieces that cuts made for another place's sake, such as the wedges of a cup's bottom.

use tumult_math::Aabb3;
use tumult_math::glam::Vec3;

use super::polygons::Plane;
use crate::d3::quickhull::{is_flat, quickhull};

/// Two lumps stay apart if the hull of both holds this share more than they do, since it might close an opening.
const LOOSEST: f32 = 0.1;

/// A hull, with no more than the decomposition asks of it.
#[derive(Default)]
pub(super) struct Lump {
    pub(super) corners: Vec<Vec3>,
    faces: Vec<Plane>,
    pub(super) volume: f32,
}

impl Lump {
    /// The hull of the points, with about `most` corners at most, less those within `detail` of it. It is empty if they are flat.
    pub(super) fn around(points: &[Vec3], most: usize, detail: f32) -> Self {
        if points.len() < 4 || is_flat(points, Aabb3::from_points(points.iter().copied()).size().length()) {
            return Self::default();
        }
        let (corners, triangles) = quickhull(points, most, detail);
        let triangles = triangles.iter().map(|triangle| triangle.map(|index| corners[index as usize]));
        let areas = triangles.map(|[a, b, c]| (a, (b - a).cross(c - a)));
        let volume = areas.clone().map(|(corner, area)| (corner - corners[0]).dot(area)).sum::<f32>() / 6.0;
        // A sliver's normal may point anywhere, so each plane is moved out to hold every corner.
        let plane = |normal: Vec3| (normal, corners.iter().map(|&corner| normal.dot(corner)).fold(f32::MIN, f32::max));
        let faces = areas.filter_map(|(_, area)| area.try_normalize().map(plane)).collect();
        Self { corners, faces, volume }
    }

    /// How far a ray from inside goes before it leaves.
    pub(super) fn exit(&self, from: Vec3, along: Vec3) -> f32 {
        let leaving = self.faces.iter().filter(|face| face.0.dot(along) > 1e-3);
        leaving
            .map(|(normal, offset)| (offset - normal.dot(from)) / normal.dot(along))
            .reduce(f32::min)
            .map_or(0.0, |length| length.max(0.0))
    }
}

/// Joins pairs that touch, the cheapest first, while there is volume to `spare` or there are more than `most`.
pub(super) fn merge(lumps: Vec<Lump>, (most, mut spare): (usize, f32), detail: f32) -> Vec<Lump> {
    let joint = |a: &Lump, b: &Lump| Lump::around(&[&a.corners[..], &b.corners[..]].concat(), 256, detail);
    let bounds = |lump: &Lump| Aabb3::from_points(lump.corners.iter().copied()).grown(detail);
    // The volume that joining adds, whether the two fit well, and which two.
    let mut pairs: Vec<(f32, bool, [usize; 2])> = Vec::new();
    let (mut waiting, mut kept) = (lumps, Vec::<Option<Lump>>::new());
    loop {
        for lump in waiting.drain(..) {
            for (index, other) in kept.iter().enumerate().filter_map(|(index, other)| Some((index, other.as_ref()?))) {
                if bounds(&lump).overlaps(&bounds(other)) {
                    let (volume, apart) = (joint(&lump, other).volume, lump.volume + other.volume);
                    pairs.push((volume - apart, volume < (1.0 + LOOSEST) * apart, [index, kept.len()]));
                }
            }
            kept.push(Some(lump));
        }
        let is_forced = kept.iter().flatten().count() > most;
        let allowed = pairs.iter().filter(|pair| is_forced || pair.1 && pair.0 <= spare);
        let Some(&(added, _, both)) = allowed.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return kept.into_iter().flatten().collect();
        };
        spare -= added;
        let [a, b] = both.map(|index| kept[index].take().unwrap_or_default());
        pairs.retain(|pair| !pair.2.iter().any(|index| both.contains(index)));
        waiting.push(joint(&a, &b));
    }
}

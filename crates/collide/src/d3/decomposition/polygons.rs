//! Sets of convex polygons, which planes cut.

use tumult_math::glam::Vec3;

use crate::d3::narrow_phase::clip_by_plane;
use crate::d3::polytope::FacePolygon;

/// A sample has about this many polygons.
const SAMPLES: usize = 400;

/// A plane, as its unit normal and its distance from the origin.
pub(super) type Plane = (Vec3, f32);

#[derive(Clone, Copy)]
pub(super) struct Polygon<'a> {
    pub(super) corners: &'a [Vec3],
    pub(super) normal: Vec3,
    /// How many times its own area it stands for.
    weight: f32,
}

impl Polygon<'_> {
    pub(super) fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    pub(super) fn plane(&self) -> Plane {
        (self.normal, self.normal.dot(self.corners[0]))
    }

    /// The area that it stands for.
    pub(super) fn area(&self) -> f32 {
        let first = self.corners[0];
        let twice: Vec3 = self.corners.windows(2).map(|side| (side[0] - first).cross(side[1] - first)).sum();
        0.5 * self.weight * twice.length()
    }
}

#[derive(Clone, Default)]
pub(super) struct Polygons {
    pub(super) corners: Vec<Vec3>,
    ends: Vec<(usize, Vec3, f32)>,
}

impl Polygons {
    pub(super) fn push(&mut self, corners: &[Vec3], normal: Vec3, weight: f32) {
        self.corners.extend_from_slice(corners);
        self.ends.push((self.corners.len(), normal, weight));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.ends.iter().scan(0, |start, &(end, normal, weight)| {
            Some(Polygon { corners: &self.corners[std::mem::replace(start, end)..end], normal, weight })
        })
    }

    /// Their parts behind a plane. One that lies in it goes with the solid behind it.
    pub(super) fn behind(&self, (normal, offset): Plane, slack: f32) -> Self {
        let (mut kept, mut clipped) = (Self::default(), FacePolygon::new());
        for Polygon { corners, normal: own, weight } in self.iter() {
            let heights = corners.iter().map(|&corner| normal.dot(corner) - offset);
            let (low, high) =
                heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)));
            if high <= slack && (low < -slack || own.dot(normal) > 0.0) {
                kept.push(corners, own, weight);
            } else if low < -slack && clip_by_plane(corners, &mut clipped, |point| normal.dot(point) - offset) {
                kept.push(&clipped, own, weight);
            }
        }
        kept
    }

    /// A few that stand for all. Each is drawn with a chance that follows its area, so the large ones are all there.
    pub(super) fn sample(&self) -> Self {
        if self.ends.len() <= 2 * SAMPLES {
            return self.clone();
        }
        let share = self.iter().map(|polygon| polygon.area()).sum::<f32>() / SAMPLES as f32;
        let (mut sample, mut lot) = (Self::default(), 0.0_f32);
        for polygon in self.iter() {
            // The golden ratio keeps step with no pattern of rows.
            lot = (lot + 0.618_034).fract();
            let chance = (polygon.area() / share).min(1.0);
            if lot < chance {
                sample.push(polygon.corners, polygon.normal, polygon.weight / chance);
            }
        }
        sample
    }
}

//! The closed boundary of a balloon or a solid.

use std::collections::BTreeMap;

use tumult_math::glam::Vec3;

use crate::geometry::upright;
use crate::topology::{Topology, hinges};

/// A bend of under this many radians is none.
const FLAT: f32 = 0.01;

#[derive(Debug)]
pub(crate) enum ClosedSurface {
    Outline(Vec<[u32; 2]>),
    Surface(Vec<[u32; 3]>),
}

impl ClosedSurface {
    pub(crate) fn of(topology: &Topology, is_2d: bool) -> Option<Self> {
        let closed_surface =
            || if is_2d { Self::Outline(topology.outline.clone()) } else { Self::Surface(topology.faces()) };
        topology.is_closed(is_2d).then(closed_surface)
    }

    pub(crate) fn renamed(mut self, names: &[u32]) -> Self {
        let corners = match &mut self {
            Self::Outline(edges) => edges.as_flattened_mut(),
            Self::Surface(faces) => faces.as_flattened_mut(),
        };
        corners.iter_mut().for_each(|corner| *corner = names[*corner as usize]);
        self
    }

    /// The area or volume, negative if it is wound inward. `visit` gets parts of each corner's gradient of that.
    ///
    /// By the divergence theorem, V = Σ a·((b − a) × (c − a))/6 over the faces. On a closed surface, a corner's
    /// gradient is the sum of (b − a) × (c − a)/6 over its faces. In 2D it is the shoelace formula.
    pub(crate) fn measure(&self, position: impl Fn(u32) -> Vec3, mut visit: impl FnMut(u32, Vec3)) -> f32 {
        match self {
            Self::Outline(edges) => edges.iter().fold(0.0, |area, &edge| {
                let [a, b] = edge.map(&position);
                edge.into_iter().for_each(|end| visit(end, (b - a).cross(Vec3::Z) * 0.5));
                area + 0.5 * a.cross(b).z
            }),
            Self::Surface(faces) => faces.iter().fold(0.0, |volume, &face| {
                let [a, b, c] = face.map(&position);
                let gradient = (b - a).cross(c - a) / 6.0;
                face.into_iter().for_each(|corner| visit(corner, gradient));
                volume + gradient.dot(a)
            }),
        }
    }

    /// Whether it bends only toward its middle.
    pub(crate) fn is_convex(&self, position: impl Fn(u32) -> Vec3) -> bool {
        let corners = match self {
            Self::Outline(edges) => edges.as_flattened(),
            Self::Surface(faces) => faces.as_flattened(),
        };
        let middle = corners.iter().map(|&corner| position(corner)).sum::<Vec3>() / corners.len() as f32;
        let is_behind = |[a, b, c]: [Vec3; 3], tip: Vec3| {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            normal.dot(tip - a) * normal.dot(middle - a).signum() > -FLAT * a.distance(tip)
        };
        match self {
            Self::Outline(edges) => {
                let next: BTreeMap<u32, u32> = edges.iter().map(|&[from, to]| (from, to)).collect();
                let turns_in = |edge: &[u32; 2], &tip: &u32| is_behind(upright(edge.map(&position)), position(tip));
                edges.iter().all(|edge| next.get(&edge[1]).is_some_and(|tip| turns_in(edge, tip)))
            }
            Self::Surface(faces) => {
                hinges(faces).into_iter().all(|[a, b, p, q]| is_behind([a, b, p].map(&position), position(q)))
            }
        }
    }

    pub(crate) fn signed_volume(&self, position: impl Fn(u32) -> Vec3) -> f32 {
        self.measure(position, |_, _| {})
    }
}

//! How far each particle is from the nearest anchor, through the material at rest.
//!
//! Dijkstra's search finds a path of links. On a surface that zigzags, so its links are unrolled into one plane, and the chord is taken
//! (Schmidt, Grimm and Wyvill, "Interactive Decal Compositing with Discrete Exponential Maps", 2006).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tumult_math::glam::{Quat, Vec3};

use crate::topology::{Topology, sorted};

#[derive(Debug)]
pub(crate) struct Geodesics {
    /// In order.
    pub(crate) anchors: Vec<u32>,
    /// For each particle that is joined to an anchor, the nearest and the distance.
    pub(crate) nearest: Vec<Option<(u32, f32)>>,
    /// The anchors that are next to each other, with the length of the path between them.
    pub(crate) spans: Vec<([u32; 2], f32)>,
}

/// The best way so far to a particle.
#[derive(Clone, Copy)]
struct Path {
    anchor: u32,
    length: f32,
    /// From the anchor, unrolled into the particle's tangent plane. There is none once it has left the surface.
    chord: Option<Vec3>,
}

impl Geodesics {
    pub(crate) fn new(topology: &Topology, anchors: Vec<u32>) -> Self {
        let mut neighbours = vec![Vec::new(); topology.len()];
        let stitches = topology.stitches.iter().map(|stitch| (stitch.ends, 0.0));
        let links = topology.stretch.iter().map(|&ends| (ends, topology.rest_length(ends)));
        for ([a, b], length) in links.chain(stitches) {
            neighbours[a as usize].push((b, length));
            neighbours[b as usize].push((a, length));
        }
        let normals = topology.normals(|particle| topology.rest[particle as usize]);
        let (mut paths, mut queue) = (vec![None; topology.len()], BinaryHeap::new());
        for &anchor in &anchors {
            paths[anchor as usize] = Some(Path { anchor, length: 0.0, chord: Some(Vec3::ZERO) });
            queue.push(Reverse((0, anchor)));
        }
        // Lengths are not negative, so their bits are in their order.
        while let Some(Reverse((bits, from))) = queue.pop() {
            let Some(path) = paths[from as usize].filter(|path| path.length.to_bits() == bits) else { continue };
            for &(to, link) in &neighbours[from as usize] {
                let length = path.length + link;
                if paths[to as usize].is_none_or(|known| length < known.length) {
                    let ([here, there], ends) =
                        (topology.at_rest([from, to]), [from, to].map(|at| normals[at as usize]));
                    let chord = path.chord.filter(|_| link > 0.0).and_then(|chord| unroll(chord, there - here, ends));
                    paths[to as usize] = Some(Path { anchor: path.anchor, length, chord });
                    queue.push(Reverse((length.to_bits(), to)));
                }
            }
        }

        let mut spans = BTreeMap::new();
        for &ends in &topology.stretch {
            if let [Some(a), Some(b)] = ends.map(|end| paths[end as usize])
                && a.anchor != b.anchor
            {
                let span = spans.entry(sorted([a.anchor, b.anchor])).or_insert(f32::INFINITY);
                *span = span.min(a.length + topology.rest_length(ends) + b.length);
            }
        }
        let distance = |particle: u32, path: Path| {
            // No less than at rest, which a chord may be on a surface that does not unroll.
            path.chord.map_or(path.length, |chord| chord.length().max(topology.rest_length([path.anchor, particle])))
        };
        let nearest = (0..).zip(paths).map(|(at, path)| path.map(|path| (path.anchor, distance(at, path)))).collect();
        Self { anchors, nearest, spans: spans.into_iter().collect() }
    }
}

/// Adds a link to a chord, and carries that from the tangent plane at the link's start to the one at its end.
fn unroll(chord: Vec3, link: Vec3, [from, to]: [Vec3; 2]) -> Option<Vec3> {
    let along = link.reject_from_normalized(from.try_normalize()?).try_normalize()? * link.length();
    Some(Quat::from_rotation_arc(from, to.try_normalize()? * from.dot(to).signum()) * (chord + along))
}

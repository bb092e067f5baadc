//! Cuts a simple polygon along the stretches of a segment that fully cross it.

use tumult_math::glam::Vec2;

/// One polygon that a cut leaves.
pub(super) struct Shard {
    pub(super) outline: Vec<Vec2>,
    /// Whether it lies to the left of the cut, looking along the segment.
    pub(super) is_left: bool,
}

/// The pieces of an anticlockwise `outline`, or none if nothing is cut. Corners within `tolerance` are on the line.
pub(super) fn cut(outline: &[Vec2], from: Vec2, to: Vec2, tolerance: f32) -> Vec<Shard> {
    let (along, length) = ((to - from).normalize(), from.distance(to));
    let side =
        |point: Vec2| Some(along.perp_dot(point - from)).filter(|height| height.abs() > tolerance).unwrap_or(0.0);

    // The outline with a corner added wherever an edge crosses the line, and which of its corners are on the line.
    let (mut corners, mut on_line) = (Vec::new(), Vec::new());
    for (index, &corner) in outline.iter().enumerate() {
        let next = outline[(index + 1) % outline.len()];
        on_line.extend((side(corner) == 0.0).then_some(corners.len()));
        corners.push(corner);
        if side(corner) * side(next) < 0.0 {
            on_line.push(corners.len());
            corners.push(corner + (next - corner) * (side(corner) / (side(corner) - side(next))));
        }
    }
    let place = |corner: usize| along.dot(corners[corner] - from);
    on_line.sort_by(|&a, &b| place(a).total_cmp(&place(b)));

    let mut rings = vec![((0..corners.len()).collect::<Vec<usize>>(), true)];
    for ends in on_line.windows(2) {
        let (first, last) = (ends[0], ends[1]);
        let is_edge = [1, corners.len() - 1].contains(&first.abs_diff(last));
        let is_covered = place(first) >= -tolerance && place(last) <= length + tolerance;
        if is_edge
            || !is_covered
            || place(last) - place(first) <= tolerance
            || !holds(&corners, corners[first].midpoint(corners[last]))
        {
            continue;
        }
        let Some((ring, is_left)) = rings.iter_mut().find(|(ring, _)| ring.contains(&first) && ring.contains(&last))
        else {
            continue;
        };
        // Anticlockwise from the chord's first end, the outline runs round the right side.
        let start = ring.iter().position(|&corner| corner == first).unwrap_or_default();
        ring.rotate_left(start);
        let mut left = ring.split_off(ring.iter().position(|&corner| corner == last).unwrap_or_default());
        ring.push(last);
        left.push(first);
        *is_left = false;
        rings.push((left, true));
    }
    let shard = |(ring, is_left): (Vec<usize>, bool)| Shard {
        outline: ring.into_iter().map(|corner| corners[corner]).collect(),
        is_left,
    };
    if rings.len() > 1 { rings.into_iter().map(shard).collect() } else { Vec::new() }
}

/// How far `point` is from the area inside `outline`, which may be a single point.
pub(super) fn distance(outline: &[Vec2], point: Vec2) -> f32 {
    let to_edge = |(&a, &b): (&Vec2, &Vec2)| {
        let along = (point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE);
        point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
    };
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    if holds(outline, point) { 0.0 } else { edges.map(to_edge).fold(f32::MAX, f32::min) }
}

/// Whether `point` is inside `outline`, by the even-odd rule.
fn holds(outline: &[Vec2], point: Vec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let passes = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && ((**b - **a).perp_dot(point - **a) > 0.0) == (b.y > a.y)
    };
    edges.filter(passes).count() % 2 == 1
}

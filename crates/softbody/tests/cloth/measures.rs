//! Ways to run soft bodies, and to measure them by brute force in double precision.

use std::collections::BTreeMap;

use tumult::glam::DVec3;
pub(crate) use tumult::softbody::{SoftBody, SoftBodyDef, SoftEvent, Spring};

pub(crate) use tumult_testkit::*;

#[track_caller]
pub(crate) fn make<D: Dim>(def: SoftBodyDef<D>) -> SoftBody<D> {
    SoftBody::new(def).unwrap()
}

/// A grid that hangs straight down from row 0.
pub(crate) fn curtain<D: Dim>(cols: usize, rows: usize, spacing: f32) -> SoftBodyDef<D> {
    let rows_run = D::flatten(if D::DIMENSIONS == 2 { Vec3::Y } else { Vec3::Z });
    SoftBodyDef::grid(cols, rows, spacing).rotation(D::rotation_between(rows_run, D::xy(0.0, -1.0)))
}

/// A level square sheet (3D) or rope (2D) of `count` particles a side, centred over the origin, with no pins.
pub(crate) fn level<D: Dim>(count: usize, size: f32, height: f32) -> SoftBodyDef<D> {
    match D::DIMENSIONS {
        2 => SoftBodyDef::rope(D::xy(-0.5 * size, height), D::xy(0.5 * size, height), count - 1),
        _ => SoftBodyDef::grid(count, count, size / (count - 1) as f32)
            .at(D::vector(vec3(-0.5 * size, height, -0.5 * size)))
            .unpinned(),
    }
}

#[track_caller]
pub(crate) fn run<D: Dim>(body: &mut SoftBody<D>, steps: usize) {
    (0..steps).for_each(|_| _ = body.step(DT).unwrap());
    body.validate().unwrap();
}

#[track_caller]
pub(crate) fn run_in<D: Dim>(body: &mut SoftBody<D>, scene: &mut Scene<D>, steps: usize) {
    for _ in 0..steps {
        body.step_in(DT, &mut **scene).unwrap();
        scene.tick();
    }
    body.validate().unwrap();
}

pub(crate) fn points<D: Dim>(body: &SoftBody<D>) -> impl Iterator<Item = Vec3> {
    body.positions().iter().map(|&position| D::lift(position))
}

pub(crate) fn at<D: Dim>(body: &SoftBody<D>, index: usize) -> Vec3 {
    D::lift(body.positions()[index])
}

pub(crate) fn lowest<D: Dim>(body: &SoftBody<D>) -> f32 {
    points(body).map(|point| point.y).fold(f32::MAX, f32::min)
}

pub(crate) fn highest<D: Dim>(body: &SoftBody<D>) -> f32 {
    points(body).map(|point| point.y).fold(f32::MIN, f32::max)
}

pub(crate) fn fastest<D: Dim>(body: &SoftBody<D>) -> f32 {
    body.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f32::max)
}

/// The greatest stretch of a link, as a share of its length at rest.
pub(crate) fn greatest_strain<D: Dim>(body: &SoftBody<D>) -> f32 {
    let strain = |[a, b]: [usize; 2]| {
        at(body, a).distance(at(body, b)) / body.topology().rest[a].distance(body.topology().rest[b]) - 1.0
    };
    body.links().map(strain).fold(0.0, f32::max)
}

pub(crate) fn momentum<D: Dim>(body: &SoftBody<D>) -> Vec3 {
    body.velocities().iter().zip(body.masses()).map(|(&velocity, mass)| D::lift(velocity) * mass).sum()
}

pub(crate) fn angular_momentum<D: Dim>(body: &SoftBody<D>) -> Vec3 {
    let moving = points(body).zip(body.velocities()).zip(body.masses());
    moving.map(|((point, &velocity), mass)| point.cross(D::lift(velocity)) * mass).sum()
}

pub(crate) fn set_velocities<D: Dim>(body: &mut SoftBody<D>, velocity: impl Fn(Vec3) -> Vec3) {
    (0..body.particle_count())
        .for_each(|index| body.set_velocity(index, D::flatten(velocity(at(body, index)))).unwrap());
}

/// The sharpest fold of a grid: between triangles in 3D, and along rows and columns in 2D.
pub(crate) fn sharpest_fold<D: Dim>(body: &SoftBody<D>) -> f32 {
    let (grid, mut sharpest) = (body.grid().unwrap(), 0.0_f32);
    if D::DIMENSIONS == 2 {
        for index in 0..body.particle_count() {
            let strides = [(1, index % grid.cols + 2 < grid.cols), (grid.cols, index / grid.cols + 2 < grid.rows)];
            for (stride, _) in strides.into_iter().filter(|&(_, fits)| fits) {
                let [a, b, c] = [0, 1, 2].map(|place| at(body, index + place * stride));
                sharpest = sharpest.max((b - a).angle_between(c - b));
            }
        }
        return sharpest;
    }
    let mut normals = BTreeMap::new();
    for triangle in body.triangles() {
        let [a, b, c] = triangle.map(|corner| at(body, corner as usize));
        for side in 0..3 {
            let (from, to, normal) = (triangle[side], triangle[(side + 1) % 3], (b - a).cross(c - a));
            if let Some(other) = normals.insert((from.min(to), from.max(to)), normal) {
                sharpest = sharpest.max(normal.angle_between(other));
            }
        }
    }
    sharpest
}

pub(crate) type Triangle = [DVec3; 3];

/// Each triangle with its corners' indices, which count on from `first`.
pub(crate) fn triangles(body: &SoftBody<D3>, first: u32) -> Vec<([u32; 3], Triangle)> {
    let place = |corner: u32| at(body, corner as usize).as_dvec3();
    body.triangles().iter().map(|corners| (corners.map(|corner| corner + first), corners.map(place))).collect()
}

fn sides([a, b, c]: Triangle) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn is_over(point: DVec3, triangle: Triangle, normal: DVec3) -> bool {
    sides(triangle).iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) > 0.0)
}

fn pierces([from, to]: [DVec3; 2], triangle: Triangle) -> bool {
    let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
    let [start, end] = [from, to].map(|point| normal.dot(point - triangle[0]));
    start * end < 0.0 && is_over(from.lerp(to, start / (start - end)), triangle, normal)
}

fn to_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}

/// The least distance from the corners and edges of `a` to `b`, if they do not cross.
fn to_triangle(a: Triangle, b: Triangle) -> f64 {
    let (normal, mut least) = ((b[1] - b[0]).cross(b[2] - b[0]).normalize(), f64::MAX);
    for [from, to] in sides(a) {
        if is_over(from, b, normal) {
            least = least.min(normal.dot(from - b[0]).abs());
        }
        for [start, end] in sides(b) {
            let across = (to - from).cross(end - start);
            let along =
                [end - start, to - from].map(|other| (start - from).cross(other).dot(across) / across.length_squared());
            if along.iter().all(|along| (0.0..=1.0).contains(along)) {
                least = least.min(from.lerp(to, along[0]).distance(start.lerp(end, along[1])));
            }
            least = least.min(to_segment(from, [start, end]));
        }
    }
    least
}

/// Visits the pairs of triangles whose boxes are within `reach`, with the count of the corners that they share.
fn near_pairs(all: &[([u32; 3], Triangle)], reach: f64, mut visit: impl FnMut(Triangle, Triangle, [[bool; 3]; 2])) {
    let boxed =
        |&(names, [a, b, c]): &([u32; 3], Triangle)| (a.min(b).min(c), a.max(b).max(c) + reach, names, [a, b, c]);
    let mut all: Vec<_> = all.iter().map(boxed).collect();
    all.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    for (index, a) in all.iter().enumerate() {
        for b in all[index + 1..].iter().take_while(|b| b.0.x <= a.1.x) {
            if a.0.cmple(b.1).all() && b.0.cmple(a.1).all() {
                visit(a.3, b.3, [a.2.map(|name| b.2.contains(&name)), b.2.map(|name| a.2.contains(&name))]);
            }
        }
    }
}

/// How often an edge passes through a triangle that has neither of its ends.
pub(crate) fn crossings(all: &[([u32; 3], Triangle)]) -> usize {
    let mut count = 0;
    near_pairs(all, 0.0, |a, b, [a_shares, b_shares]| {
        for (edges, shares, other) in [(sides(a), a_shares, b), (sides(b), b_shares, a)] {
            count +=
                (0..3).filter(|&side| !shares[side] && !shares[(side + 1) % 3] && pierces(edges[side], other)).count();
        }
    });
    count
}

/// The least distance between triangles that share no corner (3D), or particles that are not neighbours in a grid.
pub(crate) fn least_gap<D: Dim>(body: &SoftBody<D>) -> f32 {
    let (cols, mut least) = (body.grid().unwrap().cols, f32::MAX);
    for (a, first) in points(body).enumerate() {
        let is_apart = |b: usize| (a % cols).abs_diff(b % cols) > 1 || (a / cols).abs_diff(b / cols) > 1;
        let others = points(body).enumerate().take(a).filter(|&(b, _)| is_apart(b));
        least = others.fold(least, |least, (_, second)| least.min(first.distance(second)));
    }
    if let Some(body) = (body as &dyn std::any::Any).downcast_ref::<SoftBody<D3>>() {
        near_pairs(&triangles(body, 0), least.into(), |a, b, [shares, _]| {
            if shares == [false; 3] {
                least = least.min(to_triangle(a, b).min(to_triangle(b, a)) as f32);
            }
        });
    }
    least
}

#[test]
fn measures_see_a_crossing_and_a_gap() {
    let flat = [DVec3::ZERO, DVec3::X, DVec3::Z];
    let spike = |low: f64| [DVec3::new(0.2, low, 0.2), DVec3::new(0.2, 1.0, 0.3), DVec3::new(0.3, 1.0, 0.2)];
    assert_eq!([-0.5, 0.5].map(|low| crossings(&[([0, 1, 2], flat), ([3, 4, 5], spike(low))])), [2, 0]);
    assert_eq!(to_triangle(spike(0.5), flat), 0.5);
    assert_near("gap of a flat grid", least_gap(&make(level::<D3>(5, 4.0, 0.0))), 0.5_f32.sqrt(), 1e-6);
}

//! What the fluid tests share.

pub(crate) use tumult::fluid::{
    Fluid, FluidDef, FluidMaterial, FluidMaterialId, FluidModel, FluidSpace, Nozzle, ParticleDef, Relaxation, Water,
};
pub(crate) use tumult::math::Aabb;

pub(crate) use tumult_testkit::*;

pub(crate) trait Wet: Dim + FluidSpace {
    /// A closed box of no thickness, centred on the origin.
    fn shell(side: f32) -> Vec<Shape<Self>>;
    /// A joint that turns about Z.
    fn axle(a: BodyId, b: BodyId, anchor: Self::Vector) -> tumult::dynamics::JointDef<Self>;

    /// A box that stands on Y = 0, centred in X and Z.
    fn region(width: f32, height: f32, depth: f32) -> Aabb<Self> {
        Aabb::from_center_size(Self::xy(0.0, 0.5 * height), Self::vector(vec3(width, height, depth)))
    }

    /// Water at a spacing of 0.05, and a relaxation fluid at about the same.
    fn models() -> [FluidDef<Self>; 2] {
        [FluidDef::water(0.05), FluidDef::relaxation(0.15)]
    }
}

impl Wet for D2 {
    fn shell(side: f32) -> Vec<Shape<Self>> {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| vec2(x, y) * side);
        (0..4).map(|index| Shape::segment(corners[index], corners[(index + 1) % 4])).collect()
    }

    fn axle(a: BodyId, b: BodyId, anchor: Self::Vector) -> tumult::d2::JointDef {
        tumult::d2::JointDef::revolute(a, b, anchor)
    }
}

impl Wet for D3 {
    fn shell(side: f32) -> Vec<Shape<Self>> {
        let corners =
            (0..8).map(|bits| (vec3((bits & 1) as f32, (bits >> 1 & 1) as f32, (bits >> 2) as f32) - 0.5) * side);
        let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        vec![Shape::mesh(corners, faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))]
    }

    fn axle(a: BodyId, b: BodyId, anchor: Vec3) -> tumult::d3::JointDef {
        tumult::d3::JointDef::revolute(a, b, anchor, Vec3::Z)
    }
}

/// On one thread, since the tests run side by side.
pub(crate) fn made<D: Wet>(def: FluidDef<D>) -> Fluid<D> {
    Fluid::new(def.threads(1)).unwrap()
}

pub(crate) fn filled<D: Wet>(def: FluidDef<D>, region: Aabb<D>) -> Fluid<D> {
    let mut fluid = made(def);
    assert!(fluid.fill(region).unwrap() > 0);
    fluid
}

/// Takes `steps` steps, and then validates the fluid.
#[track_caller]
pub(crate) fn run<D: Wet>(fluid: &mut Fluid<D>, steps: usize) {
    for _ in 0..steps {
        fluid.step(DT).unwrap();
    }
    fluid.validate().unwrap();
}

/// Steps a fluid and its world together, and then validates both.
#[track_caller]
pub(crate) fn run_in<D: Wet>(fluid: &mut Fluid<D>, scene: &mut Scene<D>, steps: usize) {
    for _ in 0..steps {
        fluid.step_in(DT, &mut **scene).unwrap();
        scene.step(DT).unwrap();
    }
    fluid.validate().unwrap();
    scene.validate().unwrap();
}

pub(crate) fn mean<V: Vector>(values: impl IntoIterator<Item = V>) -> V {
    let (sum, count) = values.into_iter().fold((V::ZERO, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub(crate) fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().inspect(|value| assert!(!value.is_nan())).fold(f32::MIN, f32::max)
}

/// The height of a level fluid above Y = 0, which is twice that of its centre.
pub(crate) fn level<D: Wet>(fluid: &Fluid<D>) -> f32 {
    2.0 * mean(fluid.positions().iter().map(|position| position.y()))
}

pub(crate) fn rms_speed<D: Wet>(fluid: &Fluid<D>) -> f32 {
    mean(fluid.velocities().iter().map(|velocity| velocity.length_squared())).sqrt()
}

pub(crate) fn top_speed<D: Wet>(fluid: &Fluid<D>) -> f32 {
    greatest(fluid.velocities().iter().map(|velocity| velocity.length()))
}

/// The mean of max(ρ/ρ₀ − 1, 0).
pub(crate) fn compression<D: Wet>(fluid: &Fluid<D>) -> f32 {
    mean(fluid.densities().iter().map(|density| (density / fluid.rest_density() - 1.0).max(0.0)))
}

/// The least distance between two particles, by brute force.
pub(crate) fn closest_pair<D: Wet>(fluid: &Fluid<D>) -> f32 {
    let points = fluid.positions();
    -greatest((0..points.len()).flat_map(|a| (0..a).map(move |b| -(points[a] - points[b]).length())))
}

/// A floor and walls, and a fluid that fills them around what is there.
pub(crate) fn pool<D: Wet>(def: FluidDef<D>, scene: &mut Scene<D>, [width, height, depth]: [f32; 3]) -> Fluid<D> {
    scene.floor();
    for (axis, side) in [(Vec3::X, width), (Vec3::Z, depth)].into_iter().take(D::DIMENSIONS - 1) {
        for way in [-0.5, 0.5] {
            scene.add(BodyDef::fixed().at(D::vector(axis * (way * (side + 6.0)))).collider(D::cube(6.0)));
        }
    }
    let mut fluid = made(def);
    fluid.fill_around(D::region(width, height, depth), &**scene).unwrap();
    fluid
}

/// A box between two corners in the plane, which is `depth` deep in 3D.
pub(crate) fn between<D: Wet>([left, bottom]: [f32; 2], [right, top]: [f32; 2], depth: f32) -> Aabb<D> {
    Aabb::new(D::vector(vec3(left, bottom, -0.5 * depth)), D::vector(vec3(right, top, 0.5 * depth)))
}

pub(crate) fn positions_of<D: Wet>(fluid: &Fluid<D>, material: FluidMaterialId) -> Vec<D::Vector> {
    let particles = fluid.positions().iter().zip(fluid.particle_materials());
    particles.filter(|(_, own)| **own == material).map(|(&at, _)| at).collect()
}

/// How many of the points are in the largest group that is joined by gaps under `reach`.
pub(crate) fn largest_group<V: Vector>(points: &[V], reach: f32) -> usize {
    let (mut left, mut largest) = (points.to_vec(), 0);
    while let Some(first) = left.pop() {
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&member) = group.get(next) {
            group.extend(left.extract_if(.., |other| (*other - member).length() < reach).collect::<Vec<_>>());
            next += 1;
        }
        largest = largest.max(group.len());
    }
    largest
}

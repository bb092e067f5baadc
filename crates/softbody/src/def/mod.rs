//! The definition of a soft body.

mod checked;

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::{Vec2, Vec3};
use tumult_math::{Aabb, D2, D3, Pose, SimdLevel, Space, check};

pub(crate) use self::checked::CheckedDef;
pub use self::checked::GridDef;
use crate::build::{filled, joined, mesh, solid, strands};
use crate::settings::SoftBodySettings;
use crate::spring::Spring;
use crate::topology::{Grid, MAX_PARTICLES, Topology, TopologyKind};

#[derive(Clone, Debug)]
enum DefShape {
    /// Not built until it is needed, because GPU cloth needs only its size.
    Grid(Grid),
    Built(Arc<Topology>),
}

/// Settings whose defaults depend on the shape.
#[derive(Clone, Copy, Debug, Default)]
struct Overrides {
    iterations: Option<u32>,
    particle_radius: Option<f32>,
    particle_mass: Option<f32>,
    total_mass: Option<f32>,
    density: Option<f32>,
    self_collision: Option<bool>,
}

/// How to make a cloth, a rope or a soft solid. Lengths are in world units.
///
/// No method fails. What is wrong with a definition is reported by the constructor that takes it.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("SoftBodyCreationSettings", "ClothDef"))]
pub struct SoftBodyDef<S: Space> {
    shape: Result<DefShape>,
    pose: Pose<S>,
    settings: SoftBodySettings,
    overrides: Overrides,
    pins_top_row: bool,
    pins: Vec<usize>,
    springs: Vec<([usize; 2], Spring)>,
    stitches: Vec<[usize; 2]>,
    uvs: Option<Vec<Vec2>>,
    /// For stretch, and for bending.
    paint: [Option<Vec<f32>>; 2],
}

fn lifted<S: Space>(points: impl IntoIterator<Item = S::Vector>) -> Vec<Vec3> {
    points.into_iter().take(MAX_PARTICLES + 1).map(S::lift).collect()
}

impl<S: Space> SoftBodyDef<S> {
    fn of(shape: Result<DefShape>) -> Self {
        let (overrides, pins, springs, stitches, paint) = Default::default();
        let (pose, settings) = (Pose::IDENTITY, SoftBodySettings::new::<S>());
        Self { shape, pose, settings, overrides, pins_top_row: false, pins, springs, stitches, uvs: None, paint }
    }

    fn built(topology: Result<Topology>) -> Self {
        Self::of(topology.map(|topology| DefShape::Built(Arc::new(topology))))
    }

    /// Rubber, which falls freely and stops wobbling soon.
    fn rubbery(self, stiffness: f32) -> Self {
        self.stiffness(stiffness).internal_damping(8.0)
    }

    fn jelly(topology: Result<Topology>) -> Self {
        Self::built(topology).rubbery(0.15).self_collision(false)
    }

    /// Jelly with the modulus that is about as stiff as the default one.
    fn elastic(topology: Result<Topology>) -> Self {
        Self::jelly(topology).young_modulus(1e5)
    }

    /// Cloth of `cols` × `rows` particles, each at least 2 and together at most [`MAX_PARTICLES`].
    ///
    /// Particle `row * cols + col` is `col` spacings along +X, and `row` along +Y in 2D or +Z in 3D. Row 0 is pinned.
    #[doc(alias("cloth"))]
    pub fn grid(cols: usize, rows: usize, spacing: f32) -> Self {
        Self { pins_top_row: true, ..Self::of(Grid { cols, rows, spacing }.checked().map(DefShape::Grid)) }
    }

    /// A straight rope. Particle 0 is at `from`, and particle `links` at `to`. It has a stiffness of 1, and no fold
    /// limit.
    pub fn rope(from: S::Vector, to: S::Vector, links: usize) -> Self {
        Self::built(strands::rope(S::lift(from), S::lift(to), links))
            .stiffness(1.0)
            .max_fold_angle(std::f32::consts::PI)
    }

    /// Loose particles, to be joined by [springs](Self::spring).
    pub fn particles(points: impl IntoIterator<Item = S::Vector>) -> Self {
        Self::built(Topology::of_particles(TopologyKind::Strands, lifted::<S>(points)))
    }

    /// A rectangle or box of jelly of this full size, about the origin, with particles about `spacing` apart.
    ///
    /// It keeps its area or volume. It has the density of water, a stiffness of 0.15, and no self-collision.
    #[doc(alias("jelly"))]
    pub fn block(size: S::Vector, spacing: f32) -> Self {
        Self::jelly(check::positive("size", size).and_then(|size| solid::block(S::lift(size), spacing)))
    }

    /// A round skin about the origin, just filled with [gas](Self::gas), of stiffness 0.3.
    #[doc(alias("pressure"))]
    pub fn balloon(radius: f32) -> Self {
        let surface = if S::DIMENSIONS == 2 { strands::ring(radius, 32) } else { mesh::sphere(radius, 2) };
        Self::built(surface).rubbery(0.3).gas(1.0)
    }

    /// For code that is generic over the dimension: a `mesh` in 3D, and an `outline` in 2D, which ignores `triangles`.
    pub fn from_surface(vertices: impl IntoIterator<Item = S::Vector>, triangles: &[[u32; 3]]) -> Self {
        let points = lifted::<S>(vertices);
        Self::built(match S::DIMENSIONS {
            2 => strands::chain(points, true),
            _ => mesh::build(points, triangles.to_vec()),
        })
    }

    /// For code that is generic over the dimension: a `solid` of `triangles` in 2D, and of `tetrahedra` in 3D. It
    /// ignores the other list.
    pub fn from_cells(
        vertices: impl IntoIterator<Item = S::Vector>,
        triangles: &[[u32; 3]],
        tetrahedra: &[[u32; 4]],
    ) -> Self {
        Self::jelly(match S::DIMENSIONS {
            2 => solid::of_triangles(lifted::<S>(vertices), triangles.to_vec()),
            _ => solid::of_tetrahedra(lifted::<S>(vertices), tetrahedra.to_vec()),
        })
    }

    /// Adds the particles and constraints of another, as a further piece of the same body, to [`stitch`](Self::stitch) to this.
    ///
    /// They are numbered on from the last of this one. The piece keeps its place, its pins and its weight, and takes all other settings
    /// from this one. A solid can be joined only to a solid.
    pub fn piece(self, other: &Self) -> Self {
        let whole = self.with_piece(&other.clone().units_per_metre(self.settings.units_per_metre));
        whole.unwrap_or_else(|error| Self { shape: Err(error), ..self })
    }

    fn with_piece(&self, other: &Self) -> Result<Self> {
        let (mut own, mut other) = (self.checked()?, other.checked()?);
        let (pose, first) = (own.pose, own.topology.len());
        for piece in [&mut own, &mut other] {
            let offset = piece.pose.position() - pose.position();
            let local = |rest: &mut Vec3| *rest = S::lift(pose.inverse_transform_vector(S::flatten(*rest) + offset));
            piece.topology.rest.iter_mut().for_each(local);
        }
        let pins = own.pins.iter().map(|&pin| pin as usize).chain(other.pins.iter().map(|&pin| first + pin as usize));
        let weigh =
            |piece: &CheckedDef<S>| piece.settings.particle_mass * piece.topology.relative_masses.iter().sum::<f32>();
        let (mass, ratio) = (weigh(&own) + weigh(&other), other.settings.particle_mass / own.settings.particle_mass);
        // Where no mass is set, the whole's default is right, at any scale that it is later given.
        let is_set = |def: &Self| def.overrides.total_mass.or(def.overrides.particle_mass).is_some();
        let is_default = !is_set(self) && (own.topology.kind == TopologyKind::Solid || ratio == 1.0);
        let overrides = Overrides { total_mass: (!is_default).then_some(mass), particle_mass: None, ..self.overrides };
        let (pins, whole) = (pins.collect(), joined::join(own.topology, other.topology, ratio, S::DIMENSIONS == 2)?);
        Ok(Self { pose, settings: self.settings, overrides, pins, ..Self::built(Ok(whole)) })
    }

    /// Sews two particles together. The thread is drawn in at 1 m/s, until they touch or are as near as they are at rest.
    #[doc(alias("sew", "seam"))]
    pub fn stitch(mut self, a: usize, b: usize) -> Self {
        self.stitches.push([a, b]);
        self
    }

    /// Gives each particle its own [`stiffness`](Self::stiffness), from 0 to 1. With a Young's modulus, each is a share of that.
    pub fn paint_stiffness(mut self, stiffness: impl IntoIterator<Item = f32>) -> Self {
        self.paint[0] = Some(stiffness.into_iter().take(MAX_PARTICLES + 1).collect());
        self
    }

    /// Gives each particle its own [`bend_stiffness`](Self::bend_stiffness), from 0 to 1.
    pub fn paint_bend_stiffness(mut self, stiffness: impl IntoIterator<Item = f32>) -> Self {
        self.paint[1] = Some(stiffness.into_iter().take(MAX_PARTICLES + 1).collect());
        self
    }

    /// Sets how fast all motion dies away, as in thick air, in 1/s. It takes the place of the default internal damping of cloth and ropes.
    #[doc(alias = "linear_damping")]
    pub fn damping(mut self, damping: f32) -> Self {
        self.settings.set_damping(damping);
        self
    }

    /// Sets how fast deformation dies away, in 1/s. It leaves a fall, a spin or a swing alone. The default is 1.2, and 8 for jelly.
    pub fn internal_damping(mut self, internal_damping: f32) -> Self {
        self.settings.set_internal_damping(internal_damping);
        self
    }

    /// Sets a solid's density, in kg/m² or kg/m³. The default is that of water: 1 in 2D, and 1000 in 3D.
    pub fn density(mut self, density: f32) -> Self {
        self.overrides.density = Some(density);
        self
    }

    /// Places its origin, which for a grid is particle 0.
    pub fn at(self, origin: S::Vector) -> Self {
        Self { pose: Pose::new(origin, self.pose.rotation()), ..self }
    }

    /// Turns it about its origin: by an angle in radians in 2D, or a quaternion in 3D.
    pub fn rotation(self, rotation: impl Into<S::Rotation>) -> Self {
        Self { pose: Pose::new(self.pose.position(), rotation.into()), ..self }
    }

    /// Pins a particle where it starts.
    pub fn pin(mut self, index: usize) -> Self {
        self.pins.push(index);
        self
    }

    /// Takes out the pins so far, those of a grid's row 0 too.
    pub fn unpinned(self) -> Self {
        Self { pins_top_row: false, pins: Vec::new(), ..self }
    }

    /// Joins two particles by a spring.
    pub fn spring(mut self, a: usize, b: usize, spring: Spring) -> Self {
        self.springs.push(([a, b], spring));
        self
    }

    /// Sets the texture coordinates of the [mesh](crate::SoftBody::mesh), one for each particle.
    pub fn uvs(self, uvs: impl IntoIterator<Item = Vec2>) -> Self {
        Self { uvs: Some(uvs.into_iter().take(MAX_PARTICLES + 1).collect()), ..self }
    }

    /// Sets how many world units make a metre, from 0.001 to 10,000. It scales every default and tolerance.
    pub fn units_per_metre(mut self, units_per_metre: f32) -> Self {
        self.settings.units_per_metre = units_per_metre;
        self
    }

    /// Sets gravity, in world units a second squared. Without this it is the world's, or else 9.81 m/s² along −Y.
    pub fn gravity(mut self, gravity: S::Vector) -> Self {
        self.settings.set_gravity::<S>(gravity);
        self
    }

    /// Sets the mass of the whole, in kilograms. It overrides the particle mass.
    pub fn total_mass(mut self, total_mass: f32) -> Self {
        self.overrides.total_mass = Some(total_mass);
        self
    }

    /// Keeps the free particles in a box.
    pub fn bounds(mut self, bounds: Aabb<S>) -> Self {
        self.settings.set_bounds(bounds);
        self
    }

    /// Sets the velocity of the air, in world units a second. With one, even of zero, 3D cloth feels lift and drag.
    pub fn wind(mut self, wind: S::Vector) -> Self {
        self.settings.wind = Some(S::lift(wind));
        self
    }

    /// Sets the most threads that a step may use. The default is all of its world's job system, or of the rayon pool.
    ///
    /// The results do not depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Sets the SIMD instructions that a step may use. Results do not depend on it.
    pub fn simd(mut self, simd: SimdLevel) -> Self {
        self.settings.simd = simd;
        self
    }

    settings_table!(settings_builders);
    own_settings_table!(settings_builders);

    /// Any particles and constraints, with the default settings of cloth.
    pub fn from_topology(topology: Topology) -> Self {
        Self::built(topology.check(S::DIMENSIONS == 2).map(|()| topology))
    }

    /// Sets self-collision, unless [`self_collision`](Self::self_collision) sets it. GPU cloth turns it off this way.
    pub fn default_self_collision(mut self, self_collision: bool) -> Self {
        self.settings.self_collision = self_collision;
        self
    }
}

impl SoftBodyDef<D2> {
    /// A closed loop of rope through the points, which can hold [gas](Self::gas).
    pub fn outline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_surface(points, &[])
    }

    /// Jelly, as a [`block`](Self::block) is, of any triangles that share their corners.
    pub fn solid(vertices: impl IntoIterator<Item = Vec2>, triangles: &[[u32; 3]]) -> Self {
        Self::from_cells(vertices, triangles, &[])
    }

    /// A solid that fills any outline, with particles about `spacing` apart. It has the density of water, and a Young's modulus of 10⁵ Pa.
    #[doc(alias = "triangulate")]
    pub fn filled(outline: impl IntoIterator<Item = Vec2>, spacing: f32) -> Self {
        Self::elastic(filled::outline(lifted::<D2>(outline), spacing))
    }
}

impl SoftBodyDef<D3> {
    /// Cloth that rests in the shape of a mesh. If that is closed, it can hold [gas](Self::gas).
    ///
    /// Each vertex is the particle of the same index. Vertices at one place, as on the seams of an exported model, are
    /// welded: they move as one, and any of them names it.
    pub fn mesh(vertices: impl IntoIterator<Item = Vec3>, triangles: &[[u32; 3]]) -> Self {
        Self::from_surface(vertices, triangles)
    }

    /// Jelly, as a [`block`](Self::block) is, of any tetrahedra that share their corners.
    pub fn solid(vertices: impl IntoIterator<Item = Vec3>, tetrahedra: &[[u32; 4]]) -> Self {
        Self::from_cells(vertices, &[], tetrahedra)
    }

    /// A solid that fills any closed mesh, with particles about `spacing` apart. It has the density of water, and a Young's modulus of 10⁵ Pa.
    ///
    /// It loses what is thinner than about half the spacing. A [`MeshBinding`](crate::MeshBinding) draws it as the mesh itself.
    #[doc(alias = "tetrahedralize")]
    pub fn filled(vertices: impl IntoIterator<Item = Vec3>, triangles: &[[u32; 3]], spacing: f32) -> Self {
        Self::elastic(filled::closed_mesh(lifted::<D3>(vertices), triangles.to_vec(), spacing))
    }
}

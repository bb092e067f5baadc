//! The records that the shaders read, laid out as in `shaders/data.wgsl`, and the constants that both sides share.
//!
//! Lengths are in world units, and positions are from the cloth's own origin.

use bytemuck::{Pod, Zeroable};
use tumult_fields::noise;

/// Declares constants, and their WGSL.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)+) => {
        $($(#[$doc])* pub(crate) const $name: u32 = $value;)+
        const SHARED: &[(&str, u32)] = &[$((stringify!($name), $name)),+];
    };
}

shared_constants! {
    /// The threads in a workgroup: WebGPU's default limit.
    GROUP = 256;
    /// The cells along a tile, which then fills WebGPU's default 16 KiB of workgroup memory.
    TILE = 32;
    /// The cells at each side of a tile that belong to its neighbours.
    HALO = 4;
    EDIT_GROUP = 64;
    /// The workgroups that share the sums over all particles.
    SUM_GROUPS = 64;

    MAX_FIELDS = 64;
    MAX_ATTRACTORS = 64;
    MAX_COLLIDERS = 512;
    /// Planes of hulls, and four rows for each triangle.
    MAX_SHAPE_ROWS = 4096;
    /// In one dispatch. A step takes as many as it needs.
    MAX_EDITS = 1024;

    WIND = 0;
    POINT = 1;
    DRAG = 2;
    NOISE = 3;
    VORTEX = 4;
    TURBULENCE = 5;

    ROUNDED = 0;
    CYLINDER = 1;
    HULL = 2;
    TRIANGLE = 3;

    /// Set in every real edit, since the rest of a workgroup's are zero.
    TOUCH = 1;
    HOLD = 2;
    PLACE = 4;
    SET_VELOCITY = 8;
    /// Take the velocity that reaches the position at the step's end.
    CARRY = 16;
    FORCE = 32;
}

/// The WGSL that declares the shared constants.
pub(crate) fn shader_constants() -> String {
    let words = |name: &str, words: &[u32]| {
        let listed: Vec<_> = words.iter().map(|word| format!("{word}u")).collect();
        format!("const {name} = vec{}u({});\n", words.len(), listed.join(", "))
    };
    let numbers = SHARED.iter().chain(&[("PERLIN_WRAP", noise::DEFAULT_WRAP)]);
    let mut source: String = numbers.map(|(name, value)| format!("const {name} = {value};\n")).collect();
    source += &words("SCRAMBLE", &noise::SCRAMBLE);
    source += &words("SPREAD", &noise::SPREAD);
    source + &words("CHANNEL_KEYS", &[0, 1, 2].map(noise::channel_key))
}

/// All that is the same for every particle through one step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct StepRecord {
    pub(crate) cols: u32,
    pub(crate) rows: u32,
    pub(crate) count: u32,
    pub(crate) is_2d: u32,
    pub(crate) substeps: u32,
    pub(crate) collider_count: u32,
    pub(crate) field_count: u32,
    pub(crate) attractor_count: u32,
    /// The seconds in a sub-step.
    pub(crate) h: f32,
    pub(crate) dt: f32,
    pub(crate) spacing: f32,
    pub(crate) radius: f32,
    /// XPBD's α/h² for the nominal sub-step, times a particle's mass.
    pub(crate) stretch_alpha: f32,
    pub(crate) shear_alpha: f32,
    pub(crate) bend_alpha: f32,
    /// The sub-step over the nominal one, squared.
    pub(crate) step_scale: f32,
    pub(crate) fold_angle: f32,
    pub(crate) fold_cosine: f32,
    pub(crate) fold_fraction: f32,
    /// The share of a velocity that damping leaves after a sub-step.
    pub(crate) speed_kept: f32,
    /// The share of its speed through the air that a particle loses in a sub-step, for each unit of that speed.
    pub(crate) drag: f32,
    pub(crate) lift: f32,
    /// The links that a stay spans. `tethers.rs` explains these four.
    pub(crate) stay_stride: u32,
    /// The share of a stay's excess length that a sub-step moves each end by.
    pub(crate) stay_stiffness: f32,
    /// A stiffness and a reach.
    pub(crate) pin_tether: [f32; 2],
    pub(crate) grab_tether: [f32; 2],
    pub(crate) held_count: u32,
    pub(crate) unused: u32,
    pub(crate) shear_lock: f32,
    pub(crate) grabbed: u32,
    /// Gravity, the uniform push and the constant fields.
    pub(crate) acceleration: [f32; 3],
    pub(crate) field_metre: f32,
    /// In the world.
    pub(crate) origin: [f32; 3],
    pub(crate) friction: f32,
    /// How far the origin has moved since the last step. Edits are from the old one.
    pub(crate) origin_shift: [f32; 3],
    /// The most of an old overlap that a sub-step takes out.
    pub(crate) max_depenetration: f32,
    /// A corner of the bounds.
    pub(crate) low: [f32; 3],
    /// How far a particle at rest looks for colliders.
    pub(crate) margin: f32,
    pub(crate) high: [f32; 3],
    pub(crate) top_speed: f32,
    pub(crate) wind: [f32; 3],
    /// The share of all motion but flight and spin that this step takes out.
    pub(crate) internal_damping: f32,
    /// From one column to the next, at rest.
    pub(crate) col_step: [f32; 3],
    /// In each of the hash's two tables: a power of two, or zero without self-collision.
    pub(crate) buckets: u32,
    pub(crate) row_step: [f32; 3],
    pub(crate) wall_friction: f32,
}

/// A force field. `upload/fields.rs` says what each kind keeps where.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct FieldRecord {
    pub(crate) center: [f32; 3],
    pub(crate) kind: u32,
    pub(crate) axis: [f32; 3],
    pub(crate) key: u32,
    pub(crate) strength: f32,
    pub(crate) rate: f32,
    pub(crate) power: f32,
    pub(crate) scale: f32,
    pub(crate) inner: f32,
    pub(crate) outer: f32,
    pub(crate) unused: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct AttractorRecord {
    pub(crate) point: [f32; 3],
    pub(crate) radius: f32,
    pub(crate) unused: [f32; 3],
    pub(crate) strength: f32,
}

/// A convex collider as the step begins. It is all within `radius` of its shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct ColliderRecord {
    pub(crate) rotation: [f32; 4],
    pub(crate) position: [f32; 3],
    pub(crate) kind: u32,
    pub(crate) half: [f32; 3],
    pub(crate) radius: f32,
    /// What it turns about.
    pub(crate) center: [f32; 3],
    pub(crate) friction: f32,
    pub(crate) linear: [f32; 3],
    pub(crate) first_row: u32,
    pub(crate) angular: [f32; 3],
    pub(crate) end_row: u32,
    /// A corner of all that it may cover in the step.
    pub(crate) low: [f32; 4],
    pub(crate) high: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct EditRecord {
    pub(crate) position: [f32; 3],
    pub(crate) particle: u32,
    pub(crate) velocity: [f32; 3],
    pub(crate) actions: u32,
    pub(crate) acceleration: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct ParticleRecord {
    pub(crate) position: [f32; 3],
    flags: u32,
    pub(crate) velocity: [f32; 3],
    near: u32,
}

/// The greatest of −x, −y, −z, x, y, z and speed over all particles, each as a word that sorts as it does.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct BoundsRecord([u32; 8]);

impl BoundsRecord {
    pub(crate) fn numbers(self) -> [f32; 8] {
        self.0.map(|word| f32::from_bits(if word >> 31 == 1 { word & !(1 << 31) } else { !word }))
    }
}

/// The bytes that `count` records take.
pub(crate) const fn bytes_of<Record>(count: u32) -> u64 {
    size_of::<Record>() as u64 * count as u64
}

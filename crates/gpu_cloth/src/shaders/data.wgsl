// What the kernels read and write. `records.rs` has the same records, and says what each field means.
// Positions are from the cloth's own origin, and 2D is lifted to Z = 0.

struct Step {
    cols: u32, rows: u32, count: u32, is_2d: u32,
    substeps: u32, collider_count: u32, field_count: u32, attractor_count: u32,
    h: f32, dt: f32, spacing: f32, radius: f32,
    stretch_alpha: f32, shear_alpha: f32, bend_alpha: f32, step_scale: f32,
    fold_angle: f32, fold_cosine: f32, fold_fraction: f32, speed_kept: f32,
    drag: f32, lift: f32, stay_stride: i32, stay_stiffness: f32,
    pin_tether: vec2f, grab_tether: vec2f,
    held_count: u32, unused: u32, shear_lock: f32, grabbed: u32,
    acceleration: vec3f, field_metre: f32,
    origin: vec3f, friction: f32,
    origin_shift: vec3f, max_depenetration: f32,
    low: vec3f, margin: f32,
    high: vec3f, top_speed: f32,
    wind: vec3f, internal_damping: f32,
    col_step: vec3f, buckets: u32,
    row_step: vec3f, wall_friction: f32,
}

struct Field {
    center: vec3f, kind: u32,
    axis: vec3f, key: u32,
    strength: f32, rate: f32, power: f32, scale: f32,
    inner: f32, outer: f32, unused: vec2f,
}

struct Attractor { point: vec3f, radius: f32, unused: vec3f, strength: f32 }

struct Collider {
    rotation: vec4f,
    position: vec3f, kind: u32,
    half: vec3f, radius: f32,
    center: vec3f, friction: f32,
    linear: vec3f, first_row: u32,
    angular: vec3f, end_row: u32,
    low: vec4f,
    high: vec4f,
}

struct ParticleEdit { position: vec3f, particle: u32, velocity: vec3f, actions: u32, acceleration: vec4f }

// Bit b of `near` is set if a collider whose index is b modulo 32 may be met in this step.
struct Particle { position: vec3f, flags: u32, velocity: vec3f, near: u32 }
const HELD = 1u;
const FORCED = 2u;

// Where a particle is heading, and the next in its bucket, counted from 1.
struct HashEntry { position: vec3f, next: u32 }

struct Summary { bounds_words: array<atomic<u32>, 8>, sums: array<mat4x4f, SUM_GROUPS> }

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<uniform> fields: array<Field, MAX_FIELDS>;
@group(0) @binding(2) var<uniform> attractors: array<Attractor, MAX_ATTRACTORS>;
@group(0) @binding(3) var<uniform> colliders: array<Collider, MAX_COLLIDERS>;
@group(0) @binding(4) var<uniform> shape_rows: array<vec4f, MAX_SHAPE_ROWS>;
@group(0) @binding(5) var<uniform> edits: array<ParticleEdit, MAX_EDITS>;
@group(0) @binding(6) var<uniform> substep: u32;

@group(1) @binding(0) var<storage, read_write> current: array<Particle>;
@group(1) @binding(1) var<storage, read_write> next: array<Particle>;
@group(1) @binding(2) var<storage, read_write> drawn_positions: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> drawn_normals: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> summary: Summary;
@group(1) @binding(5) var<storage, read_write> anchors: array<u32>;
@group(1) @binding(6) var<storage, read_write> hash_entries: array<HashEntry>;
@group(1) @binding(7) var<storage, read_write> heads: array<atomic<u32>>;

const TINY = 1e-12;

fn place_of(index: u32) -> vec2i {
    return vec2i(vec2u(index % step.cols, index / step.cols));
}

fn index_of(place: vec2i) -> u32 {
    return u32(place.y) * step.cols + u32(place.x);
}

fn last_place() -> vec2i {
    return vec2i(vec2u(step.cols, step.rows)) - 1;
}

fn is_on_grid(place: vec2i) -> bool {
    return all(place >= vec2i(0)) && all(place <= last_place());
}

fn is_held(particle: Particle) -> bool {
    return (particle.flags & HELD) != 0u;
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    return vector / max(length(vector), TINY);
}

// What is left of `slide` along a surface, after Coulomb friction has taken up to `grip` from it.
fn after_friction(slide: vec3f, grip: f32) -> vec3f {
    return slide * max(1.0 - grip / max(length(slide), TINY), 0.0);
}

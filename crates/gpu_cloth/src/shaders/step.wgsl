// The kernels that come before and after the sub-steps.

@compute @workgroup_size(GROUP)
fn init_grid(@builtin(global_invocation_id) id: vec3u) {
    if id.x < step.count {
        let place = vec2f(place_of(id.x));
        current[id.x] = Particle(step.col_step * place.x + step.row_step * place.y, 0u, vec3f(0.0), 0u);
    }
}

// No two edits are of one particle.
@compute @workgroup_size(EDIT_GROUP)
fn apply_edits(@builtin(global_invocation_id) id: vec3u) {
    let edit = edits[id.x];
    if edit.actions == 0u {
        return;
    }
    var particle = current[edit.particle];
    if (edit.actions & PLACE) != 0u {
        particle.position = edit.position;
    }
    if (edit.actions & SET_VELOCITY) != 0u {
        particle.velocity = edit.velocity;
    }
    if (edit.actions & CARRY) != 0u {
        particle.velocity = (edit.position - particle.position) / step.dt;
    }
    if (edit.actions & FORCE) != 0u {
        drawn_positions[edit.particle] = edit.acceleration;
    }
    particle.flags = select(0u, HELD, (edit.actions & HOLD) != 0u) | select(0u, FORCED, (edit.actions & FORCE) != 0u);
    current[edit.particle] = particle;
}

@compute @workgroup_size(GROUP)
fn begin_step(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= step.count {
        return;
    }
    var particle = current[index];
    particle.position -= step.origin_shift;
    if !is_held(particle) {
        particle.position = min(max(particle.position, step.low), step.high);
    }
    particle.near = colliders_near(particle);
    particle = integrate(index, particle, 0u);
    // Sub-steps swap the two buffers, and the last must end in this one.
    if step.substeps % 2u == 0u {
        current[index] = particle;
    } else {
        next[index] = particle;
    }
}

var<workgroup> group_bounds: array<atomic<u32>, 7>;

// A word that sorts as the number does, and is above zero.
fn sortable(number: f32) -> u32 {
    let bits = bitcast<u32>(number);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn slope(place: vec2i, along: vec2i) -> vec3f {
    let ahead = current[index_of(min(place + along, last_place()))].position;
    return (ahead - current[index_of(max(place - along, vec2i(0)))].position) / (2.0 * step.spacing);
}

// The unit normal, and the area that the particle stands for, in squared spacings.
fn surface_at(place: vec2i) -> vec4f {
    let area = cross(slope(place, vec2i(0, 1)), slope(place, vec2i(1, 0)));
    let normal = select(vec3f(0.0, 1.0, 0.0), unit_or_zero(area), length(area) > 1e-9);
    return vec4f(select(normal, vec3f(0.0, 0.0, 1.0), step.is_2d != 0u), length(area));
}

// Damps deformation, fills the renderer's buffers, and finds the cloth's box and its top speed.
@compute @workgroup_size(GROUP)
fn end_step(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < 7u {
        atomicStore(&group_bounds[thread], 0u);
    }
    workgroupBarrier();
    if id.x < step.count {
        var particle = current[id.x];
        if step.internal_damping > 0.0 && !is_held(particle) {
            particle.velocity = mix(particle.velocity, rigid_velocity(particle.position), step.internal_damping);
            current[id.x].velocity = particle.velocity;
        }
        current[id.x].flags = particle.flags & HELD;
        drawn_positions[id.x] = vec4f(step.origin + particle.position, 1.0);
        drawn_normals[id.x] = surface_at(place_of(id.x));
        for (var axis = 0u; axis < 3u; axis++) {
            atomicMax(&group_bounds[axis], sortable(-particle.position[axis]));
            atomicMax(&group_bounds[axis + 3u], sortable(particle.position[axis]));
        }
        atomicMax(&group_bounds[6], sortable(length(particle.velocity)));
    }
    workgroupBarrier();
    if thread < 7u {
        atomicMax(&summary.bounds_words[thread], atomicLoad(&group_bounds[thread]));
    }
}

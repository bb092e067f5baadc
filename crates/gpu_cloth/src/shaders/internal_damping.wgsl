// Internal damping needs the motion of the whole as a rigid body (Müller and others, 2007).
//
// The sums are in the columns of a matrix: (r, x·y), (v, x·z), (r × v, y·z) and (x², y², z²), with r measured from the
// middle particle. `fit_motion` replaces the first matrix by the centre, the drift and the spin.
//
// Cloth that is held at several particles bends there, so its motion as a whole is their mean velocity.

fn is_clamped() -> bool {
    return step.held_count > 1u;
}

@compute @workgroup_size(GROUP)
fn sum_motion(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let middle = current[step.count / 2u].position;
    var sums = mat4x4f();
    for (var index = group.x * GROUP + thread; index < step.count; index += SUM_GROUPS * GROUP) {
        if is_clamped() && !is_held(current[index]) {
            continue;
        }
        let r = current[index].position - middle;
        let v = current[index].velocity;
        sums += mat4x4f(vec4f(r, r.x * r.y), vec4f(v, r.x * r.z), vec4f(cross(r, v), r.y * r.z), vec4f(r * r, 0.0));
    }
    for (var column = 0u; column < 4u; column++) {
        tile[column * GROUP + thread] = sums[column];
    }
    workgroupBarrier();
    if thread < 4u {
        var total = vec4f(0.0);
        for (var other = 0u; other < GROUP; other++) {
            total += tile[thread * GROUP + other];
        }
        summary.sums[group.x][thread] = total;
    }
}

@compute @workgroup_size(1)
fn fit_motion() {
    var means = mat4x4f();
    for (var group = 0u; group < min((step.count + GROUP - 1u) / GROUP, SUM_GROUPS); group++) {
        means += summary.sums[group] * (1.0 / f32(select(step.count, step.held_count, is_clamped())));
    }
    let center = means[0].xyz;
    let drift = means[1].xyz;
    let squares = means[3].xyz - center * center;
    let scale = 1.0 / max(squares.x + squares.y + squares.z, TINY);
    let products = (center.xxy * center.yzz - vec3f(means[0].w, means[1].w, means[2].w)) * scale;
    // A sheet that is rolled into a line has no inertia about it.
    let diagonal = 1.0001 - squares * scale;
    let x = vec3f(diagonal.x, products.x, products.y);
    let y = vec3f(products.x, diagonal.y, products.z);
    let z = vec3f(products.y, products.z, diagonal.z);
    let momentum = (means[2].xyz - cross(center, drift)) * scale;
    let spin = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * momentum / max(dot(x, cross(y, z)), 1e-5);
    let middle = current[step.count / 2u].position;
    summary.sums[0] = mat4x4f(vec4f(center + middle, 0.0), vec4f(drift, 0.0), vec4f(select(spin, vec3f(0.0), is_clamped()), 0.0), vec4f(0.0));
}

fn rigid_velocity(position: vec3f) -> vec3f {
    let motion = summary.sums[0];
    return motion[1].xyz + cross(motion[2].xyz, position - motion[0].xyz);
}

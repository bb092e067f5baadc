//! A ray through a point's pixel leads back to the point.

use proptest::prelude::*;
use tumult_math::glam::camera::{lh, rh};
use tumult_math::glam::{EulerRot, Mat4, Quat, Vec2, Vec3, vec2, vec3, vec4};
use tumult_math::{DepthRange, Ray3, screen_to_ray, screen_to_ray_with};

const VIEWPORT: Vec2 = vec2(1280.0, 720.0);
const ASPECT: f32 = VIEWPORT.x / VIEWPORT.y;
const NEAR: f32 = 0.25;
const FAR: f32 = 200.0;

/// Each projection, the way that it looks along z, its range, and whether `screen_to_ray` can work that out.
fn projections() -> Vec<(Mat4, f32, DepthRange, bool)> {
    use DepthRange::*;
    let flat = |make: fn(f32, f32, f32, f32, f32, f32) -> Mat4| make(-8.0, 10.0, -4.0, 6.0, NEAR, FAR);
    let reversed = |projection| Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * projection;
    let negated = |projection| Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * projection;
    vec![
        (rh::proj::directx::perspective(1.0, ASPECT, NEAR, FAR), -1.0, ZeroToOne, true),
        (lh::proj::directx::perspective(1.0, ASPECT, NEAR, FAR), 1.0, ZeroToOne, true),
        (reversed(rh::proj::directx::perspective(1.0, ASPECT, NEAR, FAR)), -1.0, OneToZero, true),
        (rh::proj::directx::perspective_infinite(1.0, ASPECT, NEAR), -1.0, ZeroToOne, true),
        (rh::proj::directx::perspective_infinite_reverse(1.0, ASPECT, NEAR), -1.0, OneToZero, true),
        (lh::proj::directx::perspective_infinite_reverse(1.0, ASPECT, NEAR), 1.0, OneToZero, true),
        (rh::proj::directx::frustum(-0.1, 0.3, -0.2, 0.1, NEAR, FAR), -1.0, ZeroToOne, true),
        (flat(rh::proj::directx::orthographic), -1.0, ZeroToOne, true),
        (reversed(flat(rh::proj::directx::orthographic)), -1.0, OneToZero, true),
        (flat(lh::proj::directx::orthographic), 1.0, ZeroToOne, false),
        (rh::proj::opengl::perspective(1.0, ASPECT, NEAR, FAR), -1.0, MinusOneToOne, false),
        (negated(rh::proj::opengl::perspective(1.0, ASPECT, NEAR, FAR)), -1.0, OneToMinusOne, false),
        (flat(rh::proj::opengl::orthographic), -1.0, MinusOneToOne, false),
    ]
}

fn pixel_of(point: Vec3, view_projection: Mat4) -> Vec2 {
    let clip = view_projection.as_dmat4().project_point3(point.as_dvec3()).as_vec3();
    vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * VIEWPORT
}

fn miss(ray: Ray3, point: Vec3) -> f32 {
    ray.point_at(ray.origin().distance(point)).distance(point)
}

fn vectors(limit: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-limit..limit).prop_map(Vec3::from)
}

proptest! {
    #[test]
    fn picking_round_trips(eye in vectors(50.0), turn in vectors(3.2), aside in vectors(1.0), depth in 1.0_f32..150.0) {
        let camera = Mat4::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z), eye);
        for (projection, forward, range, is_inferred) in projections() {
            let view_projection = projection * camera.inverse();
            let point = camera.transform_point3(aside.with_z(forward) * depth);
            let pixel = pixel_of(point, view_projection);
            let ray = screen_to_ray_with(pixel, VIEWPORT, view_projection, range).unwrap();
            prop_assert!(miss(ray, point) < 2e-4, "{range:?} {projection}");
            prop_assert!(ray.direction().is_normalized());
            prop_assert!((camera.inverse().transform_point3(ray.origin()).z * forward - NEAR).abs() < 1e-3);
            if is_inferred {
                prop_assert_eq!(screen_to_ray(pixel, VIEWPORT, view_projection), Ok(ray));
            }
        }
    }

    #[test]
    fn a_flattened_camera_is_singular_despite_rounding(eye in vectors(50.0), turn in vectors(3.2)) {
        let view = Mat4::from_rotation_translation(Quat::from_scaled_axis(turn), eye);
        let mut flattened = (projections()[0].0 * view).transpose();
        flattened.y_axis = flattened.x_axis * 0.3;
        let error = screen_to_ray(Vec2::ZERO, VIEWPORT, flattened.transpose()).unwrap_err();
        prop_assert!(error.to_string().contains("singular"));
    }

    #[test]
    fn any_numbers_give_a_sound_ray_or_an_error(numbers in prop::array::uniform20(prop::num::f32::ANY)) {
        let [pixel, viewport] = [16, 18].map(|start| Vec2::from_slice(&numbers[start..]));
        for (pixel, viewport) in [(pixel, viewport), (Vec2::ONE, VIEWPORT)] {
            if let Ok(ray) = screen_to_ray(pixel, viewport, Mat4::from_cols_slice(&numbers)) {
                prop_assert!(ray.check().is_ok());
            }
        }
    }
}

#[test]
fn the_first_pixel_is_at_the_top_left() {
    let projection = rh::proj::directx::orthographic(-8.0, 10.0, -4.0, 6.0, 1.0, 9.0);
    let ray = screen_to_ray(Vec2::ZERO, VIEWPORT, projection).unwrap();
    assert!(ray.origin().abs_diff_eq(vec3(-8.0, 6.0, -1.0), 1e-5) && ray.direction() == Vec3::NEG_Z);
}

#[test]
fn distant_and_vast_cameras_are_not_singular() {
    let target = vec3(6000.0, 0.0, -8000.0);
    let view = rh::view::look_at_mat4(target + vec3(7.0, 10.0, 5.0), target, Vec3::Y);
    let vast = rh::proj::directx::orthographic(-1e6, 1e6, -1e6, 1e6, 0.0, 1e7);
    for projection in [rh::proj::directx::perspective(1.0, ASPECT, 0.1, 1e4), vast] {
        let ray = screen_to_ray(VIEWPORT / 2.0, VIEWPORT, projection * view).unwrap();
        assert!(miss(ray, target) < 0.01);
    }
}

#[test]
fn bad_input_is_named() {
    let good = projections()[0].0;
    let message = |pixel, viewport, matrix| screen_to_ray(pixel, viewport, matrix).unwrap_err().to_string();
    assert!(message(Vec2::NAN, VIEWPORT, good).starts_with("pixel"));
    for viewport in [Vec2::ZERO, vec2(100.0, -1.0), Vec2::INFINITY] {
        assert!(message(Vec2::ZERO, viewport, good).starts_with("viewport"));
    }
    assert!(message(Vec2::ZERO, VIEWPORT, Mat4::NAN).contains("matrix must be finite"));
    for singular in [Mat4::ZERO, Mat4::from_diagonal(vec4(1.0, 1.0, 0.0, 1.0))] {
        assert!(message(Vec2::ZERO, VIEWPORT, singular).contains("singular"));
    }
    let backwards = screen_to_ray_with(Vec2::ZERO, VIEWPORT, good, DepthRange::OneToZero);
    assert!(backwards.unwrap_err().to_string().contains("OneToZero"));
}

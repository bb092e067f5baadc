//! Force fields, for `shaders/fields.wgsl`.

use tumult_core::Result;
use tumult_fields::{FieldKind, Fields, noise};
use tumult_math::glam::Vec3;
use tumult_math::{Space, check};

use super::StepUpload;
use crate::records::{DRAG, FieldRecord, MAX_FIELDS, NOISE, POINT, TURBULENCE, VORTEX, WIND};

impl StepUpload {
    /// Adds the active fields, for a cloth that has taken `steps`.
    pub(crate) fn add_fields<S: Space>(&mut self, fields: &Fields<S>, steps: u64, dt: f32) -> Result<()> {
        let origin = self.origin();
        let about = |kind, center: Vec3, axis: Vec3| FieldRecord {
            kind,
            center: (center - origin).into(),
            axis: axis.into(),
            ..FieldRecord::default()
        };
        let everywhere = |kind| about(kind, Vec3::ZERO, Vec3::ZERO);
        for kind in tumult_fields::solver::active_fields(fields) {
            let record = match kind {
                FieldKind::Constant { direction, strength, .. } => {
                    self.accelerate(direction * strength);
                    continue;
                }
                FieldKind::Wind { direction, strength, radius, center, .. } => {
                    FieldRecord { strength, outer: radius, ..about(WIND, center, direction) }
                }
                FieldKind::Point { center, strength, falloff_pow: power, flow: rate, .. } => {
                    FieldRecord { strength: strength * (1.0 + rate), rate, power, ..about(POINT, center, Vec3::ZERO) }
                }
                FieldKind::Drag { linear: rate, quadratic: scale, .. } => {
                    FieldRecord { rate, scale, ..everywhere(DRAG) }
                }
                FieldKind::Noise { strength, seed, .. } => {
                    let strength = strength * noise::noise_gain(dt);
                    FieldRecord { strength, key: noise::step_key(seed, steps), ..everywhere(NOISE) }
                }
                FieldKind::Vortex {
                    axis,
                    center,
                    perpendicular: strength,
                    radial: scale,
                    falloff_pow: power,
                    falloff_min: inner,
                    falloff_max,
                    damping: rate,
                    ..
                } => {
                    // WGSL promises nothing of infinities.
                    let outer = falloff_max.min(f32::MAX);
                    FieldRecord { strength, scale, power, inner, outer, rate, ..about(VORTEX, center, axis) }
                }
                FieldKind::Turbulence { strength, frequency: scale, flow: rate, seed, .. } => {
                    let (strength, key) = (strength * (1.0 + rate), noise::seed_key(seed));
                    FieldRecord { strength, scale, rate, key, ..everywhere(TURBULENCE) }
                }
                _ => return Err(check::invalid("field", "GPU cloth cannot run a custom field's closure")),
            };
            self.fields.push(record);
        }
        (self.step.field_count, self.step.field_metre) = (self.fields.len() as u32, fields.units_per_metre());
        check::gpu_limit("active fields", self.fields.len() as u64, MAX_FIELDS.into())
    }
}

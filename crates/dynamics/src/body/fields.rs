//! Force fields on the bodies that feel them.
//!
//! A field is sampled once a step, at the centre of mass. Its push joins the body's force and its damping joins the
//! body's own, so the sub-steps integrate both, and the step itself knows nothing of fields.

use tumult_collide::Geometry;
use tumult_core::{Key, Result};
use tumult_fields::solver::{SplitAcceleration, evaluate};
use tumult_fields::{FieldSample, Fields};
use tumult_math::Vector;
use tumult_math::simd::Pack;

use crate::keys::BodyKey;
use crate::state::State;

/// A body wakes when the push on it has changed by this many m/s², plus [`NOTICED_SHARE`] of the push.
const NOTICED_CHANGE: f32 = 1e-3;
const NOTICED_SHARE: f32 = 0.01;

/// What the fields do to one body in one step: an acceleration of `push − rate·v`.
pub(crate) struct FieldLoad<S: Geometry> {
    body: BodyKey,
    push: S::Vector,
    rate: f32,
}

impl<S: Geometry> State<S> {
    /// Lists a body among those that feel fields, or takes it off that list.
    pub(crate) fn list_for_fields(&mut self, key: BodyKey, feels: bool) {
        if feels {
            self.field_bodies.entry(key).or_default();
        } else {
            self.field_bodies.remove(&key);
        }
    }

    /// Asks the fields about every body that feels them. It changes nothing, as a custom field may fail.
    pub(crate) fn sample_fields(
        &self,
        fields: Option<&Fields<S>>,
        dt: f32,
        loads: &mut Vec<FieldLoad<S>>,
    ) -> Result<()> {
        loads.clear();
        for &body in
            self.field_bodies.keys().filter(|&&key| self.bodies[key].is_dynamic() && self.bodies[key].settings.enabled)
        {
            let records = self.current_mass(body).1;
            let mut sample = FieldSample::at(records.frame.center).moving(records.motion.linear);
            (sample.time, sample.step, sample.dt, sample.index) = (self.time, self.steps, dt, body.index() as u32);
            let SplitAcceleration { explicit: push, damping: rate } =
                fields.map_or(Ok(Default::default()), |fields| evaluate(fields, sample))?;
            loads.push(FieldLoad { body, push, rate });
        }
        Ok(())
    }

    /// Sleepers are loaded too, since a contact may wake them during the step.
    pub(crate) fn add_field_loads(&mut self, loads: &[FieldLoad<S>]) {
        for &FieldLoad { body, push, rate } in loads {
            let noticed = NOTICED_CHANGE * self.tolerances.metre + NOTICED_SHARE * push.length();
            if let Some(field_bodies) =
                self.field_bodies.get_mut(&body).filter(|field_bodies| (push - **field_bodies).length() > noticed)
            {
                *field_bodies = push;
                self.wake(body);
            }
            self.add_load(body, push * self.bodies[body].mass.mass, S::Angular::ZERO);
            self.dynamic.edit(body, |lanes, lane| lanes.linear_damping.0[lane] += rate);
        }
    }

    pub(crate) fn clear_field_loads(&mut self, loads: &[FieldLoad<S>]) {
        for &FieldLoad { body, .. } in loads {
            let own_damping = self.bodies[body].settings.linear_damping;
            self.dynamic.edit(body, |lanes, lane| {
                S::Vector::ZERO.set(&mut lanes.force, lane);
                lanes.linear_damping.0[lane] = own_damping;
            });
        }
    }
}

//! Force fields, to and from a file.

use tumult_math::internal::{Given, Law, check};
use tumult_math::{Field, FieldId, Fields, Result, Space};

use super::common::twins;
use super::format;
use super::values::{Limit, Name, Numbers, unless};

twins!(FieldKind, Law: Constant, Wind, Point, Drag, Noise, Vortex, Turbulence);

/// Makes a struct of these fields, and of the plain numbers that a field's settings have in `$from`.
macro_rules! with_numbers {
    ($kind:ident { $($fields:tt)+ } from $from:expr) => {
        with_numbers!($kind { $($fields)+ } from $from;
            strength radius flow linear quadratic seed frequency perpendicular radial falloff_pow falloff_min damping)
    };
    ($kind:ident { $($fields:tt)+ } from $from:expr; $($number:ident)+) => {
        $kind { $($number: $from.$number,)+ $($fields)+ }
    };
}

impl format::Field {
    pub(super) fn of<S: Space>((id, law, given, active): (FieldId, &Law, Given, bool)) -> Result<Self> {
        let reason =
            format_args!("{id:?} is a closure, which cannot be saved; remove it, and add it again after loading");
        let flat = |vector| Numbers::of(S::flatten(vector));
        Ok(with_numbers!(Self {
            kind: format::FieldKind::of(law).ok_or_else(|| check::invalid("field", reason))?,
            id: Some(Name::of(id)),
            active: unless(active, true),
            direction: given.direction.map(flat),
            at: given.at.map(flat),
            axis: given.axis.map(|axis| Numbers::of(S::flatten_angular(axis))),
            falloff_max: given.falloff_max.map(Limit),
        } from given))
    }

    pub(super) fn add_to<S: Space>(&self, fields: &mut Fields<S>) -> Result<()> {
        let given = with_numbers!(Given {
            direction: self.direction.map(|direction| direction.lifted::<S>("direction")).transpose()?,
            at: self.at.map(|at| at.lifted::<S>("at")).transpose()?,
            axis: self.axis.map(|axis| axis.get("axis").map(S::lift_angular)).transpose()?,
            falloff_max: self.falloff_max.map(|limit| limit.0),
        } from self);
        let id = fields.add(Field::from_parts(self.kind.get(), given))?;
        fields.set_active(id, self.active.unwrap_or(true))
    }
}

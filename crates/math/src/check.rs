//! Checks of user input.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::pose::Pose;
use crate::rotation::Rotation;
use crate::space::Space;
use crate::vector::Vector;

/// No coordinate or size may pass this many world units, so that their squares and cubes stay finite.
pub const MAX_COORDINATE: f32 = 1e9;

/// An [`Error::Invalid`].
#[cold]
pub fn invalid(name: &'static str, reason: impl Display) -> Error {
    Error::Invalid { name, reason: reason.to_string() }
}

/// An [`Error::OutOfRange`].
#[cold]
pub fn out_of_range(name: &'static str, value: impl Debug, expected: impl Display) -> Error {
    Error::OutOfRange { name, value: format!("{value:?}"), expected: expected.to_string() }
}

/// An [`Error::NotFinite`].
#[cold]
pub fn not_finite(name: &'static str, value: impl Debug) -> Error {
    Error::NotFinite { name, value: format!("{value:?}") }
}

/// An [`Error::StaleId`].
#[cold]
pub fn stale(id: impl Debug) -> Error {
    Error::StaleId { id: format!("{id:?}") }
}

/// An [`Error::SaveFile`].
#[cold]
pub fn save_file(place: impl Display, reason: impl Display) -> Error {
    Error::SaveFile { place: place.to_string(), reason: reason.to_string() }
}

/// An [`Error::NoGpu`].
#[cold]
pub fn no_gpu(reason: impl Display) -> Error {
    Error::NoGpu { reason: reason.to_string() }
}

/// An [`Error::GpuLost`].
#[cold]
pub fn gpu_lost(reason: impl Display) -> Error {
    Error::GpuLost { reason: reason.to_string() }
}

/// An [`Error::GpuFailed`].
#[cold]
pub fn gpu_failed(reason: impl Display) -> Error {
    Error::GpuFailed { reason: reason.to_string() }
}

/// An [`Error::GpuLimit`], if `needed` is past `limit`.
pub fn gpu_limit(name: &'static str, needed: u64, limit: u64) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(Error::GpuLimit { name, needed, limit }) }
}

/// A number or vector with no NaN or infinity.
#[inline]
pub fn finite<V: Vector>(name: &'static str, value: V) -> Result<V> {
    if value.is_finite() { Ok(value) } else { Err(not_finite(name, value)) }
}

/// A number or vector with no component past [`MAX_COORDINATE`].
#[inline]
pub fn bounded<V: Vector>(name: &'static str, value: V) -> Result<V> {
    if finite(name, value)?.largest() <= MAX_COORDINATE {
        Ok(value)
    } else {
        Err(out_of_range(name, value, format_args!("within ±{MAX_COORDINATE:e}")))
    }
}

/// Checks that `points` stay bounded when they are measured from `origin`.
pub fn shift<V: Vector>(origin: V, points: impl IntoIterator<Item = V>) -> Result<()> {
    bounded("origin", origin)?;
    points.into_iter().try_for_each(|point| bounded("position from the new origin", point - origin).map(drop))
}

/// A bounded number or vector whose components are all above zero.
#[inline]
pub fn positive<V: Vector>(name: &'static str, value: V) -> Result<V> {
    if bounded(name, value)?.components().iter().all(|&component| component > 0.0) {
        Ok(value)
    } else {
        Err(out_of_range(name, value, "greater than zero"))
    }
}

/// A bounded number of zero or more.
#[inline]
pub fn not_negative(name: &'static str, value: f32) -> Result<f32> {
    if bounded(name, value)? >= 0.0 { Ok(value) } else { Err(out_of_range(name, value, "zero or more")) }
}

/// A value inside `range`.
#[inline]
pub fn within<T: PartialOrd + Debug>(name: &'static str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(out_of_range(name, value, format_args!("from {:?} to {:?}", range.start(), range.end())))
    }
}

/// The world units in a metre.
pub fn units_per_metre(value: f32) -> Result<f32> {
    within("units per metre", positive("units per metre", value)?, 1e-3..=1e4)
}

/// The unit vector along `value`.
#[inline]
pub fn direction<V: Vector>(name: &'static str, value: V) -> Result<V> {
    let unit = (finite(name, value)? / value.largest()).direction();
    unit.map(|(unit, _)| unit).ok_or_else(|| out_of_range(name, value, "a direction, not zero"))
}

/// `value` as a true rotation. One that is already true keeps its bits.
pub fn rotation<S: Space>(name: &'static str, value: S::Rotation) -> Result<S::Rotation> {
    let norm = value.norm();
    if !norm.is_finite() {
        Err(not_finite(name, value))
    } else if norm < 1e-6 {
        Err(out_of_range(name, value, "of non-zero length"))
    } else if (norm - 1.0).abs() > 4.0 * f32::EPSILON {
        Ok(value.normalized())
    } else {
        Ok(value)
    }
}

/// `value` with a bounded position and a true rotation.
pub fn pose<S: Space>(value: Pose<S>) -> Result<Pose<S>> {
    Ok(Pose::new(bounded("position", value.position())?, rotation::<S>("rotation", value.rotation())?))
}

//! Structures from what users describe.

pub(crate) mod filled;
pub(crate) mod grid;
pub(crate) mod joined;
pub(crate) mod mesh;
pub(crate) mod solid;
pub(crate) mod strands;

use tumult_core::Result;
use tumult_math::check;

/// A length that a link may have, in world units.
pub(crate) fn link_length(name: &'static str, length: f32) -> Result<f32> {
    check::within(name, check::positive(name, length)?, 1e-5..=1e6)
}

fn check_indices<const N: usize>(name: &'static str, elements: &[[u32; N]], vertices: usize) -> Result<()> {
    match elements.iter().flatten().find(|&&index| index as usize >= vertices) {
        Some(index) => Err(check::out_of_range(name, index, format_args!("below {vertices}"))),
        None => Ok(()),
    }
}

//! Stopping a script that wraps a value in itself for ever, as in `loop { list = [list]; }`.
//!
//! Rhai copies, measures and drops values by recursion, and has no limit on their depth, so such a loop would overflow the
//! stack and abort the process. Measuring a value on each use would be slow, so a sample of the uses is looked at.

use std::sync::atomic::{AtomicU32, Ordering};

use rhai::{Dynamic, Engine, EvalAltResult, Position};

const MAX_DEPTH: usize = 64;
/// One use of a variable in this many is looked at.
const SAMPLE: u32 = 16;
/// How many of a value's items one look visits.
const MAX_VISITS: usize = 512;

pub(super) fn guard(engine: &mut Engine) {
    let state = AtomicU32::new(0);
    #[expect(deprecated, reason = "Rhai marks its volatile API so")]
    engine.on_var(move |name, _, context| {
        // At random, since a fixed stride could fall on the same variable in every round of a loop.
        let dice = state.load(Ordering::Relaxed).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state.store(dice, Ordering::Relaxed);
        let (sampled, mut visits) = ((dice < u32::MAX / SAMPLE).then(|| context.scope().get(name)), MAX_VISITS);
        if sampled.flatten().is_some_and(|value| is_deeper(value, MAX_DEPTH, &mut visits)) {
            let message = format!("the arrays and maps in {name} are nested more than {MAX_DEPTH} deep");
            return Err(EvalAltResult::ErrorTerminated(message.into(), Position::NONE).into());
        }
        Ok(None)
    });
}

fn is_deeper(value: &Dynamic, depth: usize, visits: &mut usize) -> bool {
    let mut any_is_deeper = |items: &mut dyn Iterator<Item = &Dynamic>| {
        let mut visit = |item| {
            *visits = visits.checked_sub(1)?;
            Some(is_deeper(item, depth - 1, visits))
        };
        depth == 0 || items.map_while(&mut visit).any(|is_deeper| is_deeper)
    };
    value.as_array_ref().is_ok_and(|array| any_is_deeper(&mut array.iter()))
        || value.as_map_ref().is_ok_and(|map| any_is_deeper(&mut map.values()))
}

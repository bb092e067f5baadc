//! What the tests share.

use std::sync::OnceLock;
use std::time::Duration;

use tumult::gpu_cloth::Gpu;
use tumult_script::{Limits, Script, ScriptError};

pub(crate) const DT: f32 = 1.0 / 60.0;

/// Checks that scripts can call. They go last, so that line numbers stay as they are.
const CHECKS: &str = "
    fn same(found, expected) { if found != expected { throw `found ${found}, expected ${expected}`; } }
    fn near(found, expected, slack) { if !(abs(found - expected) <= slack) { throw `found ${found}, expected ${expected}`; } }
";

/// No test may depend on how busy the machine is.
pub(crate) fn patient() -> Limits {
    Limits::default().time(Duration::MAX)
}

pub(crate) fn unloaded(source: &str) -> Script {
    Script::from_source("scene.rhai", format!("{source}\n;{CHECKS}")).limits(patient())
}

#[track_caller]
pub(crate) fn loaded(source: &str) -> Script {
    let mut script = unloaded(source);
    succeed(script.load());
    script
}

#[track_caller]
pub(crate) fn succeed<T>(outcome: Result<T, ScriptError>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
pub(crate) fn run(script: &mut Script, frames: usize) {
    succeed((0..frames).try_for_each(|_| script.update(DT)));
    succeed(script.render());
}

#[track_caller]
pub(crate) fn number(script: &mut Script, code: &str) -> f32 {
    succeed(script.evaluate(&format!("to_float({code})"))).as_float().unwrap() as f32
}

#[track_caller]
pub(crate) fn expect(script: &mut Script, code: &str, expected: f32, slack: f32) {
    let found = number(script, code);
    assert!((found - expected).abs() <= slack, "{code} is {found}, not {expected} ± {slack}");
}

/// With no adapter, the tests that need one are skipped, unless `TUMULT_REQUIRE_GPU` is set.
pub(crate) fn gpu() -> Option<Gpu> {
    static GPU: OnceLock<tumult::Result<Gpu>> = OnceLock::new();
    let opened = GPU.get_or_init(Gpu::open).clone();
    let is_required = std::env::var_os("TUMULT_REQUIRE_GPU").is_some_and(|value| !value.is_empty());
    opened.inspect_err(|why| assert!(!is_required, "{why}")).inspect_err(|why| eprintln!("SKIPPED: {why}")).ok()
}

//! A script cannot run for ever, fill the memory, or reach a file.

use std::time::Duration;

use tumult_script::Limits;

use crate::support::{DT, loaded, patient, succeed, unloaded};

#[track_caller]
fn stopped(limits: Limits, source: &str, expected: &str) {
    let mut script = unloaded(source).limits(limits);
    let error = script.load().and_then(|()| script.update(DT)).and_then(|()| script.render()).expect_err(source);
    assert!(error.message().contains(expected) && error.line() == Some(1), "{source}: {error}");
}

#[test]
fn endless_loops_are_stopped() {
    for source in [
        "loop {}",
        "onUpdate(|dt| { loop {} });",
        "onRender(|gfx| { while true {} });",
        "loop { try { loop {} } catch {} }",
        "fn spin() { loop {} } loop { try { [1].map(|x| spin()); } catch {} }",
        "for i in 0..100 { onUpdate(|dt| { for j in 0..1000 { dt += 1; } }); }",
    ] {
        stopped(patient().operations(20_000), source, "stopped after 20000 operations");
    }
    let slow_calls = "let cloth = Physics().newCloth(9, 9, 9, 0, 0); loop { cloth.update(0.1); }";
    stopped(Limits::default().time(Duration::from_millis(50)), slow_calls, "stopped after 50ms");
}

#[test]
fn each_frame_gets_the_whole_allowance() {
    let mut script = unloaded("onUpdate(|dt| { for i in 0..100 { dt += 1; } });").limits(patient().operations(1000));
    succeed(script.load());
    succeed((0..100).try_for_each(|_| script.update(DT)));
}

#[test]
fn recursion_and_nesting_are_stopped_before_the_stack_is_full() {
    stopped(patient(), "fn down(n) { down(n + 1) } down(0);", "Stack overflow");
    let nested = format!("{}down(n + 1){}", "[if n >= 0 { ".repeat(5), " }]".repeat(5));
    stopped(patient(), &format!("fn down(n) {{ {nested} }} onUpdate(|dt| down(0));"), "Stack overflow");
    stopped(patient(), &"(".repeat(10_000), "exceeds maximum complexity");
    stopped(patient(), &"if true { ".repeat(10_000), "exceeds maximum complexity");
    loaded("fn sum(n) { if n == 0 { 0 } else { n + sum(n - 1) } } same(sum(20), 210);");
}

#[test]
fn a_value_that_is_wrapped_for_ever_is_stopped_before_the_stack_is_full() {
    for source in [
        "let list = []; loop { list = [list]; }",
        "let node = #{}; let n = 0; loop { n += 1; node = #{ age: n, next: node, x: 0 }; }",
        "let list = []; onUpdate(|dt| loop { let outer = [0]; outer.push(list); list = outer; });",
        "let list = []; loop { try { list = [list]; } catch {} }",
    ] {
        stopped(patient(), source, "nested more than 64 deep");
    }
    loaded("let list = []; for i in 1..64 { list = [list]; } for i in 0..1000 { same(list.len(), 1); }");
}

#[test]
fn sizes_are_limited() {
    stopped(patient(), r#"let text = "x"; loop { text += text; }"#, "Length of string too large");
    stopped(patient(), "let list = [0]; loop { list += list; }", "too large");
    stopped(patient(), "loop { onUpdate(|dt| 0); }", "at most 1000 closures");
    let bodies = r#"let world = Physics().newWorld(0, 0); loop { world.newBody("static", 0, 0); }"#;
    stopped(patient().parts(150), bodies, "must be at most 150, but is 151");
    stopped(patient(), "let kept = []; loop { kept.push(Physics().newFluid(100000)); }", "count of particles");
    let figures =
        "let drops = Physics().newFluid(50000); drops.emit(0, 0, 50000); onRender(|gfx| loop { drops.draw(gfx); });";
    stopped(patient(), figures, "count of figures");
}

#[test]
fn what_is_destroyed_or_dropped_makes_room() {
    let source = r#"
        let world = Physics().newWorld(0, 0);
        let ground = world.newBody("static", 0, 0);
        for round in 0..50 {
            let body = world.newBody("dynamic", 0, 0);
            body.newCircleFixture(1).destroy();
            body.newCircleFixture(1);
            world.newWeldJoint(ground, body, 0, 0).destroy();
            world.newWeldJoint(ground, body, 0, 0);
            body.destroy();
            Physics().newFluid(100);
        }"#;
    succeed(unloaded(source).limits(patient().parts(204).particles(100)).load());
}

#[test]
fn a_script_reaches_no_file_and_cannot_stall() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.rhai");
    std::fs::write(&path, "export const ANSWER = 42;").unwrap();
    stopped(patient(), &format!("import {path:?} as other;"), "a script can reach no file");
    stopped(patient(), r#"eval("1")"#, "eval");
    stopped(patient(), "sleep(1000)", "may not stop the frame");
    stopped(patient(), "sleep(1000.0)", "may not stop the frame");
}

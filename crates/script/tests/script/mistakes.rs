//! A mistake is an error with its file and line.

use crate::support::{DT, expect, loaded, run, succeed, unloaded};

const SETUP: &str = r#"let physics = Physics(); let world = physics.newWorld(0, 980, true);
let ball = world.newBody("dynamic", 0, 0); let rim = ball.newCircleFixture(5);
let cloth = physics.newCloth(3, 3, 10, 0, 0); let fluid = physics.newFluid(9);
"#;

#[test]
fn each_mistake_names_its_cause_and_its_line() {
    for (mistake, expected) in [
        (
            r#"world.newBody("bouncy", 0, 0)"#,
            r#"type must be one of "static", "kinematic", "dynamic", but is "bouncy""#,
        ),
        (r#"ball.setPosition("left", 0)"#, r#"setPosition: position must be a number, but is "left""#),
        ("ball.setPosition(0.0 / 0.0, 0)", "position must be finite"),
        ("ball.setPosition(1)", "Function not found: setPosition (Body, i64)"),
        ("ball.setAngle(1e300)", "angle must be finite"),
        ("ball.setBullet(1)", "flag must be true or false, but is 1"),
        ("ball.newCircleFixture(-1)", "radius must be greater than zero"),
        ("ball.newCircleFixture(1, -2)", "density must be zero or more"),
        ("ball.newPolygonFixture([0, 0, 1])", "points must be an array of numbers"),
        ("ball.newBoxShape(1, 1, 1)", "Function not found: newBoxShape (Body,"),
        ("ball.destroy(); ball.getX()", "getX: invalid body: it was destroyed"),
        ("ball.destroy(); ball.destroy()", "invalid body: it was destroyed"),
        ("ball.destroy(); ball.applyForce(1, 1)", "invalid body: it was destroyed"),
        ("ball.destroy(); rim.getDensity()", "invalid fixture: it was destroyed"),
        ("world.destroy(); ball.getX()", "invalid world: it was destroyed"),
        ("world.destroy(); cloth.setCollideWorld(world)", "invalid world: it was destroyed"),
        ("physics.newWorld(0, 0).destroyBody(ball)", "it is in another world"),
        ("world.newWeldJoint(ball, ball, 0, 0)", "to itself"),
        ("world.newDragJoint(ball, 0, 0).setLimits(0, 1)", "has no limits"),
        ("world.update(-1)", "dt must be zero or more"),
        ("world.getRayHitX()", "the last rayCast hit nothing"),
        ("world.getQueryBodyId(0)", "index must be less than the count, 0, but is 0"),
        ("physics.setMeter(0)", "must be greater than zero"),
        ("physics.newCloth(1, 5, 10, 0, 0)", "newCloth: "),
        ("physics.newCloth(2.5, 5, 10, 0, 0)", "cols must be a whole number"),
        ("physics.newCloth(9223372036854775807, 9, 1, 0, 0)", "the count of particles must be at most"),
        ("physics.newFluid(0)", "capacity must be from 1"),
        ("cloth.pin(9)", "particle index must be"),
        ("cloth.getParticleX(-1)", "index must be a whole number of zero or more, but is -1"),
        ("cloth.setDamping(2)", "damping must be from 0.0 to 1.0"),
        ("cloth.setColor(255, 0, 0)", "red must be from 0.0 to 1.0"),
        ("cloth.setCollideWorld(physics.newWorld3D(0, 0, 0))", "world must be a 2D world or ()"),
        ("cloth.draw(world)", "gfx must be the argument of onRender"),
        ("fluid.destroy(); fluid.update(0.1)", "invalid fluid: it was destroyed"),
        ("fluid.setBounds(0, 0, -5, 5)", "size must be greater than zero"),
        (r#"physics.newFields().newField("drag").getRadius()"#, "this type has no radius"),
        (r#"on("collide", |a, b| 0)"#, r#"on: event must be one of "begincontact""#),
        ("Pointer().isDown(3)", "button must be from 1 to 2"),
        ("let x = ;", "Syntax error"),
        ("bal.getX()", "Variable not found: bal"),
    ] {
        let error = unloaded(&format!("{SETUP}{mistake}; ()")).load().expect_err(mistake);
        assert!(error.to_string().starts_with("scene.rhai:4:"), "{mistake}: {error}");
        assert!(error.message().contains(expected), "{mistake}: {error}");
    }
}

#[test]
fn a_mistake_in_a_closure_has_its_own_line_and_stops_the_script_where_it_is() {
    let script = &mut loaded(&format!(
        "{SETUP}let frames = 0;
        fn poke(body) {{
            body.getX()
        }}
        onUpdate(|dt| {{ frames += 1; if frames == 3 {{ ball.destroy(); }} poke(ball); }});
        onRender(|gfx| world.drawDebug(gfx));"
    ));
    run(script, 2);
    let error = script.update(DT).unwrap_err();
    assert_eq!((error.line(), error.column(), error.file().to_str()), (Some(6), Some(18), Some("scene.rhai")));

    run(script, 5);
    assert_eq!((script.error(), script.drawing().list2d().items().len()), (Some(&error), 1));
    expect(script, "frames", 3.0, 0.0);
    succeed(script.load());
    assert_eq!(script.error(), None);
}

#[test]
fn a_closure_with_the_wrong_parameters_is_told_so() {
    let error = loaded("\nonUpdate(|| 0);").update(DT).unwrap_err();
    assert_eq!(error.to_string(), "scene.rhai:2:1: this closure must take one parameter, as in |dt|");
}

#[test]
fn a_failed_render_keeps_the_last_drawing() {
    let script = &mut loaded(
        "let kept = (); onRender(|gfx| { kept?.drawCircle(0, 0, 1); gfx.drawCircle(0, 0, 1); kept = gfx; });",
    );
    run(script, 0);
    assert!(script.render().unwrap_err().message().contains("lasts for one onRender"));
    assert_eq!(script.drawing().list2d().items().len(), 1);
}

#[test]
fn a_script_can_catch_its_mistake() {
    let script =
        &mut loaded(&format!("{SETUP}let caught = 0; try {{ ball.newCircleFixture(0); }} catch {{ caught = 1; }}"));
    expect(script, "caught", 1.0, 0.0);
}

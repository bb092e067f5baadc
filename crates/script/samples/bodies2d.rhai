// A pyramid of crates and a bouncing ball. Drag them with the pointer.
let physics = Physics();
physics.setMeter(30);
let world = physics.newWorld(0, 980, true);
let pointer = Pointer();

world.newBody("static", 400, 590).newRectangleFixture(800, 20, 0, 0.5, 0);
world.newBody("static", 5, 300).newRectangleFixture(10, 600);
world.newBody("static", 795, 300).newRectangleFixture(10, 600);

let crates = [];
for row in 0..5 {
    for col in 0..5 - row {
        let piece = world.newBody("dynamic", 416 + 21 * row + 42 * col, 558 - 42 * row);
        piece.newRectangleFixture(40, 40, 1, 0.6);
        crates.push(piece);
    }
}
let ball = world.newBody("dynamic", 200, 40);
ball.newCircleFixture(14, 1, 0.2, 0.5);

let drag = ();
onUpdate(|dt| {
    let x = pointer.getX();
    let y = pointer.getY();
    if pointer.wasPressed() && drag == () && world.queryAABB(x, y, 0, 0) > 0 {
        drag = world.newDragJoint(world.getBody(world.getQueryBodyId(0)), x, y);
    }
    if drag != () {
        drag.setTarget(x, y);
        if !pointer.isDown() {
            drag.destroy();
            drag = ();
        }
    }
    world.update(dt);
});
onRender(|gfx| {
    gfx.setView(0, 0, 800, 600);
    world.drawDebug(gfx);
});

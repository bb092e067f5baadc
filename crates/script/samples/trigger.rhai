// Coins fall through a gate, which counts them and takes them away as they leave.
let world = Physics().newWorld(0, 980, true);
world.newBody("static", 400, 590).newRectangleFixture(800, 20);
let gate = world.newBody("static", 400, 400);
gate.newRectangleFixture(200, 40).setSensor(true);

// The first and the last miss the gate.
for index in 0..5 {
    world.newBody("dynamic", 240 + 80 * index, 40 + 30 * index).newCircleFixture(10);
}

let score = 0;
on("begincontact", |a, b| {
    if a == gate.getId() {
        score += 1;
        print(`coin ${b} makes ${score}`);
    }
});
on("endcontact", |a, b| {
    if a == gate.getId() {
        world.getBody(b)?.destroy();
    }
});
onUpdate(|dt| world.update(dt));
onRender(|gfx| {
    gfx.setView(0, 0, 800, 600);
    world.drawDebug(gfx);
});

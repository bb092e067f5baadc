// A ball falls past a curtain. Pull the curtain with the main button, and blow on it with the other.
let physics = Physics();
let world = physics.newWorld(0, 980, true);
let pointer = Pointer();

world.newBody("static", 400, 590).newRectangleFixture(800, 20, 0, 0.5, 0);
let ball = world.newBody("dynamic", 200, 40);
ball.newCircleFixture(14, 1);

let curtain = physics.newCloth(20, 14, 12, 300, 80);
curtain.setCollideWorld(world);
curtain.setColor(0.2, 0.5, 0.9, 1);

onUpdate(|dt| {
    if pointer.wasPressed() {
        curtain.grabAt(pointer.getX(), pointer.getY(), 20);
    }
    if pointer.isDown() {
        curtain.moveGrab(pointer.getX(), pointer.getY());
    } else {
        curtain.releaseGrab();
    }
    if pointer.isDown(2) {
        curtain.interactAt(pointer.getX(), pointer.getY(), 100, -4000);
    }
    curtain.update(dt);
    world.update(dt);
});
onRender(|gfx| {
    gfx.setView(0, 0, 800, 600);
    world.drawDebug(gfx);
    curtain.draw(gfx);
});

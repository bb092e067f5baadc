// A hammock, pinned along two edges, catches a ball.
let physics = Physics();
let world = physics.newWorld3D(0, -9.81, 0, true);
world.newBody("static", 0, -0.5, 0).newBoxShape(10, 1, 10);
let ball = world.newBody("dynamic", 0, 2.5, 0);
ball.newSphereShape(0.3, 30);

const SIDE = 15;
let hammock = physics.newCloth3D(SIDE, SIDE, 0.15, -1.05, 2, -1.05);
for col in 0..SIDE {
    hammock.pin((SIDE - 1) * SIDE + col);
}
hammock.setCollideWorld(world);

onUpdate(|dt| {
    hammock.update(dt);
    world.update(dt);
});
onRender(|gfx| {
    gfx.setCamera(4, 4, 4, 0, 1.5, 0);
    world.drawDebug(gfx);
    hammock.draw(gfx);
});

// A tower, a ball and a capsule, in metres with +Y up. Click on one to knock it away.
let world = Physics().newWorld3D(0, -9.81, 0, true);
let pointer = Pointer();

world.newBody("static", 0, -0.5, 0).newBoxShape(20, 1, 20, 0, 0.6);

let tower = [];
for level in 0..4 {
    let block = world.newBody("dynamic", 0, 0.6 + 1.1 * level, 0);
    block.newBoxShape(1, 1, 1, 1, 0.6);
    tower.push(block);
}
let ball = world.newBody("dynamic", 3, 4, 0);
ball.newSphereShape(0.5, 1, 0.2, 0.4);
let log = world.newBody("dynamic", -3, 2, 0);
log.newCapsuleShape(1.5, 0.3);
log.setRotation(0, 0, 1, 1); // A quarter turn about Z.

onUpdate(|dt| {
    if pointer.wasPressed() {
        let x = pointer.getX();
        let y = pointer.getY();
        let z = pointer.getZ();
        let dx = pointer.getDirectionX();
        let dy = pointer.getDirectionY();
        let dz = pointer.getDirectionZ();
        let body = world.getBody(world.rayCast(x, y, z, x + 100 * dx, y + 100 * dy, z + 100 * dz));
        if body != () {
            let impulse = 8 * body.getMass();
            body.applyLinearImpulse(impulse * dx, impulse * dy, impulse * dz);
        }
    }
    world.update(dt);
});
onRender(|gfx| {
    gfx.setCamera(6, 5, 10, 0, 1.5, 0);
    world.drawDebug(gfx);
});

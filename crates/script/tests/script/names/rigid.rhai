// Worlds, bodies and fixtures, at one unit to a metre.
let physics = Physics();
same(physics.getName(), "tumult");
same(physics.getMeter(), 30);
physics.setMeter(1);
same(physics.getMeter(), 1);
fn make() {
    return Physics().newWorld(0, 0, true); // 2D
    /*3D let physics = Physics(); physics.newWorld3D(0, 0, 0, true) */
}

// Free fall: v = g·t, and y is within a sub-step's lead of g·t²/2.
let world = make();
world.setGravity(1, -10 /*3D, 2*/);
same([world.getGravityX(), world.getGravityY() /*3D, world.getGravityZ()*/], [1, -10 /*3D, 2*/]);
let body = world.newBody("dynamic", 0, 100 /*3D, 0*/);
for frame in 0..20 { same(world.update(0.025), 0.025); }
for frame in 0..20 {
    world.updateFull(0.025, 24, 8); // 2D
    /*3D world.updateFull(0.025, 8);*/
}
near(body.getLinearVelocityX(), 1, 1e-4);
near(body.getLinearVelocityY(), -10, 1e-3);
near(body.getX(), 0.5, 0.005);
near(body.getY(), 95, 0.05);
/*3D near(body.getLinearVelocityZ(), 2, 1e-3); near(body.getZ(), 1, 0.01);*/
world.destroyBody(body);
same([body.isDestroyed(), world.getBodyCount()], [true, 0]);
world.destroy();
same(world.isDestroyed(), true);

// A box of side 2 and the default density weighs 4 or 8 kg, and its inertia is m·(2² + 2²)/12.
world = make();
body = world.newBody("dynamic", 0, 0 /*3D, 0*/);
let fixture = ();
fixture = body.newRectangleFixture(2, 2); // 2D
/*3D fixture = body.newBoxShape(2, 2, 2);*/
let mass = 4.0 /*3D * 2*/;
let inertia = mass * 8 / 12;
near(body.getMass(), mass, 1e-4);
same([fixture.getDensity(), fixture.getFriction(), fixture.getRestitution()], [1, 0.2, 0]);
same(fixture.getBody().getId(), body.getId());
same(world.getBody(body.getId()).getId(), body.getId());
same(world.getBody(-1), ());

body.applyLinearImpulse(mass, 0 /*3D, 0*/);
body.applyAngularImpulse(/*3D 0, 0, */ inertia);
near(body.getLinearVelocityX(), 1, 1e-5);
near(body.getAngularVelocity(), 1, 1e-5); // 2D
/*3D near(body.getAngularVelocityZ(), 1, 1e-5); same([body.getAngularVelocityX(), body.getAngularVelocityY()], [0, 0]);*/
body.applyLinearImpulseAt(0, -inertia /*3D, 0*/, 1, 0 /*3D, 0*/);
near(body.getAngularVelocity/*3DZ*/(), 0, 1e-5);

// Forces add up, act through the whole of a long update, and are then cleared.
body.setLinearVelocity(0, 0 /*3D, 0*/);
body.setAngularVelocity(0 /*3D, 0, 0*/);
body.applyForce(mass, 0 /*3D, 0*/);
body.applyForceAt(mass, 0 /*3D, 0*/, 0, -1 /*3D, 0*/);
body.applyTorque(/*3D 0, 0, */ inertia);
world.update(0.2);
world.update(0.2);
near(body.getLinearVelocityX(), 0.4, 1e-4);
near(body.getAngularVelocity/*3DZ*/(), 0.2 * (mass / inertia + 1), 1e-4);

body.setPosition(10, 20 /*3D, 30*/);
body.setAngle(0.5); // 2D
near(body.getAngle(), 0.5, 1e-6); // 2D
body.setAngle(0); // 2D
/*3D body.setRotation(0, 0.6, 0, 0.8);
same([body.getRotX(), body.getRotY(), body.getRotZ(), body.getRotW()], [0, 0.6, 0, 0.8]);
body.setRotation(0, 0, 0, 1);*/
same([fixture.testPoint(10.9, 20 /*3D, 30*/), fixture.testPoint(11.1, 20 /*3D, 30*/)], [true, false]);

same(world.rayCast(0, 20 /*3D, 30*/, 18, 20 /*3D, 30*/), body.getId());
same([world.hasRayHit(), world.getRayHitBodyId(), world.getRayHitFraction()], [true, body.getId(), 0.5]);
same([world.getRayHitX(), world.getRayHitY() /*3D, world.getRayHitZ()*/], [9, 20 /*3D, 30*/]);
same([world.getRayHitNormalX(), world.getRayHitNormalY() /*3D, world.getRayHitNormalZ()*/], [-1, 0 /*3D, 0*/]);
same(world.rayCast(0, 20 /*3D, 30*/, 8, 20 /*3D, 30*/), -1);
same([world.hasRayHit(), world.getRayHitBodyId()], [false, -1]);
world.queryAABB(5, 15, 5, 5); // 2D
/*3D world.queryAABB(5, 15, 25, 10, 20, 30);*/
same([world.getQueryCount(), world.getQueryBodyId(0)], [1, body.getId()]);
same(world.queryAABB(0, 0 /*3D, 0*/, 8, 8 /*3D, 8*/), 0);

fixture.setDensity(3);
fixture.setFriction(0.7);
fixture.setRestitution(0.4);
same([fixture.getDensity(), fixture.getFriction(), fixture.getRestitution()], [3, 0.7, 0.4]);
near(body.getMass(), 3 * mass, 1e-4);
fixture.setOffset(1, 2 /*3D, 3*/);
same([fixture.getOffsetX(), fixture.getOffsetY() /*3D, fixture.getOffsetZ()*/], [1, 2 /*3D, 3*/]);
fixture.setFilter(0, -1);
same(world.rayCast(0, 22 /*3D, 33*/, 18, 22 /*3D, 33*/), -1);
same(fixture.isSensor(), false);
fixture.setSensor(true);
same(fixture.isSensor(), true);
fixture.destroy();
same(fixture.isDestroyed(), true);

same([body.isActive(), body.isAwake(), body.isBullet(), body.isFixedRotation()], [true, true, false, false]);
body.setBullet(true);
body.setFixedRotation(true);
body.setAwake(false);
same([body.isActive(), body.isAwake(), body.isBullet(), body.isFixedRotation()], [true, false, true, true]);
body.setActive(false);
same(body.isActive(), false);
body.setGravityScale(0.5);
body.setLinearDamping(0.1);
body.setAngularDamping(0.3);
same([body.getGravityScale(), body.getLinearDamping(), body.getAngularDamping()], [0.5, 0.1, 0.3]);
for kind in ["static", "kinematic", "dynamic"] {
    body.setType(kind);
    same(body.getType(), kind);
}
body.destroy();

// Each shape adds its area or volume, times its density.
body = world.newBody("dynamic", 0, 0 /*3D, 0*/);
body.newCircleFixture(1, 2, 0.3, 0.1); // 2D
body.newCapsuleFixture(3, 1); // 2D
body.newPolygonFixture([0, 0, 2, 0, 0, 3]); // 2D
body.newChainFixture([0, 0, 1, 0, 2, 1]); // 2D
near(body.getMass(), 2 * PI() + (6 + PI()) + 3, 1e-3); // 2D
/*3D body.newSphereShape(1, 3, 0.3, 0.1);
body.newCapsuleShape(3, 1);
body.newCylinderShape(2, 1);
near(body.getMass(), PI() * (4 + 3 + 4.0 / 3 + 2), 1e-3);*/
body.destroy();

// A unit box 2 m from a blast gets a quarter of its strength.
body = world.newBody("dynamic", 2, 0 /*3D, 0*/);
body.newRectangleFixture(1, 1); // 2D
/*3D body.newBoxShape(1, 1, 1);*/
world.explode(0, 0 /*3D, 0*/, 10, 80);
near(body.getLinearVelocityX(), 20, 1e-2);

let pieces = world.slice(2.25, -1, 2.25, 1); // 2D
same([pieces.len(), pieces[0].getId() != body.getId()], [1, true]); // 2D
near(world.getBody(pieces[0].getId()).getMass(), 0.25, 1e-4); // 2D
near(body.getMass(), 0.75, 1e-4); // 2D

onRender(|gfx| world.drawDebug(gfx));

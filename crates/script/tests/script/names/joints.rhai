// Joints, on bodies of 1 kg under a gravity of 10.
let physics = Physics();
physics.setMeter(1);
let world = ();
world = physics.newWorld(0, -10, false); // 2D
/*3D world = physics.newWorld3D(0, -10, 0, false);*/
let ground = world.newBody("static", 0, 0 /*3D, 0*/);
fn weight(world, x, y) {
    let body = world.newBody("dynamic", x, y /*3D, 0*/);
    body.newRectangleFixture(1, 1).setFilter(0, 0); // 2D
    /*3D body.newBoxShape(1, 1, 1).setFilter(0, 0);*/
    body
}
fn wait(world, seconds) {
    for frame in 0..seconds * 50 { world.update(0.02); }
}

let body = weight(world, 0, 0);
let joint = world.newRevoluteJoint(ground, body, 0, 0 /*3D, 0, 0, 0, 1*/);
same([joint.getType(), joint.getBodyA().getId(), joint.getBodyB().getId()], ["revolute", ground.getId(), body.getId()]);
joint.setMotor(1, 100);
same([joint.hasMotor(), joint.getMotorSpeed(), joint.getMaxMotorForce()], [true, 1, 100]);
wait(world, 1);
near(joint.getAngle(), 1, 0.01);
joint.setLimits(-1, 1.5);
same([joint.hasLimits(), joint.getLowerLimit(), joint.getUpperLimit()], [true, -1, 1.5]);
joint.setMotor(1, 2);
wait(world, 1);
near(joint.getAngle(), 1.5, 0.01);
joint.clearMotor();
joint.clearLimits();
same([joint.hasMotor(), joint.hasLimits(), joint.isCollideConnected()], [false, false, false]);
joint.setCollideConnected(true);
same(joint.isCollideConnected(), true);
joint.destroy();
same(joint.isDestroyed(), true);

// A spring of f hertz sags by g/(2πf)².
joint = world.newPrismaticJoint(ground, weight(world, 0, 0), 0, 0 /*3D, 0*/, 0, 1 /*3D, 0*/);
joint.setSpring(2, 1);
joint.setRest(0.5);
same([joint.hasSpring(), joint.getSpringFrequency(), joint.getSpringDampingRatio(), joint.getRest()], [true, 2, 1, 0.5]);
wait(world, 2);
near(joint.getTranslation(), 0.5 - 10 / (4 * PI()) ** 2, 0.005);
joint.clearSpring();
same(joint.hasSpring(), false);

// A weld holds the weight, and its moment on an arm of 2 m.
joint = world.newWeldJoint(ground, weight(world, 2, 0), 0, 0 /*3D, 0*/);
wait(world, 1);
near(joint.getReactionForceX(), 0, 0.1);
near(joint.getReactionForceY(), 10, 0.1);
near(joint.getReactionTorque(), 20, 0.2); // 2D
/*3D near(joint.getReactionTorqueZ(), 20, 0.2);
near(abs(joint.getReactionForceZ()) + abs(joint.getReactionTorqueX()) + abs(joint.getReactionTorqueY()), 0, 0.1);*/
joint.setBreakForce(15);
wait(world, 1);
same(joint.isDestroyed(), false);
joint.setBreakTorque(15);
wait(world, 1);
same(joint.isDestroyed(), true);

body = weight(world, 3, -4);
joint = world.newDistanceJoint(ground, body, 0, 0 /*3D, 0*/, 3, -4 /*3D, 0*/);
wait(world, 1);
near(hypot(body.getX(), body.getY()), 5, 0.01);

body = weight(world, 0, 0);
joint = world.newDragJoint(body, 0, 0 /*3D, 0*/);
same(joint.getBodyA(), ());
joint.setTarget(3, 0 /*3D, 0*/);
wait(world, 1);
near(body.getX(), 3, 0.01);
joint.setMaxForce(6);
wait(world, 1);
near(body.getLinearVelocityY(), -4, 0.1);

body = weight(world, 0, 0);
joint = world.newMotorJoint(ground, body);
joint.setMaxTorque(1000);
joint.setTargetPose(2, 1, 0.5); // 2D
/*3D joint.setTargetPose(2, 1, 0, 0, 0, sin(0.25), cos(0.25));*/
wait(world, 1);
near(body.getX(), 2, 0.01);
near(body.getAngle(), 0.5, 0.01); // 2D
/*3D near(body.getRotZ(), sin(0.25), 0.01);*/

body = weight(world, 0, 0);
joint = world.newWheelJoint(ground, body, 0, 0 /*3D, 0*/, 0, 1 /*3D, 0, 0, 0, 1*/);
/*3D joint.setSteering(0.4);*/
wait(world, 2);
near(body.getY(), -10 / (4 * PI()) ** 2, 0.005);
/*3D near(abs(body.getRotY()), sin(0.2), 0.01);

body = weight(world, 0, -2);
joint = world.newSphericalJoint(ground, body, 0, 0, 0);
joint.setCone(0.3);
body.setGravityScale(0);
for frame in 0..50 { body.applyForce(10, 0, 0); world.update(0.02); }
near(body.getX(), 2 * sin(0.3), 0.03);*/

let driver = weight(world, 0, 0); // 2D
body = weight(world, 2, 0); // 2D
world.newRevoluteJoint(ground, driver, 0, 0).setMotor(1, 100); // 2D
world.newRevoluteJoint(ground, body, 2, 0); // 2D
world.newGearJoint(driver, body, 2); // 2D
wait(world, 1); // 2D
near(body.getAngularVelocity(), -2, 0.01); // 2D

// Atwood's machine: a = g·(3 − 1)/(3 + 1).
let heavy = weight(world, 0, 0); // 2D
heavy.newRectangleFixture(1, 1, 2).setFilter(0, 0); // 2D
body = weight(world, 2, 0); // 2D
world.newPulleyJoint(heavy, body, 0, 0, 2, 0, 0, 10, 2, 10, 1); // 2D
wait(world, 1); // 2D
near(body.getLinearVelocityY(), 5, 0.05); // 2D

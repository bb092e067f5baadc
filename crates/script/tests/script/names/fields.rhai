// Fields, at one unit to a metre, against their formulas.
let physics = Physics();
physics.setMeter(1);
let fields = ();
fields = physics.newFields(); // 2D
/*3D fields = physics.newFields3D();*/

let field = fields.newField("wind");
field.setDirection(0, 2 /*3D, 0*/);
field.setPosition(5, 6 /*3D, 7*/);
field.setStrength(3);
field.setRadius(2);
same([field.getDirectionX(), field.getDirectionY() /*3D, field.getDirectionZ()*/], [0, 1 /*3D, 0*/]);
same([field.getPositionX(), field.getPositionY() /*3D, field.getPositionZ()*/], [5, 6 /*3D, 7*/]);
same([field.getStrength(), field.getRadius(), field.isActive()], [3, 2, false]);
same(fields.getAccelerationY(6, 0 /*3D, 7*/), 0);
field.setActive(true);
same([fields.getAccelerationY(6, 0 /*3D, 7*/), fields.getAccelerationY(8, 0 /*3D, 7*/)], [3, 0]);
field.destroy();
same(field.isDestroyed(), true);

field = fields.newActiveField("point");
field.setFalloffPow(2);
field.setFlow(1);
same([field.getFalloffPow(), field.getFlow()], [2, 1]);
near(fields.getAccelerationX(3, 0 /*3D, 0*/), -2.0 / 16, 1e-4);
/*3D same(fields.getAccelerationZ(3, 0, 0), 0);*/
field.destroy();

field = fields.newActiveField("vortex");
field.setAxis(/*3D 0, 0, */ -1);
field.setPerpendicular(4);
field.setRadial(5);
field.setFalloffMin(3);
field.setFalloffMax(6);
field.setDamping(0.5);
same(field.getAxis(), -1); // 2D
/*3D same([field.getAxisX(), field.getAxisY(), field.getAxisZ()], [0, 0, -1]);*/
same([field.getPerpendicular(), field.getRadial(), field.getDamping()], [4, 5, 0.5]);
same([field.getFalloffMin(), field.getFalloffMax()], [3, 6]);
near(fields.getAccelerationX(2, 0 /*3D, 0*/), -10, 1e-3);
near(fields.getAccelerationY(2, 0 /*3D, 0*/), -8, 1e-3);
field.destroy();

field = fields.newField("turbulence");
field.setFrequency(7);
field.setSeed(9);
same([field.getFrequency(), field.getSeed(), fields.newField("noise").getSeed()], [7, 9, 0]);

// A body that opts in reaches the speed at which drag, v + v², balances a push of 6.
field = fields.newActiveField("drag");
field.setLinear(1);
field.setQuadratic(1);
same([field.getLinear(), field.getQuadratic()], [1, 1]);
fields.newActiveField("constant").setStrength(6);
let world = ();
world = physics.newWorld(0, 0); // 2D
/*3D world = physics.newWorld3D(0, 0, 0);*/
same(world.getFields(), ());
world.setFields(fields);
let body = world.newBody("dynamic", 0, 0 /*3D, 0*/);
let bystander = world.newBody("dynamic", 0, 0 /*3D, 0*/);
body.setAffectedByFields(true);
same([body.isAffectedByFields(), bystander.isAffectedByFields()], [true, false]);
for frame in 0..200 { world.update(0.02); }
near(body.getLinearVelocityX(), 2, 0.01);
same(bystander.getLinearVelocityX(), 0);

same(world.getFields().isDestroyed(), false);
fields.destroy();
same([fields.isDestroyed(), world.getFields()], [true, ()]);
world.update(0.02);

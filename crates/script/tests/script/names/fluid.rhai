let physics = Physics();
let fluid = physics.newFluid(30);
same([fluid.getSmoothingRadius(), fluid.getRestDensity(), fluid.getViscosity()], [18, 4, 0.12]);
same([fluid.getPressureStiffness(), fluid.getNearPressureStiffness()], [0.5, 0.5]);
same([fluid.getIterations(), fluid.getParticleSize(), fluid.getCapacity()], [3, 5, 30]);
same([fluid.getGravityX(), fluid.getGravityY(), fluid.getCollideWorld(), fluid.getFields()], [0, 980, (), ()]);
fluid.setSmoothingRadius(20);
fluid.setRestDensity(3);
fluid.setViscosity(0.3);
fluid.setPressureStiffness(0.4);
fluid.setNearPressureStiffness(0.6);
fluid.setIterations(2);
fluid.setParticleSize(6);
fluid.setColor(0, 1, 0, 0.5);
same([fluid.getSmoothingRadius(), fluid.getRestDensity(), fluid.getViscosity()], [20, 3, 0.3]);
same([fluid.getPressureStiffness(), fluid.getNearPressureStiffness()], [0.4, 0.6]);
same([fluid.getIterations(), fluid.getParticleSize()], [2, 6]);

same([fluid.emit(0, 0, 20, 0, 0), fluid.emit(200, 0, 20, 0, 0), fluid.getParticleCount()], [20, 10, 30]);
fluid.clear();
same(fluid.getParticleCount(), 0);

// A lone drop feels only what is done to it.
fluid.setGravity(0, 0);
fluid.emit(10, 20, 1, 30, 40);
same([fluid.getParticleX(0), fluid.getParticleY(0), fluid.getParticleVx(0), fluid.getParticleVy(0)], [10, 20, 30, 40]);
fluid.applyForce(100, 0);
fluid.interactAt(10, -9980, 20000, 800);
fluid.update(0.1);
fluid.update(0.1);
near(fluid.getParticleVx(0), 40, 0.1);
near(fluid.getParticleVy(0), 0, 0.1);

// It is blown against a wall at x = 100, then held by bounds that end at 120.
let fields = physics.newFields();
fields.newActiveField("constant").setStrength(500);
fluid.setFields(fields);
let world = physics.newWorld(0, 980, true);
world.newBody("static", 150, 0).newRectangleFixture(100, 1000);
fluid.setCollideWorld(world);
for frame in 0..8 { fluid.update(0.25); }
near(fluid.getParticleX(0), 97, 1);
world.destroy();
fluid.setBounds(0, 0, 120, 100);
for frame in 0..8 { fluid.update(0.25); }
near(fluid.getParticleX(0), 117, 1);
fluid.clearBounds();
fluid.update(0.25);
same(fluid.getParticleX(0) > 125, true);

onRender(|gfx| {
    fluid.draw(gfx);
    fluid.destroy();
    same(fluid.isDestroyed(), true);
});

// Cloth of 5 × 4 particles: in pixels in 2D, and in metres in 3D.
const ON_GPU = false;
let physics = Physics();
let cloth = ();
let world = ();
let fields = ();
cloth = physics.newCloth(5, 4, 12, 100, 50); // 2D
world = physics.newWorld(0, 980, true); // 2D
fields = physics.newFields(); // 2D
same([cloth.getParticleSize(), cloth.getMaxFoldAngle(), cloth.getGravityY()], [3, 90, 980]); // 2D
same([cloth.getParticleX(7), cloth.getParticleY(7)], [124, 62]); // 2D
/*3D cloth = physics.newCloth3D(5, 4, 12, 100, 50, 20);
world = physics.newWorld3D(0, -9.81, 0, true);
fields = physics.newFields3D();
same([cloth.getParticleSize(), cloth.getMaxFoldAngle(), cloth.getGravityY()], [0.1, 120, -9.81]);
same([cloth.getParticleX(7), cloth.getParticleY(7), cloth.getParticleZ(7)], [124, 50, 32]);*/

same([cloth.getCols(), cloth.getRows(), cloth.getSpacing(), cloth.getParticleCount()], [5, 4, 12, 20]);
same([cloth.getOriginX(), cloth.getOriginY() /*3D, cloth.getOriginZ()*/], [100, 50 /*3D, 20*/]);
same([cloth.getStiffness(), cloth.getDamping(), cloth.getParticleMass(), cloth.getFoldStiffness()], [0.85, 0.01, 0.1, 1]);
same([cloth.getSelfCollision(), cloth.getCollideWorld(), cloth.getFields()], [!ON_GPU, (), ()]);
cloth.setStiffness(0.9);
cloth.setIterations(8);
cloth.setDamping(0.02);
cloth.setParticleSize(2);
cloth.setParticleMass(0.2);
cloth.setSelfCollision(false);
cloth.setMaxFoldAngle(180);
cloth.setFoldStiffness(0.5);
cloth.setColor(1, 0, 0, 1);
same([cloth.getStiffness(), cloth.getIterations(), cloth.getDamping(), cloth.getParticleSize()], [0.9, 8, 0.02, 2]);
same([cloth.getParticleMass(), cloth.getSelfCollision()], [0.2, false]);
same([cloth.getMaxFoldAngle(), cloth.getFoldStiffness()], [180, 0.5]);

same([cloth.isPinned(0), cloth.isPinned(7)], [true, false]);
cloth.pin(7);
same(cloth.isPinned(7), true);
for index in 0..20 { cloth.unpin(index); }
cloth.setGravity(0, 0 /*3D, 0*/);
same([cloth.getGravityX(), cloth.getGravityY() /*3D, cloth.getGravityZ()*/], [0, 0 /*3D, 0*/]);

// A push acts through one whole update. Then each 1/120 s takes 2% of the speed.
cloth.setDamping(0);
cloth.applyForce(100, 0 /*3D, 0*/);
cloth.update(0.1);
near(cloth.getParticleVx(7), 10, 0.05);
near(abs(cloth.getParticleVy(7)) /*3D + abs(cloth.getParticleVz(7))*/, 0, 0.05);
cloth.setDamping(0.02);
cloth.update(0.25);
near(cloth.getParticleVx(7), 10 * 0.98 ** 30, 0.1);

cloth.reset();
same([cloth.getParticleX(7), cloth.isPinned(0)], [124, true]);
for index in 0..5 { cloth.unpin(index); }
cloth.setDamping(0);
cloth.interactAt(-10000, 50 /*3D, 20*/, 20248, 200);
cloth.update(0.1);
near(cloth.getParticleVx(7), -10, 0.1);

// It is blown against a wall at x = 200, then held by bounds that end at 180.
cloth.setDamping(0.05);
fields.newActiveField("constant").setStrength(200);
cloth.setFields(fields);
let wall = world.newBody("static", 250, 0 /*3D, 0*/);
wall.newRectangleFixture(100, 1000); // 2D
/*3D wall.newBoxShape(100, 1000, 1000);*/
cloth.setCollideWorld(world);
same(cloth.getCollideWorld().getBodyCount(), 1);
for frame in 0..12 { cloth.update(0.25); }
near(cloth.getParticleX(9), 198, 0.5);
cloth.setCollideWorld(());
cloth.setBounds(0, -500 /*3D, -500*/, 220, 1000 /*3D, 1000*/);
for frame in 0..6 { cloth.update(0.25); }
near(cloth.getParticleX(9), 218, 0.5);
cloth.clearBounds();
cloth.update(0.25);
same(cloth.getParticleX(9) > 221, true);

cloth.reset();
cloth.unpin(2);
cloth.pinTopRow();
same(cloth.isPinned(2), true);
same([cloth.grabAt(0, 0 /*3D, 0*/, 5), cloth.isGrabbing(), cloth.getGrabIndex()], [-1, false, -1]);
same(cloth.grabAt(101, cloth.getParticleY(15) /*3D, 56*/, 5), 15);
same([cloth.isGrabbing(), cloth.getGrabIndex()], [true, 15]);
cloth.moveGrab(98, cloth.getParticleY(15) /*3D, 56*/);
cloth.setParticlePosition(0, 99, 50 /*3D, 20*/);
cloth.update(0.02);
near(cloth.getParticleX(15), 98, 1e-3);
near(cloth.getParticleX(0), 99, 1e-3);
cloth.releaseGrab();
same(cloth.isGrabbing(), false);

onRender(|gfx| {
    cloth.draw(gfx);
    cloth.destroy();
    same(cloth.isDestroyed(), true);
});

// A banner on the GPU leans in a steady wind.
let physics = Physics();
let banner = physics.newClothGPU(24, 24, 10, 250, 60);
banner.setColor(0.9, 0.6, 0.1, 1);
banner.setDamping(0.03);

let fields = physics.newFields();
fields.newActiveField("constant").setStrength(200);
banner.setFields(fields);

onUpdate(|dt| banner.update(dt));
onRender(|gfx| {
    gfx.setView(0, 0, 800, 600);
    banner.draw(gfx);
});

// A tap fills a tank. Draw the fluid to the pointer with the main button, and push it away with the other.
let pointer = Pointer();
let fluid = Physics().newFluid(600);
fluid.setBounds(200, 100, 400, 480);

let waited = 0.0;
onUpdate(|dt| {
    waited += dt;
    if waited >= 0.1 {
        waited -= 0.1;
        fluid.emit(300, 200, 25, 60, 300);
    }
    if pointer.isDown(1) || pointer.isDown(2) {
        fluid.interactAt(pointer.getX(), pointer.getY(), 120, if pointer.isDown(1) { 4000 } else { -4000 });
    }
    fluid.update(dt);
});
onRender(|gfx| {
    gfx.setView(0, 0, 800, 600);
    gfx.drawLine(200, 100, 200, 580);
    gfx.drawLine(200, 580, 600, 580);
    gfx.drawLine(600, 580, 600, 100);
    fluid.draw(gfx);
});

// Before the first update, button 2 was clicked and button 1 was pressed.
let pointer = Pointer();
let first = true;
on("begincontact", |a, b| { throw "there is no world"; });
onUpdate(|dt| {
    same([pointer.getX(), pointer.getY(), pointer.getZ()], [1, 2, 3]);
    near(abs(pointer.getDirectionX()) + abs(pointer.getDirectionY() - 0.6) + abs(pointer.getDirectionZ() - 0.8), 0, 1e-6);
    same([pointer.isDown(), pointer.wasPressed(), pointer.wasReleased()], [true, first, false]);
    same([pointer.isDown(2), pointer.wasPressed(2), pointer.wasReleased(2)], [false, first, first]);
    first = false;
});
onRender(|gfx| {
    gfx.setView(10, 20, 30, 40);
    gfx.setCamera(1, 2, 3, 0, 0, 0);
    gfx.drawLine(1, 2, 3, 4);
    gfx.drawCircle(5, 6, 7);
    gfx.drawRectangle(1, 2, 3, 4);
    gfx.setColor(1, 0.2, 0, 0.5);
    gfx.drawLine3D(0, 0, 0, 1, 1, 1);
    gfx.drawSphere(0, 0, 0, 2);
    gfx.drawBox(1, 2, 3, 4, 5, 6);
});

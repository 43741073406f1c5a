import assert from "node:assert/strict";
import { test } from "node:test";
import { phone } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { assertNear, host, space, visit } from "./stage.mjs";

/** The ball is moving, and the test turns the clock, so that no press can miss it. */
async function meetMovingBall(context, options) {
  const scene = { ...space, bodies: [{ name: "ball", position: [0, 0], velocity: [3, 0], mass: 2 }] };
  const server = await host(context, scene, ["--clock", "manual"]);
  const link = await slowLink(context, server, { delay: 100 });
  const ada = await visit(context, link.url, options);
  const velocityLater = async () => {
    await ada.settled();
    await server.tautline("step", "6");
    return (await server.tautline("state")).bodies[0].velocity;
  };
  return { server, ada, velocityLater };
}

const isSelected = ({ page }) => page.evaluate(() => window.tautline.stage.selected?.kind === "body");

for (const tool of ["Flick", "Grab"]) {
  test(`a mouse that slips 6 px with ${tool} picks a moving ball, and leaves it alone`, async (t) => {
    const { ada, velocityLater } = await meetMovingBall(t);
    await ada.press(tool);
    const { x, y } = await ada.at([0, 0]);
    await ada.page.mouse.move(x, y);
    await ada.page.mouse.down();
    await ada.page.mouse.move(x, y + 6, { steps: 2 });
    assert.deepEqual(await velocityLater(), [3, 0]);
    await ada.sees("ball", ([at]) => at > 0.29);
    await ada.page.mouse.up();
    assert.deepEqual(await velocityLater(), [3, 0]);
    assert.ok(await isSelected(ada));
  });
}

test("a finger may slip 20 px", async (t) => {
  const { ada, velocityLater } = await meetMovingBall(t, phone);
  const { x, y } = await ada.at([0, 0]);
  await ada.touch([
    { x, y },
    { x, y: y + 20 },
  ]);
  assert.deepEqual(await velocityLater(), [3, 0]);
  assert.ok(await isSelected(ada));
});

test("a flick goes the way of the drag though the ball has moved on, and dragging back calls it off [core]", async (t) => {
  const { server, ada, velocityLater } = await meetMovingBall(t);
  await ada.pull([0, 0], [0, 2]);
  const { x, y } = await ada.at([0, 0]);
  await ada.page.mouse.move(x + 4, y - 3);
  await ada.page.mouse.up();
  assert.deepEqual(await velocityLater(), [3, 0]);

  await ada.sees("ball", ([at]) => at > 0.29);
  await ada.pull([0.3, 0], [0.3, 1]);
  await server.tautline("step", "60");
  await ada.sees("ball", ([at]) => at > 3.29);
  await ada.page.mouse.up();
  const [vx, vy] = await velocityLater();
  assertNear(vx, 3, 0.1);
  assertNear(vy, 4, 0.1); // An arrow of 1 m is 4 m/s without gravity.
});

/** Runs in the page. Leaves a promise of the first frame in which the ball is drawn away from the origin. */
function awaitMovement() {
  const { room, stage } = window.tautline;
  window.movement = new Promise((resolve) => {
    stage.overlays.push({
      paint(_pen, drawn, served) {
        if (drawn.motions[0] > 0) resolve({ served: served.motions[0], newest: room.newest.motions[0] });
      },
    });
  });
}

for (const tool of ["Flick", "Grab"]) {
  test(`${tool} moves one's own ball before the server's answer, which is all that instruments see`, async (t) => {
    const server = await host(t, space);
    const link = await slowLink(t, server);
    const ada = await visit(t, link.url);
    await ada.press(tool);
    await ada.page.evaluate(awaitMovement);
    link.holdsCommands = true;
    await ada.drag([0, 0], [1, 0]);
    assert.deepEqual(await ada.page.evaluate(() => window.movement), { served: 0, newest: 0 });
    link.resume();
    await ada.settled();
    await ada.until(() => {
      const { room, stage } = window.tautline;
      return stage.world.motions.every((number, i) => number === room.newest.motions[i]);
    });
  });
}

test("a page gets every tick while it draws", async (t) => {
  const ada = await visit(t, (await host(t, { ...space, gravity: [0, -0.01] })).url);
  await ada.page.evaluate(() => {
    window.ticks = [];
    window.tautline.room.snapshot.listen(({ tick }) => window.ticks.push(tick));
  });
  await ada.until(() => window.ticks.some((tick, i) => window.ticks[i + 3] === tick + 3));
});

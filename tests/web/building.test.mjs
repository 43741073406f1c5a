import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAt, builder, keys, settled, showsFigure } from "./builders.mjs";
import { phone } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { assertNear, emptyRoom, host, visit } from "./stage.mjs";

// The view of `emptyRoom` has a grid of 1 m, so places snap to 0.25 m.

const gravity = 9.81;
const steel = 0.98; // Its restitution.

const balls = ({ bodies }) => bodies.filter(({ name }) => name.startsWith("ball"));
const gap = (a, b) => Math.hypot(a.position[0] - b.position[0], a.position[1] - b.position[1]);
const chooseMaterial = ({ page }, solid, name) => page.getByLabel(`New ${solid}'s material`).selectOption(name);

test("a pendulum built with the tools swings to the far side, and falls when it is cut", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Peg");
  await ada.drag([0, 2]);
  await ada.press("Ball");
  await ada.drag([2, 2]);
  await ada.counts({ bodies: 2 });
  await ada.press("String");
  await ada.drag([0, 2], [2, 2]);
  await ada.counts({ strings: 1 });

  await server.tautline("resume");
  const [x, y] = await ada.sees("ball 2", (state) => state[0] < -1.9);
  assertNear(Math.hypot(x, y - 2), 2, 0.03);

  await server.tautline("pause");
  const [bobX, bobY] = (await server.tautline("state")).bodies[1].position;
  await ada.sees("ball 2", (state) => Math.hypot(state[0] - bobX, state[1] - bobY) < 0.002);
  await ada.press("Cut");
  await ada.drag([bobX / 2, (bobY + 2) / 2]);
  await ada.counts({ strings: 0 });
  await server.tautline("resume");
  await ada.sees("ball 2", (state) => state[1] < -2);
});

test("a cradle drawn by eye clicks: the last ball leaves with the first's speed, and the rest stay [core]", async (t) => {
  const { server, ada } = await builder(t, emptyRoom, { delay: 200 });
  await ada.press("String");
  await chooseMaterial(ada, "ball", "Steel");
  await ada.enter("New ball's radius", "21 cm");
  for (const x of [0, 0.45, 0.8, 1.29, 1.66]) await ada.drag([x, 2], [x + 0.02, 0.03]);
  await ada.counts({ bodies: 10, strings: 5 });
  await ada.press("Select");
  await ada.pull([0, 0], [-1.1, 0.13]);
  await showsFigure(ada, "2 m · -30°");
  await ada.page.mouse.up();
  await settled(ada);
  assertAt(balls(await server.tautline("state"))[0].position, [-1, 2 - Math.sqrt(3)]);

  // A quarter of the period, 0.722 s, brings the ball to the foot of its arc.
  const row = balls(await server.tautline("step", "45"));
  const speed = Math.sqrt(2 * gravity * (2 - Math.sqrt(3)));
  assertNear(row[4].velocity[0], speed * ((1 + steel) / 2) ** 4, 0.01 * speed);
  for (const { velocity } of row.slice(0, 4)) assertNear(velocity[0], 0, 0.02 * speed);
});

test("a ball snaps to touch exactly, where snapshots are rounded, and else to the grid", async (t) => {
  const odd = { name: "odd", position: [0.123456789, 0.987654321], radius: 0.31 };
  const { server, ada } = await builder(t, { ...emptyRoom, bodies: [odd] }, { delay: 200 });
  await ada.press("Ball");
  await ada.enter("New ball's radius", "0,2");
  await ada.drag([0.66, 1.01]);
  await ada.drag([-2.07, -2.76]);
  await ada.drag([3.06, 1.2]);
  await ada.press("Snap to grid");
  await ada.press("Snap to touch");
  await ada.drag([-0.43, 1.1]);
  await settled(ada);
  const [beside, onFloor, onGrid, free] = balls(await server.tautline("state"));
  assertAt(beside.position, [odd.position[0] + 0.51, odd.position[1]], 1e-12);
  assertAt(onFloor.position, [-2, -2.8]);
  assertAt(onGrid.position, [3, 1.25]);
  assertAt(free.position, [-0.43, 1.1], 0.02);
  assert.ok(gap(free, odd) > 0.53);
});

test("length, angle and radius are shown while drawing, and can be typed before or during a stroke", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Peg");
  await ada.pull([3, 2], [3.5, 2]);
  await showsFigure(ada, "radius 0.5 m");
  await ada.page.mouse.up();

  await ada.press("Wall");
  await ada.pull([-4, -2], [-2, -0.5]);
  await showsFigure(ada, "2.5 m · 36.9°");
  await keys(ada, ..."150 cm", "Tab", ..."30", "Enter");
  await showsFigure(ada, "1.5 m · 30°");
  await ada.page.mouse.up();

  await ada.press("String");
  await ada.enter("New string's length", "two");
  await ada.reads("“two” cannot be read as a number.");
  await ada.enter("New string's length", "0,994");
  await ada.enter("New string's angle", "−10");
  await ada.enter("New ball's radius", "0");
  await ada.drag([0, 2]);
  await ada.counts({ bodies: 3, walls: 3, strings: 1 });
  await ada.drag([0, 2], [3, 2]);
  await ada.reads("Those are 3 m apart, but the string's length is set to 0.994 m.");

  const { bodies, walls, strings } = await server.tautline("export");
  const radians = Math.PI / 18;
  assert.deepEqual([bodies[0].radius, bodies[2].radius], [0.5, 0]);
  assertAt(walls[2].b, [-4 + 0.75 * Math.sqrt(3), -1.25]);
  assert.equal(strings[0].length, 0.994);
  assertAt(bodies[2].position, [-0.994 * Math.sin(radians), 2 - 0.994 * Math.cos(radians)]);
});

test("each tool remembers its material over a reload, so clay stays down and rubber bounces", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Ball");
  await chooseMaterial(ada, "ball", "Clay");
  await ada.press("Wall");
  await chooseMaterial(ada, "wall", "Ice");
  await ada.page.reload();
  await ada.joined();
  await ada.press("Ball");
  await ada.enter("New ball's radius", "0.25");
  await ada.drag([-2, -1.5]);
  await chooseMaterial(ada, "ball", "Rubber");
  await ada.drag([0, -1.5]);
  await chooseMaterial(ada, "ball", "Custom");
  await ada.enter("New ball's mass", "500 g");
  await ada.drag([2, -1.5]);
  await settled(ada);
  assert.equal((await server.tautline("export")).bodies[2].mass, 0.5);

  const [clay, rubber] = (await server.tautline("step", "36")).bodies;
  const landing = Math.sqrt((2 * 1.25) / gravity); // s
  assertNear(clay.velocity[1], 0, 1e-6);
  assertNear(rubber.velocity[1], 0.8 * gravity * landing - gravity * (0.6 - landing), 0.01);
  await ada.press("Wall");
  assert.equal(await ada.page.getByLabel("New wall's material").inputValue(), "Ice");
});

test("a rope between two pegs sags as a catenary does", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Peg");
  await ada.drag([-2, 1]);
  await ada.drag([2, 1]);
  await ada.press("String");
  await ada.press("Rope tool");
  await ada.drag([-2, 1], [2, 1]);
  await settled(ada);
  const { bodies } = await server.tautline("step", "900");
  // With 8% of slack, sinh(z) / z = 1.08 gives z = 0.6847, and a sag of 2 (cosh(z) - 1) / z.
  assertNear(1 - Math.min(...bodies.map(({ position }) => position[1])), 0.712, 0.03);
});

test("the Zone tool marks out boxes and circles", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Zone");
  await ada.pull([-1, 2], [-3, 0.5]);
  await showsFigure(ada, "2 m × 1.5 m");
  await ada.page.mouse.up();
  await ada.press("Circle");
  await ada.drag([2, 1], [3, 1]);
  await settled(ada);
  const [box, circle] = (await server.tautline("export")).zones;
  assert.deepEqual([box.min, box.max, circle.center, circle.radius], [[-3, 0.5], [-1, 2], [2, 1], 1]);
});

test("what is drawn on a stalled link shows as a ghost, and a string can be tied to it", async (t) => {
  const { server, link, ada } = await builder(t, emptyRoom, { delay: 0 });
  const colorAt = (x, y) =>
    ada.page.evaluate(
      async (point) => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const { camera, canvas } = window.tautline.stage;
        const at = camera.toScreen(point);
        return canvas.getContext("2d").getImageData(at.x, at.y, 1, 1).data.join();
      },
      { x, y },
    );
  const ground = await colorAt(0.5, 0.5);
  const [ball, peg] = [await ada.at([0.5, 0.5]), await ada.at([0.5, 2])];
  const { mouse } = ada.page;
  await keys(ada, "b");
  link.stall(); // A page gives up a link that is silent for long, so little is done meanwhile.
  await mouse.click(ball.x, ball.y);
  await keys(ada, "s");
  await mouse.move(peg.x, peg.y);
  await mouse.down();
  await mouse.move(ball.x, ball.y);
  await mouse.up();
  const ghost = await colorAt(0.6, 0.5);
  link.resume();
  assert.notEqual(ghost, ground);

  await settled(ada);
  const { bodies, strings } = await server.tautline("export");
  assert.deepEqual([bodies.length, strings[0].b, strings[0].length], [2, bodies[0].name, 1.5]);
});

test("Play waits for a stroke that is still being fitted, so both balls fall together", async (t) => {
  const walls = [-5, 5].map((x) => ({ a: [x, -3], b: [x, 3] }));
  const server = await host(t, { walls, bodies: [{ name: "first", position: [0, 2], radius: 0.3 }] });
  await server.tautline("pause");
  const link = await slowLink(t, server);
  const teacher = await visit(t, link.hostUrl);
  await keys(teacher, "b");
  const beside = await teacher.at([0.5, 2]);
  link.stall();
  await teacher.page.mouse.click(beside.x, beside.y);
  await keys(teacher, "Space");
  link.resume();
  await teacher.sees("ball 2", ([, y]) => y < 1.9);
  const [first, second] = (await server.tautline("state")).bodies;
  assertNear(second.position[1], first.position[1], 1e-6);
});

test("two people who add balls together are never refused", async (t) => {
  const { server, ada } = await builder(t, emptyRoom, { delay: 200 });
  const ben = await visit(t, (await slowLink(t, server, { delay: 200 })).url);
  const addRow = async (visitor, y) => {
    await visitor.press("Ball");
    for (const x of [-3, -2, -1, 0, 1, 2]) await visitor.drag([x, y]);
    await settled(visitor);
  };
  await Promise.all([addRow(ada, 1), addRow(ben, -1)]);
  assert.equal(new Set(balls(await server.tautline("state")).map(({ name }) => name)).size, 12);
});

test("every tool and its options fit a window 700 px high, and a phone of 360 px either way up", async (t) => {
  const server = await host(t, emptyRoom);
  const onItsSide = { ...phone, viewport: { width: 740, height: 360 } };
  for (const options of [{ viewport: { width: 800, height: 700 } }, phone, onItsSide]) {
    const teacher = await visit(t, server.hostUrl, { ...options, deviceScaleFactor: 1 });
    for (const tool of ["Select", "Peg", "String", "Spring", "Zone"]) {
      await teacher.press(tool);
      await teacher.at([0, 0]);
      const outOfReach = await teacher.page.evaluate(() =>
        [...document.querySelectorAll(":is(.tools, main) :is(button, input, select)")]
          .filter((control) => {
            const { left, right, top, bottom, width } = control.getBoundingClientRect();
            const ends = [left + 4, right - 4].flatMap((x) => [top + 4, bottom - 4].map((y) => [x, y]));
            return width > 0 && !ends.every(([x, y]) => control.contains(document.elementFromPoint(x, y)));
          })
          .map((control) => control.ariaLabel),
      );
      assert.deepEqual(outOfReach, [], `with ${tool}`);
    }
    await teacher.close();
  }
});

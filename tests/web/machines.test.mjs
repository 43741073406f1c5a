// Pulleys, winches, rods, springs, arcs and drives, built with the tools. Expected motions come from mechanics.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAt, builder, draw, keys, round, selects, settled, showsFigure, trace } from "./builders.mjs";
import { assertNear, emptyRoom } from "./stage.mjs";

// The view of `emptyRoom` has a grid of 1 m, so places snap to 0.25 m. A ball's radius is 0.2 m, and a wheel's 0.5 m.

const gravity = 9.81;

const wheel = { name: "wheel", position: [0, 2], radius: 0.5, fixed: true };
const named = ({ bodies }, name) => bodies.find((body) => body.name === name);
const turnsOf = ({ over = [] }) => over.map(({ body, turn, laps = 0 }) => [body, turn, laps]);

async function exported(server, visitor) {
  await settled(visitor);
  return server.tautline("export");
}

async function inspect(visitor, point) {
  await keys(visitor, "v");
  await visitor.drag(point);
  await visitor.until(() => document.querySelector("aside:not([hidden], .opening)") !== null);
}

test("a string dragged round a wheel that is still a ghost makes Atwood's machine [core]", async (t) => {
  const { server, ada } = await builder(t, emptyRoom, { delay: 200 });
  await keys(ada, "u");
  await ada.drag([0, 2]);
  await keys(ada, "s");
  await draw(ada, [-0.7, -0.5], ...round([0, 2], 0.7, 180, 0), [0.65, 0]);
  const { bodies, strings } = await exported(server, ada);
  assert.deepEqual(turnsOf(strings[0]), [["wheel 1", "cw", 0]]);
  assertAt(bodies[1].position, [-0.5, -0.5]);
  assertAt(bodies[2].position, [0.5, 0]);
  assertNear(strings[0].length, 4.5 + Math.PI / 2, 1e-9);

  const [, light, heavy] = (await server.tautline("step", "60")).bodies;
  assertNear(heavy.velocity[1], (-gravity * 0.2) / 2.2, 1e-4);
  assertNear(light.velocity[1], (gravity * 0.2) / 2.2, 1e-4);
});

test("the ghost of a string winds on and off, stays on a wheel that it went over, and can pass through", async (t) => {
  const { server, ada } = await builder(t, { ...emptyRoom, bodies: [wheel] });
  const strokes = [
    [[[-1, 0], ...round([0, 2], 0.8, 180, -360), [1, 0]], [["wheel", "cw", 1]]],
    [[[-2, 0], ...round([0, 2], 0.8, 180, 0), ...round([0, 2], 0.8, 0, 180), [-3, 1]], []],
    [
      [
        [3, 0],
        [0, 2],
        [-4, -1],
      ],
      [["wheel", "ccw", 0]],
    ],
  ];
  await keys(ada, "s");
  for (const [points, turns] of strokes) {
    await draw(ada, ...points);
    const [string] = (await exported(server, ada)).strings;
    assert.deepEqual(turnsOf(string), turns);
    await keys(ada, "Control+z");
    await ada.counts({ bodies: 1, strings: 0 });
  }
  await draw(ada, [-1, 0], ...round([0, 2], 0.55, 180, 30));
  await ada.reads("Let go clear of the wheel");
  await keys(ada, "y");
  await ada.drag([3, 1]);
  await keys(ada, "s");
  await draw(ada, [2, -1], [3, 1], [4, -1]);
  const [threaded] = (await exported(server, ada)).strings;
  assert.match(threaded.over[0].body, /^eye/);
  assertNear(threaded.length, 2 * Math.sqrt(5), 1e-9);
  await keys(ada, "Control+z");

  await ada.press("Pass");
  await draw(ada, [-1, 0], ...round([0, 2], 0.8, 180, 0), [1, 0]);
  const { strings } = await exported(server, ada);
  assert.deepEqual(
    strings.map((string) => [!!string.wraps, turnsOf(string)]),
    [[false, []]],
  );
});

test("a block and tackle drawn in one stroke halves the force, and moves and is copied as a whole", async (t) => {
  const { server, ada } = await builder(t, { ...emptyRoom, bodies: [wheel] });
  await keys(ada, "u");
  await ada.press("Free");
  await ada.drag([-1, -1]);
  await keys(ada, "s");
  await draw(ada, [-1.6, 2.5], ...round([-1, -1], 0.7, 180, 360), ...round([0, 2], 0.7, 180, 0), [0.6, 1]);
  const { bodies, strings } = await exported(server, ada);
  assert.deepEqual(turnsOf(strings[0]), [
    ["wheel 2", "ccw", 0],
    ["wheel", "cw", 0],
  ]);
  assert.deepEqual(
    bodies.map(({ fixed = false }) => fixed),
    [true, false, true, false],
  );

  await keys(ada, "v");
  await ada.drag([-1.5, 1], [-3.5, 1]);
  await settled(ada);
  await keys(ada, "Control+d");
  await ada.counts({ bodies: 8, strings: 2 });
  // With equal masses, m g - T = 2 m a and 2 T - m g = m a, so the block rises at g / 5.
  const moved = await server.tautline("step", "30");
  const blocks = moved.bodies.filter(({ velocity }) => velocity[1] > 0);
  assert.equal(blocks.length, 2);
  assertNear(blocks[0].position[0], -3, 1e-6);
  for (const { velocity } of blocks) assertNear(velocity[1], gravity / 10, 1e-4);
});

test("a spring suits its weight, can be stretched by hand and retuned, and its tension is read and plotted", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await ada.press("Spring");
  await ada.drag([0, 2], [0, 0]);
  const [{ stiffness }] = (await exported(server, ada)).springs;
  assertNear(gravity / stiffness, 0.2 * 2, 0.02); // Its weight stretches it by a fifth.

  await keys(ada, "v");
  await ada.drag([0, 0], [0, -1]);
  await settled(ada);
  await inspect(ada, [0, 1]);
  await ada.enter("Stiffness", "0,4 N/cm");
  await ada.enter("Damping", "2 kg");
  await ada.reads("“kg” is for a mass. This needs a damping, in N s/m.");
  await ada.page.locator(".row", { hasText: "Tension" }).getByText("40", { exact: true }).waitFor();
  await ada.press("Plots");
  await ada.page.locator(".values", { hasText: "spring 1" }).getByText("40.00 N").waitFor();

  const rest = -gravity / 40;
  const { position } = named(await server.tautline("step", "30"), "ball 2");
  assertAt(position, [0, rest + (-1 - rest) * Math.cos(Math.sqrt(40) / 2)], 1e-3);
});

test("a rod holds its ball on an arc, reads a push as negative, and is cut", async (t) => {
  const { server, ada } = await builder(t, emptyRoom);
  await keys(ada, "i");
  await ada.drag([0, 0], [2, 0]);
  await settled(ada);
  await keys(ada, "v");
  await ada.drag([2, 0], [0, 0.5]);
  assertAt(named(await exported(server, ada), "ball 2").position, [0, 2]);
  await inspect(ada, [0, 1]);
  await server.tautline("step", "1");
  await ada.page.locator(".row", { hasText: "Tension" }).getByText("-9.81").waitFor();
  await keys(ada, "Escape", "c");
  await ada.drag([-1, 1], [1, 1]);
  await ada.counts({ bodies: 2, rods: 0 });
});

test("arcs go on smoothly from walls, so a ball keeps its energy down a ramp and up a loop", async (t) => {
  const { server, ada } = await builder(t, emptyRoom, { delay: 100 });
  await keys(ada, "w");
  await ada.drag([-1, -2], [2, -2]);
  await keys(ada, "a");
  await trace(ada, [2, -2], ...round([2.05, -1.05], 1.02, -60, 150), [1, -1]);
  await showsFigure(ada, "radius 1 m · 270°");
  await ada.page.mouse.up();
  await ada.drag([-1, -2], [-5, 2]);
  await settled(ada);
  await keys(ada, "b");
  await ada.drag([-4.75, 1.9]);
  const { bodies, walls } = await exported(server, ada);
  assertAt(walls[4].through, [-1 - 4 * Math.SQRT1_2, 2 - 4 * Math.SQRT1_2]);
  const [x, y] = bodies[0].position;
  assertNear(Math.hypot(x + 1, y - 2), 3.8, 1e-9);

  const [{ position, velocity }] = (await server.tautline("step", "105")).bodies;
  assertNear(Math.hypot(position[0] - 2, position[1] + 1), 0.8, 1e-3);
  assertNear(Math.hypot(...velocity), Math.sqrt(2 * gravity * (y - position[1])), 0.01);

  await keys(ada, "a");
  await draw(ada, [1, -1], ...round([0, -1], 1, 0, -390));
  const { b } = (await exported(server, ada)).walls[5];
  assertAt(b, [0, 0], 0.05); // A whole turn from a wall's end is left open by a quarter.

  await inspect(ada, [3, -1]);
  await ada.page.getByRole("switch", { name: "Arc" }).click();
  await ada.until(() => !window.tautline.stage.world.structure.walls[3].through);
});

test("a winch and a drive are added with their tools, and changed and taken off in the inspector", async (t) => {
  const bodies = [
    { name: "hook", position: [0, 2], radius: 0.1, fixed: true },
    { name: "load", position: [0, -2], radius: 0.2 },
    { name: "paddle", position: [-3, 0], radius: 0.3, fixed: true },
  ];
  const { server, ada } = await builder(
    t,
    { ...emptyRoom, bodies, strings: [{ a: "hook", b: "load" }] },
    { delay: 100 },
  );
  await keys(ada, "h");
  await ada.drag([0, 0]);
  await keys(ada, "d");
  await ada.drag([0, -2], [1, -2]);
  await ada.reads("Only a fixed body, such as a peg, can be driven.");
  await ada.drag([-3, 0], [-3, 1]);
  await settled(ada);
  const state = await server.tautline("step", "30");
  assertAt(named(state, "load").position, [0, -2 + 0.5 * 0.4], 1e-6); // Half of 4 m in 5 s.
  assertAt(named(state, "paddle").position, [-3, 1]); // A quarter of a cycle at 0.5 Hz.

  await ada.sees("paddle", ([, y]) => y > 0.999);
  await inspect(ada, [-3, 1]);
  await ada.enter("Frequency", "120 rpm"); // The next goes before this is answered, and must not undo it.
  await ada.enter("Sine x", "50 cm");
  const paddle = named(await exported(server, ada), "paddle");
  assert.deepEqual([paddle.drive.frequency, paddle.drive.sine], [2, [0.5, 1]]);
  assertAt(paddle.position, [-3, 0]);
  await ada.page.getByRole("switch", { name: "Fixed in place" }).click();
  await ada.until(() => !window.tautline.stage.world.structure.bodies[2].drive);

  await ada.drag([0, 0]);
  await selects(ada, 1);
  await ada.until(() => document.querySelector("[aria-label=Length]")?.value === "3.8");
  await ada.page.getByRole("switch", { name: "Winch" }).click();
  const [{ length, reel }] = (await exported(server, ada)).strings;
  assert.equal(reel, undefined);
  assertNear(length, 3.8, 1e-9);
});

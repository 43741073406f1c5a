import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { phone } from "./harness.mjs";
import { downloadCsv } from "./plots.mjs";
import { assertNear, host, space, visit } from "./stage.mjs";

// An arrow of 1 m is 4 m/s without gravity, and a drag of 4/s stops that in 1 m.
const hasStoppedAt = (x, y) => (state) =>
  Math.hypot(state[0] - x, state[1] - y) < 0.05 && Math.hypot(state[2], state[3]) < 0.05;

test("two pages and a C++ bot see one flick [core]", async (t) => {
  const server = await host(t, space);
  const [ada, ben] = [await visit(t, server.url), await visit(t, server.url)];
  await ada.reads("Drag from a ball to aim");
  await ada.drag([0, 0], [2, 1]);
  // A page's speeds are rounded, so one that is just under the limit there may be just over it on the server.
  const isAtRest = (state) => hasStoppedAt(2, 1)(state) && state[2] === 0 && state[3] === 0;
  await ada.sees("ball", isAtRest);
  await ben.sees("ball", isAtRest);
  const [{ position, velocity }] = (await server.tautline("state")).bodies;
  assert.ok(hasStoppedAt(2, 1)([...position, ...velocity]));
  assert.equal(await ada.page.getByText("Drag from a ball to aim").count(), 0);
});

test("a grabbed ball follows the hand, which others see, and stops at a wall", async (t) => {
  const server = await host(t, space);
  const [ada, ben] = [await visit(t, server.url), await visit(t, server.url)];
  await ada.page.keyboard.press("g");
  await ada.pull([0, 0], [3, 3.3]);
  await ben.sees("ball", hasStoppedAt(3, 2.5));
  await ben.until(() => [...window.tautline.room.pointers.values()].some(({ y }) => Math.abs(y - 3.3) < 0.05));
  assert.equal(await ben.page.evaluate(() => window.tautline.room.info.grabs.length), 1);
  await ada.page.mouse.up();
  await ben.until(() => window.tautline.room.info.grabs.length === 0);
});

test("a phone flicks, pans and pinches by touch, and nothing overflows its 360 pixels", async (t) => {
  const server = await host(t, space);
  const ada = await visit(t, server.hostUrl, phone);
  await ada.touch([await ada.at([0, 0]), await ada.at([-2, 1])]);
  await ada.sees("ball", hasStoppedAt(-2, 1));

  const origin = await ada.at([0, 0]);
  await ada.touch([
    { x: 250, y: 150 },
    { x: 280, y: 200 },
  ]);
  assertNear((await ada.at([0, 0])).y - origin.y, 50, 1);
  const metre = async () => (await ada.at([1, 0])).x - (await ada.at([0, 0])).x;
  const before = await metre();
  await ada.touch(
    [
      { x: 150, y: 150 },
      { x: 120, y: 150 },
    ],
    [
      { x: 210, y: 150 },
      { x: 240, y: 150 },
    ],
  );
  assertNear((await metre()) / before, 2, 0.01);

  assert.equal(await ada.page.evaluate(() => window.tautline.stage.canvas.width), 720);
  for (const name of ["Inspect", "Show", "Plots", "People", "Rooms", "Scenes", "Scenes"]) {
    await ada.button(name).tap();
    const flaws = await ada.page.evaluate(() =>
      [...document.querySelectorAll("button, input:not([hidden]), select")]
        .filter(
          (control) =>
            control.getBoundingClientRect().right > 360 ||
            !(control.ariaLabel || control.textContent || control.labels.length),
        )
        .map((control) => control.outerHTML),
    );
    assert.deepEqual(flaws, [], `cut off or unlabelled in ${name}`);
  }
});

test("the plots' CSV follows mechanics, and the layers draw", async (t) => {
  const server = await host(t, { ...space, bodies: [{ name: "ball", position: [0, 0], mass: 2 }] }, [
    "--clock",
    "manual",
  ]);
  const ada = await visit(t, server.url);
  await ada.drag([0, 0]);
  await server.tautline("push", "ball", "6", "0");
  await server.tautline("step", "30");
  await ada.sees("ball", ([x]) => x > 1.49);

  await ada.press("Show");
  for (const name of ["Velocity", "Momentum", "Centre of mass"]) {
    const before = await ada.page.locator("main canvas").screenshot();
    await ada.page.getByRole("switch", { name: new RegExp(`^${name}`) }).check();
    assert.notDeepEqual(await ada.page.locator("main canvas").screenshot(), before, name);
  }

  await ada.press("Plots");
  await ada.page.locator(".uplot").nth(1).waitFor();
  const last = (await downloadCsv(ada)).at(-1);
  assert.deepEqual([last.time_s, last.kinetic_J, last.momentum_x_Ns], [0.5, 9, 6]);
  assertNear(last.x_m, 1.5, 0.001);
});

test("the pool referee can be played with from the page", async (t) => {
  const server = await host(t, "billiards");
  const referee = spawn(process.env.TAUTLINE_REFEREE_PROGRAM, [`localhost:${server.ports.port}`], {
    env: server.env,
    stdio: "ignore",
  });
  t.after(() => referee.kill());
  const ada = await visit(t, server.url);
  await ada.until(() => window.tautline.room.info.owners.some(({ person }) => person === window.tautline.room.me.id));
  const board = ada.page.getByRole("region", { name: "Labels" });
  for (const line of [/^Visitor \d+ to play$/, /^Visitor \d+ 0$/]) await board.getByText(line).waitFor();
  const [x, y] = await ada.sees("cue");
  await ada.drag([x, y], [x - 0.05, y]);
  await ada.sees("cue", ([, , vx]) => vx < -0.05);
});

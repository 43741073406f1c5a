import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertNear, emptyRoom, host, space, visit } from "./stage.mjs";

test("a pendulum built with the tools swings to the far side, and falls when it is cut", async (t) => {
  const server = await host(t, emptyRoom);
  await server.tautline("pause");
  const ada = await visit(t, server.url);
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

test("undo takes back one's own edits in turn, even of parts that were erased, and nobody else's", async (t) => {
  const server = await host(t, space);
  const ada = await visit(t, server.url);
  await ada.press("Wall");
  await ada.drag([-4, -2], [-1, -2]);
  await ada.press("Rope");
  await ada.drag([-4, 2], [-3, 2]);
  await ada.press("String");
  await ada.drag([2, 2], [4, 2]);
  await ada.until(
    () => window.tautline.stage.world.structure.bodies.filter(({ name }) => name.startsWith("peg")).length === 2,
  );
  const built = await server.tautline("export");
  assert.equal(built.walls.length, 3);
  await server.tautline("add", '{"bodies": [{"name": "other", "position": [3, -1]}]}');

  await ada.press("Erase");
  await ada.drag([4, 2]);
  await ada.counts({ bodies: built.bodies.length, strings: built.strings.length - 1 });
  await ada.press("Undo");
  await ada.counts({ bodies: built.bodies.length + 1, strings: built.strings.length });
  for (let i = 0; i < 3; i++) await ada.page.keyboard.press("Control+z");
  await ada.counts({ bodies: 2, strings: 0, walls: 2 });
  await ada.sees("other");
  assert.ok(await ada.button("Undo").isDisabled());
});

test("the inspector changes a body, shows the server's reason for a bad value, and can be undone", async (t) => {
  const server = await host(t, space);
  const ada = await visit(t, server.url);
  await ada.press("Select");
  await ada.drag([0, 0]);
  await ada.enter("Mass", "7");
  await ada.until(() => window.tautline.stage.world.structure.bodies[0].mass === 7);
  await ada.enter("Restitution", "3");
  await ada.page.getByRole("log").getByText("restitution").waitFor();
  await ada.press("Undo");
  await ada.until(() => window.tautline.stage.world.structure.bodies[0].mass === 2);
  await ada.drag([0, 0], [1, 1]);
  await ada.sees("ball", ([x, y]) => Math.hypot(x - 1, y - 1) < 0.05);
});

test("scenes are saved, opened with the loader's errors shown, and chosen from the gallery", async (t) => {
  const server = await host(t, space);
  const teacher = await visit(t, server.hostUrl);
  await teacher.press("Scenes");
  const [download] = await Promise.all([teacher.page.waitForEvent("download"), teacher.press("Save this scene")]);
  const saved = await readFile(await download.path());

  await teacher.press("Newton's cradle");
  await teacher.page.getByRole("heading", { name: "Newton's cradle" }).waitFor();
  assert.equal(await teacher.page.locator(".gallery canvas").count(), 10);

  const open = (name, buffer) =>
    teacher.page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/json", buffer });
  await open("typo.json", Buffer.from('{"bodies": [{"positon": [0, 0]}]}'));
  await teacher.reads(/typo\.json: line 1: .*positon/);
  await teacher.press("OK");
  await open("space.json", saved);
  await teacher.sees("ball");
  await teacher.counts({ bodies: 1, walls: 2 });
});

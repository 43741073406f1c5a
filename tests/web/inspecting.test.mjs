import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { test } from "node:test";
import { phone } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { assertNear, host, space, visit } from "./stage.mjs";

const field = (visitor, label) => visitor.page.getByLabel(label, { exact: true });

const shows = (visitor, label, text) =>
  visitor.until(
    ([name, value]) => document.querySelector(`input[aria-label="${name}"]`)?.value === value,
    [label, text],
  );

/** The words under a field. */
async function complaint(visitor, label) {
  const message = visitor.page.locator(`#${await field(visitor, label).getAttribute("aria-describedby")}`);
  await message.waitFor();
  return message.textContent();
}

/** The world as the server has it, with every digit. */
const sceneOf = (visitor) =>
  visitor.page.evaluate(async () => {
    const { attachment } = await window.tautline.room.ask({ case: "exportScene", value: {} });
    return JSON.parse(new TextDecoder().decode(attachment));
  });

const change = (visitor, fields) =>
  visitor.page.evaluate((wanted) => window.tautline.stage.editor.set([{ kind: "body", id: 1 }], wanted), fields);

/** Selects the parts whose names match, and opens the inspector. */
const inspect = (visitor, pattern) =>
  visitor.page.evaluate((names) => {
    const { room, stage } = window.tautline;
    const { bodies, strings, walls } = room.newest.structure;
    stage.select(
      Object.entries({ body: bodies, string: strings, wall: walls }).flatMap(([kind, parts]) =>
        parts.filter(({ name }) => names.test(name)).map(({ id }) => ({ kind, id })),
      ),
    );
    stage.wantsInspector.emit();
  }, pattern);

const ballAt = (position) => ({ ...space, bodies: [{ ...space.bodies[0], position }] });

test("what is typed applies as it was meant, or is refused beside the field [core]", async (t) => {
  const ada = await visit(t, (await host(t, ballAt([0, 0.123456789]))).url);
  await ada.press("Select");
  await ada.drag([0, 0]);
  await shows(ada, "Position y", "0.123456789");
  for (const [label, typed, shown] of [
    ["Mass", "500 g", "0.5"],
    ["Radius", "0,5", "0.5"],
    ["Drag", "1/2", "0.5"],
    ["Restitution", "75%", "0.75"],
    ["Position x", "−150 cm", "-1.5"],
  ]) {
    await ada.enter(label, typed);
    await shows(ada, label, shown);
  }

  for (const [label, typed, reason, shown] of [
    ["Mass", "1,000", /could mean 1 or 1000/, "0.5"],
    ["Mass", "3 cm", /needs a mass/, "0.5"],
    ["Restitution", "3", /The most is 1\./, "0.75"],
    ["Force x", "1e9", /^Force must be at most [^:[]*$/, "0"], // Only the server knows that this depends on the mass.
  ]) {
    await ada.enter(label, typed);
    assert.match(await complaint(ada, label), reason);
    await shows(ada, label, shown);
  }
  await field(ada, "Mass").click(); // That selects the old number, so the new one does not add to it.
  await ada.page.keyboard.type("9");
  await shows(ada, "Mass", "9");
  await ada.page.keyboard.press("Escape");
  await shows(ada, "Mass", "0.5");
  await field(ada, "Friction").fill("0,2");
  await ada.drag([3, 2]); // A press elsewhere enters it, before the selection goes.

  const [{ mass, radius, drag, friction, position }] = (await sceneOf(ada)).bodies;
  assert.deepEqual([mass, radius, drag, friction, position], [0.5, 0.5, 0.5, 0.2, [-1.5, 0.123456789]]);

  await ada.drag([-1.5, 0]);
  const nothing = await ada.at([3, 2]);
  await field(ada, "Mass").fill("2 m");
  await ada.page.mouse.click(nothing.x, nothing.y); // The field goes, so its refusal must be shown elsewhere.
  await ada.reads("Mass was not changed. “m” is for a length.");

  await ada.enter("Gravity x", "−9.81");
  await ada.enter("Gravity y", "-9,81");
  assert.deepEqual((await sceneOf(ada)).gravity, [-9.81, -9.81]);
});

test("a name like #2 is only a name, and does not draw strings to the wrong ball", async (t) => {
  const bodies = [-2, 0, 2].map((x) => ({ name: `ball${x}`, position: [x, 0] }));
  const ada = await visit(t, (await host(t, { ...space, bodies })).url);
  await change(ada, { name: "#2" });
  await ada.press("String");
  await ada.drag([0, 0], [2, 0]);
  await ada.counts({ strings: 1 });
  const [{ a, b }] = (await sceneOf(ada)).strings;
  assert.deepEqual([a, b], ["ball0", "ball2"]);
});

test("a paused world shows the exact numbers of whichever body is selected", async (t) => {
  const bodies = [1.23456789, -2.3456789].map((x, index) => ({ name: `ball${index}`, position: [x, 0] }));
  const teacher = await visit(t, (await host(t, { ...space, bodies })).hostUrl);
  await teacher.press("Pause");
  await teacher.button("Play").waitFor();
  for (const { name, position } of bodies) {
    await inspect(teacher, new RegExp(name));
    await shows(teacher, "Position x", String(position[0]));
  }
});

test("fields follow the server through another's edit and a stalled link, and survive an erasure", async (t) => {
  const server = await host(t, space);
  const link = await slowLink(t, server, { delay: 100 });
  const [ada, bob] = await Promise.all([visit(t, link.url), visit(t, server.url)]);
  await inspect(ada, /ball/);
  await ada.enter("Mass", "3");
  await bob.until(() => window.tautline.room.newest.structure.bodies[0].mass === 3);
  await change(bob, { mass: 5 });
  await shows(ada, "Mass", "5");
  await ada.page.keyboard.type("6"); // The field still has the focus.
  await change(bob, { mass: 8, radius: 0.75 });
  await shows(ada, "Radius", "0.75");
  assert.equal(await field(ada, "Mass").inputValue(), "6");

  link.stall();
  await ada.page.keyboard.press("Enter");
  await ada.page.getByRole("switch", { name: "Fixed in place" }).click();
  await shows(ada, "Mass", "8");
  assert.match(await complaint(ada, "Mass"), /Waiting for the server/);
  await ada.page.getByRole("switch", { name: "Fixed in place", checked: false }).waitFor();
  link.resume();
  await shows(ada, "Mass", "6");
  await ada.page.getByRole("switch", { name: "Fixed in place", checked: true }).waitFor();

  await field(ada, "Mass").fill("1");
  await server.tautline("remove", "ball");
  await ada.reads("“ball” was erased, so what you were typing was not applied.");
  await ada.page.keyboard.type("2.5 g\n"); // As keys, these would open panels and choose Grab.
  assert.equal(await ada.page.locator("aside").getAttribute("aria-label"), "Inspect");
  assert.equal(await ada.page.evaluate(() => window.tautline.stage.tool.name), "Flick");
  assert.equal((await sceneOf(ada)).bodies?.length ?? 0, 0);
  assert.equal(await ada.page.locator(".pill.trouble").count(), 0);
  await ada.page.keyboard.press("g");
  await ada.until(() => window.tautline.stage.tool.name === "Grab");
});

test("a field shows the server's value while the link is down, and once the host has taken its use away", async (t) => {
  const server = await host(t, space);
  const link = await slowLink(t, server);
  const [ada, teacher] = await Promise.all([visit(t, link.url), visit(t, server.hostUrl)]);
  await inspect(ada, /ball/);
  link.cut();
  await ada.until(() => window.tautline.room.link.state === "reconnecting");
  await ada.enter("Mass", "7");
  assert.match(await complaint(ada, "Mass"), /^Not connected/);
  await shows(ada, "Mass", "2");
  await change(teacher, { mass: 3 });
  link.mend();
  await shows(ada, "Mass", "3");

  await field(ada, "Mass").fill("4");
  await teacher.page.evaluate(() => window.tautline.room.ask({ case: "setRules", value: { frozen: true } }));
  await ada.reads("You may not build just now, so what you were typing was not applied.");
  await shows(ada, "Mass", "3");
  assert.equal(await field(ada, "Mass").isEditable(), false);
  assert.equal((await sceneOf(teacher)).bodies[0].mass, 3);
});

test("on a phone, the tap that selects a part does not land in the panel that opens under it", async (t) => {
  const ends = [-2, 2].map((x) => ({ name: `end${x}`, position: [x, 0], fixed: true, radius: 0.1 }));
  const scene = { ...space, bodies: ends, strings: [{ a: "end-2", b: "end2" }] };
  const ada = await visit(t, (await host(t, scene)).url, phone);
  await ada.button("Select").tap();
  await ada.page.evaluate(() => {
    const { camera } = window.tautline.stage;
    camera.pan({ x: 0, y: camera.size.y - 140 - camera.toScreen({ x: 0, y: 0 }).y });
    window.clicked = [];
    addEventListener("click", ({ target }) => window.clicked.push(target.tagName), true);
  });
  const { x, y } = await ada.at([0, 0]);
  await ada.page.touchscreen.tap(x, y);
  await ada.button("Erase this string").waitFor();
  assert.ok((await ada.page.locator("aside").boundingBox()).y < y);
  await ada.button("Close the panel").tap();
  await ada.page.locator("aside").waitFor({ state: "hidden" });
  assert.equal(await ada.page.evaluate(() => window.clicked.length), 1);
  await ada.counts({ strings: 1 });

  const wouldTakeSecondTap = await ada.page.evaluate(
    (point) => {
      window.tautline.stage.wantsInspector.emit();
      return !!document.elementFromPoint(point.x, point.y)?.closest("aside");
    },
    { x, y },
  );
  assert.equal(wouldTakeSecondTap, false);
});

test("several parts are edited together, and a rope as a whole, each in one step", async (t) => {
  const bodies = [
    { name: "ball a", position: [-1, -1], mass: 1, radius: 0.25 },
    { name: "ball b", position: [1, -2], mass: 2, radius: 0.25 },
    ...[-2, 2].map((x) => ({ name: `peg${x}`, position: [x, 1], fixed: true, radius: 0.1 })),
  ];
  const ropes = [{ name: "bridge", a: "peg-2", b: "peg2", beads: 9, length: 5, bead_mass: 0.1 }];
  const ada = await visit(t, (await host(t, { ...space, bodies, ropes })).url);
  await inspect(ada, /ball/);
  await shows(ada, "Radius", "0.25");
  await shows(ada, "Mass", "");
  assert.equal(await field(ada, "Mass").getAttribute("placeholder"), "mixed");
  await ada.enter("Position x", "3");
  await ada.enter("Mass", "4 kg");
  await shows(ada, "Mass", "4");
  const balls = async () =>
    (await sceneOf(ada)).bodies.slice(0, 2).map(({ mass = 1, position }) => [mass, ...position]);
  assert.deepEqual(await balls(), [
    [4, 3, -1],
    [4, 3, -2],
  ]);
  await ada.page.keyboard.press("Control+z"); // The field still has the focus.
  await shows(ada, "Mass", "");
  assert.deepEqual(await balls(), [
    [1, 3, -1],
    [2, 3, -2],
  ]);

  await inspect(ada, /bridge/);
  await shows(ada, "Length", "5");
  await shows(ada, "Mass", "0.9");
  await ada.enter("Mass", "450 g");
  await shows(ada, "Mass", "0.45");
  await ada.enter("Length", "10 cm");
  assert.match(await complaint(ada, "Length"), /too little/);
  await ada.enter("Length", "620 cm");
  await shows(ada, "Length", "6.2");
  const { strings, bodies: all } = await sceneOf(ada);
  // 6 m lie between the pegs' rims, in ten equal spaces.
  strings.forEach(({ length }, index) => assertNear(length, index % 9 === 0 ? 0.7 : 0.6, 1e-12));
  for (const { mass } of all.slice(4)) assertNear(mass, 0.05, 1e-12);
  await ada.press("Undo");
  await shows(ada, "Length", "5");
  await shows(ada, "Mass", "0.45");
  await ada.press("Erase this rope");
  await ada.counts({ bodies: 4, strings: 0 });
});

test("scenes are saved, opened with the loader's errors shown, chosen from the gallery, and begun empty", async (t) => {
  const server = await host(t, space);
  const teacher = await visit(t, server.hostUrl);
  await teacher.press("Scenes");
  const [download] = await Promise.all([teacher.page.waitForEvent("download"), teacher.press("Save this scene")]);
  const saved = await readFile(await download.path());

  await teacher.press("Newton's cradle");
  await teacher.page.getByRole("heading", { name: "Newton's cradle" }).waitFor();
  const builtIn = await readdir(new URL("../../server/scene/built_in", import.meta.url));
  assert.equal(await teacher.page.locator(".gallery:not(.blanks) canvas").count(), builtIn.length);

  await teacher.page.getByRole("button", { name: /^Galileo's peg Move the peg/ }).click();
  await teacher.page.getByRole("heading", { name: "Galileo's peg", exact: true }).waitFor();
  assert.match(await teacher.page.locator(".advice").innerText(), /^Move the peg/);

  const open = (name, buffer) =>
    teacher.page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/json", buffer });
  await open("typo.json", Buffer.from('{"bodies": [{"positon": [0, 0]}]}'));
  await teacher.reads(/typo\.json: line 1: .*positon/);
  await teacher.press("OK");
  await open("space.json", saved);
  await teacher.sees("ball");
  await teacher.counts({ bodies: 1, walls: 2 });

  await teacher.press("Open box");
  await teacher.counts({ bodies: 0, walls: 3 });
  await teacher.press("Empty world");
  await teacher.counts({ bodies: 0, walls: 0 });
  await teacher.reads("Choose Ball to add a ball");
  await teacher.enter("Title", "Pendulums <9b>");
  await teacher.page.getByRole("heading", { name: "Pendulums <9b>" }).waitFor();
  assert.equal((await sceneOf(teacher)).title, "Pendulums <9b>");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { keys } from "./builders.mjs";
import { phone } from "./harness.mjs";
import { assertNear, host, space, visit } from "./stage.mjs";

const hasFocus = (visitor, selector) =>
  visitor.page.evaluate((wanted) => document.activeElement.matches(wanted), selector);

async function tabTo(visitor, selector) {
  for (let tabs = 0; !(await hasFocus(visitor, selector)); tabs++) {
    assert.ok(tabs < 50, `Tab never reached ${selector}`);
    await keys(visitor, "Tab");
  }
}

const openPanel = (visitor) =>
  visitor.page.evaluate(() => document.querySelector("aside:not([hidden])")?.getAttribute("aria-label"));

const isPaused = (visitor, wanted) =>
  visitor.until((paused) => (window.tautline.room.info.clock?.paused ?? false) === paused, wanted);

test("the keyboard alone selects, flicks and plots a body, and closes a panel [core]", async (t) => {
  const bodies = [
    { name: "peg", position: [-3, 0], fixed: true },
    { name: "ball", position: [0, 0] },
  ];
  const server = await host(t, { gravity: [0, 0], bodies });
  const ada = await visit(t, server.url);
  const hears = (text) => ada.page.getByRole("status").getByText(text).waitFor();
  const hint = ada.page.locator(".hint");
  await tabTo(ada, "main > canvas");
  await keys(ada, "n", "n");
  await hears("peg (fixed), 2 of 2");
  await keys(ada, "Shift+N");
  await hears("ball, 1 of 2");

  await keys(ada, "Enter", "ArrowLeft", "Escape");
  await hears("No flick");
  assert.ok(await hint.isVisible());
  await keys(ada, "Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Shift+ArrowRight", "ArrowUp");
  await hears("59°, strength 6");
  await keys(ada, "Enter");
  await ada.sees("ball", ([x, y]) => Math.hypot(x, y) > 0.5);
  const [vx, vy] = (await server.tautline("state")).bodies[1].velocity;
  assertNear((Math.atan2(vy, vx) * 180) / Math.PI, 59, 1e-6);
  await hint.waitFor({ state: "hidden" });

  await keys(ada, "3");
  await tabTo(ada, ".chart");
  await keys(ada, "Shift+ArrowLeft", "Enter"); // Marks the newest reading.
  const marked = ada.page.getByRole("row", { name: /^ball/ }).getByRole("cell").first();
  assertNear(parseFloat(await marked.filter({ hasText: /\d/ }).textContent()), Math.hypot(vx, vy), 0.01);

  await keys(ada, "1", "Tab", "Tab");
  assert.ok(await hasFocus(ada, "[aria-label=Name]"));
  await keys(ada, "g", "2", "?", "Escape"); // Text, and the end of it.
  assert.equal(await openPanel(ada), "Inspect");
  assert.equal(await ada.page.evaluate(() => window.tautline.stage.tool.name), "Flick");
  await keys(ada, "Escape");
  assert.equal(await openPanel(ada), undefined);
  assert.ok(await hasFocus(ada, "main > canvas"));

  await keys(ada, "?");
  await ada.page.getByRole("complementary", { name: "Help" }).getByText("Select the next part").waitFor();
  await keys(ada, "PageDown");
  await ada.until(() => document.querySelector(".panel-content").scrollTop > 0);
  await keys(ada, "Escape");
  assert.equal(await openPanel(ada), undefined);

  const cyrillic = { key: "п", code: "KeyG", bubbles: true };
  await ada.page.evaluate((init) => document.body.dispatchEvent(new KeyboardEvent("keydown", init)), cyrillic);
  assert.equal(await ada.page.evaluate(() => window.tautline.stage.tool.name), "Grab");
});

test("the first hint stays until it has been followed, and Help brings it back", async (t) => {
  const ada = await visit(t, (await host(t, space)).url);
  const hint = ada.page.locator(".hint", { hasText: "flick" });
  await ada.drag([0, 0]); // A tap on the ball, a tap on nothing and a pan are no flicks.
  await ada.drag([2, 2]);
  await ada.drag([2, 2], [2.5, 2]);
  await ada.page.reload();
  await ada.joined();
  await hint.waitFor();
  await ada.drag([0, 0], [1, 0]);
  await hint.waitFor({ state: "hidden" });
  await ada.page.reload();
  await ada.joined();
  assert.equal(await hint.count(), 0);
  await ada.press("Help");
  await ada.press("Show the hints again");
  await hint.waitFor();
});

test("Space and the full stop work after a control is used, but not in a dialog", async (t) => {
  const teacher = await visit(t, (await host(t, space)).hostUrl);
  const { page } = teacher;
  const steps = async () => {
    const before = await page.evaluate(() => window.tautline.room.newest.tick);
    await keys(teacher, ".");
    await teacher.until((tick) => window.tautline.room.newest.tick > tick, before);
  };
  await teacher.press("Show");
  const dark = page.getByRole("switch", { name: "Dark" });
  await dark.click();
  await keys(teacher, "Space");
  await isPaused(teacher, true);
  assert.ok(await dark.isChecked());

  await page.getByLabel("Speed", { exact: true }).click();
  await keys(teacher, "ArrowDown", "Enter");
  await teacher.until(() => window.tautline.room.info.clock.speed === 0.5);
  await keys(teacher, "Space");
  await isPaused(teacher, false);
  await page.getByRole("slider").click();
  await isPaused(teacher, true);
  await steps();
  await page.getByRole("slider").click();
  await keys(teacher, "Space");
  await isPaused(teacher, false);

  await dark.click();
  await keys(teacher, "Shift+Tab", "Tab", "Space"); // Reached by the keyboard, it has the key.
  assert.ok(await dark.isChecked());

  await page.getByLabel("Speed", { exact: true }).focus();
  await keys(teacher, "ArrowUp", "Space"); // A list that has been chosen from gives it up all the same.
  await isPaused(teacher, true);
  await keys(teacher, "Space");
  await isPaused(teacher, false);

  await teacher.press("Inspect");
  await teacher.enter("Gravity x", "0");
  await keys(teacher, "Space"); // No number begins with it.
  await isPaused(teacher, true);

  await teacher.press("Scenes");
  const file = { name: "bad.json", mimeType: "application/json", buffer: Buffer.from("{") };
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByRole("dialog").getByRole("heading").click();
  await keys(teacher, "1", "Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(await openPanel(teacher), "Scenes");
});

test("every button on a phone shows its name within the screen, upright and on its side", async (t) => {
  const teacher = await visit(t, (await host(t, space)).hostUrl, phone);
  await teacher.page.evaluate(() => window.tautline.stage.select([{ kind: "body", id: 1 }]));
  const faultyButtons = () =>
    teacher.page.$$eval("button", (buttons) =>
      buttons
        .filter((button) => button.checkVisibility())
        .filter((button) => !button.innerText.trim() || button.getBoundingClientRect().right > innerWidth + 1)
        .map((button) => button.getAttribute("aria-label") ?? button.textContent),
    );
  const { width, height } = phone.viewport;
  for (const size of [phone.viewport, { width: height, height: width }]) {
    await teacher.page.setViewportSize(size);
    assert.deepEqual(await faultyButtons(), []);
    for (const name of ["Inspect", "Show", "Plots", "People", "Rooms", "Scenes", "Help"]) {
      await teacher.button(name).tap();
      assert.equal(await openPanel(teacher), name);
      assert.deepEqual([name, await faultyButtons()], [name, []]);
    }
    await teacher.button("Close the panel").tap();
  }
});

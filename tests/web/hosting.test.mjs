import assert from "node:assert/strict";
import { test } from "node:test";
import { host, space, visit } from "./stage.mjs";

const offered = (visitor, ...names) => Promise.all(names.map(async (name) => (await visitor.button(name).count()) > 0));

test("a player is not offered a reset, and is refused one all the same", async (t) => {
  const server = await host(t, space);
  const [ada, watcher] = [await visit(t, server.url), await visit(t, `${server.url}#watch`)];
  assert.deepEqual(await offered(ada, "Flick", "Ball", "Reset", "Pause"), [true, true, false, false]);
  assert.deepEqual(await offered(watcher, "Select", "Flick", "Ball"), [true, false, false]);
  await ada.page.evaluate(() => window.tautline.room.attempt({ case: "reset", value: {} }));
  await ada.reads("Only a host may do that");
});

test("a reset that waited for a stroke is dropped with it, if the world is replaced meanwhile", async (t) => {
  const server = await host(t, space);
  const teacher = await visit(t, server.hostUrl);
  await teacher.page.evaluate(() => {
    const needs = new Promise((resolve) => (window.release = resolve));
    void window.tautline.stage.workshop.submit({ needs, plan: () => undefined, send: async () => [] });
  });
  await teacher.press("Reset");
  await server.tautline("reset");
  await server.tautline("add", JSON.stringify({ bodies: [{ name: "moon", position: [5, 5] }] }));
  await teacher.sees("moon");
  await teacher.page.evaluate(() => window.release());
  await teacher.reads("The world was replaced before your change could be sent");
  await teacher.settled();
  assert.ok((await server.tautline("state")).bodies.some(({ name }) => name === "moon"));
});

test("a host freezes the players, and their messages stay text", async (t) => {
  const server = await host(t, space);
  const [teacher, ada] = [await visit(t, server.hostUrl), await visit(t, server.url, { name: "<img src=x>" })];
  await ada.press("People");
  await ada.page.getByRole("tab", { name: "Messages" }).click();
  await ada.enter("Message", "<i>hello</i>");
  await teacher.reads("<i>hello</i>");
  assert.equal(await teacher.page.locator("img[src=x], i").count(), 0);
  await teacher.press("People");
  await teacher.page.getByRole("tab", { name: "Rules" }).click();
  await teacher.enter("Most parts", "900");
  await ada.reads("Parts up to 900");
  await teacher.page.getByRole("switch", { name: "Freeze the players" }).check();
  await ada.reads("The host has frozen the players");
  assert.deepEqual(await offered(ada, "Select", "Flick", "Ball"), [true, false, false]);
});

test("a host makes a room, whose link takes a player to it until it is closed", async (t) => {
  const server = await host(t, space);
  const teacher = await visit(t, server.hostUrl);
  await teacher.press("Rooms");
  await teacher.enter("Name of the new room", "Group #1 & co");
  await teacher.page.getByRole("button", { name: /^Group #1/ }).click();
  await teacher.until(() => document.querySelector("[aria-label='Link to this room']").value.includes("room="));

  const ada = await visit(t, await teacher.page.getByLabel("Link to this room").inputValue());
  await ada.reads("Group #1 & co · 2 people");
  assert.deepEqual(await offered(ada, "Reset"), [false]);
  await teacher.press("Close Group #1 & co");
  await teacher.press("Close the room");
  await ada.press("Go to the main room");
  await ada.joined();
});

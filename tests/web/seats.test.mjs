// The page's side of codes, seats and matches.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, host, isIn, space, visit } from "./stage.mjs";

test("a host sets a code and seats, and the page asks for the one and says when the others are taken", async (t) => {
  const server = await host(t, space);
  const teacher = await visit(t, server.hostUrl);
  await teacher.press("People");
  await teacher.page.getByRole("tab", { name: "Rules" }).click();
  await teacher.enter("Code", "owl & cat");
  await teacher.enter("Seats", "1");
  await teacher.until(() => window.tautline.room.info.rules.seats === 1);
  await teacher.press("Rooms");
  await teacher.reads("0 of 1 seats");
  const link = await teacher.page.getByLabel("Link to this room").inputValue();

  const ada = await arrive(t, server.url);
  await ada.reads("This room needs a code");
  await ada.enter("Code", "dog");
  await ada.reads("That code is wrong");
  await ada.enter("Code", "owl & cat");
  await ada.joined();
  await ada.page.reload();
  await ada.joined();

  const ben = await arrive(t, link);
  await ben.reads("This room is full");
  assert.equal(ben.page.url(), server.url);
  await ben.press("Watch");
  await ben.joined();
});

test("the page follows its match through a reload and a broken link, and finds another when that has gone", async (t) => {
  const server = await host(t, space);
  await server.tautline("rules", "--seats", "1", "--matches", "3");
  const ada = await visit(t, server.url);
  await isIn(ada, "main#1");
  assert.equal(ada.page.url(), `${server.url}#room=main%231`);
  await ada.page.reload();
  await isIn(ada, "main#1");
  await ada.page.evaluate(() => window.tautline.room.session.redial("the test broke it"));
  await isIn(ada, "main#1");

  const ben = await arrive(t, ada.page.url());
  await ben.reads("This room is full");
  await ben.press("Join another match");
  await isIn(ben, "main#2");
  await server.tautline("close", "main#2");
  await ben.reads("This match is over");
  await ben.press("Join another match");
  await isIn(ben, "main#3");
});

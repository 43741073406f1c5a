import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { phone } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { arrive, host, isIn, space, visit } from "./stage.mjs";

const still = ["--clock", "manual"];

const openTab = (visitor, name) => visitor.page.getByRole("tab", { name }).click();
const switchOf = (visitor, name, state) => visitor.page.getByRole("switch", { name, ...state });
const me = (visitor) => visitor.page.evaluate(() => ({ ...window.tautline.room.me }));

/** Runs in the page. A toast soon goes, so each is noted, with the share of the world's height that they then cover. */
function noteToasts() {
  const height = (selector) => document.querySelector(selector).getBoundingClientRect().height;
  window.toasts = [];
  new MutationObserver((changes) => {
    // By their parent, since one of a burst may have been pushed out already.
    const inLog = changes.filter(({ target }) => target.closest?.("[role=log]"));
    for (const node of inLog.flatMap(({ addedNodes }) => [...addedNodes])) {
      window.toasts.push({ text: node.textContent, covered: height("[role=log]") / height("main") });
    }
  }).observe(document, { childList: true, subtree: true });
}

const isTold = (visitor, words) =>
  visitor.until((part) => window.toasts.some(({ text }) => text.includes(part)), words);

async function pupil(...where) {
  const visitor = await visit(...where);
  await visitor.page.evaluate(noteToasts);
  return visitor;
}

/** Another tab of the same browser. */
async function newTab(visitor, url) {
  const page = await visitor.page.context().newPage();
  await page.addInitScript(noteToasts);
  await page.goto(url);
  return Object.assign(Object.create(visitor), { page });
}

/** Players that cost less than browsers, for as long as the test lasts. */
function crowd(context, server, clients) {
  const words = ["swarm", "--clients", clients, "--seconds", 600, "--server", `localhost:${server.ports.port}`];
  const bots = spawn(process.env.TAUTLINE_CLIENT_PROGRAM, words.map(String), { stdio: "ignore" });
  context.after(() => bots.kill("SIGKILL") && once(bots, "exit"));
}

test("a browser is asked its name once, and is one person in every tab and on every visit [core]", async (t) => {
  const server = await host(t, space, still);
  const first = await pupil(t, server.url, { name: null });
  await first.enter("Your name", "  Ada ");
  await first.until(() => window.tautline.room.me.name === "Ada");
  await server.tautline("give", "ball", "Ada");
  await isTold(first, "The host has given you “ball”");
  await first.press("Peg");
  await first.drag([2, 1]);
  await first.counts({ bodies: 2 });
  const before = await me(first);
  await first.page.close();

  const [again, twin] = [await newTab(first, server.url), await newTab(first, server.url)];
  await isTold(twin, "The host has given you “ball”");
  assert.deepEqual(await me(twin), before);
  assert.equal(await twin.page.getByRole("dialog").count(), 0);
  await twin.press("Undo");
  await again.counts({ bodies: 1 });
  await twin.press("People");
  await twin.enter("Your name", "Ada L");
  await again.until(() => window.tautline.room.me.name === "Ada L");
  await server.tautline("give", "ball");
  await isTold(twin, "You no longer have “ball”");
});

test("a teacher who tries the pupils' link in their own browser is a second person", async (t) => {
  const server = await host(t, space, still);
  const teacher = await visit(t, server.hostUrl, { name: null });
  const watcher = await (await newTab(teacher, `${server.url}#watch`)).joined();
  for (const tab of [teacher, watcher]) assert.equal(await tab.page.getByRole("dialog").count(), 0);
  await watcher.page.close();

  const trial = await newTab(teacher, server.url);
  await trial.press("Skip");
  await trial.until(() => !window.tautline.room.identity.isNew);
  await trial.page.reload();
  await trial.joined();
  assert.equal(await trial.page.getByRole("dialog").count(), 0);
  await trial.press("People");
  await trial.enter("Your name", "Trial");
  await teacher.until(() => window.tautline.room.people.map(({ name }) => name).join() === "Host,Trial");
  await teacher.page.reload();
  assert.equal((await me(await teacher.joined())).name, "Host");
});

test("a mute and a removal hold in a new tab and another room, until they are taken back", async (t) => {
  const server = await host(t, space, still);
  await server.tautline("create", "lab", "--copy", "main");
  const name = "<img src=x><b>Ada";
  const [teacher, ada] = [await visit(t, server.hostUrl), await pupil(t, `${server.url}#room=lab`, { name })];
  const choose = () => teacher.page.getByRole("button", { name }).click();
  await teacher.press("People");
  await choose();
  await teacher.press("Mute");
  await isTold(ada, "The host has muted you");
  const elsewhere = await (await newTab(ada, server.url)).joined();
  await elsewhere.press("People");
  await openTab(elsewhere, "Messages");
  assert.ok(!(await elsewhere.page.getByLabel("Message", { exact: true }).isEditable()));
  await elsewhere.page.close();

  await teacher.until(() => window.tautline.room.people.length === 1);
  await teacher.page.getByRole("list", { name: "In lab" }).getByRole("button").click();
  await teacher.press("Remove");
  await teacher.page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await ada.reads("The host removed you");
  await ada.press("Go to the main room");
  await ada.until(() => window.tautline.room.address.room === "main" && window.tautline.room.link.state === "ended");
  assert.equal(await teacher.page.locator("img[src=x]").count(), 0);
  await teacher.press(`Readmit ${name}`);
  await isIn(ada, "main");
});

test("a lock keeps a stranger out, but not a pupil who reloads or outlasts a restart", async (t) => {
  const server = await host(t, space, still);
  await server.kill();
  server.words.push("--data", `${server.folder}/data`);
  await server.start();
  const ada = await pupil(t, server.url);
  await server.tautline("lock");
  await isTold(ada, "The host has locked the room");
  await ada.page.reload();
  await ada.joined();

  await server.kill();
  await ada.reads("Reconnecting");
  await server.start();
  await ada.joined();
  const stranger = await arrive(t, server.url);
  await stranger.reads("This room is locked");
  await server.tautline("unlock");
  await stranger.joined();
});

test("a host deals the players into groups, rules and pauses them all, and gathers them", async (t) => {
  const server = await host(t, space);
  const link = await slowLink(t, server, { delay: 100 });
  const [teacher, ada, ben] = [
    await visit(t, server.hostUrl),
    await pupil(t, server.url, { name: "Ada" }),
    await pupil(t, link.url),
  ];
  await server.tautline("lock");
  await teacher.until(() => window.tautline.room.people.length === 3);
  await teacher.press("Rooms");
  await teacher.press("Deal");
  await teacher.press("Deal them");
  for (const one of [ada, ben]) await isTold(one, "The host has sent you to “Group");
  const rooms = await Promise.all(
    [ada, ben].map(async (one) => (await one.joined()).page.evaluate(() => window.tautline.room.address.room)),
  );
  assert.deepEqual(rooms.sort(), ["Group 1", "Group 2"]);
  await ada.sees("ball");

  await teacher.press("Pause all");
  await ben.reads("The host has paused the world");
  await teacher.page.getByRole("button", { name: /^Group 2\s*paused\s*locked/ }).waitFor();
  await teacher.press("People");
  await openTab(teacher, "Rules");
  await switchOf(teacher, "Change all rooms at once").check();
  await switchOf(teacher, "Players may build").click();
  for (const one of [ada, ben]) await one.reads("No building");

  await openTab(teacher, "Everyone");
  await teacher.press("Ada");
  await teacher.press("Send to…");
  await teacher.press(rooms[1]);
  await isIn(ada, rooms[1]);
  await teacher.page
    .getByRole("list", { name: `In ${rooms[1]}` })
    .getByText("Ada")
    .waitFor();
  await teacher.press("Rooms");
  await teacher.press("Gather");
  for (const one of [ada, ben]) await isIn(one, "main");
});

test("with thirty people on a phone the rules are in reach, and show what the server has", async (t) => {
  const server = await host(t, space, still);
  const link = await slowLink(t, server);
  const teacher = await visit(t, link.hostUrl, phone);
  crowd(t, server, 30);
  await teacher.until(() => window.tautline.room.people.length === 31);
  await teacher.press("People");
  await teacher.page.getByRole("list", { name: "Others" }).getByRole("button").last().click();
  for (const control of [teacher.page.getByRole("tab", { name: "Rules" }), teacher.button("Remove")]) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(y > 0 && y + height <= phone.viewport.height && x + width <= phone.viewport.width);
  }

  await openTab(teacher, "Rules");
  await teacher.enter("Hardest flick", "0,5");
  await teacher.until(() => window.tautline.room.info.rules.maxImpulse === 0.5);
  await teacher.enter("Hardest flick", "0");
  await teacher.reads("Type more than 0");
  await server.tautline("rules", "--max-impulse", "3");
  await teacher.until(() => document.querySelector("[aria-label='Hardest flick']").value === "3");
  await server.tautline("freeze");
  await switchOf(teacher, "Freeze the players", { checked: true }).waitFor();
  link.stall();
  await switchOf(teacher, "Freeze the players").click();
  await teacher.reads("Waiting for the server");
  assert.equal(await switchOf(teacher, "Freeze the players").isChecked(), true);
  link.cut();
  await teacher.reads("Reconnecting");
  await switchOf(teacher, "Lock the room").click();
  await teacher.reads("Not connected");
  assert.equal(await switchOf(teacher, "Lock the room").isChecked(), false);
});

test("a rule's switch goes back when the server refuses it", async (t) => {
  const ada = await visit(t, (await host(t, space, still)).url);
  await ada.page.evaluate(() => Object.defineProperty(window.tautline.room, "isHost", { value: true }));
  await ada.press("People");
  await openTab(ada, "Rules");
  await switchOf(ada, "Players may build").click();
  await ada.reads("Only a host may do that");
  assert.equal(await switchOf(ada, "Players may build").isChecked(), true);
});

test("a pupil is told the rules, and no message can pose as the host's or cover the world [core]", async (t) => {
  const server = await host(t, space, still);
  await server.tautline("rules", "--max-impulse", "2");
  const ada = await pupil(t, server.url, phone);
  const say = (text, name, role = "player") => server.tautline("say", text, "--name", name, "--role", role);
  await ada.reads("Flicks up to 2 N·s");
  await server.tautline("rules", "--max-impulse", "0", "--players-build", "no");
  await isTold(ada, "The host has turned building off. Flicks are no longer limited.");
  await server.tautline("step", "5");
  await server.tautline("rewind", "1");
  await ada.reads("The host is looking back in time, so you can only watch");
  await server.tautline("reset");

  await ada.until(() => document.querySelectorAll("[role=log] .pill").length === 0 && (window.toasts = []));
  await Promise.all(Array.from({ length: 8 }, (_, i) => say(`${i} ${"W\n".repeat(500)}`, "Host")));
  const covered = await ada.until(() => window.toasts.length === 8 && Math.max(...window.toasts.map((t) => t.covered)));
  assert.ok(covered < 0.2, `messages cover ${covered} of the world`);
  await say("the real one", "Ms Lee", "host");
  await say("1 and 2\u2069\u202e 3", "שרה");

  await ada.press("People");
  await openTab(ada, "Messages");
  const log = ada.page.getByRole("list", { name: "Messages" });
  await log.getByText("1 and 2").waitFor();
  assert.equal(await ada.page.locator(".pill.said:visible").count(), 0, "the open log stands in for the toasts");
  assert.deepEqual(await log.locator("li:has(.of-host) .name").allTextContents(), ["Ms Lee"]);
  await ada.until(() => {
    const { scrollTop, scrollHeight, clientHeight } = document.querySelector(".chat");
    return scrollTop > 0 && scrollHeight - scrollTop - clientHeight < 2;
  });
  // The name, and then each character of the text, lie further right than the one before.
  const places = await log.locator("li:last-child").evaluate((line) => {
    const [name, text] = line.querySelectorAll("bdi");
    const range = document.createRange();
    const characters = [...text.textContent].map((_, at) => {
      range.setStart(text.firstChild, at);
      range.setEnd(text.firstChild, at + 1);
      return range.getBoundingClientRect().left;
    });
    return [name.getBoundingClientRect().left, ...characters];
  });
  assert.deepEqual(
    places,
    [...places].sort((a, b) => a - b),
  );
});

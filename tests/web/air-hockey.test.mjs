// The example game, as its own command starts it, between two pages at a round trip of 100 ms.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect, findBody, Refusal_Reason } from "../../client/js/dist/src/node.js";
import { patience, phone, token } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { arrive } from "./stage.mjs";

async function startGame(t, flags = []) {
  const start = fileURLToPath(new URL("../../client/js/examples/air-hockey/start.mjs", import.meta.url));
  const game = spawn(process.execPath, [start, "--port", "0", "--log-level", "warn", ...flags], {
    env: { ...process.env, TAUTLINE_HOST_TOKEN: token },
    stdio: [0, "pipe", 2],
  });
  const stop = () => game.kill() && once(game, "exit");
  t.after(stop);
  for await (const line of createInterface(game.stdout)) {
    const url = /Play: +(\S+)/.exec(line)?.[1];
    if (url) return { url, stop, ports: { web_port: Number(new URL(url).port) } };
  }
  throw new Error("the game did not start");
}

/** Runs in the page before its own script, and keeps the texts of the latest frame. */
function watchWriting() {
  const pen = CanvasRenderingContext2D.prototype;
  const { clearRect, fillText } = pen;
  pen.clearRect = function (...box) {
    window.written = [];
    clearRect.apply(this, box);
  };
  pen.fillText = function (text, ...place) {
    window.written.push(text);
    fillText.call(this, text, ...place);
  };
}

async function sitDown(t, url, side, options) {
  const player = await arrive(t, "about:blank", options);
  await player.page.addInitScript(watchWriting);
  await player.page.goto(url);
  await player.reads(`You are ${side}`);
  return player;
}

async function pointAt({ page }, x, y) {
  const place = await page.evaluate((point) => window.table.view.transformPoint(point).toJSON(), { x, y });
  await page.mouse.move(place.x, place.y);
}

const seesAt = (player, name, x, y) =>
  player.until(
    async ([body, at]) => {
      const { position } = (await import("tautline")).findBody(window.client.latest(), body);
      return Math.hypot(position.x - at.x, position.y - at.y) < 0.002;
    },
    [name, { x, y }],
  );

const seesScore = (player, score) => player.until((wanted) => window.written?.join(":") === wanted, score);

async function playInPages(t) {
  const game = await startGame(t);
  const link = await slowLink(t, game, { delay: 50 });
  const red = await sitDown(t, link.url, "red");
  await red.reads("Waiting for an opponent");
  await red.page.evaluate(() =>
    window.client.on("change", () => {
      if (window.client.values.news) window.servedAt = undefined;
      else window.servedAt ??= performance.now();
    }),
  );
  const blue = await sitDown(t, link.url, "blue", phone);

  // Blue leaves the goal open, and red strikes the served puck straight at it.
  await pointAt(blue, 0.45, 0.5);
  await seesAt(red, "blue", 0.45, 0.5);
  // On a slow machine, a serve that is about to be taken away for idleness is let go by.
  await red.until(async () => {
    const { position } = (await import("tautline")).findBody(window.client.latest(), "puck");
    return position.y < -0.2 && performance.now() - window.servedAt < 4000;
  });
  await pointAt(red, 0, 0.5);
  await Promise.all([seesScore(red, "1:0"), seesScore(blue, "1:0")]);

  // The centre line, which let the puck by, stops even a paddle that is pulled past it.
  await red.page.evaluate(() => window.client.grab("red", [-0.4, 0.5]));
  await seesAt(blue, "red", -0.4, -0.08);

  await blue.page.reload();
  await blue.reads("You are blue");
  await seesScore(blue, "1:0");

  await blue.page.goto("about:blank");
  await red.reads("Your opponent left");
}

async function playCarelessly(t) {
  const game = await startGame(t);
  const players = [];
  for (const side of ["red", "blue", "red"]) {
    const player = await connect(game.url, { timeout: patience / 1000 });
    t.after(() => player.close());
    await player.waitUntil(() => player.ownerOf(side) === player.me.id && !player.info.rules.frozen);
    players.push(player);
  }
  const [red, blue, third] = players;
  assert.equal(red.roomName, blue.roomName);
  assert.notEqual(third.roomName, red.roomName);
  const forbidden = { reason: Refusal_Reason.FORBIDDEN };
  await assert.rejects(red.grab("puck", [0, 1]), forbidden);
  await assert.rejects(red.push("blue", [1, 0]), forbidden);
  await assert.rejects(third.grab("blue", [0, 1]), forbidden);
  await assert.rejects(red.remove("centre line"), forbidden);
  await assert.rejects(red.setValues({ red: 7 }), forbidden);

  await red.waitUntil((world) => findBody(world, "puck").position.y < -0.2 && !red.values.news);
  await red.waitUntil(() => red.values.news === "Too slow");
  await red.waitUntil((world) => findBody(world, "puck").position.y > 0.2);
}

async function playOnAfterARestart(t) {
  const data = mkdtempSync(join(tmpdir(), "tautline-hockey-"));
  const enter = async ({ url }, options) => {
    const client = await connect(url, { timeout: patience / 1000, reconnectLimit: 0, ...options });
    t.after(() => client.close());
    return client;
  };
  const first = await startGame(t, ["--data", data]);
  const red = await enter(first, { key: "red's" });
  await red.waitUntil(() => red.ownerOf("red") === red.me.id);
  const blue = await enter(first, { key: "blue's" });
  await blue.waitUntil(() => blue.ownerOf("blue") === blue.me.id);
  const host = await enter(first, { room: red.roomName, hostToken: token });
  await host.waitUntil(() => host.values.red === 0 && !host.values.news);
  await host.setValues({ blue: 3 });
  await first.stop();

  const second = await startGame(t, ["--data", data]);
  t.after(() => rmSync(data, { recursive: true }));
  const back = await enter(second, { key: "blue's", room: red.roomName });
  await back.waitUntil(() => back.values.news === "Waiting for an opponent");
  assert.deepEqual([back.ownerOf("blue"), back.values.blue], [back.me.id, 3]);
}

// Side by side, since each mostly waits for the referee's clock.
describe("air hockey", { concurrency: true }, () => {
  test("two pages play it at a round trip of 100 ms", playInPages);
  test("players keep to their paddles, a third gets another match, and an idle puck changes sides", playCarelessly);
  test("a restart keeps the sides and the score", playOnAfterARestart);
});

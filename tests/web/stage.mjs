// What the page's tests share: one browser a file, and a server and visitors that end with each test.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchBrowser, Server, Visitor } from "./harness.mjs";

let launching; // By the first visitor, since a run of the core skips whole files.
after(async () => (await launching)?.close());

const walls = [
  { a: [-5, -3], b: [5, -3] },
  { a: [-5, 3], b: [5, 3] },
];

/** Nothing moves until it is pushed, and then drag brings it to rest within speed / 4 metres. */
export const space = {
  title: "Space",
  gravity: [0, 0],
  walls,
  bodies: [{ name: "ball", position: [0, 0], mass: 2, drag: 4 }],
};
export const emptyRoom = { title: "Empty", walls };

export async function host(context, ...setup) {
  const server = await new Server(...setup).start();
  context.after(() => server.close());
  return server;
}

export async function arrive(context, url, options) {
  const visitor = await Visitor.open(await (launching ??= launchBrowser()), url, options);
  context.after(async () => {
    await visitor.close();
    assert.deepEqual(visitor.faults, []);
  });
  return visitor;
}

export const visit = async (...where) => (await arrive(...where)).joined();

export const isIn = (visitor, name) =>
  visitor.until((wanted) => {
    const { room } = window.tautline;
    return room.address.room === wanted && room.link.state === "live";
  }, name);

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

// The JavaScript package in Node, against the real server. This needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Batch,
  Close_Reason,
  connect,
  findBody,
  labelText,
  Refusal_Reason,
  Role,
  routeOf,
} from "../../client/js/dist/src/node.js";
import { patience, token } from "./harness.mjs";
import { slowLink } from "./slow-link.mjs";
import { host } from "./stage.mjs";

const space = {
  gravity: [0, 0],
  bodies: [{ name: "ball", position: [0, 0], radius: 0.1, mass: 2 }],
  zones: [{ name: "goal", min: [1, -1], max: [2, 1] }],
};
const manual = ["--clock", "manual"];

async function join(t, { url }, options) {
  const client = await connect(url, { timeout: patience / 1000, ...options });
  t.after(() => client.close());
  return client;
}

const next = (client, name, isWanted = () => true) =>
  new Promise((resolve) => client.on(name, (news) => isWanted(news) && resolve(news)));

const assertNear = (value, expected) => assert.ok(Math.abs(value - expected) < 1e-9, `${value} is not ${expected}`);

test("a step gives the exact state, its events and the ids of what it added", async (t) => {
  const client = await join(t, await host(t, space, manual), { hostToken: token });
  const edits = new Batch().push("ball", [3, 0]).add({ bodies: [{ position: [0, 5] }, { position: [0, 7] }] });
  const stepped = await client.step(60, edits);
  assertNear(findBody(stepped, "ball").position.x, 1.5);
  assert.deepEqual(stepped.added.bodies, [2, 3]);
  assert.deepEqual(
    stepped.events.map(({ subject, other }) => [subject.name, other.name]),
    [["ball", "goal"]],
  );
  assert.equal((await client.stepUntil((world) => findBody(world, 1).position.x > 1.99, 100)).tick, 80);
  assert.equal((await client.waitForTick(80)).tick, 80);
});

test("a referee's values and labels reach a player, whose coming it hears of", async (t) => {
  const server = await host(t, space, manual);
  const referee = await join(t, server, { hostToken: token, subscription: { presence: true } });
  await referee.setValues({ red: 100_000, sum: 0.1 + 0.2, on: true, "who is": "{red}", gone: 1 });
  await referee.setValues({ gone: null });
  assert.throws(() => referee.setValues({ red: undefined }), /"red" must be a number/);
  const texts = ["{red}:{sum} {on} {who is}", "{{red}} {{{red}}} {} } {a{on} { 🎱", "{red} {constructor}"];
  const { added } = await referee.add({ labels: [...texts, "spare"].map((text) => ({ text })) });
  await referee.remove({ kind: "label", id: added.labels[3] });

  const joined = next(referee, "joined");
  const ada = await join(t, server, { name: "Ada" });
  assert.equal((await joined).person.name, "Ada");
  assert.deepEqual(
    (await ada.state()).structure.labels.map((label) => labelText(label, ada.values)),
    ["100000:0.3 true {red}", "{red} {100000} {} } {atrue { 🎱", undefined],
  );
});

test("each verb does what it says", async (t) => {
  const server = await host(t, space, manual);
  const [client, ada] = [await join(t, server, { hostToken: token }), await join(t, server, { name: "Ada" })];
  const ball = async () => findBody(await client.state(), "ball");
  await client.place("ball", { x: -1, y: 1 }, [0, 2]);
  await client.set("ball", { mass: 4 });
  await client.move({ bodies: [await ball()] }, [-1, 0]);
  await client.setForce(1, [0, 8]);
  await client.setGravity([0, -1]);
  await client.save("start");
  assertNear(findBody(await client.step(60), "ball").position.y, 1.5);
  await client.restore("start");
  assert.deepEqual((await ball()).position, { x: -2, y: 1 });

  const { added } = await client.add({
    bodies: [
      { name: "wheel", position: [-1, 3], radius: 1, fixed: true },
      { name: "hook", position: [0, 1], radius: 0, fixed: true },
    ],
    strings: [{ a: "ball", b: "hook", over: [{ body: "wheel", turn: "cw" }] }],
  });
  const tied = await client.state();
  assertNear(routeOf(tied, tied.structure.strings[0]).bends[0].angle, Math.PI);
  await client.cut(added.strings[0]);
  await client.remove({ kind: "zone", id: 1 });
  await client.undo();
  await client.setTitle("Done");
  const { title, zones, strings = [] } = JSON.parse(await client.exportScene());
  assert.deepEqual([title, zones.length, strings.length], ["Done", 1, 0]);

  await client.give("ball", ada.me);
  await ada.waitUntil(() => ada.ownerOf("ball") === ada.me.id);
  await client.createRoom("other", { scene: "cradle", rules: { maxBodies: 50 } });
  assert.equal((await ada.rooms()).find(({ name }) => name === "other").rules.maxBodies, 50n);
  await client.setRules({ frozen: true });
  await assert.rejects(ada.grab("ball", [0, 0]), { name: "Refused", reason: Refusal_Reason.FORBIDDEN });
  await client.sendToRoom(["Ada"], "other");
  await assert.rejects(
    ada.waitUntil(() => false),
    { name: "Disconnected", reason: Close_Reason.MOVED },
  );
  assert.equal(ada.link.room, "other");
});

test("a player samples the motion, and hears of events and people", async (t) => {
  const server = await host(t, space);
  const ada = await join(t, server, { subscription: { zones: true, people: true, messages: true } });
  const ben = await join(t, server, { name: "Ben" });
  const [entered, message] = [next(ada, "entered"), next(ada, "message")];
  const { tick } = await ben.push("ball", [4, 0]);
  await ben.say("Watch this");
  assert.equal((await entered).other.name, "goal");
  assert.equal((await message).sender.name, "Ben");
  await ada.waitUntil(() => ada.people.length === 2 && findBody(ada.sample(), "ball").position.x > 1);
  const drawn = ada.sample();
  assert.ok(Math.abs(findBody(drawn, "ball").position.x - 2 * (drawn.time - tick / 60)) < 0.01);
});

test("commands wait for a broken link and for the window, and each applies once", async (t) => {
  const link = await slowLink(t, await host(t, space, manual));
  const ada = await join(t, link);
  const broken = next(ada, "link");
  const pushes = [ada.push("ball", [2, 0])];
  link.cut();
  assert.equal((await broken).state, "reconnecting");
  while (pushes.length < 3000) pushes.push(ada.push("ball", [2, 0]));
  link.mend();
  await Promise.all(pushes);
  assert.equal(findBody(await ada.state(), "ball").velocity.x, 3000);

  const hasty = await join(t, link, { reconnectLimit: 0 });
  link.cut();
  await assert.rejects(hasty.state(), { name: "Disconnected" });
});

test("a restart leaves a gap in the events, and a grab that waited for it gets its own answer", async (t) => {
  const server = await host(t, space, manual);
  const ada = await join(t, server, { subscription: { presence: true } });
  const [broken, gap] = [next(ada, "link"), next(ada, "gap")];
  await server.kill();
  await broken;
  const refused = assert.rejects(ada.grab("nonesuch", [0, 0]), { reason: Refusal_Reason.UNKNOWN_BODY });
  const grabbed = ada.grab("ball", [1, 0]);
  await server.start();
  await Promise.all([gap, refused, grabbed]);
});

test("a player gives the code, returns to their match, and gets another if it closed meanwhile", async (t) => {
  const server = await host(t, space);
  const [owner, link] = [await join(t, server, { hostToken: token }), await slowLink(t, server)];
  await owner.setRules({ code: "owl", seats: 1, matches: 5 });
  await assert.rejects(join(t, link), { reason: Close_Reason.WRONG_CODE });
  const ada = await join(t, link, { code: "owl" });
  const comesBack = async (meanwhile) => {
    const [broken, mended] = [next(ada, "link"), next(ada, "link", ({ state }) => state !== "reconnecting")];
    link.cut();
    await broken;
    await meanwhile?.();
    link.mend();
    assert.equal((await mended).state, "live");
    return ada.roomName;
  };
  assert.equal(await comesBack(), "main#1");
  assert.equal(await comesBack(() => owner.closeRoom("main#1")), "main#2");
});

test("a slip gets a message that names it", async (t) => {
  const server = await host(t, space);
  await assert.rejects(connect("localhost:7777"), /such as http:\/\/localhost:8080/);
  await assert.rejects(connect(server.url, { token }), /no option is named "token"/);
  await assert.rejects(connect(server.url, { key: { id: 1 } }), /"key" must be a string/);
  await assert.rejects(connect(server.url, { spectator: "false" }), /"spectator" must be a boolean/);
  await assert.rejects(connect(server.url, { subscription: { bodies: ["ball"] } }), /an id is a whole number/);
  assert.equal((await join(t, { url: new URL(server.url) }, { hostToken: null })).me.role, Role.PLAYER);
  await assert.rejects(join(t, server, { room: "attic" }), { reason: Close_Reason.UNKNOWN_ROOM });
  await assert.rejects(join(t, { url: `${server.url}elsewhere` }), /404/);
  const client = await join(t, server, { hostToken: token });
  assert.throws(() => client.push("ball", 1, 0), /a vector is \[x, y\]/);
  assert.throws(() => client.set("ball", { position: [NaN, 0] }), /NaN/);
  assert.throws(() => client.remove(client.latest().structure.zones[0]), /a part is a name/);
  assert.throws(() => client.setRules({ max_bodies: 1 }), /no rule is named "max_bodies"/);
  assert.throws(() => client.on("goal", () => undefined), /no event is named "goal"/);
  await assert.rejects(client.push("bal", [1, 0]), { reason: Refusal_Reason.UNKNOWN_BODY });
  assert.throws(() => client.setRules({ frozen: "no" }), /"frozen" cannot be "no"/);
  assert.throws(() => client.setRules({ code: null }), /"code" cannot be null/);
  assert.throws(() => client.setManualClock("false"), /must be a boolean/);
  await assert.rejects(server.tautline("values", '{"red": 3, "red": 4}'), /"red" is given twice/);
});

// Holds the JavaScript package's decoder, interpolator and guesses to the C++ SDK's, on the same recorded streams.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { run } from "./harness.mjs";

const web = new URL("../../client/web/", import.meta.url);
const contents = `
  export { BitReader } from "tautline/bit-reader";
  export { Guesses } from "tautline/guesses";
  export { CommandSchema, fromBinary, Role, ServerMessageSchema } from "tautline/protocol";
  export { Replica } from "tautline/replica";
  export { lengthNow, routeOf } from "tautline/world";
  export { distance, distanceToSegment } from "tautline/vec";
  export { curveAlong, curveOf } from "./src/view/strings";`;
const { outputFiles } = await createRequire(new URL("../js/", web))("esbuild").build({
  stdin: { contents, resolveDir: fileURLToPath(web) },
  bundle: true,
  format: "esm",
  write: false,
});
const {
  fromBinary,
  BitReader,
  CommandSchema,
  Guesses,
  Role,
  ServerMessageSchema,
  Replica,
  lengthNow,
  routeOf,
  ...drawing
} = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);

// The SDK counts in nanoseconds, and a body may be accelerating hard.
const tolerance = { time: 1e-7, position: 1e-5, velocity: 1e-3, angle: 1e-3 };

/** A swing that catches on two pegs and leaves them, a tetherball, and two free pulleys: lifted, and struck. */
const machines = {
  bodies: [
    { name: "pivot", position: [0, 3], radius: 0, fixed: true },
    { name: "erased", position: [-0.2, 1.6], radius: 0.1, fixed: true },
    { name: "peg", position: [0, 2], radius: 0.05, fixed: true },
    { name: "bob", position: [1.9, 2.4], radius: 0.1 },
    { name: "pole", position: [6, 3], radius: 0.03, fixed: true },
    { name: "knot", position: [6, 4], radius: 0, fixed: true },
    { name: "tetherball", position: [6, 1], velocity: [14, 0], radius: 0.1 },
    { name: "hook", position: [-5, 3], radius: 0, fixed: true },
    { name: "drum", position: [-4, 3], radius: 0, fixed: true },
    { name: "block", position: [-4.4, 0], radius: 0.3 },
    { name: "load", position: [-4.4, -1], radius: 0.2 },
    { name: "left", position: [-12.3, 3], radius: 0, fixed: true },
    { name: "right", position: [-11.7, 3], radius: 0, fixed: true },
    { name: "wheel", position: [-12, 1], radius: 0.3 },
    { name: "striker", position: [-20, 1], velocity: [8, 4.6], radius: 0.1 },
  ],
  strings: [
    { a: "pivot", b: "bob", wraps: true },
    { a: "knot", b: "tetherball", over: [{ body: "pole", turn: "ccw" }] },
    { a: "hook", b: "drum", over: [{ body: "block", turn: "ccw" }], reel: { to: 4, speed: 0.5 } },
    { a: "left", b: "right", over: [{ body: "wheel", turn: "ccw" }] },
  ],
  springs: [{ a: "block", b: "load", stiffness: 50 }],
};
const folder = mkdtempSync(join(tmpdir(), "tautline-streams-"));
after(() => rmSync(folder, { recursive: true }));
const files = { machines: join(folder, "machines.json") };
writeFileSync(files.machines, JSON.stringify(machines));

function assertSameRoutes(world, line) {
  for (const cord of world.structure.strings) {
    const { length = cord.length, over = [] } = line.routes.find(({ id }) => id === cord.id) ?? {};
    const { bends } = routeOf(world, cord);
    const where = `at ${line.at}, string ${cord.id}`;
    assert.deepEqual(
      bends.map(({ body, turn }) => [body, turn > 0 ? "ccw" : "cw"]),
      over.map(({ body, turn }) => [body, turn]),
      where,
    );
    const isAsWrapped = ({ radius, angle }, i) => radius === 0 || Math.abs(angle - over[i].angle) < tolerance.angle;
    assert.ok(bends.every(isAsWrapped) && Math.abs(lengthNow(world, cord) - length) < tolerance.position, where);
  }
}

const piecesOf = (line) => line.slice(1).map((point, i) => [line[i], point]);

/** The swing of `machines`, in a frame that is no guess. */
function assertClearOfPeg(world, newest) {
  const curve = drawing.curveOf(world.structure.string(1), world);
  const gap = Math.min(...piecesOf(curve).map(([a, b]) => drawing.distanceToSegment({ x: 0, y: 2 }, a, b)));
  if (world.time <= newest.time)
    assert.ok(gap > 0.049, `at ${world.time} the string is ${gap} m from the peg's centre`);
}

for (const scene of ["playground", "gas", "galton-board", "billiards", "machines"]) {
  test(`the page draws the same frames as the SDK from a stream of ${scene}`, async () => {
    const { stdout } = await run(process.env.TAUTLINE_RECORDER_PROGRAM, [files[scene] ?? scene], {
      maxBuffer: 2 ** 28,
    });
    const replica = new Replica(20);
    const [guesses, standing] = [new Guesses(), { me: { role: Role.HOST } }];
    let frames = 0;
    let framesAhead = 0;
    let guessesTakenBack = 0;
    let returns = 0;
    const routes = new Set();
    let last;
    for (const line of stdout
      .trim()
      .split("\n")
      .map((text) => JSON.parse(text))) {
      if (line.command) {
        guesses.note(fromBinary(CommandSchema, new Uint8Array(line.command)).action, replica, standing, line.at);
        continue;
      }
      if (line.message) {
        const { kind } = fromBinary(ServerMessageSchema, new Uint8Array(line.message));
        if (kind.case === "structure") replica.addStructure(kind.value);
        else if (kind.case === "reply")
          guesses.hearAnswer(Number(kind.value.number), kind.value.refusal ? undefined : kind.value);
        else replica.addSnapshot(kind.value, line.at);
        continue;
      }
      const served = replica.sample(line.at);
      const world = guesses.draw(served, replica, standing, line.at);
      if (world.motions.some((number, i) => number !== served.motions[i])) framesAhead++;
      if (world.epoch === last?.epoch && world.time < last.time) guessesTakenBack++;
      if (world.epoch === last?.epoch && world.structure.body(2) && !last.structure.body(2)) returns++;
      last = world;
      assert.ok(Math.abs(world.time - line.time) < tolerance.time, `at ${line.at}: ${world.time} is not ${line.time}`);
      assert.deepEqual(
        world.structure.bodies.map(({ id }) => id),
        line.bodies.map(({ id }) => id),
      );
      line.bodies
        .flatMap(({ position, velocity }) => [...position, ...velocity])
        .forEach((expected, i) => {
          const limit = i % 4 < 2 ? tolerance.position : tolerance.velocity;
          if (!(Math.abs(world.motions[i] - expected) < limit))
            assert.fail(`at ${line.at}, number ${i}: ${world.motions[i]} is not ${expected}`);
        });
      assertSameRoutes(world, line);
      routes.add(JSON.stringify(line.routes.map(({ over }) => over.map(({ body }) => body))));
      if (scene === "machines") assertClearOfPeg(served, replica.newest);
      frames++;
    }
    assert.ok(frames > 700);
    assert.ok(framesAhead > 50, "bodies are pushed and dragged");
    assert.ok(guessesTakenBack >= 1, "the stream stalls around a pause");
    assert.equal(returns, 1, "an erased body comes back under its id");
    if (scene === "machines") assert.ok(routes.size >= 3, "strings catch on bodies and leave them");
  });
}

test("a slack string over a wheel is drawn at its whole length, with the slack shared by its spans", () => {
  const wheel = { center: { x: 0, y: 0 }, radius: 1, turn: -1, angle: Math.PI / 2 };
  const route = { a: { x: -3, y: 1 }, bends: [wheel], b: { x: 1, y: -2 } };
  const curve = drawing.curveAlong(route, 5.5 + Math.PI / 2, { gravity: { x: -7, y: -7 }, strings: [], walls: [] });
  const lengthOf = (line) => piecesOf(line).reduce((sum, [a, b]) => sum + drawing.distance(a, b), 0);
  const top = curve.findIndex((point) => drawing.distance(point, { x: 0, y: 1 }) < 1e-9);
  assert.ok(Math.abs(lengthOf(curve.slice(0, top + 1)) - 3.3) < 0.01);
  assert.ok(Math.abs(lengthOf(curve.slice(top)) - 2.2 - Math.PI / 2) < 0.01);
});

test("codes of over 32 bits are read whole, and bits that end too soon are refused", () => {
  // 40 zeros, and then 2^40 + 2^32.
  const bytes = new Uint8Array([0, 0, 0, 0, 0, 0x80, 0x80, 0, 0, 0, 0]);
  assert.equal(new BitReader(bytes).code(0), 2 ** 40 + 2 ** 32 - 1);
  assert.throws(() => new BitReader(bytes.subarray(0, 8)).code(0), /end too soon/);
});

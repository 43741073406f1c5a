import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { host, space, visit } from "./stage.mjs";

/** The URL of a new one. */
async function database(t) {
  const script = fileURLToPath(new URL("../group/postgres.py", import.meta.url));
  const { stdout } = spawn("python3", ["-B", script], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => stdout.destroy());
  return (await once(createInterface(stdout), "line"))[0];
}

test("a page reaches a room on another server, and stays the same player when that one is killed", async (t) => {
  const flags = ["--database", await database(t), "--clock", "manual"];
  const [owner, other] = [await host(t, space, flags), await host(t, space, flags)];
  const [teacher, ada] = [await visit(t, other.hostUrl), await visit(t, other.url, { name: "Ada" })];
  await owner.logs('"Ada"');
  await teacher.press("Rooms");
  await teacher.enter("Name of the new room", "lab");
  await teacher.page.getByRole("button", { name: /^lab/ }).waitFor();

  const push = { case: "push", value: { body: { by: { case: "name", value: "ball" } }, impulse: { x: 2 } } };
  owner.process.kill("SIGSTOP"); // So that the push is on its way, and has no answer.
  const answered = ada.page.evaluate(async (action) => void (await window.tautline.room.ask(action)), push);
  await ada.until(() => true);
  await owner.kill();
  await answered;
  await other.logs('(player "Ada" in "main") resumed');
  const { bodies } = await other.tautline("state");
  assert.deepEqual(bodies.find(({ name }) => name === "ball").velocity, [1, 0]);
  await ada.sees("ball", ([, , speed]) => speed > 0);
});

// A real server, and visitors to its page.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export { launchBrowser } from "./browsers.mjs";

export const token = "the test's token";
export const patience = 60_000; // ms; only a failing test waits this long.

export const run = promisify(execFile);

/** For localhost. Gives the paths of the two files that it makes in that folder. */
export async function makeCertificate(folder) {
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split(" ");
  await run("openssl", [...making, "-keyout", key, "-out", certificate]);
  return { key, certificate };
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "tautline-web-"));
  ports = { port: 0, web_port: 0 };

  /** `scene` is a built-in name or an object. */
  constructor(scene, flags = [], environment = {}) {
    if (typeof scene !== "string") writeFileSync(join(this.folder, "scene.json"), JSON.stringify(scene));
    this.words = [typeof scene === "string" ? scene : join(this.folder, "scene.json"), "--json", ...flags];
    this.env = { ...process.env, TAUTLINE_HOST_TOKEN: token, ...environment };
  }

  /** On the same ports, if it has run before. */
  async start() {
    const ports = ["--port", String(this.ports.port), "--web-port", String(this.ports.web_port)];
    const options = { env: this.env, stdio: ["ignore", "pipe", "pipe"] };
    this.process = spawn(process.env.TAUTLINE_SERVER_PROGRAM, ["serve", ...this.words, ...ports], options);
    this.log = "";
    this.process.stderr.on("data", (text) => (this.log += text));
    for await (const line of createInterface(this.process.stdout)) {
      this.ports = JSON.parse(line);
      return this;
    }
    throw new Error("the server did not start");
  }

  async logs(text) {
    const signal = AbortSignal.timeout(patience);
    while (!this.log.includes(text)) await once(this.process.stderr, "data", { signal });
  }

  get url() {
    return `http://localhost:${this.ports.web_port}/`;
  }

  get hostUrl() {
    return `${this.url}#host=${encodeURIComponent(token)}`;
  }

  /** Runs the C++ client as a host, and gives the JSON that it prints. */
  async tautline(...words) {
    const flags = ["--server", `localhost:${this.ports.port}`];
    const { stdout } = await run(process.env.TAUTLINE_CLIENT_PROGRAM, [...words, ...flags], { env: this.env });
    return JSON.parse(stdout);
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Firefox reports a WebSocket that fails as if the page had thrown. */
const brokenLink = /^(Firefox can.t establish a connection to the server at|The connection to) wss?:/;

let visitors = 0;

/** Runs in the page before its own script. A name that the visitor has changed outlasts a reload. */
function giveName(name) {
  if (location.protocol.startsWith("http")) localStorage["tautline.name"] ??= name;
}

/** One person's browser. */
export class Visitor {
  /** What the page threw, or its security policy stopped. */
  faults = [];

  /** With `name: null` the browser is new to the page, which then asks for a name. */
  static async open(browser, url, { name = `Visitor ${++visitors}`, ...options } = {}) {
    const visitor = new Visitor();
    const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, ...options });
    context.setDefaultTimeout(patience);
    if (name !== null) await context.addInitScript(giveName, name);
    const page = (visitor.page = await context.newPage());
    page.on("pageerror", ({ message }) => brokenLink.test(message) || visitor.faults.push(message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && visitor.faults.push(line.text()));
    await page.goto(url);
    return visitor;
  }

  /** Playwright's own waiting uses eval, which the page's policy forbids. */
  async until(condition, argument) {
    for (const deadline = Date.now() + patience; Date.now() < deadline;) {
      const result = await this.page.evaluate(condition, argument);
      if (result) return result;
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
    throw new Error(`this never held: ${condition}`);
  }

  async joined() {
    await this.until(() => window.tautline.room.link.state === "live" && !!window.tautline.stage.world);
    return this;
  }

  /** Waits until the body is drawn with a state, [x, y, vx, vy], that meets the condition. */
  async sees(name, condition = () => true) {
    for (const deadline = Date.now() + patience; Date.now() < deadline;) {
      const state = await this.page.evaluate(async (wanted) => {
        await new Promise(requestAnimationFrame);
        const { world } = window.tautline.stage;
        const index = world?.structure.bodies.findIndex((body) => body.name === wanted) ?? -1;
        return index >= 0 && [...world.motions.subarray(4 * index, 4 * index + 4)];
      }, name);
      if (state && condition(state)) return state;
    }
    throw new Error(`${name} never met ${condition}`);
  }

  /** Waits until the drawn world has these numbers of parts. */
  async counts(wanted) {
    await this.until((counts) => {
      const { structure } = window.tautline.stage.world;
      return Object.entries(counts).every(([kind, count]) => structure[kind].length === count);
    }, wanted);
  }

  /** Waits until the server has answered all that this page has sent. */
  settled() {
    return this.page.evaluate(async () => void (await window.tautline.room.ask({ case: "getState", value: {} })));
  }

  /** Where a point of the world is in the window. */
  at([x, y]) {
    return this.page.evaluate(
      async (point) => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))); // For any layout.
        const { camera, canvas } = window.tautline.stage;
        const { left, top } = canvas.getBoundingClientRect();
        return { x: camera.toScreen(point).x + left, y: camera.toScreen(point).y + top };
      },
      { x, y },
    );
  }

  /** Leaves the button down. */
  async pull(from, to) {
    const [start, end] = [await this.at(from), await this.at(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
  }

  async drag(from, to = from) {
    await this.pull(from, to);
    await this.page.mouse.up();
  }

  /** Each finger goes from one point of the window to another. */
  async touch(...fingers) {
    const input = await this.page.context().newCDPSession(this.page);
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const touchPoints = fingers.map(([a, b], id) => ({
        id,
        x: a.x + (b.x - a.x) * share,
        y: a.y + (b.y - a.y) * share,
      }));
      await input.send("Input.dispatchTouchEvent", { type: share === 0 ? "touchStart" : "touchMove", touchPoints });
    }
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name) {
    await this.button(name).click();
  }

  async enter(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async reads(text) {
    await this.page.getByText(text).first().waitFor();
  }

  close() {
    return this.page.context().close();
  }
}

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { makeCertificate } from "./harness.mjs";
import { arrive, host, space, visit } from "./stage.mjs";

/** A reverse proxy that takes "/lab" off each path, and whose WebSockets the test can cut. */
async function startProxy(context, port, { passesHost = true, passesSockets = true, onlySocketsAtWs = false } = {}) {
  const sockets = new Set();
  const inner = ({ url }) => url.replace(/^\/lab/, "");
  const passed = ({ headers }) => ({ ...headers, host: passesHost ? headers.host : `127.0.0.1:${port}` });
  const proxy = createServer((outer, response) => {
    if (!outer.url.startsWith("/lab/")) return response.writeHead(404).end();
    if (onlySocketsAtWs && inner(outer) === "/ws") return response.writeHead(500).end();
    request({ host: "127.0.0.1", port, path: inner(outer), headers: passed(outer) }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => (response.headersSent ? response.destroy() : response.writeHead(502).end()))
      .end();
  });
  proxy.on("upgrade", (outer, socket) => {
    if (!passesSockets) return socket.destroy();
    const onward = connect(port, "127.0.0.1");
    const headers = Object.entries(passed(outer)).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${inner(outer)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    for (const end of [socket, onward]) sockets.add(end.on("error", () => end.destroy()));
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.forEach((socket) => socket.destroy());
  context.after(() => {
    cut();
    proxy.close();
    proxy.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${proxy.address().port}/lab/`, cut };
}

test("a lost connection is shown, and mends itself when the server is back [core]", async (t) => {
  const server = await host(t, space);
  const ada = await visit(t, server.url);
  await ada.drag([0, 0], [1, 0]);
  await server.kill();
  await ada.reads("Reconnecting");
  await server.start();
  await ada.page.getByText("Reconnecting").waitFor({ state: "detached" });
  await ada.sees("ball", ([x]) => x === 0);
  await ada.drag([0, 0], [0, 2]);
  await ada.sees("ball", ([, y]) => y > 1.9);
});

test("a grab does not outlive a connection whose end the server has not noticed", async (t) => {
  const server = await host(t, space);
  const [ada, ben] = [await visit(t, server.url), await visit(t, server.url)];
  await ada.page.keyboard.press("g");
  await ada.pull([0, 0], [1, 1]);
  await ben.until(() => window.tautline.room.info.grabs.length === 1);
  await ada.page.evaluate(() => {
    const { session } = window.tautline.room;
    window.oldSocket = Object.assign(session.socket, { close: () => undefined });
    session.redial("the test broke it");
  });
  await ben.until(() => window.tautline.room.info.grabs.length === 0);
  await ada.joined();
  assert.equal(await ben.page.evaluate(() => window.tautline.room.people.length), 2);
});

test("a page whose timers have stopped keeps in touch with a world that stands still", async (t) => {
  const server = await host(t, space, ["--clock", "manual"]);
  const ada = await visit(t, server.url);
  await ada.page.evaluate(() => {
    const { session } = window.tautline.room;
    clearInterval(session.pingTimer);
    const transmit = session.transmit.bind(session);
    session.transmit = (kind) => {
      window.hasPinged ||= kind.case === "ping";
      transmit(kind);
    };
  });
  await ada.until(() => window.hasPinged);
});

test("behind a proxy with a prefix, a command that the connection breaks on applies once", async (t) => {
  const server = await host(t, space, ["--clock", "manual"]);
  const proxy = await startProxy(t, server.ports.web_port);
  const ada = await visit(t, proxy.url);
  await ada.page.exposeFunction("cut", proxy.cut);
  await ada.page.evaluate(() => {
    const push = { case: "push", value: { body: { by: { case: "name", value: "ball" } }, impulse: { x: 2 } } };
    return Promise.all([window.cut(), window.tautline.room.ask(push)]);
  });
  assert.deepEqual((await server.tautline("state")).bodies[0].velocity, [1, 0]);
});

test("a page whose origin is refused says so, and so does the log", async (t) => {
  const server = await host(t, space);
  const proxy = await startProxy(t, server.ports.web_port, { passesHost: false });
  const { origin } = new URL(proxy.url);
  const ada = await arrive(t, proxy.url);
  await ada.reads(`--web-origin ${origin}`);
  await server.logs(`refused a page from the origin "${origin}"`);

  await server.kill();
  server.words.push("--web-origin", origin);
  await server.start();
  await ada.joined();
});

test("a page reconnects through a proxy that takes nothing but WebSockets at their path", async (t) => {
  const proxy = await startProxy(t, (await host(t, space)).ports.web_port, { onlySocketsAtWs: true });
  const ada = await visit(t, proxy.url);
  await ada.page.evaluate(() => void (window.first = window.tautline.room.session.replica));
  proxy.cut();
  await ada.until(() => window.tautline.room.session.replica !== window.first);
});

test("a page that comes through where its WebSocket does not says so", async (t) => {
  const proxy = await startProxy(t, (await host(t, space)).ports.web_port, { passesSockets: false });
  await (await arrive(t, proxy.url)).reads("no WebSocket reaches it");
});

test("the page comes compressed, and not again while it is the same", async (t) => {
  const script = `${(await host(t, space)).url}app.js`;
  const plain = await (await fetch(script, { headers: { "Accept-Encoding": "identity" } })).text();
  const packed = await fetch(script);
  assert.ok(packed.headers.get("Content-Length") < plain.length / 2);
  assert.equal(await packed.text(), plain);
  assert.equal((await fetch(script, { headers: { "If-None-Match": packed.headers.get("ETag") } })).status, 304);
});

test("under TLS and with a password, the page asks until it is right", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tautline-tls-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const { key, certificate } = await makeCertificate(folder);
  const server = await host(t, space, ["--tls-cert", certificate, "--tls-key", key], { TAUTLINE_PASSWORD: "sesame" });
  assert.equal((await fetch(`${server.url}healthz`)).status, 200);
  assert.match(await (await fetch(server.url)).text(), /https:/);

  const ada = await arrive(t, server.url.replace("http", "https"), { ignoreHTTPSErrors: true });
  await ada.enter("Password", "guess");
  await ada.reads("That password is wrong");
  await ada.enter("Password", "sesame");
  await ada.sees("ball");
});

test("an old host link says so, and lets its owner in as a player [core]", async (t) => {
  const server = await host(t, space);
  const ada = await arrive(t, `${server.url}#host=stale`);
  await ada.press("Join as a player");
  await ada.sees("ball");
  assert.equal(await ada.button("Reset").count(), 0);
});

test("a host whose token has changed pastes the new one, however it is written, and stays in their room", async (t) => {
  const server = await host(t, space, ["--clock", "manual"]);
  server.words.push("--data", join(server.folder, "data"));
  const restart = async (token) => {
    await server.kill();
    server.env.TAUTLINE_HOST_TOKEN = token;
    await server.start();
  };
  await restart("a+b/c=");
  await server.tautline("create", "lab");
  const teacher = await visit(t, `${server.url}#host=a+b/c=&room=lab`);
  const isHostOfLab = () =>
    teacher.until(() => {
      const { room } = window.tautline;
      return room.link.state === "live" && room.isHost && location.hash === "#room=lab";
    });
  await isHostOfLab();

  await restart("50% & more");
  await teacher.enter("Host link or token", "a guess");
  await teacher.reads("That token is wrong too");
  await teacher.enter("Host link or token", "50% & more");
  await isHostOfLab();

  await restart("x&y z+%41é");
  await teacher.enter("Host link or token", `  Host link:  ${server.url}#host=${encodeURIComponent("x&y z+%41é")}`);
  await isHostOfLab();

  await restart("p&q r+%41é");
  await teacher.reads("This host link no longer works");
  await teacher.page.goto(`${server.url}#host=p&q r+%41é`);
  await isHostOfLab();
});

// A front end of the user's own, served with --web-folder. This needs no browser.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "../../client/js/dist/src/node.js";
import { makeCertificate, run, Server } from "./harness.mjs";

/** The files' names are from the folder that will be served. */
function prepare(t, files, flags = []) {
  const server = new Server("pendulum", flags);
  t.after(() => server.close());
  const at = (name) => join(server.folder, "site", name);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), bytes);
  }
  server.words.push("--web-folder", at(""));

  // Unlike fetch, this sends the path as it is written.
  const open = async (path, { ca, ...options } = {}) => {
    const asking = (ca ? https : http).get({ host: "localhost", port: server.ports.web_port, path, ca, ...options });
    return (await once(asking, "response"))[0];
  };
  const get = async (path, options) => {
    const response = await open(path, options);
    const bytes = await buffer(response);
    return { status: response.statusCode, headers: response.headers, bytes, text: String(bytes) };
  };
  return { server, at, open, get };
}

test("a folder is served in place of the page, beside the server's own routes", async (t) => {
  const files = { "index.html": "mine", "a b/é.MJS": "code", "help/index.html": "help", "sound.mp3": "0123456789" };
  const { server, get } = prepare(t, { ...files, healthz: "mine too", empty: "" }, ["--web-prefix", "/game"]);
  await server.start();
  for (const path of ["/", "/game/", "/game/index.html?v=2"]) assert.equal((await get(path)).text, "mine");
  const { headers } = await get("/");
  assert.equal(headers["content-type"], "text/html; charset=utf-8");
  assert.equal(headers["content-security-policy"], undefined);
  assert.match((await get("/a%20b/%C3%A9.MJS")).headers["content-type"], /^text\/javascript/);
  assert.equal((await get("/empty")).headers["content-type"], "application/octet-stream");
  assert.equal(await (await fetch(`${server.url}game/help`)).text(), "help");
  assert.equal((await get("/sound.mp3", { method: "HEAD" })).headers["content-length"], "10");
  for (const [range, text] of Object.entries({ "2-4": "234", "8-": "89", "8-99": "89", "4-2": "0123456789" })) {
    assert.equal((await get("/sound.mp3", { headers: { range: `bytes=${range}` } })).text, text);
  }

  assert.equal((await get("/app.js")).status, 404);
  assert.equal((await get("/healthz")).text, "ok\n");
  assert.match((await get("/game/metrics")).text, /tautline_clients/);
  const module = await import(`data:text/javascript;base64,${(await get("/tautline.js")).bytes.toString("base64")}`);
  assert.equal(typeof module.connect, "function");
  (await connect(`${server.url}game`)).close();
});

test("nothing outside the folder is served, nor what is hidden or no plain file", async (t) => {
  const files = { "index.html": "", "sub/a.txt": "", "../secret": "secret", "../site2/b": "secret" };
  const { server, at, get } = prepare(t, { ...files, ".env": "secret", ".git/config": "secret" });
  symlinkSync(at("../secret"), at("link"));
  symlinkSync("..", at("up"));
  await run("mkfifo", [at("pipe")]);
  await server.start();
  const paths = `/../secret /sub/../../secret /%2e%2e/secret /..%2fsecret /sub%2f..%2f..%2fsecret /%252e%252e/secret
    /..\\secret /../site2/b /${at("../secret")} /${encodeURIComponent(at("../secret"))} /link /up/secret /up /.env
    /%2eenv /.git/config /pipe /sub/ /sub/a.txt/ /index.html%00.png /% /%4 /%zz /%-1 /${"a".repeat(5000)}`;
  for (const path of paths.split(/\s+/)) {
    const { status, text } = await get(path);
    assert.equal(status, 404, path);
    assert.doesNotMatch(text, /secret/, path);
  }
  assert.match((await get("/link")).text, /symbolic link/);
});

test("an edit shows on reload, even if the whole folder is replaced", async (t) => {
  const { server, at, get } = prepare(t, { "index.html": "one", "../next/index.html": "third" });
  await server.start();
  const held = { headers: { "if-none-match": (await get("/")).headers.etag } };
  assert.equal((await get("/", held)).status, 304);
  writeFileSync(at("index.html"), "second");
  assert.equal((await get("/", held)).text, "second");
  renameSync(at(""), at("../old"));
  renameSync(at("../next"), at(""));
  assert.equal((await get("/", held)).text, "third");
});

test("a long file comes whole by TLS, and a huge one holds nobody up", async (t) => {
  const long = randomBytes(1_000_001);
  const { server, at, open, get } = prepare(t, { "index.html": "", long, huge: "" });
  const { key, certificate } = await makeCertificate(server.folder);
  server.words.push("--tls-key", key, "--tls-cert", certificate);
  truncateSync(at("huge"), 2 ** 36);
  await server.start();
  const ca = readFileSync(certificate);
  const unread = await open("/huge", { ca });
  assert.equal(unread.headers["content-length"], String(2 ** 36));
  assert.ok((await get("/long", { ca })).bytes.equals(long));
  truncateSync(at("huge"), 0);
  await assert.rejects(buffer(unread), { code: "ECONNRESET" });
});

test("a folder that cannot be served, or holds the server's secrets, stops it at the start", async (t) => {
  const { server, at } = prepare(t, { "index.html": "", "bare/a.txt": "" });
  const serve = (...flags) => run(process.env.TAUTLINE_SERVER_PROGRAM, ["serve", "--port", "0", ...flags]);
  await assert.rejects(serve("--web-folder", at("lost")), /lost": No such file/);
  await assert.rejects(serve("--web-folder", at("index.html")), /Not a directory/);
  await assert.rejects(serve("--web-folder", at("bare")), /has no index.html/);
  await assert.rejects(serve("--web-folder", at(""), "--data", at("rooms")), /anyone could fetch/);
  server.words.push("--data", at(".rooms"));
  await server.start();
});

// Starts a server with the table and its page, and then the referee. Arguments go to `tautline-server serve`.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openMatches } from "./referee.mjs";

const [table, page] = ["table.json", "page"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
const hostToken = process.env.TAUTLINE_HOST_TOKEN || randomUUID();
const server = spawn(
  process.env.TAUTLINE_SERVER_PROGRAM ?? "tautline-server",
  ["serve", table, "--web-folder", page, ...process.argv.slice(2)],
  { env: { ...process.env, TAUTLINE_HOST_TOKEN: hostToken }, stdio: ["ignore", "pipe", "inherit"] },
);
server.on("error", ({ message }) => {
  console.error(`${message}; put tautline-server on the PATH, or its path in TAUTLINE_SERVER_PROGRAM`);
  process.exit(1);
});
server.on("exit", (status) => process.exit(status ?? 1));
process.on("exit", () => server.kill());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill());

// The banner passes through, but its link only once there is a referee.
for await (const line of createInterface(server.stdout)) {
  const address = /Play: +(\S+)/.exec(line)?.[1];
  if (address) await openMatches(address, hostToken);
  console.log(line);
}

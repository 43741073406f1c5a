// Starts the browser that is installed on this machine. None is downloaded.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function findProgram(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const program = process.env[variable] ?? candidates.find(existsSync);
  if (!program) throw new Error(`${names[0]} is not on PATH; run ./dev setup test, or name it in ${variable}`);
  return program;
}

// Playwright's profile already turns off telemetry and updates.
const staysAtHome = {
  "network.dns.disabled": true, // Addresses and "localhost" need no look-up.
  "network.captive-portal-service.enabled": false,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
};

const launchers = {
  chromium: () =>
    chromium.launch({
      executablePath: findProgram("TAUTLINE_CHROMIUM", "chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }),
  // This channel is stock Firefox, driven by WebDriver BiDi.
  firefox: () =>
    firefox
      .launch({
        channel: "moz-firefox",
        executablePath: findProgram("TAUTLINE_FIREFOX", "firefox-esr", "firefox"),
        firefoxUserPrefs: staysAtHome,
        env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      })
      .catch((cause) => {
        if (!cause.message.includes("unknown command")) throw cause;
        throw new Error("this Firefox is too old to be driven; take the one in Debian's security updates", { cause });
      }),
};

export function launchBrowser(name = process.env.TAUTLINE_BROWSER ?? "chromium") {
  if (!launchers[name]) throw new Error(`TAUTLINE_BROWSER is "${name}", and not chromium or firefox`);
  return launchers[name]();
}

// Prints the page's rows of latency.cpp's table, from real pointer events in a real browser.
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, Server, Visitor } from "../web/harness.mjs";
import { slowLink } from "../web/slow-link.mjs";

const warmUp = 5000; // ms
const trials = 20;
const scene = {
  gravity: [0, 0],
  walls: [-3, 3].map((y) => ({ a: [-5, y], b: [5, y] })),
  bodies: [
    { name: "ball", position: [0, 0], radius: 0.3, deceleration: 20 },
    { position: [4, 0], velocity: [0, 3], restitution: 1 },
  ],
};

function printRow(what, unit, figures) {
  const at = (share) => figures.sort((a, b) => a - b)[Math.floor(share * figures.length)].toFixed(0);
  console.log(`| the page | ${what} | ${at(0.5)} ${unit} | ${at(0.95)} ${unit} |`);
}

/** Runs in the page. Gives the ms from each snapshot's arrival to the end of the first frame that has reached it. */
async function timeStates(seconds) {
  const { room, stage } = window.tautline;
  const [arrivals, waits] = [[], []];
  room.snapshot.listen(({ time }) => arrivals.push({ time, at: performance.now() }));
  for (const end = performance.now() + 1000 * seconds; performance.now() < end;) {
    await new Promise(requestAnimationFrame);
    while (arrivals[0]?.time <= stage.world.time) waits.push(performance.now() - arrivals.shift().at);
  }
  return waits;
}

/** Runs in the page. Leaves a promise of when the next such event came, and of the first frame with the ball moved. */
function watchBall(eventName) {
  const visible = 0.005; // m; about half a pixel.
  const clock = (time) => performance.timeOrigin + time;
  const { stage } = window.tautline;
  const [rest] = stage.world.motions;
  const seen = { frames: 0 };
  addEventListener(eventName, ({ timeStamp }) => (seen.eventAt = clock(timeStamp)), { once: true, capture: true });
  window.ballMoves = (async () => {
    while (Math.abs(stage.world.motions[0] - rest) <= visible) {
      await new Promise(requestAnimationFrame);
      if (seen.eventAt) seen.frames++;
    }
    return { ...seen, movedAt: clock(performance.now()) };
  })();
}

async function measureActs(player, other, name) {
  const { mouse, keyboard } = player.page;
  await keyboard.press(name === "flick" ? "f" : "g");
  const [ownFrames, othersWaits] = [[], []];
  for (let trial = 0; trial < trials; trial++) {
    const [x] = await player.sees("ball");
    const [from, to] = [await player.at([x, 0]), await player.at([x + (trial % 2 === 0 ? 0.7 : -0.7), 0])];
    await mouse.move(from.x, from.y);
    await mouse.down();
    const steps = [() => mouse.move(to.x, to.y), () => mouse.up()];
    if (name === "flick") await steps.shift()();
    for (const { page } of [player, other])
      await page.evaluate(watchBall, name === "flick" ? "pointerup" : "pointermove");
    await sleep(50 + (17 * trial) / trials); // So that acts fall at every phase of a frame.
    await steps.shift()();
    const [own, others] = await Promise.all([player, other].map(({ page }) => page.evaluate(() => window.ballMoves)));
    await steps.shift()?.();
    ownFrames.push(own.frames);
    othersWaits.push(others.movedAt - own.eventAt);
    await sleep(1200);
  }
  printRow(`my ${name} to my body's moving`, "frames", ownFrames);
  printRow(`my ${name} to another player's seeing it`, "ms", othersWaits);
}

const [server, browser] = [await new Server(scene).start(), await launchBrowser()];
const endings = [() => browser.close(), () => server.close()];
const visit = async (url) => (await Visitor.open(browser, url, { viewport: { width: 640, height: 480 } })).joined();
try {
  const near = await visit(server.url);
  await sleep(warmUp);
  printRow("a state's arrival to its being drawn", "ms", await near.page.evaluate(timeStates, 6));
  await near.close();

  const link = await slowLink({ after: (end) => endings.push(end) }, server, { delay: 50 });
  const [player, other] = [await visit(link.url), await visit(link.url)];
  await sleep(warmUp);
  for (const name of ["flick", "drag"]) await measureActs(player, other, name);
} finally {
  await Promise.all(endings.map((end) => end()));
}

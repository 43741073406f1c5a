// Prints how long the page takes to join, and how much script a frame of a large gas takes.
import { launchBrowser, Server, Visitor } from "../web/harness.mjs";

const bodies = Number(process.argv[2] ?? 5000);
const seconds = 10;

function gas() {
  const side = Math.ceil(Math.sqrt(bodies));
  const corners = [
    [0, 0],
    [side, 0],
    [side, side],
    [0, side],
  ];
  return {
    gravity: [0, 0],
    walls: corners.map((a, i) => ({ a, b: corners[(i + 1) % 4] })),
    bodies: Array.from({ length: bodies }, (_, i) => ({
      position: [(i % side) + 0.5, Math.floor(i / side) + 0.5],
      velocity: [3 * Math.cos(i * i), 3 * Math.sin(i * i)],
      radius: 0.25,
      restitution: 1,
    })),
  };
}

const [server, browser] = [await new Server(gas()).start(), await launchBrowser()];
try {
  const visitor = await (await Visitor.open(browser, server.url, { viewport: { width: 1280, height: 800 } })).joined();
  const joining = await visitor.page.evaluate(() => performance.now());
  const profiler = await visitor.page.context().newCDPSession(visitor.page);
  await profiler.send("Performance.enable");
  const scriptSeconds = async () =>
    (await profiler.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;

  const before = await scriptSeconds();
  const frames = await visitor.page.evaluate(async (limit) => {
    let count = 0;
    for (const end = performance.now() + 1000 * limit; performance.now() < end; count++)
      await new Promise(requestAnimationFrame);
    return count;
  }, seconds);
  const perFrame = (1000 * ((await scriptSeconds()) - before)) / frames;
  console.log("| Bodies | First frame, ms | Script a frame, ms | Frames a second |\n|---|---|---|---|");
  console.log(`| ${bodies} | ${joining.toFixed(0)} | ${perFrame.toFixed(1)} | ${(frames / seconds).toFixed(0)} |`);
} finally {
  await Promise.all([browser.close(), server.close()]);
}

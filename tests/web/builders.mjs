// What the tests of the building tools share.
import { slowLink } from "./slow-link.mjs";
import { assertNear, host, visit } from "./stage.mjs";

/** A paused room, and a player in it. `delay` is in ms each way; the other options are the browser's. */
export async function builder(context, scene, { delay, ...options } = {}) {
  const server = await host(context, scene);
  await server.tautline("pause");
  const link = delay === undefined ? undefined : await slowLink(context, server, { delay });
  return { server, link, ada: await visit(context, (link ?? server).url, options) };
}

export const keys = async ({ page }, ...pressed) => {
  for (const key of pressed) await page.keyboard.press(key);
};

/** Resolves once no edit is unsent, unanswered or yet to be drawn. */
export const settled = (visitor) => visitor.until(() => window.tautline.stage.workshop.ghosts.size === 0);

export const selects = (visitor, count) =>
  visitor.until((wanted) => window.tautline.stage.selection.length === wanted, count);

/** Waits until that text is drawn on the canvas. */
export async function showsFigure(visitor, text) {
  await visitor.page.evaluate(() => {
    const context = window.tautline.stage.canvas.getContext("2d");
    window.figures = new Set();
    context.fillText = (...call) => {
      window.figures.add(call[0]);
      CanvasRenderingContext2D.prototype.fillText.apply(context, call);
    };
  });
  await visitor.until((wanted) => window.figures.has(wanted), text);
}

/** Drags through the points, and leaves the button down. */
export async function trace(visitor, first, ...others) {
  const [start, ...points] = await Promise.all([first, ...others].map((point) => visitor.at(point)));
  const { mouse } = visitor.page;
  await mouse.move(start.x, start.y);
  await mouse.down();
  for (const { x, y } of points) await mouse.move(x, y);
}

export async function draw(visitor, ...points) {
  await trace(visitor, ...points);
  await visitor.page.mouse.up();
}

/** Points 30° apart on a circle, with the angles in degrees anticlockwise from the x axis. */
export const round = ([x, y], radius, from, to) =>
  Array.from({ length: Math.abs(to - from) / 30 + 1 }, (_, i) => {
    const angle = ((from + Math.sign(to - from) * 30 * i) * Math.PI) / 180;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });

export function assertAt(actual, expected, tolerance = 1e-9) {
  for (const axis of [0, 1]) assertNear(actual[axis], expected[axis], tolerance);
}

// Draws the world in metres, with the player's own goal at the bottom.
import { allBodies, labelText } from "tautline";

/** @typedef {import("tautline").Vec} Vec */

const half = { width: 0.6, length: 1, corner: 0.2 }; // m, as in table.json.
const margin = 0.07; // m
const sparkTime = 350; // ms
const trailTime = 160; // ms

const css = (color = 0x6f86c9) => `#${color.toString(16).padStart(6, "0")}`;
const clamp = (value = 0, least = 0, most = 0) => Math.min(Math.max(value, least), most);

export class Table {
  isTurned = false;
  /** @type {(Vec & { at: number, size: number })[]} */
  #sparks = [];
  /** @type {(Vec & { at: number, placements: number })[]} */
  #trail = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** From metres to the page's pixels. */
  get view() {
    const [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const scale = Math.min(x / (half.width + margin), y / (half.length + margin)) * (this.isTurned ? -1 : 1);
    return new DOMMatrix([scale, 0, 0, -scale, x, y]);
  }

  /** @param {PointerEvent} event @returns {Vec} */
  pointAt({ clientX, clientY }) {
    return this.view.inverse().transformPoint({ x: clientX, y: clientY });
  }

  /** The walls would stop the paddle anyway, but it would rub along them. @param {Vec} point @param {number} radius */
  withinOwnHalf({ x, y }, radius) {
    const sign = this.isTurned ? 1 : -1;
    return {
      x: clamp(x, radius - half.width, half.width - radius),
      y: sign * clamp(sign * y, radius, half.length - radius),
    };
  }

  /** @param {Vec} point @param {number} impulse In N s. */
  spark({ x, y }, impulse) {
    this.#sparks = this.#sparks.filter(({ at }) => performance.now() - at < sparkTime);
    if (impulse > 0.05) this.#sparks.push({ x, y, at: performance.now(), size: clamp(impulse / 8, 0.04, 0.16) });
  }

  /** @param {import("tautline").World} world @param {import("tautline").Values} values */
  draw(world, values) {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(this.view));
    pen.lineCap = "round";

    pen.beginPath();
    pen.roundRect(-half.width - 0.01, -half.length - 0.01, 2 * half.width + 0.02, 2 * half.length + 0.02, half.corner);
    this.#paint("#111a35", css(), 0.02);
    this.#circle({ x: 0, y: 0 }, 0.17, "", "#2a3a6b", 0.008);
    for (const { a, b, passes, color } of world.structure.walls) {
      if (passes.length === 0) continue; // A rail.
      pen.beginPath();
      pen.moveTo(a.x, a.y * 1.01);
      pen.lineTo(b.x, b.y * 1.01);
      this.#paint("", color ? css(color) : "#2a3a6b", color ? 0.035 : 0.008);
    }
    for (const label of world.structure.labels) this.#write(label, labelText(label, values) ?? "");

    pen.save();
    pen.beginPath();
    pen.rect(-half.width, -half.length, 2 * half.width, 2 * half.length);
    pen.clip(); // The puck goes in under the rim.
    const now = performance.now();
    for (const { at, size, ...point } of this.#sparks) {
      const age = Math.min((now - at) / sparkTime, 1);
      this.#circle(point, size * Math.sqrt(age), "", `rgb(255 255 255 / ${0.6 * (1 - age)})`, 0.006);
    }
    for (const { name, position, radius, color, placements } of allBodies(world)) {
      if (name === "puck") this.#drawTrail({ ...position, at: now, placements }, radius, css(color));
      this.#circle(position, radius * 1.25, `${css(color)}22`);
      this.#circle(position, radius, css(color));
      this.#circle(position, radius * 0.62, "#0a0f1e55");
      if (name !== "puck") this.#circle(position, radius * 0.4, css(color), "#ffffff88", 0.004);
    }
    pen.restore();
  }

  /** @param {Vec & { at: number, placements: number }} head @param {number} radius @param {string} color */
  #drawTrail(head, radius, color) {
    // A puck that the referee has placed leaves no trail from where it was.
    this.#trail = this.#trail.filter(
      ({ at, placements }) => head.at - at < trailTime && placements === head.placements,
    );
    this.#trail.push(head);
    this.pen.beginPath();
    for (const { x, y } of this.#trail) this.pen.lineTo(x, y);
    this.#paint("", `${color}30`, 1.5 * radius);
  }

  /** Upright for both players. @param {import("tautline").Label} label @param {string} text */
  #write({ position, size, color }, text) {
    if (!position) return;
    const { pen } = this;
    const { x, y } = pen.getTransform().transformPoint(position);
    const font = `700 ${size * Math.abs(pen.getTransform().a)}px system-ui, sans-serif`;
    pen.save();
    pen.resetTransform();
    Object.assign(pen, { font, fillStyle: `${css(color)}bb`, textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x, y);
    pen.restore();
  }

  /** @param {Vec} center @param {number} radius */
  #circle({ x, y }, radius, fill = "", stroke = "", width = 0) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.#paint(fill, stroke, width);
  }

  #paint(fill = "", stroke = "", width = 0) {
    if (fill) Object.assign(this.pen, { fillStyle: fill }).fill();
    if (stroke) Object.assign(this.pen, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" }).stroke();
  }
}

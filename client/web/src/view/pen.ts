import { add, clamp, length, scale, sub, type Vec } from "tautline/vec";
import type { Camera } from "./camera";
import type { Palette } from "./palette";

const headLength = 10;

/** Draws on a canvas in CSS pixels, sharp at any density. */
export class Pen {
  readonly context: CanvasRenderingContext2D;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    readonly camera: Camera,
    public palette: Palette,
  ) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
  }

  clear(): void {
    const { canvas, context } = this;
    const { x, y } = this.camera.size;
    const [width, height] = [x, y].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(width / x, 0, 0, height / y, 0, 0);
    context.lineCap = context.lineJoin = "round";
    context.font = "600 12px system-ui, sans-serif";
    context.textBaseline = "middle";
    context.fillStyle = this.palette.ground;
    context.fillRect(0, 0, x, y);
  }

  faded(opacity: number, draw: () => void): void {
    const before = this.context.globalAlpha;
    this.context.globalAlpha = before * opacity;
    draw();
    this.context.globalAlpha = before;
  }

  trace(points: readonly Vec[]): void {
    points.forEach(({ x, y }, i) => (i === 0 ? this.context.moveTo(x, y) : this.context.lineTo(x, y)));
  }

  stroke(color: string, width: number): void {
    this.context.strokeStyle = color;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  fill(color: string): void {
    this.context.fillStyle = color;
    this.context.fill();
  }

  path(points: readonly Vec[]): this {
    this.context.beginPath();
    this.trace(points);
    return this;
  }

  /** A path of lines whose points are in the world. */
  lines(lines: Iterable<readonly Vec[]>): this {
    this.context.beginPath();
    for (const line of lines) this.trace(line.map((point) => this.camera.toScreen(point)));
    return this;
  }

  circle({ x, y }: Vec, radius: number): this {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  /** Adds an arrow to the path, to be stroked. */
  traceArrow(from: Vec, tip: Vec, head = headLength): void {
    const reach = length(sub(tip, from));
    if (reach < 2) return;
    const back = scale(sub(from, tip), Math.min(head, reach / 2) / reach);
    const side = { x: back.y * 0.5, y: -back.x * 0.5 };
    this.trace([from, tip]);
    this.trace([add(add(tip, back), side), tip, sub(add(tip, back), side)]);
  }

  /** A small number of a scale, centred on `at`. It leaves the path alone. */
  numeral(value: number, at: Vec): void {
    const { context } = this;
    context.save();
    Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "center", fillStyle: this.palette.ink });
    context.fillText(String(value), at.x, at.y);
    context.restore();
  }

  /** A reading, centred on `at`. */
  label(text: string, at: Vec): void {
    const left = at.x - this.context.measureText(text).width / 2;
    this.tag(text, { x: left, y: clamp(at.y, 12, this.camera.size.y - 12) }, this.palette.ink, this.palette.ground);
  }

  /** Text on a pill, kept on the screen. */
  tag(text: string, at: Vec, ground: string, ink: string): void {
    const { context } = this;
    const width = context.measureText(text).width;
    const x = Math.max(12, Math.min(at.x, this.camera.size.x - width - 12));
    this.path([
      { x: x + 2, y: at.y },
      { x: x + width - 2, y: at.y },
    ]).stroke(ground, 20);
    context.fillStyle = ink;
    context.fillText(text, x, at.y + 0.5);
  }
}

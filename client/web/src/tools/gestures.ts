import { between, distance, sub, type Vec } from "tautline/vec";
import type { Camera } from "../view/camera";
import { zoomOf } from "../view/wheel";
import type { Grip, Stroke } from "./tool";

// How far (px) a press must go to be a drag.
const minDrag = { mouse: 5, finger: 10 };
const minForgivingDrag = { mouse: 14, finger: 24 };

export interface GestureHooks {
  /** Points are in the world. */
  begin(point: Vec, grip: Grip): Stroke | undefined;
  tapOnNothing(): void;

  /** That stroke says that it did its work. */
  succeeded(stroke: Stroke): void;
}

/** Turns mouse and touch into strokes, pans and zooms. A second finger breaks a stroke off, and pinches. */
export class Gestures {
  /** Where the pointer is on the screen, if it is there. */
  hover?: Vec;
  private readonly pressed = new Map<number, Vec>();
  private press?: { start: Vec; dragged: boolean; stroke?: Stroke; point: Vec };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly hooks: GestureHooks,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", (event) => this.up(event));
    canvas.addEventListener("pointerleave", () => (this.hover = undefined));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** The stroke that is under way, and where it has got to. */
  get active(): { stroke?: Stroke; point: Vec } | undefined {
    return this.press;
  }

  cancel(): void {
    this.press?.stroke?.end?.();
    this.press = undefined;
  }

  private pointOf({ clientX, clientY }: MouseEvent): Vec {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private down(event: PointerEvent): void {
    const start = (this.hover = this.pointOf(event));
    this.canvas.setPointerCapture(event.pointerId);
    this.pressed.set(event.pointerId, start);
    this.cancel();
    if (this.pressed.size > 1 || event.button !== 0) return;
    const point = this.camera.toWorld(start);
    const grip = { byFinger: event.pointerType === "touch", withShift: event.shiftKey };
    this.press = { start, point, dragged: false, stroke: this.hooks.begin(point, grip) };
  }

  private move(event: PointerEvent): void {
    const now = (this.hover = this.pointOf(event));
    const before = this.pressed.get(event.pointerId);
    if (!before) return;
    this.pressed.set(event.pointerId, now);
    const { press } = this;
    if (press) {
      const least = press.stroke?.forgivesSlips ? minForgivingDrag : minDrag;
      press.dragged ||= distance(now, press.start) >= least[event.pointerType === "touch" ? "finger" : "mouse"];
      if (!press.dragged) return;
      press.point = this.camera.toWorld(now);
      if (press.stroke && !press.stroke.pans) return press.stroke.move?.(press.point);
    }
    const other = [...this.pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return this.camera.pan(sub(now, before));
    this.camera.pan(sub(between(now, other, 0.5), between(before, other, 0.5)));
    this.camera.zoom(
      Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1),
      between(now, other, 0.5),
    );
  }

  private up(event: PointerEvent): void {
    this.pressed.delete(event.pointerId);
    const { press } = this;
    if (press && event.type === "pointerup") {
      if (press.stroke?.finish?.(press.point, press.dragged)) this.hooks.succeeded(press.stroke);
      if (!press.stroke && !press.dragged) this.hooks.tapOnNothing();
    }
    this.cancel();
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    this.camera.zoom(zoomOf(event), this.pointOf(event));
  }
}

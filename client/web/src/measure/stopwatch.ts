import { clamp, type Vec } from "tautline/vec";
import type { World } from "tautline/world";
import { box, button, element, setText } from "../ui/dom";
import type { Pen } from "../view/pen";
import type { Instrument } from "./instrument";

const margin = 10; // px
const top = 64; // px; clear of a notice.

/** Counts the time of the world as it is drawn, so it stops in a pause and slows in slow motion. */
export class Stopwatch implements Instrument {
  reading = "";
  readonly node: HTMLElement;
  private readonly display = element("span", { role: "timer", ariaLabel: "Stopwatch" });
  private readonly starter = button("Start", () => this.startOrStop(), "primary");
  private corner: Vec = { x: margin, y: top };
  private now = 0;

  /** s counted before the latest start. */
  private counted = 0;
  private started?: number;

  constructor() {
    const zero = button("Zero", () => {
      this.counted = 0;
      if (this.started !== undefined) this.started = this.now;
    });
    this.node = box("stopwatch", this.display, box("line", this.starter, zero));
    this.node.addEventListener("pointerdown", (event) => this.drag(event));
  }

  private get elapsed(): number {
    return this.counted + (this.started === undefined ? 0 : this.now - this.started);
  }

  startOrStop(): void {
    this.counted = this.elapsed;
    this.started = this.started === undefined ? this.now : undefined;
    setText(this.starter, this.started === undefined ? "Start" : "Stop");
  }

  /** Stops with what it has counted, if the world jumps to before its start. It follows a shorter rewind. */
  hearJump(time: number): void {
    if (this.started !== undefined && time < this.started) this.startOrStop();
  }

  place(): void {
    this.corner = { x: margin, y: top };
  }

  paint({ camera }: Pen, { time }: World): void {
    const { node, corner } = this;
    this.now = time;
    this.reading = `${Math.max(this.elapsed, 0).toFixed(2)} s`;
    setText(this.display, this.reading);
    node.style.left = `${clamp(corner.x, 0, camera.size.x - node.offsetWidth)}px`;
    node.style.top = `${clamp(corner.y, 0, camera.size.y - node.offsetHeight)}px`;
  }

  private drag(press: PointerEvent): void {
    const { node } = this;
    if ((press.target as Element).closest("button")) return;
    const [x, y] = [node.offsetLeft - press.clientX, node.offsetTop - press.clientY];
    node.setPointerCapture(press.pointerId);
    node.onpointermove = ({ clientX, clientY }) => (this.corner = { x: x + clientX, y: y + clientY });
    node.onpointerup = node.onpointercancel = () => (node.onpointermove = null);
  }
}

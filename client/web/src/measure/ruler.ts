import { add, between, clamp, distance, distanceToSegment, roundBelow, scale, sub, zero, type Vec } from "tautline/vec";
import type { World } from "tautline/world";
import type { Bench, Stroke } from "../tools/tool";
import type { Camera } from "../view/camera";
import type { Pen } from "../view/pen";
import { isOnBall, isOnGrip, paintGrip, Spot, type Instrument } from "./instrument";

// In CSS pixels.
const width = 26;
const gripOffset = width + 8; // From the edge that measures, so that a finger hides neither the end nor the body.
const maxNumberSpacing = 130;
const maxLength = 240; // When it is first laid down.

/** To the digit that `resolution` (m) can tell. */
function lengthText(metres: number, resolution: number): string {
  return `${metres.toFixed(clamp(Math.ceil(-Math.log10(resolution)), 0, 6))} m`;
}

/** Measures between two ends, each of which can be dragged, and snaps. */
export class Ruler implements Instrument {
  reading = "";
  private ends = [new Spot(zero), new Spot(zero)];

  place(camera: Camera, _: World, pendulum?: [Spot, Spot]): void {
    const middle = camera.toWorld(scale(camera.size, 0.5));
    const half = roundBelow(Math.min(maxLength, 0.7 * camera.size.x) / camera.pixelsPerMetre) / 2;
    this.ends = pendulum ?? [-half, half].map((x) => new Spot(add(middle, { x, y: 0 })));
  }

  begin(bench: Bench, start: Vec): Stroke | undefined {
    const points = this.ends.map((end) => end.in(bench.world));
    const { edge, across } = this.layOut(bench.camera, bench.world);
    const moved = (index: number, point: Vec): Vec => add(points[index], sub(point, start));
    const held = edge.findIndex((end) => isOnGrip(bench, start, add(end, scale(across, gripOffset))));
    if (held >= 0) return { move: (point) => (this.ends[held] = Spot.near(bench, moved(held, point))) };
    const [a, b] = edge.map((end) => add(end, scale(across, width / 2)));
    if (distanceToSegment(bench.camera.toScreen(start), a, b) > width / 2 + 2 || isOnBall(bench, start))
      return undefined;
    return { move: (point) => (this.ends = points.map((_, index) => new Spot(moved(index, point)))) };
  }

  paint(pen: Pen, world: World): void {
    const { camera, palette } = pen;
    const { edge, across } = this.layOut(camera, world);
    const [a, b] = edge;
    const off = (point: Vec, pixels: number): Vec => add(point, scale(across, pixels));
    pen.faded(0.75, () => pen.path([a, b, off(b, width), off(a, width), a]).fill(palette.instrument));
    pen.stroke(palette.quiet, 1);
    this.paintScale(pen, a, b, off);
    edge.forEach((end, index) => {
      pen.path([off(end, -5), off(end, gripOffset)]).stroke(palette.accent, 1.5);
      paintGrip(pen, off(end, gripOffset), this.ends[index]);
    });
    const resolution = Math.max(1 / camera.pixelsPerMetre, 2 * world.accuracy);
    this.reading = lengthText(distance(a, b) / camera.pixelsPerMetre, resolution);
    pen.label(this.reading, off(between(a, b, 0.5), -16 - 26 * Math.abs(across.x)));
  }

  private paintScale(pen: Pen, a: Vec, b: Vec, off: (point: Vec, pixels: number) => Vec): void {
    const { camera, context, palette } = pen;
    const step = roundBelow(maxNumberSpacing / camera.pixelsPerMetre) / 10;
    const [spacing, pixels] = [step * camera.pixelsPerMetre, distance(a, b)];
    // Zoomed far in, nearly all of it is off the screen.
    const [toMiddle, sight] = [distance(a, scale(camera.size, 0.5)), distance(zero, camera.size) / 2];
    const first = Math.max(Math.floor((toMiddle - sight) / spacing), 1);
    context.beginPath();
    for (let i = first; i * spacing < Math.min(pixels, toMiddle + sight); i++) {
      const at = between(a, b, (i * spacing) / pixels);
      pen.trace([at, off(at, i % 10 === 0 ? 10 : i % 5 === 0 ? 7 : 4)]);
      if (i % 10 === 0 && pixels - i * spacing > 12) pen.numeral(Number((i * step).toPrecision(8)), off(at, 18));
    }
    pen.stroke(palette.ink, 1);
  }

  /** On the screen: the edge that measures, and the unit vector from it across the ruler. */
  private layOut(camera: Camera, world: World): { edge: Vec[]; across: Vec } {
    const edge = this.ends.map((end) => camera.toScreen(end.in(world)));
    const [along, pixels] = [sub(edge[1], edge[0]), distance(edge[0], edge[1])];
    return { edge, across: pixels > 0 ? scale({ x: -along.y, y: along.x }, 1 / pixels) : { x: 0, y: 1 } };
  }
}

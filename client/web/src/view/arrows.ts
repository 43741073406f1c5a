import { add, clamp, length, scale } from "tautline/vec";
import { positionAt, velocityAt, type World } from "tautline/world";
import { crowd, sampleOf } from "./crowd";
import type { Pen } from "./pen";

// In CSS pixels.
const spacing = 48;
const minLength = 22;
const maxLength = 110;
const minSpeed = 1; // A second. What is slower is at rest, and has no say in the scale.

const typicalShare = 0.9; // In a crowd, so that one fast or heavy body does not shrink the rest to dots.
const scaleSeconds = 8;
const maxSlack = 3; // The scale holds still until all arrows have been this many times too short for that long.

/** Arrows on a sample of the bodies, all to one scale. */
export class Arrows {
  private full = 0;
  private recent = { peak: 0, since: 0 };

  constructor(private readonly kind: "velocity" | "momentum") {}

  /** Returns the scale in px to a unit, once anything has moved. A halo sets them off from what is beneath. */
  paint(pen: Pen, world: World, chosen: number | undefined, hasHalo: boolean): number | undefined {
    const { camera, palette } = pen;
    const sample = sampleOf(world, camera, spacing, chosen);
    const arrows = sample
      .filter((index) => length(velocityAt(world, index)) * camera.pixelsPerMetre >= minSpeed)
      .map((index) => ({
        from: camera.toScreen(positionAt(world, index)),
        value: scale(velocityAt(world, index), this.kind === "momentum" ? world.structure.bodies[index].mass : 1),
      }));
    const isCrowd = sample.length > crowd;
    const sizes = arrows.map(({ value }) => length(value)).sort((a, b) => a - b);
    this.follow(sizes[Math.ceil(sizes.length * (isCrowd ? typicalShare : 1)) - 1] ?? 0, world.time);
    if (this.full === 0) return undefined;

    const side = Math.min(camera.size.x, camera.size.y);
    const pixelsPerUnit =
      clamp(Math.min(side / 4, (0.6 * side) / Math.sqrt(sample.length)), minLength, maxLength) / this.full;
    const width = (this.kind === "momentum" ? 5 : 2) * (isCrowd ? 0.7 : 1);
    pen.context.beginPath();
    for (const { from, value } of arrows)
      pen.traceArrow(from, add(from, { x: value.x * pixelsPerUnit, y: -value.y * pixelsPerUnit }), isCrowd ? 5 : 10);
    if (hasHalo) pen.faded(0.7, () => pen.stroke(palette.ground, width + 2));
    pen.stroke(palette[this.kind], width);
    return pixelsPerUnit;
  }

  private follow(size: number, time: number): void {
    const { peak, since } = this.recent;
    if (Math.abs(time - since) > scaleSeconds) {
      if (peak > 0 && peak < this.full / maxSlack) this.full = peak;
      this.recent = { peak: 0, since: time };
    }
    this.recent.peak = Math.max(this.recent.peak, size);
    this.full = Math.max(this.full, size);
  }
}

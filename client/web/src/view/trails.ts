import { distance, type Vec } from "tautline/vec";
import { positionAt, type World } from "tautline/world";
import { crowd, sampleOf } from "./crowd";
import { colorOf, legible } from "./palette";
import type { Pen } from "./pen";

const spacing = 64; // px
const seconds = 3;
const interval = 1 / 45; // s
const maxJump = 0.5; // s. A line across more than this would be a path that nothing took.
const crowdedShare = 1 / 7; // Of the view: the longest trail in a crowd, where whole ones would be a tangle.
const fades = 4;

/** The end of a line that is no longer than `pixels`. */
function endOf(line: Vec[], pixels: number): Vec[] {
  let first = line.length - 1;
  for (; first > 0 && pixels > 0; first--) pixels -= distance(line[first], line[first - 1]);
  return line.slice(first);
}

/** Where a sample of the bodies have lately been. */
export class Trails {
  private trails = new Map<number, { placements: number; points: (Vec & { time: number })[] }>();
  private time = -Infinity;

  paint(pen: Pen, world: World, chosen: number | undefined): void {
    const { camera } = pen;
    // Time goes back when a stall's guess is taken back, and the trails then go back with it.
    if (world.time - this.time >= interval || world.time < this.time) this.extend(pen, world, chosen);
    for (const [id, { points, placements }] of this.trails) {
      const body = world.structure.body(id);
      if (body?.placements !== placements) continue;
      const isShort = this.trails.size > crowd && id !== chosen;
      const whole = [...points, positionAt(world, world.structure.indexOf(id))].map((point) => camera.toScreen(point));
      const line = isShort ? endOf(whole, crowdedShare * Math.min(camera.size.x, camera.size.y)) : whole;
      const color = legible(colorOf(body), pen.palette);
      for (let i = 0; i < fades; i++) {
        const part = line.slice(Math.floor((i * line.length) / fades), Math.floor(((i + 1) * line.length) / fades) + 1);
        pen.faded((0.85 * (i + 1)) / fades, () => pen.path(part).stroke(color, isShort ? 1.5 : 2));
      }
    }
  }

  private extend({ camera }: Pen, world: World, chosen: number | undefined): void {
    if (world.time - this.time > maxJump) this.trails.clear();
    const old = this.trails;
    this.time = world.time;
    this.trails = new Map();
    for (const index of sampleOf(world, camera, spacing, chosen)) {
      const { id, placements } = world.structure.bodies[index];
      const trail = old.get(id);
      const points = trail?.placements === placements ? trail.points.filter(({ time }) => time < world.time) : [];
      points.push({ ...positionAt(world, index), time: world.time });
      while (points[0].time < world.time - seconds) points.shift();
      this.trails.set(id, { placements, points });
    }
  }
}

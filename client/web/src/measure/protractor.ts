import { add, clamp, degreesBetween, distance, dot, right, scale, sub, turned, zero, type Vec } from "tautline/vec";
import type { World } from "tautline/world";
import type { Bench, Stroke } from "../tools/tool";
import type { Camera } from "../view/camera";
import type { Pen } from "../view/pen";
import { isOnBall, isOnGrip, paintGrip, Spot, type Instrument } from "./instrument";
import { downIn } from "./pivot";

const gripOffset = 18; // px beyond the rim.
const squareSnap = 2; // Degrees within which an arm goes level or upright.

/** Degrees anticlockwise from the x axis, or the body that it points at. */
type Arm = number | Spot;

const bearingOf = (way: Vec): number => degreesBetween(right, way);
const radians = (degrees: number): number => (degrees * Math.PI) / 180;
const onScreen = (bearing: number): Vec => turned(right, -bearing);
const radiusIn = ({ size }: Camera): number => clamp(Math.min(size.x, size.y) / 4.5, 70, 110);

/** Measures the angle between two arms. Its scale runs both ways from the first. */
export class Protractor implements Instrument {
  reading = "";
  private center = new Spot(zero);
  private arms: Arm[] = [-90, -60];

  place(camera: Camera, world: World, pendulum?: [Spot, Spot]): void {
    const down = bearingOf(downIn(world.structure));
    this.center = pendulum?.[0] ?? new Spot(camera.toWorld({ x: camera.size.x / 2, y: camera.size.y / 4 }));
    this.arms = [down, pendulum?.[1] ?? down + 30];
  }

  begin(bench: Bench, start: Vec): Stroke | undefined {
    const { camera, world } = bench;
    const from = this.center.in(world);
    const [center, radius, bearings] = [camera.toScreen(from), radiusIn(camera), this.bearings(world)];
    const grips = bearings.map((bearing) => add(center, scale(onScreen(bearing), radius + gripOffset)));
    const held = [1, 0].find((index) => isOnGrip(bench, start, grips[index]));
    if (held !== undefined) return { move: (point) => (this.arms[held] = this.armTo(bench, point)) };
    const way = sub(camera.toScreen(start), center);
    const isOnFace = distance(way, zero) <= radius && dot(way, onScreen(bearings[0])) >= 0;
    if (!(isOnFace || isOnGrip(bench, start, center)) || isOnBall(bench, start)) return undefined;
    return {
      move: (point) => {
        this.arms = bearings;
        this.center = Spot.near(bench, add(from, sub(point, start)));
      },
    };
  }

  paint(pen: Pen, world: World): void {
    const { camera, context, palette } = pen;
    const [center, radius] = [camera.toScreen(this.center.in(world)), radiusIn(camera)];
    const bearings = this.bearings(world);
    const [base] = bearings;
    const angle = degreesBetween(onScreen(bearings[1]), onScreen(base)); // The screen's y is upside down.
    const at = (bearing: number, pixels: number): Vec => add(center, scale(onScreen(bearing), pixels));
    const sector = (from: number, to: number, pixels: number): Pen => {
      pen.path([center]).context.arc(center.x, center.y, pixels, -radians(from), -radians(to), to > from);
      context.closePath();
      return pen;
    };
    pen.faded(0.6, () => sector(base - 90, base + 90, radius).fill(palette.instrument));
    pen.stroke(palette.quiet, 1);
    pen.faded(0.25, () => sector(base, base + angle, radius / 2).fill(palette.accent));
    context.beginPath();
    for (let mark = -85; mark < 90; mark += 5) {
      pen.trace([at(base + mark, radius), at(base + mark, radius - (mark % 30 === 0 ? 10 : mark % 10 === 0 ? 7 : 4))]);
      if (mark % 30 === 0 && mark !== 0) pen.numeral(Math.abs(mark), at(base + mark, radius - 19));
    }
    pen.stroke(palette.ink, 1);
    this.arms.forEach((arm, index) => {
      pen.path([center, at(bearings[index], radius + gripOffset)]).stroke(palette.accent, 1.5);
      paintGrip(pen, at(bearings[index], radius + gripOffset), arm instanceof Spot ? arm : undefined);
    });
    pen.circle(center, 4).stroke(palette.accent, 2);
    this.reading = `${Math.abs(angle).toFixed(1)}°`;
    pen.label(this.reading, at(base, -22));
  }

  private bearings(world: World): number[] {
    return this.arms.map((arm) => (arm instanceof Spot ? bearingOf(sub(arm.in(world), this.center.in(world))) : arm));
  }

  private armTo(bench: Bench, point: Vec): Arm {
    const spot = Spot.near(bench, point);
    if (spot.bodyId !== undefined && spot.bodyId !== this.center.bodyId) return spot;
    const bearing = bearingOf(
      sub(spot.bodyId === undefined ? spot.in(bench.world) : point, this.center.in(bench.world)),
    );
    const square = 90 * Math.round(bearing / 90);
    return Math.abs(bearing - square) <= squareSnap ? square : bearing;
  }
}

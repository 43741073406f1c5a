import type { Cord } from "../net/structure";
import { positionAt, velocityAt, type World } from "../net/world";
import { add, length, scale, type Vec } from "../vec";
import { colorOf, css, heat } from "./palette";
import type { Pen } from "./pen";

export const layerNames = ["velocity", "momentum", "trails", "tension", "center", "grid"] as const;
export type LayerName = (typeof layerNames)[number];

// Beyond these, only the first bodies and the chosen one get them; more would hide the world and slow the page.
const maxArrows = 400;
const maxTrails = 100;

const trailSeconds = 3;
const trailInterval = 1 / 45; // s
const longestArrow = 110; // px
const heatLevels = 12;
const tensionHalfLife = 4; // s

function freeBodies(world: World, most: number, chosen: number | undefined): number[] {
  const { bodies } = world.structure;
  const indices: number[] = [];
  for (let i = 0; i < bodies.length && indices.length < most; i++) if (!bodies[i].fixed) indices.push(i);
  const extra = chosen === undefined ? -1 : world.structure.indexOf(chosen);
  return extra >= 0 && !indices.includes(extra) ? [...indices, extra] : indices;
}

/** Shows what the eye cannot see. Each scale follows the greatest value so far, so that it holds still. */
export class Layers {
  readonly shown = new Set<LayerName>(["grid"]);
  private peaks = { velocity: 0, momentum: 0, tension: 0 };
  private trails = new Map<number, { placements: number; points: (Vec & { time: number })[] }>();
  private trailTime = -Infinity;
  private tensionTime = 0;

  reset(): void {
    this.peaks = { velocity: 0, momentum: 0, tension: 0 };
    this.trails.clear();
    this.trailTime = -Infinity;
  }

  /** Undefined unless tension is shown. */
  stringColor(tensions: Map<number, number>, time: number, slackColor: string): ((cord: Cord) => string) | undefined {
    if (!this.shown.has("tension")) return undefined;
    // One hard catch would otherwise leave every string blue for good.
    this.peaks.tension *= 0.5 ** (Math.max(time - this.tensionTime, 0) / tensionHalfLife);
    this.tensionTime = time;
    for (const tension of tensions.values()) this.peaks.tension = Math.max(this.peaks.tension, tension);
    return ({ id }) => {
      const tension = tensions.get(id) ?? 0;
      return tension > 0 ? heat(Math.round((heatLevels * tension) / this.peaks.tension) / heatLevels) : slackColor;
    };
  }

  paintBehind(pen: Pen, world: World, chosen: number | undefined): void {
    if (!this.shown.has("trails")) return;
    if (world.time - this.trailTime >= trailInterval) this.extendTrails(world, chosen);
    const fades = 4;
    for (const [id, { points }] of this.trails) {
      const body = world.structure.body(id);
      if (!body) continue;
      const line = [...points, positionAt(world, world.structure.indexOf(id))].map((point) =>
        pen.camera.toScreen(point),
      );
      for (let i = 0; i < fades; i++) {
        const part = line.slice(Math.floor((i * line.length) / fades), Math.floor(((i + 1) * line.length) / fades) + 1);
        pen.faded((0.7 * (i + 1)) / fades, () => pen.path(part).stroke(css(colorOf(body)), 2));
      }
    }
  }

  paintInFront(pen: Pen, world: World, chosen: number | undefined): void {
    const { bodies } = world.structure;
    if (this.shown.has("momentum")) this.paintArrows(pen, world, chosen, "momentum", (index) => bodies[index].mass);
    if (this.shown.has("velocity")) this.paintArrows(pen, world, chosen, "velocity", () => 1);
    if (this.shown.has("center")) paintCenterOfMass(pen, world);
    this.paintKey(pen);
  }

  private extendTrails(world: World, chosen: number | undefined): void {
    this.trailTime = world.time;
    const old = this.trails;
    this.trails = new Map();
    for (const index of freeBodies(world, maxTrails, chosen)) {
      const { id, placements } = world.structure.bodies[index];
      const trail = old.get(id);
      const points = trail?.placements === placements ? trail.points : [];
      points.push({ ...positionAt(world, index), time: world.time });
      while (points[0].time < world.time - trailSeconds) points.shift();
      this.trails.set(id, { placements, points });
    }
  }

  private paintArrows(
    pen: Pen,
    world: World,
    chosen: number | undefined,
    kind: "velocity" | "momentum",
    weight: (index: number) => number,
  ): void {
    const arrows = freeBodies(world, maxArrows, chosen).map((index) => ({
      from: pen.camera.toScreen(positionAt(world, index)),
      value: scale(velocityAt(world, index), weight(index)),
    }));
    for (const { value } of arrows) this.peaks[kind] = Math.max(this.peaks[kind], length(value));
    const pixels = longestArrow / (this.peaks[kind] || 1);
    pen.context.beginPath();
    for (const { from, value } of arrows)
      pen.traceArrow(from, add(from, { x: value.x * pixels, y: -value.y * pixels }));
    pen.stroke(pen.palette[kind], kind === "momentum" ? 4 : 2);
  }

  private paintKey(pen: Pen): void {
    const { context, palette } = pen;
    let y = pen.camera.size.y - 36;
    for (const [kind, unit] of [
      ["tension", "N"],
      ["momentum", "kg·m/s"],
      ["velocity", "m/s"],
    ] as const) {
      if (!this.shown.has(kind)) continue;
      if (kind === "tension") {
        for (let i = 0; i <= heatLevels; i++) {
          context.fillStyle = heat(i / heatLevels);
          context.fillRect(12 + (i * longestArrow) / (heatLevels + 1), y - 3, longestArrow / heatLevels, 6);
        }
      } else {
        context.beginPath();
        pen.traceArrow({ x: 12, y }, { x: 12 + longestArrow, y });
        pen.stroke(palette[kind], kind === "momentum" ? 4 : 2);
      }
      const amount = `${kind === "tension" ? "0 to " : ""}${Number(this.peaks[kind].toPrecision(3))} ${unit}`;
      pen.tag(amount, { x: 24 + longestArrow, y }, palette.ground, palette.quiet);
      y -= 22;
    }
  }
}

function paintCenterOfMass(pen: Pen, world: World): void {
  let [mass, x, y] = [0, 0, 0];
  world.structure.bodies.forEach((body, index) => {
    if (body.fixed) return;
    mass += body.mass;
    x += body.mass * world.motions[4 * index];
    y += body.mass * world.motions[4 * index + 1];
  });
  if (mass === 0) return;
  const center = pen.camera.toScreen({ x: x / mass, y: y / mass });
  pen.circle(center, 8).fill(pen.palette.ground);
  pen.stroke(pen.palette.ink, 1.5);
  for (const start of [0, Math.PI]) {
    pen.path([center]).context.arc(center.x, center.y, 8, start, start + Math.PI / 2);
    pen.fill(pen.palette.ink);
  }
}

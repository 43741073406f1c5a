import type { World } from "tautline/world";
import type { Tensions } from "../gauges";
import { Arrows } from "./arrows";
import type { Tint } from "./paint-ties";
import { heat } from "./palette";
import type { Pen } from "./pen";
import { Trails } from "./trails";

export const layerNames = ["velocity", "momentum", "trails", "tension", "center", "grid"] as const;
export type LayerName = (typeof layerNames)[number];

const heatLevels = 12;
const idleShare = 1e-6; // Of the peak. A rod that carries nothing still reads a little.
const tensionHalfLife = 4; // s

/** The scales of the latest frame. One is left out while there is nothing for it to measure. */
export interface Scales {
  /** px to a unit. */
  velocity?: number;
  momentum?: number;

  /** N, of the hardest pull or push. */
  tension?: number;
}

/** Shows what the eye cannot see. */
export class Layers {
  readonly shown = new Set<LayerName>(["grid"]);
  readonly scales: Scales = {};
  private arrows = { momentum: new Arrows("momentum"), velocity: new Arrows("velocity") };
  private trails = new Trails();
  private peakTension = { value: 0, time: 0 };

  reset(): void {
    this.arrows = { momentum: new Arrows("momentum"), velocity: new Arrows("velocity") };
    this.trails = new Trails();
    this.peakTension = { value: 0, time: 0 };
  }

  /** Undefined unless tension is shown. */
  tint(tensions: Tensions, time: number, slackColor: string): Tint | undefined {
    this.scales.tension = undefined;
    if (!this.shown.has("tension")) return undefined;
    // One hard catch would otherwise leave every string blue for good.
    let peak = this.peakTension.value * 0.5 ** (Math.max(time - this.peakTension.time, 0) / tensionHalfLife);
    const lists = Object.values(tensions);
    for (const list of lists) for (const tension of list.values()) peak = Math.max(peak, Math.abs(tension));
    this.peakTension = { value: peak, time };
    if (lists.some(({ size }) => size > 0) && peak > 0) this.scales.tension = peak;
    return (kind, id) => {
      const tension = tensions[kind].get(id) ?? 0;
      if (Math.abs(tension) <= idleShare * peak) return slackColor;
      const level = Math.round((heatLevels * tension) / peak);
      return heat((tension < 0 ? Math.min(level, -1) : level) / heatLevels);
    };
  }

  paintBehind(pen: Pen, world: World, chosen: number | undefined): void {
    if (this.shown.has("trails")) this.trails.paint(pen, world, chosen);
  }

  paintInFront(pen: Pen, world: World, chosen: number | undefined): void {
    for (const kind of ["momentum", "velocity"] as const) {
      // The two point the same way, so a halo round the upper would hide the lower.
      const hasHalo = kind === "momentum" || !this.shown.has("momentum");
      this.scales[kind] = this.shown.has(kind) ? this.arrows[kind].paint(pen, world, chosen, hasHalo) : undefined;
    }
    if (this.shown.has("center")) paintCenterOfMass(pen, world);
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

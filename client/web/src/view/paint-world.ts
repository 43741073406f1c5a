import { groupBy } from "tautline/lists";
import type { Structure, Zone } from "tautline/structure";
import { clamp } from "tautline/vec";
import { positionAt, type World } from "tautline/world";
import { lineOf } from "tautline/walls";
import { paintDrivePaths, paintFittings } from "./paint-fittings";
import { paintTies, type Tint } from "./paint-ties";
import { colorOf, css, legible, ownOr, type Palette } from "./palette";
import type { Pen } from "./pen";

// In CSS pixels.
const pointRadius = 3.5;
const minRadius = 1.2;
const minDetailedRadius = 2;
const minPinnedRadius = 5;

const maxDetailedBodies = 600;

export function drawnRadius(radius: number, pixelsPerMetre: number): number {
  return radius === 0 ? clamp(pixelsPerMetre / 20, 2, pointRadius) : Math.max(radius * pixelsPerMetre, minRadius);
}

function metres(value: number): string {
  const [factor, unit] =
    value >= 1000 ? [1e-3, "km"] : value >= 1 ? [1, "m"] : value >= 0.01 ? [100, "cm"] : [1000, "mm"];
  return `${Number((value * factor).toPrecision(3))} ${unit}`;
}

export function paintGrid(pen: Pen): void {
  const { context, camera, palette } = pen;
  const square = camera.gridSquare;
  const spacing = square * camera.pixelsPerMetre;
  const sharp = (at: number): number => Math.round(at * devicePixelRatio) / devicePixelRatio;
  context.fillStyle = palette.grid;
  for (let x = camera.origin.x % spacing; x < camera.size.x; x += spacing)
    context.fillRect(sharp(x), 0, 1, camera.size.y);
  for (let y = camera.origin.y % spacing; y < camera.size.y; y += spacing)
    context.fillRect(0, sharp(y), camera.size.x, 1);
  context.fillStyle = palette.axis;
  context.fillRect(sharp(camera.origin.x), 0, 1, camera.size.y);
  context.fillRect(0, sharp(camera.origin.y), camera.size.x, 1);

  const y = camera.size.y - 12;
  pen
    .path([
      { x: 12, y: y - 4 },
      { x: 12, y },
      { x: 12 + spacing, y },
      { x: 12 + spacing, y: y - 4 },
    ])
    .stroke(palette.quiet, 1.5);
  context.fillStyle = palette.quiet;
  context.fillText(metres(square), 18, y - 10);
}

export function traceZone(pen: Pen, shape: Zone["shape"]): Pen {
  const { camera } = pen;
  if ("center" in shape) return pen.circle(camera.toScreen(shape.center), shape.radius * camera.pixelsPerMetre);
  const [a, b] = [camera.toScreen(shape.min), camera.toScreen(shape.max)];
  return pen.path([a, { x: b.x, y: a.y }, b, { x: a.x, y: b.y }, a]);
}

/** What a frame needs of each body, laid out once for each structure and theme. */
interface Layout {
  palette: Palette;
  radii: Float64Array;

  /** `edge` differs from `color` where that is too like the ground. */
  groups: { color: string; edge: string; indices: number[] }[];
}
const layouts = new WeakMap<Structure, Layout>();

function layOut(structure: Structure, palette: Palette): Layout {
  const known = layouts.get(structure);
  if (known?.palette === palette) return known;
  const groups = [...groupBy(structure.bodies, colorOf)].map(([color, indices]) => ({
    color: css(color),
    edge: legible(color, palette),
    indices,
  }));
  const layout = { palette, groups, radii: Float64Array.from(structure.bodies, (body) => body.radius) };
  layouts.set(structure, layout);
  return layout;
}

function paintBodies(pen: Pen, world: World): void {
  const { context, palette } = pen;
  const { origin, size, pixelsPerMetre } = pen.camera;
  const { structure, motions } = world;
  const { groups, radii } = layOut(structure, palette);

  const detailed: number[] = [];
  for (const { color, edge, indices } of groups) {
    const isFaint = edge !== color;
    context.fillStyle = edge;
    for (const index of indices) {
      const x = origin.x + motions[4 * index] * pixelsPerMetre;
      const y = origin.y - motions[4 * index + 1] * pixelsPerMetre;
      const radius = drawnRadius(radii[index], pixelsPerMetre);
      if (x + radius < 0 || y + radius < 0 || x - radius > size.x || y - radius > size.y) continue;
      if (radius >= minDetailedRadius) detailed.push(index);
      // Browsers have a fast way to fill a path that is one circle, and none for many.
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
      if (!isFaint || radius < minDetailedRadius) continue;
      // It keeps its own colour within an edge that shows, so a white ball is still the white one.
      pen.circle({ x, y }, radius - clamp(radius / 3, 1.5, 2.5)).fill(color);
      context.fillStyle = edge;
    }
  }
  if (detailed.length > maxDetailedBodies) return;
  for (const index of detailed) {
    const body = structure.bodies[index];
    const center = pen.camera.toScreen(positionAt(world, index));
    const radius = drawnRadius(body.radius, pixelsPerMetre);
    // What is fixed is pinned through the middle. The rim keeps the others apart, and off a ground of their colour.
    if (!body.fixed) pen.circle(center, radius - 0.5).stroke(palette.rim, 1);
    else if (radius >= minPinnedRadius) pen.circle(center, clamp(radius / 4, 1.5, 3)).fill(palette.ground);
  }
}

export interface Look {
  /** Of all lines; less for a small picture. */
  weight?: number;
  tint?: Tint;
}

export function paintWorld(pen: Pen, world: World, { weight = 1, tint }: Look): void {
  const { palette } = pen;
  const { zones, walls } = world.structure;
  for (const zone of zones) {
    const color = ownOr(palette.zone, zone.color, palette);
    pen.faded(0.15, () => traceZone(pen, zone.shape).fill(color));
    pen.faded(0.55, () => pen.stroke(color, 1.2 * weight));
  }
  paintDrivePaths(pen, world, weight);
  for (const [color, indices] of groupBy(walls, (wall) => wall.color))
    pen.lines(indices.map((index) => lineOf(walls[index]))).stroke(ownOr(palette.wall, color, palette), 3 * weight);
  paintTies(pen, world, weight, tint);
  paintBodies(pen, world);
  paintFittings(pen, world, weight);
}

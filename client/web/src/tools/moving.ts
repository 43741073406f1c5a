import { isRod, type PartId } from "tautline/structure";
import {
  add,
  between,
  degreesBetween,
  distance,
  down,
  length,
  pair,
  scale,
  sub,
  turned,
  unit,
  type Vec,
} from "tautline/vec";
import { positionAt, positionOf, type World } from "tautline/world";
import { inMetres, paintFigure, paintLengthAndAngle } from "../view/dimensions";
import { paintHalos } from "../view/halos";
import { lineOfTie } from "../view/paint-ties";
import type { Pen } from "../view/pen";
import { catenary } from "../view/strings";
import { loadOf, type Load, type Tether } from "./carrying";
import { snapAngle, snapPoint, snapToTouch, toMetres, wallEndNear } from "./snapping";
import { discOf, type Disc, type Plan } from "./survey";
import type { Bench, Stroke } from "./tool";

/** Of a string's length: a bob that is dragged no further inside its arc than this stays on it. */
const arcPull = 0.15;
const maxTouchingBodies = 16;
const tetherRounds = 30;

/** The point by which parts are carried, and which snaps. */
interface Handle {
  readonly part: PartId;
  readonly point: Vec;
}

interface Shift {
  readonly from: Vec;
  readonly to: Vec;

  /** Of the arc that it keeps to. */
  readonly pivot?: Vec;
}

function discFor(world: World, bodyId: number): Disc | undefined {
  const body = world.structure.body(bodyId);
  return body && discOf(world, body);
}

export function handleOf(world: World, part: PartId, near: Vec): Handle | undefined {
  const found = world.structure.find(part);
  if (!found) return undefined;
  if ("shape" in found) return { part, point: "center" in found.shape ? found.shape.center : found.shape.min };
  if ("offsetA" in found) return handleOf(world, { kind: "body", id: found.a }, near);
  if ("a" in found) return { part, point: distance(found.a, near) < distance(found.b, near) ? found.a : found.b };
  return { part, point: discOf(world, found).position };
}

/** A bob is lifted along the arc of its string or rod, to a round angle. */
function planArc(bench: Bench, { tethers }: Load, bob: Disc, wanted: Vec): Plan<Omit<Shift, "from">> | undefined {
  const own = tethers.filter(({ body }) => body === bob.id);
  const anchor = own.length === 1 && !bob.fixed && discFor(bench.world, own[0].anchor);
  if (!anchor) return undefined;
  const [{ first, offset, length: reach }] = own;
  const arm = sub(wanted, add(anchor.position, offset));
  if (!isRod(first) && length(arm) < (1 - arcPull) * reach) return undefined;
  const direction = turned(down, snapAngle(bench, degreesBetween(down, arm)));
  return (locate) => {
    const pivot = add(locate(anchor), offset);
    return { pivot, to: add(pivot, scale(direction, reach)) };
  };
}

/** How far the load goes for one of its bodies to touch what it has come close to. */
function planTouch(bench: Bench, load: Load, by: Vec): Plan<Vec> | undefined {
  const bodies = load.parts.filter(({ kind }) => kind === "body");
  if (bodies.length > maxTouchingBodies) return undefined;
  const discs = bodies.flatMap(({ id }) => discFor(bench.world, id) ?? []);
  for (const disc of discs.sort((a, b) => b.radius - a.radius)) {
    const touching = snapToTouch(bench, { ...disc, position: add(disc.position, by) }, load.lifted);
    if (touching) return (locate) => sub(touching(locate), locate(disc));
  }
  return undefined;
}

/** Shortens a move until it stretches no string, and changes no rod's length, by more than snapshots are rounded. */
function withinTethers(world: World, tethers: readonly Tether[], wanted: Vec): Vec {
  const limits = tethers.flatMap(({ first, body, anchor, offset, length: radius }) => {
    const [from, to] = [positionOf(world, body), positionOf(world, anchor)];
    return from && to ? { center: sub(add(to, offset), from), radius, isRigid: isRod(first) } : [];
  });
  const strain = (by: Vec, { center, radius, isRigid }: (typeof limits)[number]): number =>
    isRigid ? Math.abs(distance(by, center) - radius) : distance(by, center) - radius;
  const stretched = (by: Vec): typeof limits => limits.filter((limit) => strain(by, limit) > 4 * world.accuracy);
  let by = wanted;
  for (let round = 0; round < tetherRounds && stretched(by).length > 0; round++) {
    for (const limit of stretched(by)) {
      const { center, radius } = limit;
      if (strain(by, limit) > 0 && distance(by, center) > 0) by = add(center, scale(unit(sub(by, center)), radius));
    }
  }
  // Ties that pull against each other leave little room, which the rounds above may miss.
  for (let round = 0; round < tetherRounds && stretched(by).length > 0; round++) by = scale(by, 0.5);
  return by;
}

/** Takes the handle to about `wanted`, with all the snapping that is on. */
export function planShift(bench: Bench, load: Load, handle: Handle, wanted: Vec): Plan<Shift> {
  const { world } = bench;
  const disc = handle.part.kind === "body" ? discFor(world, handle.part.id) : undefined;
  const arc = disc && planArc(bench, load, disc, wanted);
  const touching = !arc && planTouch(bench, load, sub(wanted, disc?.position ?? handle.point));
  const wallEnd = handle.part.kind === "wall" ? wallEndNear(bench, wanted, load.lifted?.walls)?.point : undefined;
  const onGrid = snapPoint(bench, wanted);
  return (locate) => {
    const from = disc ? locate(disc) : handle.point;
    const free = arc?.(locate) ?? { to: wallEnd ?? (touching ? add(from, touching(locate)) : onGrid(from)) };
    const by = sub(free.to, from);
    const allowed = withinTethers(world, load.tethers, by);
    return allowed === by ? { from, ...free } : { from, to: add(from, allowed) };
  };
}

/** The line in which a rope would hang after the move, from its body on. */
function lineOf(world: World, { body, anchor, offset, length: total }: Tether, by: Vec): Vec[] {
  const [from, to] = [positionOf(world, body), positionOf(world, anchor)];
  if (!from || !to) return [];
  const [a, b] = [add(from, by), add(to, offset)];
  return total > 1.002 * distance(a, b) ? catenary(a, b, total, world.structure.gravity) : [a, b];
}

/** Where a rope's beads go, so that it follows the body that it is tied to. */
function beadPlaces(world: World, tether: Tether, by: Vec): [id: number, position: Vec][] {
  const line = tether.beads.length > 0 ? lineOf(world, tether, by) : [];
  const marks = [0];
  for (let i = 1; i < line.length; i++) marks.push(marks[i - 1] + distance(line[i - 1], line[i]));
  return (line.length > 0 ? tether.beads : []).map(({ id, along }) => {
    const mark = (along / tether.length) * marks[marks.length - 1];
    const i = marks.findIndex((passed) => passed > mark);
    return [id, between(line[i - 1], line[i], (mark - marks[i - 1]) / (marks[i] - marks[i - 1]))];
  });
}

function shifted(world: World, { parts }: Load, by: Vec): World {
  const motions = world.motions.slice();
  for (const { kind, id } of parts) {
    const index = kind === "body" ? world.structure.indexOf(id) : -1;
    if (index >= 0) motions.set(pair(add(positionAt(world, index), by)), 4 * index);
  }
  return { ...world, motions };
}

function paintShift(pen: Pen, world: World, load: Load, { from, to }: Shift): void {
  const by = sub(to, from);
  paintHalos(pen, world, load.parts, pen.palette.accent, by);
  const ropes = load.tethers.filter(({ beads }) => beads.length > 0);
  const ties = (load.pulled ?? []).filter((tie) => !ropes.some(({ first }) => first === tie));
  const after = shifted(world, load, by);
  pen.lines([...ropes.map((rope) => lineOf(world, rope, by)), ...ties.map((tie) => lineOfTie(tie, after, pen.camera))]);
  pen.faded(0.6, () => pen.stroke(pen.palette.accent, 1.5));
}

async function sendShift({ editor }: Bench, world: World, load: Load, shift: Shift): Promise<readonly PartId[]> {
  const { parts, tethers } = load;
  const by = sub(shift.to, shift.from);
  const places = tethers.flatMap((tether) => beadPlaces(world, tether, by));
  // One body is placed rather than moved, so that it lands where it was dropped even if it is flying.
  const isLone = parts.length === 1 && parts[0].kind === "body";
  if (isLone) places.unshift([parts[0].id, shift.to]);
  return (await editor.move(isLone ? [] : parts, by, places)) ? parts : [];
}

/** Drags the parts by the one that was pressed. They move when they are let go, unless they are back at the start. */
export function dragging(bench: Bench, parts: readonly PartId[], pressed: PartId, start: Vec): Stroke {
  const handle = handleOf(bench.world, pressed, start);
  let load: Load | undefined;
  const planTo = (point: Vec): Plan<Shift> | undefined =>
    handle && load && distance(point, start) > toMetres(bench, 3)
      ? planShift(bench, load, handle, add(handle.point, sub(point, start)))
      : undefined;
  return {
    move: () => (load ??= loadOf(bench.world, parts)),
    finish(point) {
      const [plan, carried, { world, workshop }] = [planTo(point), load, bench];
      if (!plan || !carried || carried.parts.length === 0) return;
      void workshop.submit({
        plan,
        isRelative: true,
        paint: (pen, shift) => paintShift(pen, world, carried, shift),
        send: (shift) => sendShift(bench, world, carried, shift),
      });
    },
    paint(pen, point) {
      const plan = planTo(point);
      if (!plan || !load) return;
      const shift = bench.workshop.survey.estimate(plan);
      paintShift(pen, bench.world, load, shift);
      if (shift.pivot) paintLengthAndAngle(pen, shift.pivot, shift.to, down);
      else paintFigure(pen, `x ${inMetres(shift.to.x)} · y ${inMetres(shift.to.y)}`, point);
    },
  };
}

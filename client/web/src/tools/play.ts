import { byId } from "tautline/commands";
import type { PartId } from "tautline/structure";
import { add, distance, length, scale, sub, zero, type Vec } from "tautline/vec";
import { positionOf } from "tautline/world";
import type { Pen } from "../view/pen";
import { pickBody } from "../view/picking";
import type { Bench, Tool } from "./tool";

const minArrowsPerSecond = 4;
const maxSlip = 1.25; // Times the reach, which makes 10 px for a mouse and 25 for a finger.
const grabInterval = 6; // ms. A pointer reports about once a frame, so hardly any of its moves has to wait.
const maxGrabsInFlight = 64;

const freeBodyAt = ({ world, reach }: Bench, point: Vec): PartId | undefined => pickBody(world, point, reach, true);

/** A pointer that is this near to where it was pressed has only slipped, or has come back. */
const isNearStart = ({ reach }: Bench, start: Vec, point: Vec): boolean => distance(start, point) <= maxSlip * reach;

type View = Pick<Bench, "room" | "camera" | "world">;

/** An arrow of half the view's height throws a body a whole view high, and no less than four arrows a second. */
function aim(
  { world, camera, room }: View,
  bodyId: number,
  wanted: Vec,
): { from: Vec; arrow: Vec; impulse: Vec; speed: number } | undefined {
  const from = positionOf(world, bodyId);
  const mass = world.structure.body(bodyId)?.mass;
  if (!from || !mass || length(wanted) === 0) return undefined;
  const height = Math.min(camera.size.x, camera.size.y) / camera.pixelsPerMetre;
  const rate = Math.max(minArrowsPerSecond, Math.sqrt(2 * length(world.structure.gravity) * height) / (height / 2));
  const arrow = scale(wanted, Math.min(1, (0.999 * room.maxImpulse) / (length(wanted) * rate * mass)));
  return { from, arrow, impulse: scale(arrow, rate * mass), speed: length(arrow) * rate };
}

/** Pushes a body along `arrow` (m, in the world), within the host's cap. False if there was nothing to send. */
export function flickBy(view: View, bodyId: number, arrow: Vec): boolean {
  const shot = aim(view, bodyId, arrow);
  if (shot) view.room.act({ case: "push", value: { body: byId(bodyId), impulse: shot.impulse } });
  return shot !== undefined;
}

/** Shows what `flickBy` would do, from where the body now is. */
export function paintFlick(pen: Pen, view: View, bodyId: number, arrow: Vec): void {
  const shot = aim(view, bodyId, arrow);
  if (!shot) return;
  const tip = pen.camera.toScreen(add(shot.from, shot.arrow));
  pen.context.beginPath();
  pen.traceArrow(pen.camera.toScreen(shot.from), tip);
  pen.stroke(pen.palette.ink, 3);
  const speed = `${Number(shot.speed.toPrecision(2))} m/s`;
  pen.tag(speed, add(tip, { x: 16, y: -22 }), pen.palette.ink, pen.palette.ground);
}

export const flick: Tool = {
  name: "Flick",
  icon: "flick",
  key: "f",
  hint: "Drag from a ball to aim, and let go to flick it.",
  needs: "play",
  target: freeBodyAt,
  begin(bench, start) {
    const body = freeBodyAt(bench, start);
    if (!body) return undefined;
    bench.select([body]);
    const arrowTo = (point: Vec): Vec => (isNearStart(bench, start, point) ? zero : sub(point, start));
    let hasAimed = false;
    return {
      move: (point) => (hasAimed ||= !isNearStart(bench, start, point)),
      finish: (point) => flickBy(bench, body.id, arrowTo(point)),
      paint(pen, point) {
        if (!hasAimed) return;
        const { camera, palette } = pen;
        const [home, radius] = [camera.toScreen(start), maxSlip * bench.reach * camera.pixelsPerMetre];
        pen.faded(0.6, () => pen.circle(home, radius).stroke(palette.quiet, 1));
        if (isNearStart(bench, start, point))
          pen.tag("No flick", add(home, { x: radius + 10, y: -radius - 10 }), palette.quiet, palette.ground);
        paintFlick(pen, bench, body.id, arrowTo(point));
      },
    };
  },
};

export const grab: Tool = {
  name: "Grab",
  icon: "grab",
  key: "g",
  hint: "Drag a ball around, and let go while moving to throw it.",
  needs: "play",
  target: freeBodyAt,
  begin(bench, start) {
    const body = freeBodyAt(bench, start);
    if (!body) return undefined;
    bench.select([body]);
    const { room } = bench;
    let isHolding = false; // Not before a real drag, since a hand that holds still stops the body dead.
    let unsent: Vec | undefined;
    let inFlight = 0;
    let refused = false;
    let sentAt = -Infinity;
    const pull = (): void => {
      if (!unsent || refused || inFlight === maxGrabsInFlight || performance.now() - sentAt < grabInterval) return;
      sentAt = performance.now();
      inFlight++;
      void room.attempt({ case: "grab", value: { body: byId(body.id), target: unsent } }).then((answer) => {
        inFlight--;
        refused ||= !answer;
      });
      unsent = undefined;
    };
    const timer = setInterval(pull, grabInterval);
    return {
      move(point) {
        if (!isHolding && isNearStart(bench, start, point)) return;
        unsent = point;
        pull();
        isHolding = true;
      },
      finish: () => isHolding,
      end() {
        clearInterval(timer);
        if (isHolding && room.link.state === "live") room.act({ case: "letGo", value: {} });
      },
      paint(pen, point) {
        const held = positionOf(bench.world, body.id);
        if (!held || !isHolding || refused) return;
        pen.path([pen.camera.toScreen(held), pen.camera.toScreen(point)]).stroke(pen.palette.accent, 2);
        pen.circle(pen.camera.toScreen(point), 4).fill(pen.palette.accent);
      },
    };
  },
};

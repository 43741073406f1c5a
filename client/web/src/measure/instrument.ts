import { distance, type Vec } from "tautline/vec";
import { positionOf, type World } from "tautline/world";
import type { Bench, Overlay } from "../tools/tool";
import type { Camera } from "../view/camera";
import type { Pen } from "../view/pen";
import { pickBody } from "../view/picking";

const gripRadius = 8; // px

/** Something that is laid on the world to measure it. It belongs to this page alone. */
export interface Instrument extends Pick<Overlay, "begin"> {
  paint(pen: Pen, world: World): void;

  /** What it showed when it was last painted. */
  readonly reading: string;

  /** Lays it in view: from the pivot to the body if it is given those, and else in the middle. */
  place(camera: Camera, world: World, pendulum?: [pivot: Spot, body: Spot]): void;
}

/** A point of the world, which goes with a body if it was put on one. */
export class Spot {
  constructor(
    private point: Vec,
    readonly bodyId?: number,
  ) {}

  /** On the centre of a body or the end of a wall, if one is in reach. */
  static near({ world, reach }: Bench, point: Vec): Spot {
    const body = pickBody(world, point, reach);
    if (body) return new Spot(point, body.id);
    const corners = world.structure.walls.flatMap(({ a, b }) => [a, b]);
    return new Spot(corners.find((corner) => distance(corner, point) <= reach) ?? point);
  }

  /** It stays where its body was last seen. */
  in(world: World): Vec {
    if (this.bodyId !== undefined) this.point = positionOf(world, this.bodyId) ?? this.point;
    return this.point;
  }
}

/** `grip` is on the screen, and `point` in the world. */
export const isOnGrip = ({ camera, reach }: Bench, point: Vec, grip: Vec): boolean =>
  distance(camera.toScreen(point), grip) <= gripRadius + 0.6 * reach * camera.pixelsPerMetre;

/** A ball that shows through an instrument can still be played with. */
export const isOnBall = ({ world }: Bench, point: Vec): boolean => pickBody(world, point, 0, true) !== undefined;

/** A filled grip holds on to a body. */
export function paintGrip(pen: Pen, at: Vec, spot?: Spot): void {
  pen.circle(at, gripRadius).fill(spot?.bodyId === undefined ? pen.palette.ground : pen.palette.accent);
  pen.stroke(pen.palette.accent, 2);
}

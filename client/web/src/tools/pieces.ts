import type { Body, Cord, PartId, Wall, Zone } from "../net/structure";
import { positionAt, velocityAt, type World } from "../net/world";
import { pair } from "../vec";
import { css } from "../view/palette";

// Parts in the form of a scene file, which is how they are added and changed.

export type Fields = Record<string, unknown>;
export type Piece = Partial<Record<"bodies" | "strings" | "ropes" | "walls" | "zones", Fields[]>>;

/** How a piece names a body that is in the world. */
export const reference = (bodyId: number): string => `#${bodyId}`;

function labelOf({ name, color }: Body | Cord | Wall | Zone): Fields {
  return { name: name || undefined, color: color === undefined ? undefined : css(color) };
}

/** All that is needed to make the part again, except a string's ends. Undefined if it is not there. */
export function fieldsOf({ kind, id }: PartId, world: World): Fields | undefined {
  const { structure } = world;
  if (kind === "body") {
    const body = structure.body(id);
    if (!body) return undefined;
    const { radius, mass, fixed, restitution, friction, drag, deceleration } = body;
    const index = structure.indexOf(id);
    const motion = { position: pair(positionAt(world, index)), velocity: pair(velocityAt(world, index)) };
    return {
      ...labelOf(body),
      ...motion,
      radius,
      mass,
      fixed,
      restitution,
      friction,
      drag,
      deceleration,
      force: pair(body.force),
    };
  }
  if (kind === "string") {
    const cord = structure.string(id);
    return (
      cord && {
        ...labelOf(cord),
        length: cord.length,
        restitution: cord.restitution,
        offset_a: pair(cord.offsetA),
        offset_b: pair(cord.offsetB),
      }
    );
  }
  if (kind === "wall") {
    const wall = structure.wall(id);
    return (
      wall && {
        ...labelOf(wall),
        a: pair(wall.a),
        b: pair(wall.b),
        restitution: wall.restitution,
        friction: wall.friction,
      }
    );
  }
  const zone = structure.zone(id);
  if (!zone) return undefined;
  const { shape } = zone;
  return {
    ...labelOf(zone),
    ...("center" in shape
      ? { center: pair(shape.center), radius: shape.radius }
      : { min: pair(shape.min), max: pair(shape.max) }),
  };
}

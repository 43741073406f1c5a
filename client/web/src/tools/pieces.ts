import { keys } from "../net/generated";
import type { PartId } from "../net/structure";
import { positionAt, velocityAt, type World } from "../net/world";
import { pair, type Vec } from "../vec";
import { css } from "../view/palette";

// Parts in the form of a scene file, which is how they are added and changed.

export type Fields = Record<string, unknown>;
export type Piece = Partial<Record<"bodies" | "strings" | "ropes" | "walls" | "zones", Fields[]>>;

/** How a piece names a body that is in the world. */
export const reference = (bodyId: number): string => `#${bodyId}`;

/** All that is needed to make the part again, except a string's ends. Undefined if it is not there. */
export function fieldsOf(id: PartId, world: World): Fields | undefined {
  const part = world.structure.find(id);
  if (!part) return undefined;
  const values: Fields = { ...part, ...("shape" in part && part.shape) };
  if (id.kind === "body") {
    const index = world.structure.indexOf(id.id);
    Object.assign(values, { position: positionAt(world, index), velocity: velocityAt(world, index) });
  }
  const fields: Fields = {
    name: part.name || undefined,
    color: part.color === undefined ? undefined : css(part.color),
  };
  for (const { key, property } of keys[id.kind]) {
    const value = values[property];
    if (value !== undefined) fields[key] = typeof value === "object" ? pair(value as Vec) : value;
  }
  return fields;
}

import { checkKeys, idOf, jsonOf, partOf, refOf, vectorOf } from "./arguments.js";
import type { BodyRef, Json, PartRef, Point } from "./arguments.js";
import type { Action } from "./commands.js";
import { zero } from "./vec.js";

const shiftable = ["bodies", "walls", "zones"] as const;

/** Parts or their ids. Strings, rods and springs follow their bodies. */
export type Selection = Partial<Record<(typeof shiftable)[number], readonly Exclude<BodyRef, string>[]>>;

function shiftOf(parts: Selection, by: Point) {
  checkKeys(parts, shiftable, "list of a selection");
  const [bodies, walls, zones] = shiftable.map((list) => parts[list]?.map(idOf));
  return { bodies, walls, zones, by: vectorOf(by) };
}

/** The pushes and edits, which a client sends at once and a batch collects. Units are SI. */
export abstract class Edits<Result> {
  protected abstract edit(action: Action): Result;

  /** `impulse` is in N s. */
  push(body: BodyRef, impulse: Point): Result {
    return this.edit({ case: "push", value: { body: refOf(body), impulse: vectorOf(impulse) } });
  }

  place(body: BodyRef, position: Point, velocity: Point = zero): Result {
    const motion = { position: vectorOf(position), velocity: vectorOf(velocity) };
    return this.edit({ case: "place", value: { body: refOf(body), ...motion } });
  }

  /** The force lasts. */
  setForce(body: BodyRef, force: Point): Result {
    return this.edit({ case: "setForce", value: { body: refOf(body), force: vectorOf(force) } });
  }

  /** Adds all of a piece of a scene, such as `{bodies: [...], strings: [...]}`, or none of it. */
  add(piece: Json): Result {
    return this.edit({ case: "add", value: { piece: jsonOf(piece) } });
  }

  /** The same, but the server makes free names of the piece's: "ball" becomes "ball 7". */
  addNumbered(piece: Json): Result {
    return this.edit({ case: "add", value: { piece: jsonOf(piece), numbered: true } });
  }

  /** The bodies stop. */
  move(parts: Selection, by: Point): Result {
    return this.edit({ case: "move", value: shiftOf(parts, by) });
  }

  copy(parts: Selection, by: Point): Result {
    return this.edit({ case: "copy", value: shiftOf(parts, by) });
  }

  /** `fields` are some of the keys that the part has in a scene file. */
  set(part: PartRef, fields: Json): Result {
    return this.edit({ case: "set", value: { part: partOf(part), fields: jsonOf(fields) } });
  }

  remove(part: PartRef): Result {
    return this.edit({ case: "remove", value: partOf(part) });
  }

  /** Takes a string's name or id, or the string itself. */
  cut(string: BodyRef): Result {
    const part = typeof string === "string" ? string : ({ kind: "string", id: idOf(string) } as const);
    return this.edit({ case: "cut", value: partOf(part) });
  }

  setGravity(gravity: Point): Result {
    return this.edit({ case: "setGravity", value: vectorOf(gravity) });
  }

  setTitle(title: string): Result {
    return this.edit({ case: "setSettings", value: { title } });
  }
}

/** Edits that apply in order between two ticks, all or none: `new Batch().push("bob", [1, 0]).cut("cord")`. */
export class Batch extends Edits<Batch> {
  readonly edits: { action: Action }[] = [];

  protected edit(action: Action): this {
    this.edits.push({ action });
    return this;
  }
}

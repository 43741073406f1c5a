import type * as wire from "../generated/tautline/v1/world_pb.js";
import { firstFrom } from "./lists.js";
import { zero, type Vec } from "./vec.js";
import { ProtocolError } from "./protocol.js";

export interface Drive {
  readonly frequency: number;
  readonly sine: Vec;
  readonly cosine: Vec;

  /** Where the body is at the phase 0. */
  readonly origin: Vec;
}

export interface Reel {
  readonly to: number;
  readonly speed: number;
}

type Ends = { a: number; b: number; offsetA: Vec; offsetB: Vec };

// The protocol's parts, with ids as plain numbers and no vector left out.
type Plain<Message, Changed> = Omit<Message, "$typeName" | "$unknown" | "id" | keyof Changed> &
  Changed & { id: number };
export type Body = Plain<wire.Body, { force: Vec; placements: number; drive?: Drive }>;
export type Cord = Plain<Omit<wire.String, "over">, Ends & { reel?: Reel }>;
export type Rod = Plain<wire.Rod, Ends>;
export type Spring = Plain<wire.Spring, Ends>;
export type Wall = Plain<wire.Wall, { a: Vec; b: Vec; through?: Vec }>;
export type Zone = Plain<wire.Zone, { shape: { center: Vec; radius: number } | { min: Vec; max: Vec } }>;
export type Label = Plain<wire.Label, { position?: Vec }>;

/** A body or a wall, as far as it decides what that passes through. */
export interface Grouped {
  readonly group: number;
  readonly passes: readonly number[];
}

/** Whether their groups let them collide. */
export const groupsMeet = (a: Grouped, b: Grouped): boolean =>
  !a.passes.includes(b.group) && !b.passes.includes(a.group);

/** What is tied between two bodies. */
export type Tie = Cord | Rod | Spring;
export const isCord = (tie: Tie): tie is Cord => "wraps" in tie;
export const isSpring = (tie: Tie): tie is Spring => "stiffness" in tie;
export const isRod = (tie: Tie): boolean => !isCord(tie) && !isSpring(tie);

export type Part = Body | Tie | Wall | Zone;

/** Of each kind of part, in a structure and in a scene file. */
export const listNames = {
  body: "bodies",
  string: "strings",
  rod: "rods",
  spring: "springs",
  wall: "walls",
  zone: "zones",
} as const;

export type PartKind = keyof typeof listNames;
export const partKinds = Object.keys(listNames) as PartKind[];

export const tieKinds = ["string", "rod", "spring"] as const;
export type TieKind = (typeof tieKinds)[number];
export const isTieKind = (kind: string): kind is TieKind => tieKinds.includes(kind as TieKind);

export interface PartId {
  readonly kind: PartKind;
  readonly id: number;
}

function shapeOf({ shape }: wire.Zone): Zone["shape"] {
  if (shape.case === "box") return { min: shape.value.min ?? zero, max: shape.value.max ?? zero };
  return { center: shape.value?.center ?? zero, radius: shape.value?.radius ?? 0 };
}

const driveOf = ({
  frequency,
  sine = zero,
  cosine = zero,
  origin = zero,
}: Partial<Drive> & { frequency: number }): Drive => ({
  frequency,
  sine,
  cosine,
  origin,
});

const bodyOf = (body: wire.Body): Body => ({
  ...body,
  id: Number(body.id),
  force: body.force ?? zero,
  placements: Number(body.placements),
  drive: body.drive && driveOf(body.drive),
});

const tieOf = <Message extends wire.String | wire.Rod | wire.Spring>(tie: Message) => ({
  ...tie,
  id: Number(tie.id),
  a: Number(tie.a),
  b: Number(tie.b),
  offsetA: tie.offsetA ?? zero,
  offsetB: tie.offsetB ?? zero,
});

const wallOf = (wall: wire.Wall): Wall => ({ ...wall, id: Number(wall.id), a: wall.a ?? zero, b: wall.b ?? zero });
const zoneOf = (zone: wire.Zone): Zone => ({ ...zone, id: Number(zone.id), shape: shapeOf(zone) });
const labelOf = (label: wire.Label): Label => ({ ...label, id: Number(label.id) });

/** A binary search, since `parts` is in the order of its ids. */
function withId<Each extends Part>(parts: readonly Each[], id: number): Each | undefined {
  const part = parts[firstFrom(parts, (each) => each.id, id)];
  return part?.id === id ? part : undefined;
}

/** What a world is made of, apart from its motion. It never changes; each list is in the order of its ids. */
export class Structure {
  readonly version: number;
  readonly title: string;
  readonly gravity: Vec;
  readonly tickRate: number;
  readonly bodies: readonly Body[];
  readonly strings: readonly Cord[];
  readonly rods: readonly Rod[];
  readonly springs: readonly Spring[];
  readonly walls: readonly Wall[];
  readonly zones: readonly Zone[];
  readonly labels: readonly Label[];

  /** The strings, then the rods, then the springs. */
  readonly ties: readonly Tie[];

  /** By a body's index: 1 if it has a tie. */
  readonly tied: Uint8Array;
  private readonly indices: Map<number, number>;

  /** Applies all the pieces of one change. */
  constructor(pieces: readonly wire.StructurePart[], old?: Structure) {
    const last = pieces[pieces.length - 1];
    if (Number(last.fromVersion) !== (old?.version ?? 0)) throw new ProtocolError("a change is to another structure");
    this.version = Number(last.version);
    this.title = last.settings?.title ?? "";
    this.gravity = last.settings?.gravity ?? zero;
    this.tickRate = last.settings?.tickRate ?? 1;

    const changed = <Each extends Part | Label>(
      before: readonly Each[] = [],
      changeIn: (piece: wire.StructurePart) => [written: Each[], removed: bigint[]],
    ): readonly Each[] => {
      const changes = pieces.map(changeIn);
      if (changes.every((change) => change.every(({ length }) => length === 0))) return before;
      const parts = new Map([...before, ...changes.flatMap(([written]) => written)].map((part) => [part.id, part]));
      for (const id of changes.flatMap(([, removed]) => removed)) parts.delete(Number(id));
      return [...parts.values()].sort((a, b) => a.id - b.id);
    };
    this.bodies = changed(old?.bodies, (piece) => [piece.bodies.map(bodyOf), piece.removedBodies]);
    this.strings = changed<Cord>(old?.strings, (piece) => [piece.strings.map(tieOf), piece.removedStrings]);
    this.rods = changed<Rod>(old?.rods, (piece) => [piece.rods.map(tieOf), piece.removedRods]);
    this.springs = changed<Spring>(old?.springs, (piece) => [piece.springs.map(tieOf), piece.removedSprings]);
    this.walls = changed(old?.walls, (piece) => [piece.walls.map(wallOf), piece.removedWalls]);
    this.zones = changed(old?.zones, (piece) => [piece.zones.map(zoneOf), piece.removedZones]);
    this.labels = changed(old?.labels, (piece) => [piece.labels.map(labelOf), piece.removedLabels]);
    this.ties = [...this.strings, ...this.rods, ...this.springs];

    this.indices = new Map(this.bodies.map((body, index) => [body.id, index]));
    this.tied = new Uint8Array(this.bodies.length);
    for (const { a, b } of this.ties) {
      if (!this.indices.has(a) || !this.indices.has(b)) throw new ProtocolError("a part is tied to no body");
      this.tied[this.indexOf(a)] = this.tied[this.indexOf(b)] = 1;
    }
  }

  /** -1 if there is no such body. */
  indexOf(bodyId: number): number {
    return this.indices.get(bodyId) ?? -1;
  }

  body(id: number): Body | undefined {
    return this.bodies[this.indexOf(id)];
  }

  string(id: number): Cord | undefined {
    return withId(this.strings, id);
  }

  rod(id: number): Rod | undefined {
    return withId(this.rods, id);
  }

  spring(id: number): Spring | undefined {
    return withId(this.springs, id);
  }

  wall(id: number): Wall | undefined {
    return withId(this.walls, id);
  }

  zone(id: number): Zone | undefined {
    return withId(this.zones, id);
  }

  find({ kind, id }: PartId): Part | undefined {
    return this[kind](id);
  }

  tie({ kind, id }: PartId): Tie | undefined {
    return isTieKind(kind) ? this[kind](id) : undefined;
  }
}

/** Works something out once for each structure, since a structure never changes. */
export function perStructure<Value>(work: (structure: Structure) => Value): (structure: Structure) => Value {
  const known = new WeakMap<Structure, Value>();
  return (structure) => {
    const value = known.get(structure) ?? work(structure);
    known.set(structure, value);
    return value;
  };
}

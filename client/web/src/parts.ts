import {
  listNames,
  partKinds,
  type Part,
  type PartId,
  type PartKind,
  type Structure,
  type Tie,
} from "tautline/structure";
import { bodiesOf, type World } from "tautline/world";

// Lists of parts, which may be thousands long.

export type Parts = Pick<Structure, (typeof listNames)[PartKind]>;

export const keyOf = ({ kind, id }: PartId): string => `${kind} ${id}`;

export const includes = (parts: readonly PartId[], { kind, id }: PartId): boolean =>
  parts.some((part) => part.kind === kind && part.id === id);

export const distinct = (parts: readonly PartId[]): PartId[] => [
  ...new Map(parts.map((part) => [keyOf(part), part])).values(),
];

export const idsOf = (parts: Partial<Parts>): PartId[] =>
  partKinds.flatMap((kind) => (parts[listNames[kind]] ?? []).map(({ id }) => ({ kind, id })));

export const tiesIn = ({ strings, rods, springs }: Parts): Tie[] => [...strings, ...rods, ...springs];

/** The strings, rods and springs that meet the condition. */
export const tiesWhere = (parts: Parts, holds: (tie: Tie) => boolean): Partial<Parts> => ({
  strings: parts.strings.filter(holds),
  rods: parts.rods.filter(holds),
  springs: parts.springs.filter(holds),
});

/** Those of the parts that are there. It passes over each of the structure's lists once at most. */
export function gather(structure: Structure, parts: readonly PartId[]): Parts {
  const idsFor = (wanted: PartKind): Set<number> =>
    new Set(parts.filter(({ kind }) => kind === wanted).map(({ id }) => id));
  const among = <Each extends Part>(list: readonly Each[], wanted: Set<number>): Each[] =>
    wanted.size === 0 ? [] : list.filter(({ id }) => wanted.has(id));
  return {
    bodies: [...idsFor("body")].flatMap((id) => structure.body(id) ?? []),
    strings: among(structure.strings, idsFor("string")),
    rods: among(structure.rods, idsFor("rod")),
    springs: among(structure.springs, idsFor("spring")),
    walls: among(structure.walls, idsFor("wall")),
    zones: among(structure.zones, idsFor("zone")),
  };
}

/** A tie cannot be moved or copied without the bodies that it ties and runs round. */
export function withEnds(world: World, parts: readonly PartId[]): PartId[] {
  const ends = tiesIn(gather(world.structure, parts)).flatMap((tie) => bodiesOf(world, tie));
  return idsOf(gather(world.structure, [...parts, ...ends.map((id): PartId => ({ kind: "body", id }))]));
}

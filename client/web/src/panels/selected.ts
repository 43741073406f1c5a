import { listNames, partKinds, type Part, type PartId, type PartKind, type Structure } from "tautline/structure";
import { gather, keyOf, type Parts } from "../parts";
import { countOf } from "../text";
import { partsOfRope, ropeOf, type Rope } from "../ropes";

// A selection, sorted into what can be edited together.

export interface Group {
  readonly kind: PartKind;
  readonly parts: readonly Part[];
}

/** The ropes that are selected whole, and their parts. */
export interface RopeGroup {
  readonly ropes: readonly Rope[];
  readonly beads: Group;
  readonly links: Group;
}

export interface Groups {
  /** One for each kind of which there is any, outside the ropes. */
  readonly plain: readonly Group[];
  readonly ropes?: RopeGroup;
}

export const byKind = (all: Parts): Group[] => partKinds.map((kind) => ({ kind, parts: all[listNames[kind]] }));

export const idsIn = ({ kind, parts }: Group): PartId[] => parts.map(({ id }) => ({ kind, id }));

export const allGroups = ({ plain, ropes }: Groups): Group[] => [
  ...plain,
  ...(ropes ? [ropes.beads, ropes.links] : []),
];

export const counted = (count: number, kind: PartKind | "rope"): string =>
  countOf(count, kind, kind === "body" ? "bodies" : undefined);

export const nameOf = (kind: PartKind, { name, id }: Part): string => name || `${kind} ${id}`;

export function groupsOf(selection: readonly PartId[], structure: Structure): Groups {
  const chosen = new Set(selection.map(keyOf));
  const touched = new Set(selection.flatMap((part) => (part.kind === "string" && ropeOf(structure, part)) || []));
  const ropes = [...touched].filter((rope) => partsOfRope(rope).every((part) => chosen.has(keyOf(part))));
  const roped = ropes.flatMap(partsOfRope);
  for (const part of roped) chosen.delete(keyOf(part));
  const loose = selection.filter((part) => chosen.has(keyOf(part)));
  const [beads, links] = byKind(gather(structure, roped));
  return {
    plain: byKind(gather(structure, loose)).filter(({ parts }) => parts.length > 0),
    ropes: ropes.length > 0 ? { ropes, beads, links } : undefined,
  };
}

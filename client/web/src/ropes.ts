import { fileUnder } from "tautline/lists";
import { perStructure, type Body, type Cord, type PartId, type Structure } from "tautline/structure";

/** Beads that hang together, so a rope that has been cut is two. Both lists are of ids, in rising order. */
export interface Rope {
  readonly name: string;
  readonly beads: number[];
  readonly links: number[];
}

// A chain without a name is a rope if it looks like one, and not like a triple pendulum.
const minUnnamedBeads = 3;
const maxRadiiPerLink = 8;

const ropeNameOf = ({ name }: Body | Cord): string | undefined => /^(.+)\.(?:bead|link)\d+$/.exec(name)?.[1];

/** A scene that is saved gives such names to the ends of its strings. */
const isUnnamed = ({ name }: Body): boolean => /^(body\d+(-\d+)?)?$/.test(name);

function stringsByBody({ strings }: Structure): Map<number, Cord[]> {
  const tied = new Map<number, Cord[]>();
  for (const cord of strings) {
    for (const end of [cord.a, cord.b]) fileUnder(tied, end, cord);
  }
  return tied;
}

type RopesById = Record<"body" | "string", Map<number, Rope>>;

function findRopes(structure: Structure): RopesById {
  const tied = stringsByBody(structure);
  const mayBeBead = (body: Body): boolean =>
    ropeNameOf(body) !== undefined || (isUnnamed(body) && !body.fixed && (tied.get(body.id)?.length ?? 3) <= 2);
  const follows = (bead: Body, link: Cord, next: Body): boolean =>
    mayBeBead(next) &&
    ropeNameOf(next) === ropeNameOf(bead) &&
    (ropeNameOf(bead) !== undefined ||
      (next.mass === bead.mass && next.radius === bead.radius && link.length <= maxRadiiPerLink * bead.radius));

  const found: RopesById = { body: new Map(), string: new Map() };
  const seen = new Set<Body>();
  for (const first of structure.bodies) {
    if (seen.has(first) || !mayBeBead(first)) continue;
    const name = ropeNameOf(first);
    const beads = new Set([first]);
    const links = new Set<Cord>();
    // A Set's loop also visits what is added during it.
    for (const bead of beads) {
      seen.add(bead);
      for (const link of tied.get(bead.id) ?? []) {
        if (name !== undefined && ropeNameOf(link) !== name) continue; // Something that hangs from the rope.
        links.add(link);
        const next = structure.body(link.a === bead.id ? link.b : link.a);
        if (next && follows(bead, link, next)) beads.add(next);
      }
    }
    if (name === undefined && beads.size < minUnnamedBeads) continue;
    const ids = (parts: Set<Body | Cord>): number[] => [...parts].map(({ id }) => id).sort((a, b) => a - b);
    const rope = { name: name ?? `rope ${first.id}`, beads: ids(beads), links: ids(links) };
    for (const id of rope.beads) found.body.set(id, rope);
    for (const id of rope.links) found.string.set(id, rope);
  }
  return found;
}

const ropesIn = perStructure(findRopes);

/** The rope of which that is a bead or a link. It is the same object for each of them. */
export function ropeOf(structure: Structure, { kind, id }: PartId): Rope | undefined {
  if (kind !== "body" && kind !== "string") return undefined;
  return ropesIn(structure)[kind].get(id);
}

export const partsOfRope = ({ beads, links }: Rope): PartId[] => [
  ...beads.map((id): PartId => ({ kind: "body", id })),
  ...links.map((id): PartId => ({ kind: "string", id })),
];

/** The parts, with the rest of any rope that one of them belongs to. */
export function withWholeRopes(structure: Structure, parts: readonly PartId[]): PartId[] {
  const ropes = new Set(parts.flatMap((part) => ropeOf(structure, part) ?? []));
  return [...parts.filter((part) => !ropeOf(structure, part)), ...[...ropes].flatMap(partsOfRope)];
}

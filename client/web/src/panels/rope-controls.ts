import { keys } from "tautline/generated";
import type { Body, Cord, Structure } from "tautline/structure";
import { checkRange, tidy } from "../numbers";
import type { Change } from "../tools/editor";
import type { Page } from "../ui/page";
import { common, keyNamed, numberRow, readout, within, type Control } from "./controls";
import type { RopeGroup } from "./selected";
import { greatestTension, keyRow } from "./part-controls";

// A rope has no numbers of its own, so they are summed from its beads and links, and spread over them.

const linkLength = keyNamed(keys.string, "length");
const beadMass = keyNamed(keys.body, "mass");
const beadRadius = keyNamed(keys.body, "radius");

/** As in a scene file. */
const radiusPerSpacing = 1 / 3;

interface Pieces {
  beads: Body[];
  links: Cord[];
}

function piecesOf({ ropes, beads, links }: RopeGroup): Pieces[] {
  const [bodies, cords] = [beads, links].map(({ parts }) => new Map(parts.map((part) => [part.id, part])));
  return ropes.map((rope) => ({
    beads: rope.beads.map((id) => bodies.get(id) as Body),
    links: rope.links.map((id) => cords.get(id) as Cord),
  }));
}

/** Adding thousands of equal shares leaves more noise than one product does. */
const sum = (values: number[]): number => Number(values.reduce((total, value) => total + value, 0).toPrecision(12));

function withMass({ beads }: Pieces, mass: number): Change[] {
  checkRange(mass, { unit: beadMass.unit, min: tidy((beadMass.min ?? 0) * beads.length) });
  return beads.map(({ id }) => [{ kind: "body", id }, { mass: mass / beads.length }]);
}

/** The beads are evenly spaced between the rims of the bodies at its ends, and shrink if they would overlap. */
function withLength({ beads, links }: Pieces, length: number, structure: Structure | undefined): Change[] {
  const own = new Set(beads.map(({ id }) => id));
  const radiusOf = (end: number): number => (own.has(end) ? 0 : (structure?.body(end)?.radius ?? 0));
  const buried = links.map(({ a, b }) => radiusOf(a) + radiusOf(b));
  const leastSpacing = Math.max(linkLength.min ?? 0, (beadRadius.min ?? 0) / radiusPerSpacing);
  checkRange(length, { unit: linkLength.unit, min: tidy(sum(buried) + leastSpacing * links.length) });
  const spacing = (length - sum(buried)) / links.length;
  return [
    ...beads
      .filter(({ radius }) => 2 * radius > spacing)
      .map(({ id }): Change => [{ kind: "body", id }, { radius: spacing * radiusPerSpacing }]),
    ...links.map(({ id }, index): Change => [{ kind: "string", id }, { length: spacing + buried[index] }]),
  ];
}

export function ropeControls(page: Page): Control<RopeGroup>[] {
  const { room, stage } = page;
  const total = (
    key: typeof linkLength,
    shares: (rope: Pieces) => number[],
    spread: (rope: Pieces, value: number, structure: Structure | undefined) => Change[],
  ): Control<RopeGroup> =>
    numberRow<RopeGroup>(
      key,
      room.mayBuild,
      (group) => common(piecesOf(group), (rope) => sum(shares(rope))),
      (group, _, value) =>
        stage.editor.setEach(piecesOf(group).flatMap((rope) => spread(rope, value, room.newest?.structure))),
    );
  const ofEachBead = [
    { ...beadRadius, label: "Bead radius" },
    ...["restitution", "friction", "drag"].map((name) => keyNamed(keys.body, name)),
  ];
  return [
    total(linkLength, ({ links }) => links.map(({ length }) => length), withLength),
    total(beadMass, ({ beads }) => beads.map(({ mass }) => mass), withMass),
    ...ofEachBead.map((key) => within(keyRow(page, key), ({ beads }: RopeGroup) => beads)),
    readout("Beads", "", ({ ropes }) => common(ropes, ({ beads }) => beads.length)),
    readout("Most tension", "N", ({ links }) => greatestTension(room, links)),
  ];
}

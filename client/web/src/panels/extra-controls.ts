import { keys, type Key } from "tautline/generated";
import type { Body, Cord, Part, PartKind, Wall } from "tautline/structure";
import { pair, type Vec } from "tautline/vec";
import { routeOf } from "tautline/world";
import { drivenBy, usualFrequency } from "../drives";
import { usualAmplitude } from "../tools/driving";
import type { Change } from "../tools/editor";
import type { Fields } from "../tools/pieces";
import { usualReel } from "../tools/usual";
import type { Page } from "../ui/page";
import { arcOf, usualBulge } from "tautline/walls";
import { common, keyNamed, numberRow, readout, switchRow, type Axis, type Control } from "./controls";
import { idsIn, type Group } from "./selected";

type Values = Record<string, number | Vec>;

/** What a part may have or lack: a body's drive, a string's winch, and the point that makes a wall an arc. */
interface Extra<Each extends Part = Part> {
  readonly label: string;

  /** In a scene file. */
  readonly key: string;
  readonly rows: readonly Key[];
  suits?(part: Each): boolean;

  /** By the properties of its rows. */
  valuesIn(part: Each): object | undefined;

  /** The keys that give the part a new one, and those that give it these values. */
  usual(page: Page, part: Each): Fields;
  fieldsFor(part: Each, values: Values): Fields;
}

const rowsOf = (all: readonly Key[]): Key[] => all.filter(({ row }) => row > 0);

const drive: Extra<Body> = {
  label: "Driven",
  key: "drive",
  rows: rowsOf(keys.drive),
  suits: ({ fixed }) => fixed,
  valuesIn: (body) => body.drive,
  usual: ({ stage }) => ({
    drive: { frequency: usualFrequency, sine: [usualAmplitude(stage.camera.pixelsPerMetre), 0] },
  }),
  fieldsFor: (body, values) => (body.drive ? drivenBy({ ...body.drive, ...values }) : {}),
};

const reel: Extra<Cord> = {
  label: "Winch",
  key: "reel",
  rows: rowsOf(keys.reel),
  valuesIn: (cord) => cord.reel,
  usual: ({ room: { newest } }, cord) => ({ reel: newest && usualReel(routeOf(newest, cord)) }),
  fieldsFor: (cord, values) => ({ reel: { to: cord.reel?.to, speed: cord.reel?.speed, ...values } }),
};

const arc: Extra<Wall> = {
  label: "Arc",
  key: "through",
  rows: [keyNamed(keys.wall, "through")],
  valuesIn: (wall) => wall.through && wall,
  usual: (_, { a, b }) => ({ through: pair(usualBulge(a, b)) }),
  fieldsFor: (_, { through }) => ({ through: pair(through as Vec) }),
};

const extras: Partial<Record<PartKind, Extra>> = { body: drive, string: reel, wall: arc };

/** Whether the group's parts can have their kind's extra, and whether they all do. */
export function extrasIn({ kind, parts }: Group): { mayHave: boolean; allHave: boolean } {
  const extra = extras[kind];
  const mayHave = !!extra && parts.every((part) => extra.suits?.(part) ?? true);
  return { mayHave, allHave: mayHave && parts.every((part) => extra.valuesIn(part)) };
}

/** A switch that adds it or takes it off, and its rows while all the parts have it. */
export function extraControls(page: Page, first: Group): Control<Group>[] {
  const { room, stage } = page;
  const extra = extras[first.kind];
  const { mayHave, allHave } = extrasIn(first);
  if (!extra || !mayHave || !(allHave || room.mayBuild)) return [];

  const amend = (group: Group, fieldsOf: (part: Part) => Fields | undefined): Promise<void> =>
    stage.editor.amend((structure) =>
      idsIn(group).flatMap((id): Change[] => {
        const part = structure.find(id);
        const fields = part && fieldsOf(part);
        return fields ? [[id, fields]] : [];
      }),
    );
  const valueIn = (part: Part, { property }: Key) => (extra.valuesIn(part) as Values | undefined)?.[property];
  const rowFor = (key: Key): Control<Group> => {
    const read = (part: Part, axis: Axis) => {
      const value = valueIn(part, key) ?? "";
      return typeof value === "object" ? value[axis] : value;
    };
    const written = (part: Part, axis: Axis, value: number): Fields | undefined => {
      const old = valueIn(part, key);
      if (old === undefined) return undefined;
      return extra.fieldsFor(part, { [key.property]: typeof old === "object" ? { ...old, [axis]: value } : value });
    };
    return numberRow<Group>(
      key,
      room.mayBuild,
      ({ parts }, axis) => common(parts, (part) => read(part, axis)),
      (group, axis, value) => amend(group, (part) => written(part, axis, value)),
    );
  };
  const toggle = switchRow<Group>(
    extra.label,
    room.mayBuild,
    ({ parts }) => common(parts, (part) => !!extra.valuesIn(part)),
    (group, on) =>
      amend(group, (part) =>
        on === !!extra.valuesIn(part) ? undefined : on ? extra.usual(page, part) : { [extra.key]: null },
      ),
  );
  if (!allHave) return [toggle];
  const radius = readout<Group>("Radius", "m", ({ parts }) =>
    common(parts as Wall[], (wall) => arcOf(wall)?.radius ?? ""),
  );
  return [toggle, ...extra.rows.map(rowFor), ...(extra === arc ? [radius] : [])];
}

import { byId } from "tautline/commands";
import { keys, maxLengths, type Key } from "tautline/generated";
import { least } from "tautline/lists";
import { Role } from "tautline/protocol";
import { isTieKind, type Body, type Cord, type Part } from "tautline/structure";
import { fullTurn, length, type Vec } from "tautline/vec";
import { motionAt, routeOf, type Motion } from "tautline/world";
import { writeNumber } from "../numbers";
import type { Room } from "../room";
import { countOf, isolated } from "../text";
import { box, element, fill, note, row, whenChanged } from "../ui/dom";
import { choiceField, textField } from "../ui/fields";
import type { Page } from "../ui/page";
import { colorOf, css, fixedColor } from "../view/palette";
import { common, mixed, numberRow, readout, switchRow, type Axis, type Control, type Reading } from "./controls";
import { extraControls, extrasIn } from "./extra-controls";
import { idsIn, nameOf, type Group } from "./selected";

const maxListedWraps = 6;

function traitOf(part: Part, { property }: Key): number | Vec | undefined {
  const traits: object = "shape" in part ? part.shape : part;
  return (traits as Record<string, number | Vec>)[property];
}

/** Snapshots are rounded, so a number from them is marked as rough. They serve until the exact one comes. */
function readMotion(room: Room, { parts }: Group, read: (motion: Motion) => number): Reading {
  const { gauges, newest } = room;
  const isExact = parts.every(({ id }) => gauges.motions.has(id));
  const value = common(parts, ({ id }) => {
    const exact = isExact ? gauges.motions.get(id) : undefined;
    if (exact || !newest) return exact ? read(exact) : NaN;
    return read(motionAt(newest, newest.structure.indexOf(id)));
  });
  return isExact || value === mixed ? value : `≈ ${writeNumber(Number(value.toPrecision(3)))}`;
}

/** The row for one key of all the parts of a group. */
export function keyRow({ room, stage }: Page, key: Key): Control<Group> {
  const isReeled = ({ kind }: Group): boolean => kind === "string" && key.key === "length";
  const read = (group: Group, axis: Axis): Reading => {
    if (key.isMotion) return readMotion(room, group, (motion) => motion[key.property as keyof typeof motion][axis]);
    return common(group.parts, (part) => {
      const reeled = isReeled(group) ? room.newest?.lengths.get(part.id) : undefined;
      const trait = reeled ?? traitOf(part, key);
      return typeof trait === "object" ? trait[axis] : (trait ?? "");
    });
  };
  const write = (group: Group, axis: Axis, value: number): Promise<void> =>
    stage.editor.set(idsIn(group), { [key.key]: !key.isVector ? value : axis === "x" ? [value, null] : [null, value] });
  // A winch changes a length as the world runs.
  return { ...numberRow(key, room.mayBuild, read, write), isLive: key.isMotion || key.key === "length" };
}

/** The colour of all the groups, beside a name that can be changed or a caption that cannot. */
export function labelLine({ room, stage }: Page, caption?: string): Control<readonly Group[]> {
  let latest: readonly Group[] = [];
  const set = (fields: Record<string, string>): Promise<void> => stage.editor.set(latest.flatMap(idsIn), fields);
  const picker = element("input", { type: "color", ariaLabel: "Colour", disabled: !room.mayBuild });
  const color = choiceField(picker, (value) => set({ color: value }));
  const name = textField({ label: "Name", maxLength: maxLengths.name, apply: (text) => set({ name: text }) });
  name.input.readOnly = !room.mayBuild;
  return {
    node: box("line label-line", color.node, caption ? element("b", { className: "grow" }, caption) : name.node),
    show(groups) {
      latest = groups;
      const [{ kind, parts }] = groups;
      color.show(css(kind === "body" ? colorOf(parts[0] as Body) : (parts[0].color ?? fixedColor)));
      name.show(parts[0].name);
      name.input.placeholder = nameOf(kind, parts[0]);
    },
  };
}

/** Only a fixed body can have a drive. */
const fixedSwitch = ({ stage }: Page): Control<Group> =>
  switchRow(
    "Fixed in place",
    true,
    ({ parts }) => common(parts as Body[], (body) => body.fixed),
    (group, fixed) => stage.editor.set(idsIn(group), fixed ? { fixed } : { fixed, drive: null }),
  );

const wrapsSwitch = ({ room, stage }: Page): Control<Group> =>
  switchRow(
    "Wraps round bodies",
    room.mayBuild,
    ({ parts }) => common(parts as Cord[], (cord) => cord.wraps),
    (group, wraps) => stage.editor.set(idsIn(group), { wraps }),
  );

/** The bodies that one string runs round just now. */
function routeRow({ room }: Page): Control<Group> {
  const control = readout<Group>("Runs over", "", ({ parts: [cord] }) => {
    const { newest } = room;
    const now = newest?.structure.string(cord.id);
    if (!newest || !now) return "";
    const { bends } = routeOf(newest, now);
    const names = bends.slice(0, maxListedWraps).map(({ body, radius, angle }) => {
      const name = isolated(nameOf("body", newest.structure.body(body) as Body));
      return radius > 0 && angle >= fullTurn ? `${name} (${countOf(Math.floor(angle / fullTurn), "lap")})` : name;
    });
    const more = bends.length - names.length;
    return [...names, ...(more > 0 ? [`${more} more`] : [])].join(", ") || "nothing";
  });
  control.node.classList.add("wide");
  return control;
}

function ownerRow({ room }: Page, id: number): Control<Group> {
  const select = element("select", { ariaLabel: "Belongs to" });
  const field = choiceField(select, (person) =>
    room.ask({ case: "give", value: { body: byId(id), person: person ? byId(person) : undefined } }),
  );
  const render = whenChanged();
  return {
    node: row("Belongs to", field.node),
    isLive: true,
    show() {
      const owner = room.info.owners.find((claim) => Number(claim.body) === id)?.person;
      const choices = room.people
        .filter((person) => person.role === Role.PLAYER || person.id === owner)
        .map((person) => [String(person.id), person.name]);
      if (owner && !room.person(owner)) choices.push([String(owner), "Someone who left"]);
      render(choices, () =>
        fill(select, ...[["", "Everyone"], ...choices].map(([value, name]) => element("option", { value }, name))),
      );
      field.show(String(owner ?? ""));
    },
  };
}

/** The hardest pull or push. */
export function greatestTension({ gauges }: Room, group: Group): Reading {
  const tensions = idsIn(group).flatMap((part) => gauges.tensionOf(part) ?? []);
  return least(tensions, (tension) => -Math.abs(tension)) ?? "";
}

/** Circles and boxes are both zones, and have no key in common. */
const keysOf = ({ kind, parts }: Group): Key[] =>
  keys[kind]
    .filter((key) => key.row > 0 && !key.isFlag && !key.isOptional)
    .filter((key) => key.isMotion || parts.every((part) => traitOf(part, key) !== undefined))
    .sort((a, b) => a.row - b.row);

/** When this changes, the group needs other rows. */
export const layoutOf = (group: Group): unknown => [keysOf(group).length, extrasIn(group)];

function tieControls(page: Page, { kind, parts }: Group): Control<Group>[] {
  const { room } = page;
  const isOne = parts.length === 1;
  const tension = readout<Group>(isOne ? "Tension" : "Most tension", "N", (group) => greatestTension(room, group));
  if (kind === "string") return [tension, ...(isOne ? [routeRow(page)] : []), wrapsSwitch(page)];
  return [tension, { node: note("A push is negative."), show: () => undefined }];
}

export function partControls(page: Page, first: Group): Control<Group>[] {
  const { room } = page;
  const controls = keysOf(first).map((key) => keyRow(page, key));
  const isOne = first.parts.length === 1;
  if (isTieKind(first.kind)) controls.push(...tieControls(page, first));
  if (first.kind === "body" && isOne) {
    controls.push(
      readout("Speed", "m/s", (group) => readMotion(room, group, ({ velocity }) => length(velocity))),
      readout("Kinetic energy", "J", (group) =>
        readMotion(room, group, ({ velocity }) => ((group.parts[0] as Body).mass * length(velocity) ** 2) / 2),
      ),
    );
    if (room.isHost) controls.push(ownerRow(page, first.parts[0].id));
  }
  if (first.kind === "body" && room.mayBuild) controls.push(fixedSwitch(page));
  return [...controls, ...extraControls(page, first)];
}

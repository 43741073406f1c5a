import type { Directory } from "../directory";
import { bodiesInWords, ownBodies } from "../news";
import type { Room } from "../room";
import { allRules, capRules, rulesInForce, switchRules, type Changes } from "../rules";
import { countOf } from "../text";
import { box, button, element, fill, note, row, setText, toggle, whenChanged } from "../ui/dom";
import { numberField, switchField } from "../ui/fields";
import { makeJoiningRules } from "./joining-rules";

const maxCap = 1e9;

function makeControls(room: Room, directory: Directory): { node: HTMLElement; update(): void } {
  const everywhere = toggle("Change all rooms at once", () => undefined);
  const change = (value: Changes, allRooms = everywhere.input.checked): Promise<unknown> =>
    room.ask({ case: "setRules", value }, { allRooms }).finally(() => directory.outdate());

  const switches = switchRules.map(({ key, label, detail }) =>
    switchField(label, (on) => change({ [key]: on }), detail),
  );
  const caps = capRules.map(({ key, label, unit }) => {
    const whole = key !== "maxImpulse";
    const apply = (cap?: number): Promise<unknown> => {
      // To the server, 0 means no limit.
      if (cap === 0) throw new Error("Type more than 0, or empty the field for no limit.");
      return change({ [key]: whole ? BigInt(cap ?? 0) : (cap ?? 0) });
    };
    return numberField({ label, unit, whole, min: 0, max: maxCap, allowsEmpty: true, placeholder: "No limit", apply });
  });

  const copyToAll = (): void => {
    const own = Object.fromEntries(allRules.map(({ key }) => [key, room.info.rules?.[key]]));
    change(own, true).catch((error: Error) => room.refused.emit(error.message));
  };
  const joining = makeJoiningRules(room, (value) => change(value, false));
  const difference = element("small", { className: "grow" });
  const unlike = box("line", difference, button("Use these in all", copyToAll));
  const otherRooms = box("other-rooms", everywhere.row, unlike);
  return {
    node: box(
      "",
      ...switches.map(({ node }) => node),
      ...capRules.map(({ label, unit }, index) => row(label, caps[index].node, unit)),
      otherRooms,
      joining.node,
    ),
    update() {
      const { rules } = room.info;
      switchRules.forEach(({ key }, index) => switches[index].show(rules?.[key] === true));
      capRules.forEach(({ key }, index) => caps[index].show(Number(rules?.[key] ?? 0) || undefined));
      joining.update();
      directory.look();
      const others = directory.otherRooms;
      const differing = others.filter((other) => allRules.some(({ key }) => other.rules?.[key] !== rules?.[key]));
      otherRooms.hidden = others.length === 0;
      unlike.hidden = differing.length === 0;
      setText(difference, `${countOf(differing.length, "room has", "rooms have")} other rules.`);
    },
  };
}

function sentencesFor(room: Room): string[] {
  const own = [...ownBodies(room).values()];
  return [
    ...[...rulesInForce(room.info.rules)].map(([rule, value]) => rule.imposed(value)),
    ...(room.me.muted ? ["The host has muted you."] : []),
    ...(own.length > 0 ? [`You have ${bodiesInWords(own)} to yourself.`] : []),
  ];
}

/** A host sets the rules here, and the others read those that are in force. */
export function makeRules(room: Room, directory: Directory): { node: HTMLElement; update(): void } {
  const controls = makeControls(room, directory);
  const node = box("scrolls");
  const render = whenChanged();
  return {
    node,
    update() {
      if (room.isHost) {
        render("controls", () => fill(node, controls.node));
        return controls.update();
      }
      const sentences = sentencesFor(room);
      const list = (): HTMLElement =>
        element("ul", { className: "list" }, ...sentences.map((text) => element("li", {}, text)));
      render(sentences, () => fill(node, sentences.length > 0 ? list() : note("The host has set no rules here.")));
    },
  };
}

import { mainRoom } from "../address";
import type { Room } from "../room";
import type { Changes } from "../rules";
import { box, heading, note, row } from "../ui/dom";
import { numberField, switchField, textField } from "../ui/fields";

const maxCodeLength = 64;
const usualMatchLife = 60; // s for which the server keeps an empty match, unless it is told.
const maxNumber = 1e9;

/** To the server, 0 stands for what an empty field says. */
const numberRules = [
  { key: "seats", label: "Seats", placeholder: "No limit", unit: undefined },
  { key: "matches", label: "Most matches", placeholder: "None", unit: undefined },
  { key: "closeAfter", label: "Delete if empty for", placeholder: "Never", unit: "s" },
] as const;

/** A host's controls of who may join. They are for this room alone, since in all rooms one of them could delete many. */
export function makeJoiningRules(
  room: Room,
  change: (value: Changes) => Promise<unknown>,
): { node: HTMLElement; update(): void } {
  const unlisted = switchField("Unlisted", (on) => change({ unlisted: on }), "Only hosts find it in the list of rooms");
  const code = textField({
    label: "Code",
    maxLength: maxCodeLength,
    placeholder: "None",
    apply: (text) => change({ code: text }),
  });
  const numbers = numberRules.map(({ key, ...wording }) => {
    const range = { whole: key !== "closeAfter", min: 0, max: maxNumber, allowsEmpty: true };
    const field = numberField({ ...wording, ...range, apply: (value) => change({ [key]: value ?? 0 }) });
    return { key, field, line: row(wording.label, field.node, wording.unit) };
  });
  const aboutMatches = note("Each player who asks for this room gets a seat in a copy of it. Only those are deleted.");
  return {
    node: box(
      "",
      heading("Who may join this room"),
      unlisted.node,
      row("Code", code.node),
      ...numbers.map(({ line }) => line),
      aboutMatches,
    ),
    update() {
      const { rules } = room.info;
      unlisted.show(rules?.unlisted === true);
      code.show(rules?.code ?? "");
      aboutMatches.hidden = !rules?.matches;
      for (const { key, field, line } of numbers) {
        field.show(rules?.[key] || undefined);
        if (key !== "closeAfter") continue;
        field.input.placeholder = rules?.matches ? String(usualMatchLife) : "Never";
        // The main room never closes, though its matches do.
        line.hidden = room.address.room === mainRoom && !rules?.matches;
      }
    },
  };
}

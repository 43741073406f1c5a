import type { RoomInfo } from "./protocol.js";
import type { Label } from "./structure.js";

// A room's values, and how labels show them. Both are other people's text, so never set them as markup.

export type Value = number | string | boolean;
export type Values = Readonly<Record<string, Value>>;

const shownDigits = 15; // A double has at least as many, so 0.1 + 0.2 shows as 0.3.

/** A label can name a long text many times over. Once it is this long, each further value shows as an ellipsis. */
const maxFilledLength = 1024;

/** A doubled brace, a name in braces, or any other character. */
const pieces = /\{\{|\}\}|\{([^{}]+)\}|./gs;

export const valuesOf = ({ values }: RoomInfo): Values =>
  Object.fromEntries(values.flatMap(({ name, kind }) => (kind.case ? [[name, kind.value] as const] : [])));

export const valueText = (value: Value): string =>
  String(typeof value === "number" ? Number(value.toPrecision(shownDigits)) : value);

const namesIn = ({ text }: Label): string[] => [...text.matchAll(pieces)].flatMap((piece) => piece.at(1) ?? []);

/** With the values in place of their names. Undefined if one of those is not set, and the label is then not shown. */
export function labelText({ text }: Label, values: Values): string | undefined {
  let filled = "";
  for (const [piece, name] of text.matchAll(pieces)) {
    if (!name) filled += piece[0];
    else if (!Object.hasOwn(values, name)) return undefined;
    else filled += filled.length < maxFilledLength ? valueText(values[name]) : "…";
  }
  return filled;
}

/** Those that no label is showing. */
export function valuesNotShown(labels: readonly Label[], values: Values): Values {
  const shown = new Set(labels.filter((label) => labelText(label, values) !== undefined).flatMap(namesIn));
  return Object.fromEntries(Object.entries(values).filter(([name]) => !shown.has(name)));
}

import type { Key } from "tautline/generated";
import { writeNumber } from "../numbers";
import { box, element, row, setText } from "../ui/dom";
import { numberField, switchField } from "../ui/fields";

// The rows of the inspector.

export interface Control<Subject> {
  readonly node: HTMLElement;

  /** It follows the motion or the people. Any other needs showing only when the structure changes. */
  readonly isLive?: boolean;
  show(subject: Subject): void;
}

/** A number, or else what an empty field says in its place. */
export type Reading = number | string;

export const mixed = "mixed";

/** What all the items have, if they agree. */
export function common<Item, Value>(items: readonly Item[], read: (item: Item) => Value): Value | typeof mixed {
  const first = read(items[0]);
  return items.every((item) => read(item) === first) ? first : mixed;
}

export type Axis = "x" | "y";

export const keyNamed = (all: readonly Key[], name: string): Key => all.filter(({ key }) => key === name)[0];

/** A field for a number, or two for a vector. A number's axis is x. */
export function numberRow<Subject>(
  key: Key,
  editable: boolean,
  read: (subject: Subject, axis: Axis) => Reading,
  write: (subject: Subject, axis: Axis, value: number) => Promise<unknown>,
): Control<Subject> {
  let latest: Subject;
  const axes: Axis[] = key.isVector ? ["x", "y"] : ["x"];
  const fields = axes.map((axis) => {
    const label = key.isVector ? `${key.label} ${axis}` : key.label;
    const field = numberField({ ...key, label, apply: (value = 0) => write(latest, axis, value) });
    field.input.readOnly = !editable;
    return field;
  });
  return {
    node: row(key.label, box("inputs", ...fields.map(({ node }) => node)), key.hint ?? key.unit),
    isLive: key.isMotion,
    show(subject) {
      latest = subject;
      fields.forEach((field, index) => {
        const reading = read(subject, axes[index]);
        field.show(typeof reading === "number" ? reading : undefined);
        field.input.placeholder = typeof reading === "string" ? reading : "";
      });
    },
  };
}

/** It is half-way if the things differ. */
export function switchRow<Subject>(
  label: string,
  editable: boolean,
  read: (subject: Subject) => boolean | typeof mixed,
  write: (subject: Subject, on: boolean) => Promise<unknown>,
): Control<Subject> {
  let latest: Subject;
  const field = switchField(label, (on) => write(latest, on));
  field.input.disabled = !editable;
  return {
    node: field.node,
    show(subject) {
      latest = subject;
      const on = read(subject);
      field.show(on === mixed ? undefined : on);
    },
  };
}

export function readout<Subject>(label: string, unit: string, read: (subject: Subject) => Reading): Control<Subject> {
  const output = element("span", { className: "readout" });
  return {
    node: row(label, output, unit),
    isLive: true,
    show(subject) {
      const reading = read(subject);
      setText(output, typeof reading === "number" ? writeNumber(reading) : reading);
    },
  };
}

/** The same control, for a subject that holds its own. */
export const within = <Outer, Inner>(control: Control<Inner>, pick: (outer: Outer) => Inner): Control<Outer> => ({
  ...control,
  show: (outer) => control.show(pick(outer)),
});

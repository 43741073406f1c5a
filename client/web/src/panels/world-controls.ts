import { keys, maxLengths } from "tautline/generated";
import type { Structure } from "tautline/structure";
import { row } from "../ui/dom";
import { textField } from "../ui/fields";
import type { Page } from "../ui/page";
import { keyNamed, numberRow, type Control } from "./controls";

export function titleRow({ room, stage }: Page): Control<Structure> {
  const field = textField({
    label: "Title",
    maxLength: maxLengths.title,
    apply: (title) => stage.editor.setSettings({ title }),
  });
  field.input.readOnly = !room.mayBuild;
  const node = row("Title", field.node);
  node.classList.add("wide");
  return { node, show: ({ title }) => field.show(title) };
}

export function gravityRow({ room, stage }: Page): Control<Structure> {
  return numberRow<Structure>(
    keyNamed(keys.settings, "gravity"),
    room.mayBuild,
    ({ gravity }, axis) => gravity[axis],
    (_, axis, value) => stage.editor.setSettings(axis === "x" ? { gravityX: value } : { gravityY: value }),
  );
}

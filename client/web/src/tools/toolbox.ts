import { drive } from "./driving";
import { cut, erase } from "./erasing";
import { flick, grab } from "./play";
import { select } from "./select";
import { ball, eye, peg, wheel, zone } from "./shapes";
import type { Tool } from "./tool";
import { rod, rope, spring, string, winch } from "./tying";
import { arc, wall } from "./walling";

/** Each has one button in the toolbar, which gives its first tool. The bar of options offers the rest. */
export const families: readonly (readonly Tool[])[] = [
  [flick],
  [grab],
  [select],
  [ball],
  [peg, wheel, eye, drive],
  [wall, arc],
  [string, rope, winch],
  [spring, rod],
  [zone],
  [cut],
  [erase],
];

export const tools = families.flat();

export const familyOf = (tool: Tool): readonly Tool[] => families.find((family) => family.includes(tool)) ?? [tool];

import { valuesNotShown, valuesOf, valueText } from "tautline/labels";
import { Anchor } from "tautline/protocol";
import type { Label } from "tautline/structure";
import { isolated } from "../text";
import { anchorRows, labelsToShow } from "../view/paint-labels";
import { ownOr } from "../view/palette";
import { box, element, fill, whenChanged } from "./dom";
import type { Page } from "./page";

interface Line {
  text: string;
  color?: string;

  /** In headings. */
  size?: number;
}

const valueSize = 0.75;
const maxCornerHeight = 120; // px by which a long list in a top corner pushes the notices down.

function lineFor({ text, color = "", size = 1 }: Line): HTMLElement {
  const line = element("p", { dir: "auto" }, text);
  Object.assign(line.style, { color, fontSize: `${size}em` });
  return line;
}

/** It leaves its lines alone unless they change, or a screen reader would say them again. */
function makeStack(className: string) {
  const node = box(className);
  const ifChanged = whenChanged();
  return { node, show: (lines: Line[]) => ifChanged(lines, () => fill(node, ...lines.map(lineFor))) };
}

/** The labels over the view and the values that no label shows, and for a screen reader the labels in the world. */
export function makeLabels({ room, theme, main }: Page): HTMLElement {
  const rows = anchorRows.map((anchors) => anchors.map((anchor) => ({ anchor, ...makeStack("stack") })));
  const inWorld = makeStack("unseen");
  const update = (): void => {
    const { palette } = theme;
    const labels = room.newest?.structure.labels ?? [];
    const shown = labelsToShow(labels, room.info);
    const lineOf = ({ text, color, size }: Label): Line => ({ text, color: ownOr("", color, palette), size });
    const others = Object.entries(valuesNotShown(labels, valuesOf(room.info))).map(([name, value]): Line => ({
      text: `${isolated(name)}: ${isolated(valueText(value))}`,
      size: valueSize,
    }));
    for (const { anchor, show } of rows.flat()) {
      const own = shown.filter((label) => !label.position && label.anchor === anchor).map(lineOf);
      show(anchor === Anchor.TOP_RIGHT && room.newest ? [...own, ...others] : own);
    }
    inWorld.show(shown.filter(({ position }) => position).map(({ text }) => ({ text })));
  };
  room.changed.listen(update);
  theme.changed.listen(update);

  for (const { node } of rows.flat()) node.setAttribute("aria-live", "polite");
  const lowerNotices = new ResizeObserver(() => {
    const [left, middle, right] = rows[0].map(({ node }) => node.offsetHeight);
    main.style.setProperty(
      "--labels-height",
      `${Math.max(middle, Math.min(Math.max(left, right), maxCornerHeight))}px`,
    );
  });
  for (const { node } of rows[0]) lowerNotices.observe(node);
  const lines = rows.map((stacks) => box("stacks", ...stacks.map(({ node }) => node)));
  return element("section", { className: "labels", ariaLabel: "Labels" }, ...lines, inWorld.node);
}

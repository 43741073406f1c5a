import { labelText, valuesOf } from "tautline/labels";
import { Anchor, type RoomInfo } from "tautline/protocol";
import type { Label } from "tautline/structure";
import { tamed } from "../text";
import { ownOr } from "./palette";
import type { Pen } from "./pen";

// In CSS pixels.
const fontSize = 100; // It is scaled from this, since browsers round and cap the sizes of fonts.
const minSize = 3;

/** From the top row down, and each from the left. */
export const anchorRows = [
  [Anchor.TOP_LEFT, Anchor.TOP, Anchor.TOP_RIGHT],
  [Anchor.LEFT, Anchor.CENTER, Anchor.RIGHT],
  [Anchor.BOTTOM_LEFT, Anchor.BOTTOM, Anchor.BOTTOM_RIGHT],
];
const baselines = ["top", "middle", "bottom"] as const;
const alignments = ["left", "center", "right"] as const;

/** Those whose values are set, with their texts as they are shown. */
export function labelsToShow(labels: readonly Label[], info: RoomInfo): Label[] {
  const values = valuesOf(info);
  return labels.map((label) => ({ ...label, text: tamed(labelText(label, values) ?? "") })).filter(({ text }) => text);
}

/** Draws the labels that lie in the world. */
export class LabelPainter {
  private known?: { labels: readonly Label[]; info: RoomInfo; shown: Label[] };

  paint({ context, camera, palette }: Pen, labels: readonly Label[], info: RoomInfo): void {
    if (this.known?.labels !== labels || this.known.info !== info)
      this.known = { labels, info, shown: labelsToShow(labels, info) };
    for (const { text, position, anchor, size, color } of this.known.shown) {
      const pixels = size * camera.pixelsPerMetre;
      const row = anchorRows.findIndex((anchors) => anchors.includes(anchor));
      if (!position || pixels < minSize || row < 0) continue;
      const at = camera.toScreen(position);
      context.save();
      context.translate(at.x, at.y);
      context.scale(pixels / fontSize, pixels / fontSize);
      context.font = `600 ${fontSize}px system-ui, sans-serif`;
      context.textBaseline = baselines[row];
      context.textAlign = alignments[anchorRows[row].indexOf(anchor)];
      context.fillStyle = ownOr(palette.ink, color, palette);
      context.fillText(text, 0, 0);
      context.restore();
    }
  }
}

import { roundBelow } from "tautline/vec";
import { heat } from "../view/palette";
import { box, element, fill, whenChanged } from "./dom";
import type { Page } from "./page";

const maxArrow = 44; // px

const units = { velocity: "m/s", momentum: "kg·m/s" };
const amount = (value: number): string => String(Number(value.toPrecision(2)));

/** The scales of the arrows and of tension, in a strip of their own under the world. */
export function addKey({ stage, main }: Page): void {
  const strip = element("div", { className: "scales", role: "group", ariaLabel: "Key" });
  const render = whenChanged();
  stage.overlays.push({
    paint({ palette }, { structure }) {
      const { scales, shown } = stage.layers;
      const arrows = (["velocity", "momentum"] as const).flatMap((kind) => {
        const pixelsPerUnit = scales[kind];
        if (!pixelsPerUnit) return [];
        const value = roundBelow(maxArrow / pixelsPerUnit);
        return {
          kind,
          color: palette[kind],
          width: Math.round(value * pixelsPerUnit),
          text: `${amount(value)} ${units[kind]}`,
        };
      });
      const mayPush = structure.ties.length > structure.strings.length;
      const most = scales.tension && amount(scales.tension);
      const tension = most && (mayPush ? `push ${most} to pull ${most} N` : `0 to ${most} N`);
      // The strip stays while a scale is missing for a moment, or the world would jump.
      const isWanted =
        shown.has("velocity") || shown.has("momentum") || (shown.has("tension") && structure.ties.length > 0);
      render([arrows, tension, isWanted], () => {
        const entries = arrows.map(({ kind, color, width, text }) => {
          const arrow = box(`arrow ${kind}`);
          Object.assign(arrow.style, { color, width: `${width}px` });
          return box("line", arrow, text);
        });
        const ramp = box("ramp");
        const shares = [...(mayPush ? [-1, -0.5, -0.01] : []), 0, 0.25, 0.5, 0.75, 1];
        ramp.style.background = `linear-gradient(to right, ${shares.map(heat).join()})`;
        fill(strip, ...entries, !!tension && box("line", ramp, tension));
        main.classList.toggle("has-scales", isWanted);
        if (!isWanted) strip.remove();
        else if (!strip.isConnected) main.after(strip);
      });
    },
  });
}

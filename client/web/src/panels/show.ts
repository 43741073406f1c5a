import { lasting } from "../memory";
import { box, toggle } from "../ui/dom";
import { addKey } from "../ui/key";
import type { Page, Panel } from "../ui/page";
import { layerNames, type LayerName } from "../view/layers";

const words: Record<LayerName, [label: string, detail: string]> = {
  velocity: ["Velocity", "Which way, and how fast"],
  momentum: ["Momentum", "Velocity times mass"],
  trails: ["Trails", "The last few seconds"],
  tension: ["Tension", "A pull turns from blue to red, and a push is violet"],
  center: ["Centre of mass", "Of all that can move"],
  grid: ["Grid", "Its scale is in the corner"],
};

/** What is drawn over the world, for this person alone. */
export function makeShowPanel(page: Page): Panel {
  const { stage, theme } = page;
  const layers = layerNames.map((name) => {
    const remembered = lasting.get(`show.${name}`);
    if (remembered) stage.show(name, remembered === "on");
    const choose = (on: boolean): void => {
      lasting.set(`show.${name}`, on ? "on" : "off");
      stage.show(name, on);
    };
    return { name, ...toggle(words[name][0], choose, words[name][1]) };
  });
  const dark = toggle("Dark", (on) => theme.choose(on));
  addKey(page);
  return {
    name: "Show",
    icon: "layers",
    content: box("panel-content", ...layers.map(({ row }) => row), dark.row),
    update() {
      for (const { name, input } of layers) input.checked = stage.layers.shown.has(name);
      dark.input.checked = theme.isDark;
    },
  };
}

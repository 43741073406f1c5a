import { box, element, fill, heading, toggle, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";
import { shortcutsFor } from "../ui/shortcuts";
import { layerNames, type LayerName } from "../view/layers";

const words: Record<LayerName, [label: string, detail: string]> = {
  velocity: ["Velocity", "Which way, and how fast"],
  momentum: ["Momentum", "Velocity times mass"],
  trails: ["Trails", "The last few seconds"],
  tension: ["Tension", "Strings turn from blue to red"],
  center: ["Centre of mass", "Of all that can move"],
  grid: ["Grid", "Its scale is in the corner"],
};

/** What is drawn over the world, for this person alone. */
export function makeShowPanel(page: Page): Panel {
  const { stage, theme } = page;
  const layers = layerNames.map((name) => ({
    name,
    ...toggle(words[name][0], (on) => stage.show(name, on), words[name][1]),
  }));
  const dark = toggle("Dark", (on) => theme.choose(on));
  const keys = element("dl", { className: "keys" });
  const render = whenChanged();
  return {
    name: "Show",
    icon: "layers",
    content: box(
      "panel-content",
      ...layers.map(({ row }) => row),
      dark.row,
      box("with-keyboard", heading("Keys"), keys),
    ),
    update() {
      for (const { name, input } of layers) input.checked = stage.layers.shown.has(name);
      dark.input.checked = theme.isDark;
      const shortcuts = shortcutsFor(page);
      render(shortcuts, () =>
        fill(
          keys,
          ...shortcuts.flatMap(([key, what]) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, what)]),
        ),
      );
    },
  };
}

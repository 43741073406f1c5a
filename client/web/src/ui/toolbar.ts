import { tools } from "../stage";
import { mayUse } from "../tools/tool";
import { box, element, fill, iconButton, setPressed, whenChanged } from "./dom";
import type { Page } from "./page";

export const zoomStep = 1.3;

export function makeToolbar({ room, stage }: Page): HTMLElement {
  const bar = element("div", { className: "tools", role: "toolbar", ariaLabel: "Tools" });
  const buttons = new Map(
    tools.map((tool) => [tool, iconButton(tool.icon, tool.name, () => stage.choose(tool), tool.key.toUpperCase())]),
  );
  const undo = iconButton("undo", "Undo", () => stage.editor.undo(), "Ctrl+Z");
  const render = whenChanged();
  const update = (): void => {
    render([room.mayPlay, room.mayBuild], () =>
      fill(bar, ...[...buttons].map(([tool, control]) => mayUse(tool, room) && control), room.mayBuild && undo),
    );
    for (const [tool, control] of buttons) setPressed(control, tool === stage.tool);
    undo.disabled = !stage.editor.canUndo;
  };
  for (const signal of [room.changed, stage.changed, stage.editor.changed]) signal.listen(update);
  return bar;
}

export function makeZoomButtons({ stage }: Page): HTMLElement {
  return box(
    "zoom",
    iconButton("plus", "Zoom in", () => stage.camera.zoom(zoomStep), "+"),
    iconButton("minus", "Zoom out", () => stage.camera.zoom(1 / zoomStep), "-"),
    iconButton("fit", "Fit the view", () => stage.fit(), "0"),
  );
}

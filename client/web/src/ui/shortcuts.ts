import { tools } from "../stage";
import { mayUse } from "../tools/tool";
import { stepOnce, togglePause } from "./clock-bar";
import type { Page } from "./page";
import { zoomStep } from "./toolbar";

const panStep = 60; // px

/** For the list that the page shows. */
export function shortcutsFor({ room }: Page): [keys: string, what: string][] {
  const all: [boolean, string, string][] = [
    ...tools.map((tool): [boolean, string, string] => [mayUse(tool, room), tool.key.toUpperCase(), tool.name]),
    [room.mayBuild, "Ctrl+Z", "Undo"],
    [room.mayBuild, "Delete", "Erase selected"],
    [room.isHost, "Space", "Pause or play"],
    [room.isHost, ".", "Step"],
    [true, "+ −", "Zoom"],
    [true, "Arrows", "Pan"],
    [true, "0", "Fit the view"],
    [true, "1–6", "Panels"],
    [true, "Esc", "Cancel"],
  ];
  return all.filter(([offered]) => offered).map(([, keys, what]) => [keys, what]);
}

export function listenForShortcuts({ room, stage }: Page, togglePanel: (index: number) => void): void {
  const erase = (): void => {
    if (room.mayBuild && stage.selection && stage.world) void stage.editor.remove(stage.selection, stage.world);
  };
  const actions = new Map<string, () => unknown>([
    ...tools.map((tool): [string, () => unknown] => [tool.key, () => mayUse(tool, room) && stage.choose(tool)]),
    ...[0, 1, 2, 3, 4, 5].map((index): [string, () => unknown] => [String(index + 1), () => togglePanel(index)]),
    ["ctrl+z", () => room.mayBuild && stage.editor.undo()],
    ["delete", erase],
    ["backspace", erase],
    [" ", () => room.isHost && togglePause(room)],
    [".", () => room.isHost && stepOnce(room)],
    ["+", () => stage.camera.zoom(zoomStep)],
    ["=", () => stage.camera.zoom(zoomStep)],
    ["-", () => stage.camera.zoom(1 / zoomStep)],
    ["0", () => stage.fit()],
    ["arrowleft", () => stage.camera.pan({ x: panStep, y: 0 })],
    ["arrowright", () => stage.camera.pan({ x: -panStep, y: 0 })],
    ["arrowup", () => stage.camera.pan({ x: 0, y: panStep })],
    ["arrowdown", () => stage.camera.pan({ x: 0, y: -panStep })],
    ["escape", () => stage.escape()],
  ]);
  // A button that was clicked gives the keys back, so that Space pauses rather than pressing it again.
  addEventListener("click", (event) => {
    if (event.detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });
  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    const isOwnKey = target.closest(
      event.key === " " ? "button, input, select, summary, dialog" : "input:not([type=checkbox]), select, dialog",
    );
    const action = actions.get((event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase());
    if (isOwnKey || event.altKey || !action) return;
    event.preventDefault();
    action();
  });
}

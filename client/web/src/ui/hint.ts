import { lasting } from "../memory";
import { tools } from "../tools/toolbox";
import { element, setText } from "./dom";
import type { Page } from "./page";

export function showHintsAgain({ stage }: Page): void {
  for (const { name } of tools) lasting.set(`used.${name}`, "");
  stage.changed.emit();
}

function hintFor({ room, stage: { tool } }: Page): string {
  if (room.link.state !== "live") return "";
  if (tool.needs === "play" && room.newest?.structure.bodies.length === 0) {
    return room.mayBuild ? "Choose Ball to add a ball, or String to draw a pendulum." : "";
  }
  return lasting.get(`used.${tool.name}`) ? "" : tool.hint;
}

/** A hint for each tool, until it has been followed. */
export function makeHint(page: Page): HTMLElement {
  const { room, stage } = page;
  const hint = element("p", { className: "pill hint" });
  const update = (): void => setText(hint, hintFor(page));
  room.changed.listen(update);
  stage.changed.listen(update);
  stage.toolUsed.listen((tool) => {
    lasting.set(`used.${tool.name}`, "yes");
    update();
  });
  return hint;
}

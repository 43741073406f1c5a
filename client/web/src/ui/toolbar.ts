import { mayUse, type Tool } from "../tools/tool";
import { families, tools } from "../tools/toolbox";
import { element, fill, iconButton, setPressed, whenChanged } from "./dom";
import { icon } from "./icons";
import type { Page } from "./page";
import { makeToolOptions } from "./tool-options";
import { makeUndoButtons } from "./undo";

/** It stands for the family's first tool, or for the one in hand. */
function familyButton({ stage }: Page, family: readonly Tool[]): { node: HTMLElement; update(): void } {
  const shown = (): Tool => (family.includes(stage.tool) ? stage.tool : family[0]);
  const node = iconButton(family[0].icon, family[0].name, () => stage.choose(shown()));
  node.title = family.map(({ name, key }) => `${name} (${key.toUpperCase()})`).join(", ");
  node.classList.toggle("family", family.length > 1);
  const render = whenChanged();
  return {
    node,
    update() {
      const tool = shown();
      setPressed(node, tool === stage.tool);
      render(tool.name, () => {
        node.setAttribute("aria-label", tool.name);
        fill(node, icon(tool.icon), element("span", {}, tool.name));
      });
    },
  };
}

export function makeToolbar(page: Page): HTMLElement {
  const { room, stage, shortcuts } = page;
  for (const tool of tools) {
    shortcuts.push({ keys: [tool.key], isOffered: () => mayUse(tool, room), act: () => stage.choose(tool) });
  }
  page.main.append(makeToolOptions(page));
  const bar = element("div", { className: "tools", role: "toolbar", ariaLabel: "Tools" });
  const buttons = families.map((family) => familyButton(page, family));
  const undo = makeUndoButtons(page);
  const render = whenChanged();
  const update = (): void => {
    render([room.mayPlay, room.mayBuild], () =>
      fill(
        bar,
        ...buttons.map(({ node }, index) => mayUse(families[index][0], room) && node),
        ...(room.mayBuild ? undo : []),
      ),
    );
    for (const button of buttons) button.update();
  };
  for (const signal of [room.changed, stage.changed]) signal.listen(update);
  return bar;
}

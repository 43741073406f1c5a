import { tools } from "../tools/toolbox";
import { mayUse, type Tool } from "../tools/tool";
import { box, button, element, fill, heading, note, whenChanged } from "../ui/dom";
import { showHintsAgain } from "../ui/hint";
import { icon } from "../ui/icons";
import type { Page, Panel } from "../ui/page";
import { shortcutsFor } from "../ui/shortcuts";

function entryFor({ name, icon: picture, key, hint }: Tool): HTMLElement {
  const letter = element("kbd", { className: "with-keyboard" }, key.toUpperCase());
  return element("li", {}, icon(picture), box("", element("b", {}, name), letter, element("small", {}, hint)));
}

/** The tools and the keys that this person has just now. */
export function makeHelpPanel(page: Page): Panel {
  const toolList = element("ul", { className: "tool-help" });
  const keyList = element("dl", { className: "keys" });
  const render = whenChanged();
  return {
    name: "Help",
    icon: "help",
    content: box(
      "panel-content",
      heading("Tools"),
      toolList,
      box("with-keyboard", heading("Keys"), keyList),
      heading("The view"),
      note(
        "Pan with two fingers or the right mouse button, or drag the background with Flick. Scroll or pinch to zoom.",
      ),
      heading("Numbers"),
      note("Type them as you would write them: 0.5, 0,5, 1/2, 5e-1 or 500 g. Enter applies one, and Esc abandons it."),
      box(
        "actions",
        button("Show the hints again", () => showHintsAgain(page)),
      ),
    ),
    update() {
      const offered = tools.filter((tool) => mayUse(tool, page.room));
      const shortcuts = shortcutsFor(page);
      render([offered.map(({ name }) => name), shortcuts], () => {
        fill(toolList, ...offered.map(entryFor));
        fill(
          keyList,
          ...shortcuts.flatMap(([key, what]) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, what)]),
        );
      });
    },
  };
}

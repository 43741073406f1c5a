import type { Vec } from "tautline/vec";
import { dropFocus, focusedField } from "./fields";
import type { Page } from "./page";

const panStep = 60; // px
const zoomStep = 1.3;

const pans: Record<string, Vec> = {
  arrowleft: { x: panStep, y: 0 },
  arrowright: { x: -panStep, y: 0 },
  arrowup: { x: 0, y: panStep },
  arrowdown: { x: 0, y: -panStep },
};

const textFields = "input:not([type=checkbox], [type=range], [type=color], [type=file])";
const controls = "button, input, select";
const movingKeys = /^(Arrow|Page|Home|End)/;

export const zoom = ({ stage }: Page, closer: boolean): void => stage.camera.zoom(closer ? zoomStep : 1 / zoomStep);

/** For the list that the page shows. */
export const shortcutsFor = ({ shortcuts }: Page): [keys: string, what: string][] =>
  shortcuts.flatMap(({ listed, isOffered }) => (listed && (isOffered?.() ?? true) ? [listed] : []));

/** Someone who has pointed at a control, or chosen from a list, expects Space to pause and not to work it again. */
function needsKey(control: Element, event: KeyboardEvent, isDoneWith: boolean): boolean {
  const { key } = event;
  if (control.matches(textFields)) return !focusedField(control)?.spares(event);
  if (movingKeys.test(key)) return control.matches("select, [type=range]");
  if (isDoneWith || !control.matches(controls) || control.matches("[type=range]")) return false;
  return key === " " || key === "Enter" || (control.matches("select") && /^[\p{L}\p{N}]$/u.test(key));
}

/** On a keyboard for another script, a letter counts as the Latin one in its place. */
const nameOfKey = ({ key, code }: KeyboardEvent): string =>
  (/^Key[A-Z]$/.test(code) && /^(?!\p{sc=Latin})[\p{L}\p{M}]$/u.test(key) ? code.slice(-1) : key).toLowerCase();

export function listenForShortcuts(page: Page): void {
  const { stage, shortcuts } = page;
  shortcuts.push(
    { keys: ["+", "=", "-"], listed: ["+ −", "Zoom"], act: (key) => zoom(page, key !== "-") },
    { keys: Object.keys(pans), listed: ["Arrows", "Pan"], act: (key) => stage.camera.pan(pans[key]) },
    { keys: ["0"], listed: ["0", "Fit the view"], act: () => stage.fit() },
  );
  let pointedAt: Element | null | undefined;
  const notePointer = ({ target }: Event): void => {
    pointedAt = (target as Element).closest(controls) ?? (target as Element).closest("label")?.control;
  };
  addEventListener("pointerdown", notePointer, true);
  let chosenFrom: EventTarget | null | undefined;
  addEventListener("change", ({ target }) => (chosenFrom = target instanceof HTMLSelectElement ? target : null), true);
  // A button may hand the focus on, as Pause does to Play, so one that was clicked lets go of it at once.
  addEventListener("click", (event) => {
    if (event.detail > 0 && document.activeElement?.matches("button:not(dialog *)")) dropFocus();
  });
  addEventListener("keydown", (event) => {
    const target = event.target as Element;
    if (event.key === "Tab") pointedAt = chosenFrom = undefined;
    const isDoneWith = target === pointedAt || (target === chosenFrom && event.key === " ");
    if (event.defaultPrevented || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    if (needsKey(target, event, isDoneWith)) return event.key === "Escape" ? dropFocus() : undefined;
    if (event.repeat && (event.key === "Enter" || event.key === " ")) return event.preventDefault();
    // Some keyboards need Shift for a sign or a digit, so the key also counts without it.
    const ctrl = event.ctrlKey || event.metaKey ? "ctrl+" : "";
    for (const shift of event.shiftKey ? ["shift+", ""] : [""]) {
      const key = ctrl + shift + nameOfKey(event);
      const shortcut = shortcuts.find(({ keys, isOffered }) => keys.includes(key) && (isOffered?.() ?? true));
      if (!shortcut) continue;
      event.preventDefault();
      if (isDoneWith && key === " ") dropFocus(); // Firefox would still work it when the key comes up.
      return shortcut.act(key);
    }
  });
}

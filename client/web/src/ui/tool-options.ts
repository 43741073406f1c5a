import { keys, type Key } from "tautline/generated";
import type { PartId, Structure } from "tautline/structure";
import { keyNamed } from "../panels/controls";
import type { Choices, Made, Measure, Solid } from "../tools/choices";
import { isPreset, presets, type Material } from "../tools/materials";
import { ropeOf } from "../ropes";
import { select } from "../tools/select";
import { zone } from "../tools/shapes";
import type { Fork, Tool } from "../tools/tool";
import { familyOf } from "../tools/toolbox";
import { box, element, fill, setPressed, whenChanged } from "./dom";
import { numberField, type NumberOptions } from "./fields";
import type { Page } from "./page";
import { isSolid, makeSelectionActions, type SelectionActions } from "./selection-actions";

interface Control {
  readonly node: HTMLElement;
  readonly update?: () => void;
}

type Quantity = Pick<Key, "label" | "unit" | "min" | "max" | "orZero">;

const angle: Quantity = { label: "Angle", unit: "°", min: -360, max: 360 };

/** As a scene file has it. A wall has no length there, so it takes a string's. */
function quantityOf(made: Made, name: Measure | keyof Material): Quantity {
  if (name === "amplitude") return { ...keyNamed(keys.drive, "sine"), label: "Amplitude", min: 0 };
  const known =
    made === "zone" || made === "arc" ? keys.zone : [keys.body, keys.string, keys.spring, keys.reel, keys.drive].flat();
  return known.find(({ key }) => key === name) ?? angle;
}

/** These are left to what suits, and the others to the hand. */
const automatic: readonly Measure[] = ["stiffness", "to", "speed", "frequency"];

const captioned = (caption: string, control: HTMLElement): HTMLElement =>
  box("option", element("span", {}, caption), control);

function quantityControl(
  made: Made,
  key: Measure | keyof Material,
  value: () => number | undefined,
  options: Pick<NumberOptions, "apply" | "allowsEmpty" | "placeholder">,
): Control {
  const quantity = quantityOf(made, key);
  const field = numberField({ ...quantity, label: `New ${made}'s ${quantity.label.toLowerCase()}`, ...options });
  // Enter hands the keys back to the tools, and puts a phone's keyboard away.
  field.input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && field.input.getAttribute("aria-invalid") !== "true") field.input.blur();
  });
  return {
    node: captioned([quantity.label, quantity.unit].filter(Boolean).join(", "), field.node),
    update: () => field.show(value()),
  };
}

const measureControl = (choices: Choices, made: Made, measure: Measure): Control =>
  quantityControl(made, measure, () => choices.typed(made, measure), {
    allowsEmpty: true,
    placeholder: automatic.includes(measure) ? "auto" : "any",
    apply: (value) => choices.type(made, measure, value),
  });

/** It gives the keys back after a choice by pointer, or a tool's letter would choose again. */
function list(label: string, names: string[], choose: (name: string) => void): HTMLSelectElement {
  const select = element("select", { ariaLabel: label }, ...names.map((name) => element("option", {}, name)));
  let byPointer = false;
  select.onpointerdown = () => (byPointer = true);
  select.onkeydown = () => (byPointer = false);
  select.onchange = () => {
    if (byPointer) select.blur();
    choose(select.value);
  };
  return select;
}

const presetNames = (solid: Solid): string[] =>
  Object.keys(presets).filter((name) => solid !== "ball" || name !== "Neutral");

function materialControls(choices: Choices, solid: Solid): Control[] {
  const select = list(`New ${solid}'s material`, [...presetNames(solid), "Custom"], (name) =>
    choices.choosePreset(solid, isPreset(name) ? name : undefined),
  );
  const own = (Object.keys(choices.preset(solid) ? {} : choices.material(solid)) as (keyof Material)[]).map((key) =>
    quantityControl(solid, key, () => choices.material(solid)[key], {
      apply: (value = 0) => choices.setOwn(solid, key, value),
    }),
  );
  return [
    { node: captioned("Material", select), update: () => (select.value = choices.preset(solid) ?? "Custom") },
    ...own,
  ];
}

const textButton = (text: string, label: string, onclick: () => void): HTMLButtonElement =>
  element("button", { type: "button", className: "text", ariaLabel: label, title: label, onclick }, text);

function switchControl(text: string, label: string, isOn: () => boolean, turn: (on: boolean) => void): Control {
  const node = textButton(text, label, () => turn(!isOn()));
  return { node, update: () => setPressed(node, isOn()) };
}

function group(caption: () => string, ...controls: Control[]): Control {
  const words = element("span");
  return {
    node: box("option", words, box("buttons", ...controls.map(({ node }) => node))),
    update() {
      words.textContent = caption();
      for (const { update } of controls) update?.();
    },
  };
}

function snapControl(choices: Choices): Control {
  const one = (name: "grid" | "touch", text: string, label: string): Control =>
    switchControl(
      text,
      label,
      () => choices.isOn(name),
      (on) => choices.turn(name, on),
    );
  return group(() => "Snap to", one("grid", "Grid", "Snap to grid"), one("touch", "Touch", "Snap to touch"));
}

function forkControl(choices: Choices, { caption, name, ways }: Fork): Control {
  const controls = ways.map(([words, isOn]) =>
    switchControl(
      words,
      words,
      () => choices.isOn(name) === isOn,
      () => choices.turn(name, isOn),
    ),
  );
  return group(() => caption, ...controls);
}

function familyControl({ stage }: Page, family: readonly Tool[]): Control {
  const controls = family.map((tool) => {
    const control = switchControl(
      tool.name,
      `${tool.name} tool`,
      () => stage.tool === tool,
      () => stage.choose(tool),
    );
    control.node.title = `${tool.name} (${tool.key.toUpperCase()})`;
    return control;
  });
  return group(() => "Tool", ...controls);
}

/** A rope counts as one. */
function captionOf(selection: readonly PartId[], structure: Structure | undefined): string {
  const { size } = new Set(selection.map((part) => (structure && ropeOf(structure, part)) ?? part));
  return size > 1 ? `${size} selected` : "Selection";
}

/** They are there without a selection too, so that none appears under a finger. */
function selectionControls({ room, stage }: Page, actions: SelectionActions): Control[] {
  const { choices } = stage;
  const action = (text: string, act: () => void): Control => {
    const node = textButton(text, `${text} the selection`, act);
    return { node, update: () => (node.disabled = stage.selection.length === 0) };
  };
  const material = list("Material of the selection", ["Set…", ...Object.keys(presets)], (name) => {
    if (isPreset(name)) actions.makeOf(name);
    material.selectedIndex = 0;
  });
  return [
    group(
      () => captionOf(stage.selection, room.newest?.structure),
      switchControl(
        "Several",
        "Pick several",
        () => choices.picksSeveral,
        (on) => choices.pickSeveral(on),
      ),
      action("Copy", () => actions.duplicate()),
      action("Delete", () => stage.eraseSelection()),
    ),
    { node: captioned("Material", material), update: () => (material.disabled = !stage.selection.some(isSolid)) },
    snapControl(choices),
  ];
}

/** They go to another line of the bar together. */
const together = (controls: Control[]): Control => ({
  node: box("together", ...controls.map(({ node }) => node)),
  update: () => controls.forEach(({ update }) => update?.()),
});

function controlsFor(page: Page, tool: Tool, actions: SelectionActions): Control[] {
  const { choices } = page.stage;
  if (tool === select) return selectionControls(page, actions);
  if (!tool.options) return [];
  const { fork, material, measures = [] } = tool.options;
  const family = familyOf(tool);
  const isBox = tool === zone && !choices.isOn("roundZones");
  const kinds = [
    ...(family.length > 1 ? [familyControl(page, family)] : []),
    ...(fork ? [forkControl(choices, fork)] : []),
  ];
  const settings = [
    ...(isBox ? [] : measures.map(([made, measure]) => measureControl(choices, made, measure))),
    ...(material ? materialControls(choices, material) : []),
    snapControl(choices),
  ];
  return [kinds, settings].filter(({ length }) => length > 0).map(together);
}

/** Lets a number be typed in the middle of a stroke, and applies it before the stroke ends. */
function typeWhileDrawing({ stage }: Page, bar: HTMLElement): void {
  const typing = (): HTMLElement | undefined =>
    [...bar.querySelectorAll("input")].find((input) => input === document.activeElement);
  addEventListener("pointerup", (event) => event.target === stage.canvas && typing()?.blur(), { capture: true });
  const begin = (event: KeyboardEvent): void => {
    const first = bar.querySelector("input");
    if (!first || !stage.isInStroke || typing() || !/^[\d.,]$/.test(event.key)) return;
    event.stopPropagation(); // Or it would be a shortcut too.
    first.focus();
  };
  addEventListener("keydown", begin, { capture: true });
}

/** Tells the style how far to lift what floats in the corner, when the bar reaches under it. */
function liftCorner({ main }: Page, bar: HTMLElement): void {
  const observer = new ResizeObserver(() => {
    const corner = main.querySelector<HTMLElement>(".zoom")?.offsetLeft ?? Infinity;
    main.style.setProperty("--options-height", `${bar.offsetHeight}px`);
    main.classList.toggle("crowded", bar.offsetLeft + bar.offsetWidth > corner);
  });
  for (const node of [main, bar]) observer.observe(node);
}

/** What a builder may choose for the tool in hand. It floats at the foot of the world. */
export function makeToolOptions(page: Page): HTMLElement {
  const { room, stage } = page;
  const { choices } = stage;
  const bar = element("div", {
    className: "tool-options",
    role: "group",
    ariaLabel: "Options of the tool",
    hidden: true,
  });
  const actions = makeSelectionActions(page);
  const render = whenChanged();
  let controls: Control[] = [];
  const update = (): void => {
    const { tool } = stage;
    const solid = tool.options?.material;
    render([tool.name, room.mayBuild, solid && !choices.preset(solid), choices.isOn("roundZones")], () => {
      const focused = bar.querySelector(":focus")?.getAttribute("aria-label");
      controls = room.mayBuild ? controlsFor(page, tool, actions) : [];
      fill(bar, ...controls.map(({ node }) => node));
      bar.hidden = controls.length === 0;
      if (focused) bar.querySelector<HTMLElement>(`[aria-label="${focused}"]`)?.focus();
    });
    for (const control of controls) control.update?.();
  };
  for (const signal of [room.changed, stage.changed, choices.changed]) signal.listen(update);
  typeWhileDrawing(page, bar);
  liftCorner(page, bar);
  return bar;
}

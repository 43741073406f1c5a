import { zero } from "tautline/vec";
import { positionOf, type World } from "tautline/world";
import { box, element, iconButton, setPressed, setText } from "../ui/dom";
import type { IconName } from "../ui/icons";
import type { Page } from "../ui/page";
import { Spot, type Instrument } from "./instrument";
import { pivotOf } from "./pivot";
import { Protractor } from "./protractor";
import { Ruler } from "./ruler";
import { Stopwatch } from "./stopwatch";

/** The selected body and what it hangs from, or the two bodies that are selected. */
function selectedPair({ stage: { selection } }: Page, world: World): [Spot, Spot] | undefined {
  const ids = selection.flatMap(({ kind, id }) => (kind === "body" ? [id] : []));
  const pivot = ids.length === 1 ? pivotOf(world.structure, ids[0]) : undefined;
  if (pivot) ids.unshift(pivot.id);
  const [a, b] = ids.map((id) => new Spot(positionOf(world, id) ?? zero, id));
  return ids.length === 2 ? [a, b] : undefined;
}

/** The Measure button, with the ruler, the protractor and the stopwatch behind it. */
export function makeInstruments(page: Page): HTMLElement {
  const { room, stage, main, shortcuts } = page;
  const stopwatch = new Stopwatch();
  const out = new Set<Instrument>();
  const kit: [Instrument, IconName, name: string, key: string][] = [
    [new Ruler(), "ruler", "Ruler", "L"],
    [new Protractor(), "protractor", "Protractor", "O"],
    [stopwatch, "stopwatch", "Stopwatch", "T"],
  ];
  const readings = new Map<Instrument, HTMLElement>();
  const menu = box("instrument-menu");
  const opener = iconButton("ruler", "Measure", () => open(menu.hidden));
  const open = (isOpen: boolean): void => {
    if (!isOpen && menu.contains(document.activeElement)) opener.focus();
    menu.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
  };

  for (const [instrument, icon, name, key] of kit) {
    const toggle = (): void => {
      if (!stage.world) return;
      if (!out.delete(instrument)) {
        out.add(instrument);
        instrument.place(stage.camera, stage.world, selectedPair(page, stage.world));
      }
      setPressed(control, out.has(instrument));
      stopwatch.node.hidden = !out.has(stopwatch);
      open(false);
    };
    const control = iconButton(icon, name, toggle, key);
    const reading = element("small", { ariaLabel: `${name} reads`, role: "timer" }); // A timer is not read out unasked.
    setPressed(control, false);
    menu.append(box("line", control, reading));
    shortcuts.push({ keys: [key.toLowerCase()], listed: [key, name], act: toggle });
    readings.set(instrument, reading);
  }
  const laidOut = (): Instrument[] => kit.map(([instrument]) => instrument).filter((one) => out.has(one));
  stage.overlays.push({
    begin: (bench, point) => laidOut().flatMap((instrument) => instrument.begin?.(bench, point) ?? [])[0],
    paint(pen, _drawn, served) {
      // The one that gets a press lies on top.
      for (const instrument of laidOut().reverse()) instrument.paint(pen, served);
      for (const [instrument, node] of readings) setText(node, out.has(instrument) ? instrument.reading : "");
    },
  });
  shortcuts.unshift(
    { keys: ["escape"], isOffered: () => !menu.hidden, act: () => open(false) },
    {
      keys: ["shift+t"],
      listed: ["Shift+T", "Start or stop it"],
      isOffered: () => out.has(stopwatch),
      act: () => stopwatch.startOrStop(),
    },
  );
  stage.canvas.addEventListener("pointerdown", () => open(false));

  room.newEpoch.listen(({ time }) => stopwatch.hearJump(time));
  stage.newScene.listen(() => {
    stopwatch.hearJump(-Infinity);
    if (room.newest) for (const instrument of out) instrument.place(stage.camera, room.newest);
  });
  open(false);
  stopwatch.node.hidden = true;
  main.append(stopwatch.node);
  return box("instruments", opener, menu);
}

import type { Part, PartId, Structure } from "tautline/structure";
import { between, clamp, right, scale, sub, turned, type Vec } from "tautline/vec";
import { positionOf, type World } from "tautline/world";
import { byKind, nameOf } from "../panels/selected";
import { includes } from "../parts";
import { isolated } from "../text";
import { flick, flickBy, paintFlick } from "../tools/play";
import { partsOfRope, ropeOf, type Rope } from "../ropes";
import { middleOf } from "tautline/walls";
import { element, setText } from "./dom";
import type { Page } from "./page";

// Selecting and flicking without a pointer.

/** At full strength the arrow is half as long as the view's shorter side. */
const maxStrength = 20;
const firstAim = { angle: 0, strength: 5 };

/** Degrees anticlockwise, and steps of strength. */
const aimings: Record<string, { angle: number; strength: number }> = {
  arrowleft: { angle: 15, strength: 0 },
  arrowright: { angle: -15, strength: 0 },
  "shift+arrowleft": { angle: 1, strength: 0 },
  "shift+arrowright": { angle: -1, strength: 0 },
  arrowup: { angle: 0, strength: 1 },
  arrowdown: { angle: 0, strength: -1 },
};

/** px that a selected part is kept from the edges of the view, and from the line of words. */
const sightMargin = 30;

interface Stop {
  readonly words: string;
  readonly parts: PartId[];
}

/** What the picture shows of it and its name does not say. */
function remarkOn(part: Part): string {
  if ("fixed" in part) return part.drive ? " (driven)" : " (fixed)";
  if ("reel" in part && part.reel) return " (on a winch)";
  return "through" in part && part.through ? " (an arc)" : "";
}

/** Free bodies come first, since they are what can be flicked and plotted. A rope is one stop. */
function stopsIn(structure: Structure): Stop[] {
  const ropes = new Set<Rope>();
  const [free, rest]: Stop[][] = [[], []];
  for (const { kind, parts } of byKind(structure)) {
    for (const part of parts) {
      const id = { kind, id: part.id };
      const rope = ropeOf(structure, id);
      if (rope) ropes.add(rope);
      else if ("fixed" in part && !part.fixed) free.push({ words: nameOf(kind, part), parts: [id] });
      else rest.push({ words: nameOf(kind, part) + remarkOn(part), parts: [id] });
    }
  }
  return [...free, ...[...ropes].map((rope) => ({ words: rope.name, parts: partsOfRope(rope) })), ...rest];
}

function placeOf(world: World, part: PartId): Vec | undefined {
  const { structure } = world;
  const { kind, id } = part;
  const body = kind === "body" ? id : structure.tie(part)?.b;
  if (body !== undefined) return positionOf(world, body);
  const wall = kind === "wall" ? structure.wall(id) : undefined;
  if (wall) return middleOf(wall);
  const shape = structure.zone(id)?.shape;
  return shape && ("center" in shape ? shape.center : between(shape.min, shape.max, 0.5));
}

/** Adds the keys, and gives the line that says what they have done, on the screen and to a screen reader. */
export function makeKeyboardPlay({ room, stage, shortcuts }: Page): HTMLElement {
  const { canvas, camera } = stage;
  const line = element("p", { className: "pill" });
  let aim = firstAim;
  let aimed: number | undefined;
  let toldOf = stage.selection;

  const say = (words: string): void => {
    toldOf = stage.selection;
    setText(line, words);
  };
  const stopAiming = (words: string): void => {
    aimed = undefined;
    say(words);
  };
  const flickable = (): number | undefined => {
    const { selected, world } = stage;
    const body = selected?.kind === "body" ? world?.structure.body(selected.id) : undefined;
    return room.mayPlay && body && !body.fixed ? body.id : undefined;
  };
  const arrow = (): Vec => {
    const longest = Math.min(camera.size.x, camera.size.y) / 2 / camera.pixelsPerMetre;
    return scale(turned(right, aim.angle), (longest * aim.strength) / maxStrength);
  };
  const aimInWords = (): string => `Aimed at ${aim.angle}°, strength ${aim.strength} of ${maxStrength}.`;

  const bringIntoView = (point: Vec): void => {
    const at = camera.toScreen(point);
    const bottom = line.getBoundingClientRect().top - canvas.getBoundingClientRect().top;
    const within = (value: number, size: number): number => clamp(value, sightMargin, size - sightMargin);
    const inSight = { x: within(at.x, camera.size.x), y: within(at.y, bottom) };
    if (inSight.x !== at.x || inSight.y !== at.y) camera.pan(sub(inSight, at));
  };

  const goOn = (step: 1 | -1): void => {
    const { world } = stage;
    const stops = world ? stopsIn(world.structure) : [];
    canvas.focus();
    if (!world || stops.length === 0) return say("The world is empty.");
    const [from] = stage.selection;
    const current = stops.findIndex(({ parts }) => from && includes(parts, from));
    const index = (Math.max(current, step > 0 ? -1 : 0) + step + stops.length) % stops.length;
    const { words, parts } = stops[index];
    stage.select(parts);
    const next = flickable() === undefined ? "1 inspects it." : "Enter aims a flick, 1 inspects it and 3 plots it.";
    stopAiming(`${isolated(words)}, ${index + 1} of ${stops.length}. ${next}`);
    const place = placeOf(world, parts[0]);
    if (place) bringIntoView(place);
  };

  const beginAiming = (): void => {
    aimed = flickable();
    if (aimed === undefined) return;
    canvas.focus();
    say(`${aimInWords()} Arrows change that, Enter flicks and Esc cancels.`);
  };
  const adjust = (key: string): void => {
    const { angle, strength } = aimings[key];
    aim = { angle: (aim.angle + angle + 360) % 360, strength: clamp(aim.strength + strength, 1, maxStrength) };
    say(aimInWords());
  };
  const release = (): void => {
    const { world } = stage;
    if (world && aimed !== undefined && flickBy({ room, camera, world }, aimed, arrow())) stage.toolUsed.emit(flick);
    stopAiming("Flicked.");
  };

  const isAiming = (): boolean => aimed !== undefined;
  shortcuts.unshift(
    { keys: Object.keys(aimings), isOffered: isAiming, act: adjust },
    { keys: ["enter"], isOffered: isAiming, act: release },
    { keys: ["escape"], isOffered: isAiming, act: () => stopAiming("No flick.") },
  );
  shortcuts.push(
    { keys: ["n"], listed: ["N", "Select the next part"], act: () => goOn(1) },
    { keys: ["shift+n"], listed: ["Shift+N", "Select the previous part"], act: () => goOn(-1) },
    {
      keys: ["enter"],
      listed: ["Enter", "Aim a flick of it, then flick"],
      isOffered: () => room.mayPlay,
      act: beginAiming,
    },
  );
  stage.overlays.push({
    paint(pen, world) {
      if (aimed !== undefined) paintFlick(pen, { room, camera, world }, aimed, arrow());
    },
  });
  for (const signal of [stage.changed, room.changed]) {
    signal.listen(() => {
      if (stage.selection !== toldOf || (isAiming() && aimed !== flickable())) stopAiming("");
    });
  }

  canvas.tabIndex = 0;
  canvas.setAttribute("role", "application"); // So that a screen reader passes the keys on.
  canvas.setAttribute("aria-describedby", (line.id = "keyboard-line"));
  canvas.addEventListener("focus", () => line.textContent || say("N selects the next part, and ? lists the keys."));
  canvas.addEventListener("blur", () => stopAiming(""));
  return element("div", { className: "keyboard-line", role: "status" }, line);
}

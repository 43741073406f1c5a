import { listNames, partKinds, type PartId, type Structure } from "tautline/structure";
import { keyOf } from "../parts";
import type { Room } from "../room";
import { box, element, fill, iconButton, setPressed, whenChanged } from "../ui/dom";
import { canBePlotted, maxParts, type Followed, type Recorder } from "./recorder";
import { nameOf } from "./samples";

const maxOffered = 300; // Of each kind. Any other can be selected in the world.

const offeredIn = (structure: Structure): PartId[] =>
  partKinds.flatMap((kind) =>
    structure[listNames[kind]]
      .map(({ id }) => ({ kind, id }))
      .filter((part) => canBePlotted(structure, part))
      .slice(0, maxOffered),
  );

/** The parts that are plotted, and a list from which to add another. */
export function makePartList(
  room: Room,
  recorder: Recorder,
  changed: (added?: PartId) => void,
): { node: HTMLElement; update(): void } {
  const chips = box("chips");
  const adder = element("select", { ariaLabel: "Plot another part" });
  let offered: PartId[] = [];
  adder.onchange = () => {
    const part = offered[adder.selectedIndex - 1];
    adder.selectedIndex = 0;
    for (const other of recorder.parts) other.isKept = true;
    recorder.add([part], true);
    changed(part);
  };

  const chipFor = (part: Followed): HTMLElement => {
    const onclick = (): void => {
      part.isKept = !part.isKept;
      changed();
    };
    const title = "Go on plotting this when something else is selected";
    const keep = element("button", { type: "button", className: "keep", title, onclick }, "Keep");
    keep.setAttribute("aria-label", `Keep ${part.name}`);
    const drop = (): void => {
      recorder.remove(part);
      changed();
    };
    const remove = iconButton("close", `Stop plotting ${part.name}`, drop, undefined, "Stop");
    return box("chip", element("bdi", {}, part.name), keep, remove);
  };

  const [renderChips, renderOffers] = [whenChanged(), whenChanged()];
  const update = (): void => {
    const { parts } = recorder;
    const structure = room.newest?.structure;
    renderChips([parts.map(keyOf), parts.map(({ name }) => name)], () => fill(chips, ...parts.map(chipFor)));
    chips.querySelectorAll(".keep").forEach((keep, index) => setPressed(keep, parts[index].isKept));
    adder.disabled = parts.length === maxParts;
    if (!structure) return;
    renderOffers([structure.version, room.newest?.epoch, room.address.room, adder.disabled], () => {
      offered = offeredIn(structure);
      const names = [adder.disabled ? `${maxParts} at most` : "Add…", ...offered.map((p) => nameOf(structure, p))];
      fill(adder, ...names.map((name) => element("option", {}, name)));
    });
  };
  return { node: box("plotted", chips, adder), update };
}

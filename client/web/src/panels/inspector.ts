import { isTieKind, type PartId, type Structure } from "tautline/structure";
import { quoted } from "../text";
import { box, button, element, fill, heading, note, whenChanged } from "../ui/dom";
import { focusedField, isUndoOrRedo } from "../ui/fields";
import type { Page, Panel } from "../ui/page";
import { within, type Control } from "./controls";
import { allGroups, counted, groupsOf, idsIn, nameOf, type Groups, type RopeGroup } from "./selected";
import { labelLine, layoutOf, partControls } from "./part-controls";
import { ropeControls } from "./rope-controls";
import { gravityRow, titleRow } from "./world-controls";

/** Of the bodies that the server reads exactly, the rest are left for the plots. */
const maxExactBodies = 8;

const partCount = (groups: Groups): number => allGroups(groups).reduce((sum, { parts }) => sum + parts.length, 0);

/** The kind and name of what is selected, if that is one part or one rope. */
function soleThing({ plain, ropes }: Groups): { kind: string; name: string } | undefined {
  if (ropes) return plain.length === 0 && ropes.ropes.length === 1 ? { kind: "rope", ...ropes.ropes[0] } : undefined;
  if (plain.length !== 1 || plain[0].parts.length !== 1) return undefined;
  const [{ kind, parts }] = plain;
  return { kind, name: nameOf(kind, parts[0]) };
}

function selectionControls(page: Page, first: Groups): Control<Groups>[] {
  const { room, stage } = page;
  const sections = first.plain.map((group, index) => ({
    title: counted(group.parts.length, group.kind),
    controls: partControls(page, group).map((control) => within(control, ({ plain }: Groups) => plain[index])),
  }));
  if (first.ropes) {
    sections.push({
      title: counted(first.ropes.ropes.length, "rope"),
      controls: ropeControls(page).map((control) => within(control, ({ ropes }: Groups) => ropes as RopeGroup)),
    });
  }
  if (sections.length === 0) return [];
  const sole = soleThing(first);
  const caption = !sole ? sections.map(({ title }) => title).join(", ") : first.ropes && sole.name;
  const still = (node: HTMLElement): Control<Groups> => ({ node, show: () => undefined });
  const erase = button(sole ? `Erase this ${sole.kind}` : "Erase these", () => stage.eraseSelection());
  return [
    within(labelLine(page, caption), allGroups),
    ...sections.flatMap(({ title, controls }) =>
      sections.length > 1 ? [still(heading(title)), ...controls] : controls,
    ),
    ...(room.mayBuild ? [still(box("actions", erase))] : []),
  ];
}

/** Takes the focus from a field that has gone, and with it the keys that were meant for that field. */
function makeInterruption(cause: string, wasTyping: boolean): HTMLElement {
  const notice = element(
    "p",
    { className: "interruption", role: "alert", tabIndex: -1 },
    wasTyping ? `${cause}, so what you were typing was not applied.` : `${cause}.`,
    element("small", { className: "with-keyboard" }, "Press Enter to go on."),
  );
  notice.addEventListener("keydown", (event) => {
    if (event.key === "Escape" || event.key === "Tab" || (!wasTyping && isUndoOrRedo(event))) return;
    event.stopPropagation();
    if (event.key === "Enter") notice.blur();
  });
  return notice;
}

/** The numbers of what is selected, and of the world. */
export function makeInspector(page: Page): Panel {
  const { room, stage } = page;
  const [news, partsBox, worldBox] = [box(""), box(""), box("")];
  const [renderParts, renderWorld] = [whenChanged(), whenChanged()];
  let shown: { selection: readonly PartId[]; structure: Structure; groups: Groups; rights: string } | undefined;
  let controls: Control<Groups>[] = [];
  let worldControls: Control<Structure>[] = [];

  const causeOfChange = (structure: Structure): string => {
    if (!room.mayBuild && document.activeElement?.matches(":read-write")) return "You may not build just now";
    const before = shown?.groups ?? { plain: [] };
    if (partCount(groupsOf(allGroups(before).flatMap(idsIn), structure)) === partCount(before)) {
      return "What you were editing has changed";
    }
    const sole = soleThing(before);
    return sole && sole.kind !== "rope"
      ? `${quoted(sole.name)} was erased`
      : "Something that you had selected was erased";
  };

  const replace = (parent: HTMLElement, nodes: HTMLElement[], structure: Structure): void => {
    const field = focusedField(parent);
    if (field) {
      const notice = makeInterruption(causeOfChange(structure), field.isTyping);
      fill(news, notice);
      notice.focus();
    } else if (!news.contains(document.activeElement)) fill(news);
    // A switch that brings more rows keeps the focus.
    const focused = parent.querySelector("[role=switch]:focus")?.parentElement?.textContent;
    fill(parent, ...nodes);
    [...parent.querySelectorAll<HTMLElement>("[role=switch]")]
      .find((one) => one.parentElement?.textContent === focused)
      ?.focus();
  };

  const regroup = (structure: Structure, rights: string): void => {
    const groups = groupsOf(stage.selection, structure);
    const layout = allGroups(groups).map((group) => [group.kind, group.parts.map(({ id }) => id), layoutOf(group)]);
    renderParts([layout, groups.ropes?.ropes.map(({ name }) => name), rights], () => {
      controls = selectionControls(page, groups);
      const advice = note("Pick a ball, a string or any other part with the Select tool to see its numbers.");
      replace(partsBox, controls.length > 0 ? controls.map(({ node }) => node) : [advice], structure);
    });
    renderWorld(room.mayBuild, () => {
      worldControls = [titleRow(page), gravityRow(page)];
      replace(
        worldBox,
        worldControls.map(({ node }) => node),
        structure,
      );
    });
    shown = { selection: stage.selection, structure, groups, rights };
    for (const control of controls) control.show(groups);
    for (const control of worldControls) control.show(structure);

    const bodies = groups.plain.find(({ kind }) => kind === "body")?.parts ?? [];
    room.gauges.want("inspector", {
      bodies: bodies.length <= maxExactBodies ? bodies.map(({ id }) => id) : [],
      tensions: allGroups(groups).some(({ kind }) => isTieKind(kind)),
    });
  };

  return {
    name: "Inspect",
    icon: "inspect",
    content: box("panel-content", news, partsBox, heading("World"), worldBox),
    update() {
      const structure = room.newest?.structure;
      const rights = [room.mayBuild, room.isHost].join();
      if (!structure) return;
      if (shown?.selection !== stage.selection || shown.structure !== structure || shown.rights !== rights) {
        return regroup(structure, rights);
      }
      for (const control of controls) if (control.isLive) control.show(shown.groups);
    },
    close() {
      shown = undefined;
      fill(news);
      room.gauges.want("inspector", {});
    },
  };
}

import type { PartId } from "tautline/structure";
import { idsOf } from "../parts";
import { Copier } from "../tools/copying";
import { presets, type Preset } from "../tools/materials";
import { flick } from "../tools/play";
import { select } from "../tools/select";
import type { Bench } from "../tools/tool";
import type { Page } from "./page";

export interface SelectionActions {
  duplicate(): void;
  makeOf(preset: Preset): void;
}

export const isSolid = ({ kind }: PartId): boolean => kind === "body" || kind === "wall";

/** What can be done with the selection, and the keys for it. */
export function makeSelectionActions({ room, stage, shortcuts }: Page): SelectionActions {
  const copier = new Copier();
  let copied: readonly PartId[] = [];
  stage.newScene.listen(() => (copied = []));
  let isJustFlicked = false; // The keyboard can flick with any tool in hand.
  stage.toolUsed.listen((tool) => (isJustFlicked = tool === flick));
  stage.changed.listen(() => (isJustFlicked = false));

  /** The Select tool is the one that can go on with the result. */
  const selecting = (act: (bench: Bench) => void) => (): void => {
    stage.choose(select);
    const { bench } = stage;
    if (bench) act(bench);
  };
  const actions: SelectionActions = {
    duplicate: selecting((bench) => bench.selection.length > 0 && copier.duplicate(bench)),
    makeOf(preset) {
      const refuse = ({ message }: Error): void => room.refused.emit(message);
      stage.editor.set(stage.selection.filter(isSolid), presets[preset]).catch(refuse);
    },
  };

  const mayBuild = (): boolean => room.mayBuild;
  shortcuts.push(
    {
      keys: ["ctrl+a"],
      listed: ["Ctrl+A", "Select all"],
      act: selecting((bench) => bench.select(idsOf(bench.world.structure))),
    },
    { keys: ["ctrl+d"], listed: ["Ctrl+D", "Copy beside"], isOffered: mayBuild, act: () => actions.duplicate() },
    {
      keys: ["ctrl+c"],
      listed: ["Ctrl+C, V", "Copy, paste"],
      isOffered: () => mayBuild() && !String(getSelection()), // Text that is selected comes first.
      act: () => (copied = stage.selection.length > 0 ? stage.selection : copied),
    },
    {
      keys: ["ctrl+v"],
      isOffered: () => mayBuild() && copied.length > 0,
      act: selecting((bench) => copier.paste(bench, copied, stage.pointer)),
    },
    {
      keys: ["delete", "backspace"],
      listed: ["Delete", "Erase, with Select"],
      isOffered: mayBuild,
      // A flick or a grab selects its ball too, and a stray key must not erase that.
      act: () => stage.tool === select && !isJustFlicked && stage.eraseSelection(),
    },
  );
  return actions;
}

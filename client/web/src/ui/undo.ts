import { Refused } from "tautline/commands";
import { Refusal_Reason } from "tautline/protocol";
import type { Room } from "../room";
import { sentence } from "../text";
import { confirmThen } from "./dialogs";
import { iconButton } from "./dom";
import type { Page } from "./page";

const words = { undo: "Undo", redo: "Redo" };

async function reverse(room: Room, verb: "undo" | "redo", force = false): Promise<void> {
  try {
    room.told.emit(sentence((await room.ask({ case: verb, value: { force } })).reply.summary));
  } catch (error) {
    const { message } = error as Error;
    if (!(error instanceof Refused && error.reason === Refusal_Reason.NEEDS_FORCE)) return room.refused.emit(message);
    const cause = message.slice(0, message.lastIndexOf(";")); // The rest is advice for the command line.
    const detail = `${sentence(cause)} ${words[verb === "undo" ? "redo" : "undo"]} will bring this world back.`;
    confirmThen(`${words[verb]} for everyone?`, detail, words[verb], () => void reverse(room, verb, true));
  }
}

/** They are always enabled, since only the server knows what there is to undo. */
export function makeUndoButtons({ room, stage, shortcuts }: Page): HTMLElement[] {
  const control = (verb: "undo" | "redo", shown: string, keys: string[]): HTMLElement => {
    const act = (): void => void stage.workshop.turn().then((mayGo) => mayGo && void reverse(room, verb));
    shortcuts.push({ keys, listed: [shown, words[verb]], isOffered: () => room.mayBuild, act });
    return iconButton(verb, words[verb], act, shown);
  };
  return [control("undo", "Ctrl+Z", ["ctrl+z"]), control("redo", "Ctrl+Y", ["ctrl+y", "ctrl+shift+z"])];
}

/** Asks first if that would put aside what people have built. */
export function replacingWorld({ room, stage }: Page, verb: string, replace: () => void): void {
  // It waits its turn, so that Undo brings back the latest strokes too.
  const act = (): void => void stage.workshop.turn().then((mayGo) => mayGo && replace());
  if (!room.info.isBuiltOn) return act();
  confirmThen(`${verb} for everyone?`, "What has been built in this room goes. Undo will bring it back.", verb, act);
}

import type { Site } from "tautline/protocol";
import type { Room } from "../room";
import type { Stage } from "../stage";
import type { IconName } from "./icons";
import type { Theme } from "./theme";

export interface Shortcut {
  /** Each is an event's `key` in lower case, after any "ctrl+" and then any "shift+". */
  readonly keys: readonly string[];

  /** The keys and what they do, for the list that the page shows. */
  readonly listed?: [keys: string, what: string];
  readonly isOffered?: () => boolean;
  readonly act: (key: string) => void;
}

/** What every part of the page may use. */
export interface Page {
  readonly room: Room;
  readonly stage: Stage;
  readonly theme: Theme;

  /** Holds the canvas, and whatever floats over it. */
  readonly main: HTMLElement;

  /** Of those for a key, the first that is offered acts. */
  readonly shortcuts: Shortcut[];
  site(): Promise<Site>;
}

export interface Panel {
  readonly name: string;
  readonly icon: IconName;
  readonly content: HTMLElement;

  /** Called while it is open: when anything changes, and several times a second. */
  update(): void;

  /** Called when it leaves the page. */
  close?(): void;
}

import type { Site } from "../net/protocol";
import type { Room } from "../room";
import type { Stage } from "../stage";
import type { IconName } from "./icons";
import type { Theme } from "./theme";

/** What every part of the page may use. */
export interface Page {
  readonly room: Room;
  readonly stage: Stage;
  readonly theme: Theme;
  site(): Promise<Site>;
}

export interface Panel {
  readonly name: string;
  readonly icon: IconName;
  readonly content: HTMLElement;

  /** Called while it is open: when anything changes, and several times a second. */
  update(): void;
}

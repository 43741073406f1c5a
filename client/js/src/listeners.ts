import { Event_Kind, type Event, type Readings } from "./protocol.js";
import type { Link } from "./session.js";
import type { World } from "./world.js";

type KindName = Lowercase<Exclude<keyof typeof Event_Kind, "KIND_UNSPECIFIED">>;

/** What `Client.on` tells of. The room's events also go by their kinds, such as "impact" and "entered". */
export type Events = Record<KindName | "event", Event> & {
  link: Link;

  /** Of the room's name, info or values, or of the people. */
  change: void;
  snapshot: World;
  readings: Readings;
};

type Listener = (news: never) => void;

const kindNames = Object.keys(Event_Kind).flatMap((key) => (/^\d|UNSPECIFIED/.test(key) ? [] : key.toLowerCase()));
const names = ["link", "change", "snapshot", "readings", "event", ...kindNames];

export class Listeners {
  private readonly byName = new Map(names.map((name) => [name, new Set<Listener>()]));

  /** Returns what takes it off again. */
  add<Name extends keyof Events>(name: Name, listener: (news: Events[Name]) => void): () => void {
    const listeners = this.byName.get(name);
    if (!listeners) throw new TypeError(`no event is named "${name}"; there are ${names.join(", ")}`);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  tell<Name extends keyof Events>(name: Name, news: Events[Name]): void {
    for (const listener of [...(this.byName.get(name) ?? [])]) {
      try {
        listener(news as never);
      } catch (error) {
        // It is the program's own fault, and must neither pass for the server's nor stop the other listeners.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  tellEvent(event: Event): void {
    this.tell("event", event);
    if (event.kind in Event_Kind) this.tell(Event_Kind[event.kind].toLowerCase() as KindName, event);
  }
}

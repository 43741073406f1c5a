import { Role, type Person } from "tautline/protocol";
import type { Directory } from "../directory";
import { refTo, send } from "../groups";
import type { Room } from "../room";
import { headcount, isolated, quoted } from "../text";
import { confirmThen, showModal } from "../ui/dialogs";
import { box, button, element, fill, heading, note, setPressed, setText, whenChanged } from "../ui/dom";
import { badge, isHost, nameTag, theirWords } from "../ui/speech";

const maxListed = 200; // Under each heading.

interface Section {
  /** Of another room than this one. */
  name?: string;
  people: Person[];
}

const inWords = (people: Person[]): string =>
  people.length === 1 ? isolated(people[0].name) : headcount(people.length);

function listOf(label: string, people: Person[], entryFor: (person: Person) => HTMLElement[]): HTMLElement {
  const sorted = [...people].sort((a, b) => +isHost(b) - +isHost(a) || a.name.localeCompare(b.name));
  return element(
    "ul",
    { className: "list", ariaLabel: label },
    ...sorted.slice(0, maxListed).map((person) => element("li", {}, ...entryFor(person))),
    people.length > maxListed && element("li", { className: "note" }, `and ${people.length - maxListed} more`),
  );
}

/** Who is here. A host also sees who is elsewhere or removed, and chooses people to mute, send or remove. */
export class Roll {
  readonly list = box("");

  /** What a host can do to those who are chosen. */
  readonly actions: HTMLElement;

  private readonly chosenIds = new Set<bigint>();
  private readonly entries = new Map<HTMLElement, bigint>();
  private readonly muteButton = button("Mute", () => this.mute());
  private readonly sendButton = button("Send to…", () => this.chooseRoom());
  private readonly tally = element("small", { className: "grow" });
  private readonly render = whenChanged();

  constructor(
    private readonly room: Room,
    private readonly directory: Directory,
  ) {
    const remove = button("Remove", () => this.remove());
    this.actions = box("line chosen", this.tally, this.muteButton, this.sendButton, remove);
  }

  update(): void {
    const { room, directory, sections, chosen } = this;
    if (room.isHost) directory.look();
    const removed = room.isHost ? directory.status.removed : [];
    this.render([sections, removed, room.isHost], () => this.fill(sections, removed));
    for (const [entry, id] of this.entries) setPressed(entry, this.chosenIds.has(id));
    this.actions.hidden = chosen.length === 0;
    this.sendButton.hidden = directory.status.rooms.length < 2;
    setText(this.tally, `✓ ${chosen.length}`);
    setText(this.muteButton, chosen.every(({ muted }) => muted) ? "Unmute" : "Mute");
  }

  private get sections(): Section[] {
    const { room, directory } = this;
    const elsewhere = room.isHost ? directory.otherRooms.map(({ name, people }) => ({ name, people })) : [];
    return [{ people: room.people }, ...elsewhere].map((section) => ({
      ...section,
      people: section.people.filter(({ id }) => id !== room.me.id),
    }));
  }

  private get chosen(): Person[] {
    const listed = new Map(this.sections.flatMap(({ people }) => people).map((person) => [person.id, person]));
    // Someone who left and came back must not be removed by a choice that was made long before.
    for (const id of this.chosenIds) if (!listed.has(id) || !this.room.isHost) this.chosenIds.delete(id);
    return [...listed.values()].filter(({ id }) => this.chosenIds.has(id));
  }

  private fill([here, ...elsewhere]: Section[], removed: Person[]): void {
    const focused = this.entries.get(document.activeElement as HTMLElement);
    this.entries.clear();
    const entryFor = (person: Person): HTMLElement[] => [this.entryFor(person)];
    const occupied = elsewhere.filter(({ people }) => people.length > 0);
    const isAlone = here.people.length === 0;
    fill(
      this.list,
      heading("Also here"),
      isAlone && note(occupied.length > 0 ? "Nobody." : "Nobody yet. The link to share is under Rooms."),
      !isAlone && this.room.isHost && note("Choose whom to mute, send or remove."),
      listOf("Others", here.people, entryFor),
      ...occupied.flatMap(({ name = "", people }) => [
        element("h3", {}, "In ", theirWords(name)),
        listOf(`In ${name}`, people, entryFor),
      ]),
      removed.length > 0 && heading("Removed"),
      removed.length > 0 && listOf("Removed", removed, (person) => this.removedEntryFor(person)),
    );
    for (const [entry, id] of this.entries) if (id === focused) entry.focus({ preventScroll: true });
  }

  private entryFor(person: Person): HTMLElement {
    const content = [...nameTag(person), person.role === Role.SPECTATOR && badge("watching")];
    if (!this.room.isHost || isHost(person)) return box("person", ...content);
    const choose = (): void => {
      if (!this.chosenIds.delete(person.id)) this.chosenIds.add(person.id);
      this.update();
    };
    const entry = element(
      "button",
      { type: "button", className: "person", onclick: choose },
      ...content,
      person.muted && badge("muted"),
    );
    this.entries.set(entry, person.id);
    return entry;
  }

  private removedEntryFor(person: Person): HTMLElement[] {
    const readmit = button("Readmit", () => this.carryOut(this.room.ask({ case: "readmit", value: refTo(person) })));
    readmit.setAttribute("aria-label", `Readmit ${person.name}`);
    return [box("person", ...nameTag(person)), readmit];
  }

  private carryOut(...commands: Promise<unknown>[]): void {
    this.chosenIds.clear();
    this.update();
    void Promise.all(commands)
      .catch((error: Error) => this.room.refused.emit(error.message))
      .then(() => this.directory.outdate());
  }

  private mute(): void {
    const { chosen, room } = this;
    const muted = !chosen.every((person) => person.muted);
    this.carryOut(...chosen.map((person) => room.ask({ case: "mute", value: { person: refTo(person), muted } })));
  }

  private remove(): void {
    const { chosen, room } = this;
    const kick = (person: Person): Promise<unknown> =>
      room.ask({ case: "kick", value: refTo(person) }, { allRooms: true });
    confirmThen(`Remove ${inWords(chosen)}?`, "They are kept out of every room until you readmit them.", "Remove", () =>
      this.carryOut(...chosen.map(kick)),
    );
  }

  private chooseRoom(): void {
    const { chosen, room } = this;
    const entryFor = (name: string): HTMLElement => {
      const choose = (): void => {
        dialog.close();
        const sent = send(room, chosen, name);
        this.carryOut(sent.then(() => room.told.emit(`Sent ${inWords(chosen)} to ${quoted(name)}.`)));
      };
      const words = [theirWords(name), name === room.address.room && badge("here")];
      return element(
        "li",
        {},
        element("button", { type: "button", className: "entry grow", onclick: choose }, ...words),
      );
    };
    const dialog = showModal(
      `Send ${inWords(chosen)} to`,
      element("ul", { className: "list destinations" }, ...this.directory.rooms.map(({ name }) => entryFor(name))),
      box(
        "actions",
        button("Cancel", () => dialog.close()),
      ),
    );
  }
}

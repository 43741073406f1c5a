import { Close_Reason } from "tautline/protocol";
import { goTo, mainRoom } from "../address";
import { originalOf, roomCodes } from "../codes";
import { perTab } from "../memory";
import type { Room } from "../room";
import { quoted, sentence, withNamesIsolated } from "../text";
import { hostToken, readingsOfPasted } from "../token";
import { box, button, element, fill, form, whenChanged } from "./dom";

const maxSecretLength = 256;
const maxPastedLength = 2000;

/** Covers the world when the server has turned this person away, with the way back in. */
export function makeGate(room: Room): HTMLElement {
  const gate = box("gate");
  const render = whenChanged();
  const retry = (): void => room.enter(room.address);
  let hasPasted = false;

  const card = (title: string, text: string, ...rest: (Node | false)[]): void => {
    fill(
      gate,
      element("div", { className: "card", role: "alert" }, element("h2", {}, title), element("p", {}, text), ...rest),
    );
    gate.querySelector("input")?.focus();
  };

  const secretForm = (
    label: string,
    maxLength: number,
    keep: (text: string) => void,
    type = "password",
  ): HTMLElement => {
    const input = element("input", { type, ariaLabel: label, required: true, maxLength, spellcheck: false });
    const submit = (): void => {
      keep(input.value);
      retry();
    };
    return form(submit, input, element("button", { className: "text primary" }, "Join"));
  };

  const askForPassword = (): void =>
    card(
      "This server needs a password",
      perTab.get("password") ? "That password is wrong. Try again." : "Ask the host for it.",
      secretForm("Password", maxSecretLength, (text) => perTab.set("password", text)),
    );

  const askForCode = (toMain: HTMLElement | false): void => {
    const name = room.address.room;
    card(
      "This room needs a code",
      roomCodes.get(name) ? "That code is wrong. Try again." : "Ask the host for it.",
      secretForm("Code", maxSecretLength, (text) => roomCodes.set(name, text), "text"),
      toMain && box("actions", toMain),
    );
  };

  const askForToken = (): void => {
    const keep = (text: string): void => {
      hostToken.set(readingsOfPasted(text));
      hasPasted = true;
    };
    const asPlayer = (): void => {
      hostToken.set([]);
      retry();
    };
    card(
      "This host link no longer works",
      hasPasted
        ? "That token is wrong too. Copy it again from the server."
        : "The server prints a new one each time it starts. Paste the link or the token here to carry on in this room.",
      secretForm("Host link or token", maxPastedLength, keep),
      box("actions", button("Join as a player", asPlayer, "quiet")),
    );
  };

  const explain = (reason: Close_Reason, cause: string): void => {
    if (reason === Close_Reason.WRONG_PASSWORD) return askForPassword();
    if (reason === Close_Reason.WRONG_TOKEN) return askForToken();
    const name = room.address.room;
    const way = (label: string, place: string, look = "primary"): HTMLElement | false =>
      place !== name && button(label, () => goTo({ ...room.address, room: place }), look);
    if (reason === Close_Reason.WRONG_CODE) return askForCode(way("Go to the main room", mainRoom, "quiet"));
    const toMain = way("Go to the main room", mainRoom);
    const toAnother = way("Join another match", originalOf(name));
    const why =
      reason === Close_Reason.UNKNOWN_ROOM
        ? `No room is named ${quoted(room.address.room)}.`
        : sentence(withNamesIsolated(cause));
    if (reason === Close_Reason.LOCKED || reason === Close_Reason.KICKED) {
      const title = reason === Close_Reason.LOCKED ? "This room is locked" : "You have been removed";
      return card(title, `${why} This page will join as soon as it is let in.`, toMain && box("actions", toMain));
    }
    if (reason === Close_Reason.ROOM_FULL) {
      const watch = button("Watch", () => goTo({ ...room.address, spectator: true }));
      return card("This room is full", why, box("actions", button("Try again", retry), watch, toAnother || toMain));
    }
    if (toAnother && (reason === Close_Reason.UNKNOWN_ROOM || reason === Close_Reason.ROOM_CLOSED)) {
      return card("This match is over", why, box("actions", toAnother));
    }
    card("You are not in the room", why, box("actions", button("Try again", retry), toMain));
  };

  room.changed.listen(() => {
    const { link } = room;
    gate.hidden = link.state !== "ended";
    if (link.state === "live") hasPasted = false;
    render(link, () => (link.state === "ended" ? explain(link.reason, link.cause) : fill(gate)));
  });
  return gate;
}

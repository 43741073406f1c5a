import { Role } from "tautline/protocol";
import type { Room } from "../room";
import { sentence, withNamesIsolated } from "../text";
import { showModal } from "./dialogs";
import { box, button, element, form, setText } from "./dom";

export const maxNameLength = 25; // The server takes 100 bytes.

function ask(room: Room): HTMLDialogElement {
  const input = element("input", { ariaLabel: "Your name", maxLength: maxNameLength, dir: "auto" });
  input.setAttribute("autocomplete", "given-name");
  const problem = element("small", { className: "problem", role: "alert" });
  const submit = (): void => {
    const name = input.value.trim();
    if (name === "") return setText(problem, "Type a name, or skip this.");
    room.setProfile({ name }).then(
      () => dialog.close(),
      (error: Error) => setText(problem, sentence(withNamesIsolated(error.message))),
    );
  };
  const skip = button("Skip", () => dialog.close(), "quiet");
  const dialog = showModal(
    "What is your name?",
    element("p", {}, "The others in the room will see it."),
    form(submit, input, element("button", { className: "text primary" }, "Join")),
    box("line", box("grow", problem), skip),
  );
  dialog.classList.add("arrival");
  return dialog;
}

/** Asks a player whose browser is new here, once the world shows. */
export function askNameOnArrival(room: Room): void {
  let dialog: HTMLDialogElement | undefined;
  room.changed.listen(() => {
    const isDue = room.me.role === Role.PLAYER && room.identity.isNew;
    // Another tab may have answered, and a closed door matters more.
    if (!isDue || room.link.state === "ended") {
      dialog?.remove();
      dialog = undefined;
    } else if (!dialog && room.link.state === "live") {
      dialog = ask(room);
      dialog.addEventListener("close", () => room.identity.stayNameless());
    }
  });
}

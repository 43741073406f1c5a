import { Role, type Event, type Person } from "tautline/protocol";
import { tamed } from "../text";
import { css } from "../view/palette";
import { dot, element } from "./dom";

export const isHost = (person: Person | undefined): boolean => person?.role === Role.HOST;

/** A name, or other words of someone's, kept from scrambling the line around them. */
export const theirWords = (text: string, className = ""): HTMLElement => element("bdi", { className }, tamed(text));

export const badge = (text: string, className = ""): HTMLElement =>
  element("span", { className: `badge ${className}` }, text);

/** A host has a badge where the others have their dot. That comes before the name, so no name can imitate it. */
export function nameTag(person: Person | undefined): HTMLElement[] {
  const name = theirWords(person?.name ?? "", "name");
  if (!isHost(person)) return [dot(css(person?.color ?? 0)), name];
  return person?.name === "Host" ? [badge("Host", "of-host")] : [badge("Host", "of-host"), name];
}

export function spoken({ sender, recipient, text }: Event): (HTMLElement | string)[] {
  return [...nameTag(sender), recipient === 0n ? "" : badge("private"), " ", theirWords(text)];
}

import { Signal } from "tautline/signal";
import { checkRange, readNumber, writeNumber, type Range } from "../numbers";
import { box, element, setText, toggle } from "./dom";
import { inPlainWords } from "./plain-words";

// Controls for values that are kept elsewhere, mostly by the server. Each goes back to the value that it was last told
// to show, unless someone is typing in it.

/** ms for which an entry stays in its field, so that the old value does not flash up before the answer. */
const maxHold = 1000;

/** ms by which a reply may be ahead of the value that it brought about. */
const replyLead = 300;

/** ms for which a refusal must have been beside its field to count as read, and between two looks at that. */
const readingTime = 1500;
const lookInterval = 100;

const maxNumberLength = 60;

/** A refusal whose field went too soon, as when the press that entered it also selected something else. */
export const missedRefusals = new Signal<string>();

function makeSureOf(reason: string, input: HTMLElement, timeLeft = readingTime): void {
  if (!input.isConnected)
    missedRefusals.emit(`${input.getAttribute("aria-label") ?? "That"} was not changed. ${reason}`);
  else if (timeLeft > 0) setTimeout(() => makeSureOf(reason, input, timeLeft - lookInterval), lookInterval);
}

export interface Field<Value> {
  /** Holds the input, and any message about it. */
  readonly node: HTMLElement;
  readonly input: HTMLInputElement;
  show(value: Value): void;
}

type Outcome = Promise<unknown> | void;

let messagesMade = 0;

/** One input's entries, from when they are made until they are answered, and the message about them. */
class Entries {
  readonly message = element("small", { className: "problem", role: "alert", id: `problem-${++messagesMade}` });
  isHeld = false;
  private latest = 0;

  constructor(
    private readonly input: HTMLElement,
    private readonly restore: () => void,
  ) {
    input.setAttribute("aria-describedby", this.message.id);
  }

  say(text: string, isFault = text !== ""): void {
    setText(this.message, text);
    this.message.classList.toggle("waiting", !isFault);
    this.input.setAttribute("aria-invalid", String(isFault));
    if (isFault) this.message.scrollIntoView({ block: "nearest" });
  }

  release(): void {
    this.isHeld = false;
    this.restore();
  }

  async make(apply: () => Outcome): Promise<void> {
    const entry = ++this.latest;
    const after = (delay: number, act: () => void): number => setTimeout(() => entry === this.latest && act(), delay);
    const overdue = after(maxHold, () => {
      this.say("Waiting for the server…", false);
      this.release();
    });
    this.isHeld = true;
    this.say("");
    try {
      const answer = apply();
      if (!answer) return this.release();
      await answer;
      if (entry === this.latest) this.say("");
      after(replyLead, () => this.release());
    } catch (error) {
      if (entry !== this.latest) return;
      const reason = inPlainWords((error as Error).message);
      this.say(reason);
      makeSureOf(reason, this.input);
      this.release();
    } finally {
      clearTimeout(overdue);
    }
  }
}

interface Typing {
  readonly isTyping: boolean;
  enter(): void;

  /** Between entries, a key that cannot begin one is left to the page. */
  spares(event: KeyboardEvent): boolean;
}

export const isUndoOrRedo = ({ key, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  (ctrlKey || metaKey) && /^[yz]$/i.test(key);

const typings = new WeakMap<Element, Typing>();

/** The text field in there that has the focus, if any. */
export function focusedField(parent: Element): Typing | undefined {
  const { activeElement } = document;
  return activeElement && parent.contains(activeElement) ? typings.get(activeElement) : undefined;
}

/** Applies at once what was being typed, so its field may then be taken off the page. */
export function dropFocus(): void {
  focusedField(document.body)?.enter();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** Enter or leaving the field applies what was typed, and Esc abandons it. */
function typedField(input: HTMLInputElement, apply: (text: string) => Outcome): Field<string> {
  let shown = "";
  let isTyping = false;
  const hasFocus = (): boolean => document.activeElement === input;
  const entries = new Entries(input, () => {
    if (isTyping || entries.isHeld || input.value === shown) return;
    input.value = shown;
    if (hasFocus()) input.select(); // Or the next key would add to a number that nobody typed.
  });
  const enter = (): void => {
    if (!isTyping) return;
    isTyping = false;
    void entries.make(() => apply(input.value));
  };
  const abandon = (): void => {
    isTyping = false;
    entries.release();
  };
  typings.set(input, {
    get isTyping() {
      return isTyping;
    },
    enter,
    spares(event) {
      const isAllSelected = input.selectionStart === 0 && input.selectionEnd === input.value.length;
      return !isTyping && (isUndoOrRedo(event) || (event.key === " " && isAllSelected));
    },
  });

  input.enterKeyHint = "done";
  input.autocomplete = "off";
  input.addEventListener("input", () => {
    isTyping = true;
    entries.say("");
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") {
      enter();
      if (hasFocus()) input.select();
    } else if (event.key === "Escape" && isTyping) {
      event.preventDefault();
      event.stopPropagation();
      abandon();
    }
  });
  // A field also loses the focus as it is taken off the page, or with its window. The text may then be half a number.
  input.addEventListener("blur", () =>
    queueMicrotask(() => {
      if (!input.isConnected) abandon();
      else if (!hasFocus()) enter();
    }),
  );
  return {
    node: box("field", input, entries.message),
    input,
    show(text) {
      if (text === shown) return;
      shown = text;
      entries.release();
    },
  };
}

export interface NumberOptions extends Range {
  label: string;
  placeholder?: string;

  /** An empty field then applies undefined. */
  allowsEmpty?: boolean;
  apply: (value: number | undefined) => Outcome;
}

export function numberField(options: NumberOptions): Field<number | undefined> {
  const { label, unit, placeholder = "", min = -Infinity, allowsEmpty, apply } = options;
  const input = element("input", {
    className: "number",
    ariaLabel: label,
    placeholder,
    maxLength: maxNumberLength,
    spellcheck: false,
    autocapitalize: "off",
    inputMode: min < 0 ? "text" : "decimal", // An iPhone's pad of digits has no minus.
  });
  input.addEventListener("focus", () => input.select());
  const field = typedField(input, (text) => {
    if (allowsEmpty && text.trim() === "") return apply(undefined);
    const value = readNumber(text, unit);
    checkRange(value, options);
    return apply(value);
  });
  return { ...field, show: (value) => field.show(value === undefined ? "" : writeNumber(value)) };
}

export function textField(options: {
  label: string;
  maxLength: number;
  placeholder?: string;
  apply: (text: string) => Outcome;
}): Field<string> {
  const { label, maxLength, placeholder = "", apply } = options;
  const input = element("input", { ariaLabel: label, maxLength, placeholder, dir: "auto" });
  return typedField(input, (text) => apply(text.trim()));
}

/** For a list, or a colour. */
export function choiceField(
  input: HTMLInputElement | HTMLSelectElement,
  apply: (value: string) => Outcome,
): Omit<Field<string>, "input"> {
  let shown = "";
  const entries = new Entries(input, () => (input.value = shown));
  input.addEventListener("change", () => void entries.make(() => apply(input.value)));
  return {
    node: box("field", input, entries.message),
    show(value) {
      // A list forgets its value when its options are replaced.
      if (value === shown && (entries.isHeld || input instanceof HTMLInputElement || input.value === value)) return;
      shown = value;
      entries.release();
    },
  };
}

/** Showing undefined puts it half-way, for several things that differ. */
export function switchField(
  label: string,
  apply: (on: boolean) => Outcome,
  detail?: string,
): Field<boolean | undefined> {
  let shown: boolean | undefined = false;
  const { row, input } = toggle(label, (on) => void entries.make(() => apply(on)), detail);
  const entries = new Entries(input, () => {
    input.checked = shown === true;
    input.indeterminate = shown === undefined;
  });
  return {
    node: box("field", row, entries.message),
    input,
    show(on) {
      if (on === shown) return;
      shown = on;
      entries.release();
    },
  };
}

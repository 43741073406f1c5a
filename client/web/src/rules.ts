import type { Rules } from "tautline/protocol";
import { writeNumber } from "./numbers";

// A room's rules, described once: for the host's controls, and for what the players are told.

export type Changes = Partial<Omit<Rules, "$typeName" | "$unknown">>;

interface Wording {
  label: string;

  /** What a player is told when it comes into force, and when it ends. */
  imposed(value: number): string;
  lifted: string;

  /** A few words for the line over the world, if it belongs there. */
  brief?(value: number): string;
}

export interface SwitchRule extends Wording {
  key: "frozen" | "playersBuild" | "locked";
  detail?: string;
  bindsWhen: boolean;
}

export interface CapRule extends Wording {
  key: "maxImpulse" | "maxBodies" | "maxParts";
  unit?: string;

  /** A cap this high only guards the server, and is not worth a word. */
  guard: number;
}

export type Rule = SwitchRule | CapRule;

export const frozenRule: SwitchRule = {
  key: "frozen",
  label: "Freeze the players",
  bindsWhen: true,
  imposed: () => "The host has frozen the players.",
  lifted: "The players are no longer frozen.",
};

export const switchRules: SwitchRule[] = [
  frozenRule,
  {
    key: "playersBuild",
    label: "Players may build",
    bindsWhen: false,
    imposed: () => "The host has turned building off.",
    lifted: "You may build again.",
    brief: () => "No building",
  },
  {
    key: "locked",
    label: "Lock the room",
    detail: "Those who are here can still come back",
    bindsWhen: true,
    imposed: () => "The host has locked the room to newcomers.",
    lifted: "The room is open to newcomers again.",
  },
];

export const capRules: CapRule[] = [
  {
    key: "maxImpulse",
    label: "Hardest flick",
    unit: "N·s",
    guard: Infinity,
    imposed: (cap) => `Flicks are limited to ${writeNumber(cap)} N·s.`,
    lifted: "Flicks are no longer limited.",
    brief: (cap) => `Flicks up to ${writeNumber(cap)} N·s`,
  },
  {
    key: "maxBodies",
    label: "Most bodies",
    guard: Infinity,
    imposed: (cap) => `The number of bodies is limited to ${cap}.`,
    lifted: "The number of bodies is no longer limited.",
    brief: (cap) => `Bodies up to ${cap}`,
  },
  {
    key: "maxParts",
    label: "Most parts",
    guard: 250_000,
    imposed: (cap) => `The number of parts is limited to ${cap}.`,
    lifted: "The number of parts is no longer limited.",
    brief: (cap) => `Parts up to ${cap}`,
  },
];

export const allRules: Rule[] = [...switchRules, ...capRules];

/** Each rule that binds the players, with its cap, or 1 for a switch. */
export function rulesInForce(rules: Rules | undefined): Map<Rule, number> {
  const inForce = new Map<Rule, number>();
  for (const rule of switchRules) if (rules?.[rule.key] === rule.bindsWhen) inForce.set(rule, 1);
  for (const rule of capRules) {
    const cap = Number(rules?.[rule.key] ?? 0);
    if (cap > 0 && cap < rule.guard) inForce.set(rule, cap);
  }
  return inForce;
}

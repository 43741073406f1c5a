import { lengthOf, spansOf, type Route } from "tautline/route";
import type { Reel } from "tautline/structure";
import { length, type Vec } from "tautline/vec";

// The numbers that a new part gets if none is typed. They are chosen so that it does something that can be seen.

/** Of its length: how far a spring is stretched by what hangs from it. */
const sag = 0.2;

/** rad/s at which a weight on a spring goes to and fro without gravity. */
const weightlessRate = 4;

const windingTime = 5; // s

const rounded = (value: number): number => Number(value.toPrecision(2));

/** N/m, for a spring of that `natural` length (m) that carries that `mass` (kg). */
export const usualStiffness = (mass: number, natural: number, gravity: Vec): number =>
  rounded(mass * (length(gravity) / (sag * natural) || weightlessRate ** 2));

/** It takes in half of the longest span. */
export function usualReel(route: Route, typed: Partial<Reel> = {}): Reel {
  const longest = Math.max(...spansOf(route).map((span) => span.length));
  const to = typed.to ?? Number((lengthOf(route) - longest / 2).toPrecision(3));
  return { to, speed: typed.speed ?? rounded((Math.abs(lengthOf(route) - to) || to) / windingTime) };
}

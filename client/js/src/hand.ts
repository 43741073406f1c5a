import { length, noLongerThan, scale, sub, type Vec } from "./vec.js";

// As in common/hand.hpp, by which the server moves a body that is held.
const maxGrabAcceleration = 200;
const maxGrabSpeed = 50;
const closingRate = 12;
const steeringRate = 48;

/** Where impulses are capped, a body can take that much again after this long (s). */
export const impulseCapTime = 0.1;

/** m/s², for a body that is `way` short of the hand and would otherwise fall with `weight`. A `cap` of 0 is none. */
export function handAcceleration(way: Vec, velocity: Vec, weight: Vec, cap: number, tickRate: number): Vec {
  const slowing = Math.min(1, tickRate / steeringRate);
  const strength = Math.min(maxGrabAcceleration + length(weight), cap || Infinity);
  const safeSpeed = Math.sqrt(Math.min(strength, maxGrabAcceleration) * length(way));
  const wanted = noLongerThan(scale(way, closingRate * slowing), Math.min(safeSpeed, maxGrabSpeed));
  const steering = noLongerThan(scale(sub(wanted, velocity), steeringRate * slowing), maxGrabAcceleration);
  return noLongerThan(sub(steering, weight), strength);
}

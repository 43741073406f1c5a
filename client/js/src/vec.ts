/** A point or a direction. In the world y points up, and on the screen down. */
export interface Vec {
  readonly x: number;
  readonly y: number;
}

export const zero: Vec = { x: 0, y: 0 };
export const right: Vec = { x: 1, y: 0 };
export const down: Vec = { x: 0, y: -1 };

export const add = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y });
export const sub = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (a: Vec, k: number): Vec => ({ x: a.x * k, y: a.y * k });
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y;
export const cross = (a: Vec, b: Vec): number => a.x * b.y - a.y * b.x;
export const leftOf = (a: Vec): Vec => ({ x: -a.y, y: a.x });
export const length = (a: Vec): number => Math.hypot(a.x, a.y);
export const distance = (a: Vec, b: Vec): number => length(sub(a, b));
export const between = (a: Vec, b: Vec, share: number): Vec => add(a, scale(sub(b, a), share));
export const isSame = (a: Vec, b: Vec): boolean => a.x === b.x && a.y === b.y;
export const noLongerThan = (a: Vec, most: number): Vec => (length(a) > most ? scale(a, most / length(a)) : a);
export const pair = (a: Vec): [number, number] => [a.x, a.y];
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function nearestOnSegment(point: Vec, a: Vec, b: Vec): Vec {
  const along = sub(b, a);
  const share = clamp(dot(sub(point, a), along) / (dot(along, along) || 1), 0, 1);
  return between(a, b, share);
}

export const distanceToSegment = (point: Vec, a: Vec, b: Vec): number => distance(point, nearestOnSegment(point, a, b));

/** The greatest of 1, 2 or 5 times a power of ten that is not above `limit`. */
export function roundBelow(limit: number): number {
  const decade = 10 ** Math.floor(Math.log10(limit));
  return decade * ([5, 2].find((factor) => factor * decade <= limit) ?? 1);
}

export const unit = (a: Vec): Vec => ({ x: a.x / length(a), y: a.y / length(a) });

/** Counterclockwise. Quarter turns are exact, so that what is level stays level. */
export function turned({ x, y }: Vec, degrees: number): Vec {
  const exact = (value: number): number => (degrees % 90 === 0 ? Math.round(value) : value);
  const [cos, sin] = [Math.cos, Math.sin].map((of) => exact(of((degrees * Math.PI) / 180)));
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

export const fullTurn = 2 * Math.PI;

/** The direction that is so many radians counterclockwise from the x axis. */
export const heading = (angle: number): Vec => ({ x: Math.cos(angle), y: Math.sin(angle) });

/** From -π to π, counterclockwise. */
export const radiansBetween = (from: Vec, to: Vec): number => Math.atan2(cross(from, to), dot(from, to));

export const degreesBetween = (from: Vec, to: Vec): number => (radiansBetween(from, to) * 180) / Math.PI;

/** The angle (rad) that differs from `angle` by whole turns and lies nearest to `near`. */
export const nearestLap = (angle: number, near: number): number =>
  angle + fullTurn * Math.round((near - angle) / fullTurn);

/** Without the noise that binary fractions leave in the last digits. */
export const roundTo = (value: number, step: number): number =>
  Number((Math.round(value / step) * step).toPrecision(12));

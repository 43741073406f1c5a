/** A point or a direction. In the world y points up, and on the screen down. */
export interface Vec {
  readonly x: number;
  readonly y: number;
}

export const zero: Vec = { x: 0, y: 0 };

export const add = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y });
export const sub = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (a: Vec, k: number): Vec => ({ x: a.x * k, y: a.y * k });
export const dot = (a: Vec, b: Vec): number => a.x * b.x + a.y * b.y;
export const cross = (a: Vec, b: Vec): number => a.x * b.y - a.y * b.x;
export const length = (a: Vec): number => Math.hypot(a.x, a.y);
export const distance = (a: Vec, b: Vec): number => length(sub(a, b));
export const between = (a: Vec, b: Vec, share: number): Vec => add(a, scale(sub(b, a), share));
export const pair = (a: Vec): [number, number] => [a.x, a.y];
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function distanceToSegment(point: Vec, a: Vec, b: Vec): number {
  const along = sub(b, a);
  const share = clamp(dot(sub(point, a), along) / (dot(along, along) || 1), 0, 1);
  return distance(point, between(a, b, share));
}

/** The greatest of 1, 2 or 5 times a power of ten that is not above `limit`. */
export function roundBelow(limit: number): number {
  const decade = 10 ** Math.floor(Math.log10(limit));
  return decade * ([5, 2].find((factor) => factor * decade <= limit) ?? 1);
}

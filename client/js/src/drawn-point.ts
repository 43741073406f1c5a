import { gapAt, gapToBystander, type Surroundings } from "./surroundings.js";
import { add, distance, isSame, noLongerThan, scale, sub, type Vec } from "./vec.js";

// As in the C++ SDK's DrawnPoint, which says why.
const maxWayPoints = 256;
const tautSlack = 0.01;

/** Lifts a point out of the bodies that it grazes. */
function keptApart(around: Surroundings, point: Vec): Vec {
  for (const other of around.bystanders)
    point = add(point, noLongerThan(sub(point, other.position), Math.max(-gapToBystander(other, point, 0), 0)));
  return point;
}

/** Where a guessed body is drawn. It moves only along clear paths, and always knows a way back to the server's place. */
export class DrawnPoint {
  /** In the frame before. */
  private truth: Vec;

  /** From here to the truth, while no slide joins them: where each has been since. */
  private way: Vec[] = [];

  constructor(public position: Vec) {
    this.truth = position;
  }

  /**
   * Goes to `wanted`, which is on its way to `guess`. If it is cut off from `guess`, it instead goes `share` of the way
   * back to `truth`, and returns false.
   */
  move(around: Surroundings, wanted: Vec, guess: Vec, truth: Vec, share: number): boolean {
    const before = this.position;
    this.position = around.step(before, before) ?? truth;
    const isJoined = around.joins(this.position, guess);
    if (isJoined)
      this.position = around.slide(
        this.position,
        this.keptTaut(around, around.leashed(keptApart(around, wanted)), guess),
      );
    else this.goBack(around, truth, share);

    const { way } = this;
    if (way.length >= maxWayPoints) this.position = truth;
    if (around.joins(this.position, truth)) {
      this.way = [];
    } else {
      if (way.length === 0 || !isSame(way[0], before)) way.unshift(before);
      if (!isSame(way[way.length - 1], this.truth)) way.push(this.truth);
    }
    this.truth = truth;
    return isJoined;
  }

  /** The straight way between two points of a swing would show its string slack. */
  private keptTaut(around: Surroundings, wanted: Vec, guess: Vec): Vec {
    for (const barrier of around.barriers) {
      if (!barrier.tethers) continue;
      const slack = Math.max(gapAt(barrier, this.position).size, gapAt(barrier, guess).size);
      const { size, normal } = gapAt(barrier, wanted);
      if (slack < tautSlack * barrier.distance && size > slack && !isSame(wanted, guess))
        wanted = sub(wanted, scale(normal, size - slack));
    }
    return wanted;
  }

  private goBack(around: Surroundings, truth: Vec, share: number): void {
    const { way, position } = this;
    if (way.length === 0) way.push(this.truth);
    let farthest = way.push(truth) - 1;
    while (farthest >= 0 && !around.joins(position, way[farthest])) farthest--;
    if (farthest < 0 || isSame(way[farthest], position)) {
      this.position = truth;
      return;
    }
    way.splice(0, farthest);
    const left = way.reduce((sum, point, i) => sum + distance(way[i - 1] ?? position, point), 0);
    const pace = share * left + distance(truth, this.truth);
    this.position = around.slide(position, add(position, noLongerThan(sub(way[0], position), pace)));
  }
}

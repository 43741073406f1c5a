import { add, clamp, roundBelow, scale, sub, zero, type Vec } from "tautline/vec";
import { Extent } from "./extent";

const maxZoom = 1000; // Either way from the fitted view.
const maxGridSpacing = 110; // px

/** Maps the world's metres to the screen's CSS pixels. */
export class Camera {
  size: Vec = { x: 1, y: 1 };
  pixelsPerMetre = 1;

  /** Where the world's origin is on the screen. */
  origin: Vec = zero;

  private region = new Extent().include(zero, 1);
  private fitted = true;

  /** A fitted view leaves `margin` (px) all round, and `footroom` more for the controls along its foot. */
  constructor(
    private readonly margin: number,
    private readonly footroom = 0,
  ) {}

  /** The side (m) of the grid's squares. */
  get gridSquare(): number {
    return roundBelow(maxGridSpacing / this.pixelsPerMetre);
  }

  toScreen(point: Vec): Vec {
    return { x: this.origin.x + point.x * this.pixelsPerMetre, y: this.origin.y - point.y * this.pixelsPerMetre };
  }

  toWorld(point: Vec): Vec {
    return { x: (point.x - this.origin.x) / this.pixelsPerMetre, y: (this.origin.y - point.y) / this.pixelsPerMetre };
  }

  fit(region: Extent): void {
    this.region = region;
    this.fitted = true;
    this.pixelsPerMetre = this.fittedScale();
    this.origin = add(this.origin, sub(scale(this.clearSize, 0.5), this.toScreen(region.center)));
  }

  resize(size: Vec): void {
    this.origin = add(this.origin, scale(sub(size, this.size), 0.5));
    this.size = size;
    if (this.fitted) this.fit(this.region);
  }

  pan(shift: Vec): void {
    this.fitted = false;
    this.origin = add(this.origin, shift);
  }

  zoom(factor: number, pivot: Vec = scale(this.size, 0.5)): void {
    const held = this.toWorld(pivot);
    this.pixelsPerMetre = clamp(
      this.pixelsPerMetre * factor,
      this.fittedScale() / maxZoom,
      this.fittedScale() * maxZoom,
    );
    this.pan(sub(pivot, this.toScreen(held)));
  }

  /** Pans no further than it takes to have the point in view. */
  reveal(point: Vec): void {
    const at = this.toScreen(point);
    const inside = (axis: "x" | "y"): number => clamp(at[axis], this.margin, this.clearSize[axis] - this.margin);
    if (at.x < 0 || at.y < 0 || at.x > this.size.x || at.y > this.size.y)
      this.pan(sub({ x: inside("x"), y: inside("y") }, at));
  }

  private get clearSize(): Vec {
    return { x: this.size.x, y: this.size.y - Math.min(this.footroom, this.size.y / 6) };
  }

  private fittedScale(): number {
    const margin = Math.min(this.margin, Math.min(this.size.x, this.size.y) / 20);
    const { x, y } = this.region.size;
    return 1 / (Math.max(x / (this.size.x - 2 * margin), y / (this.clearSize.y - 2 * margin)) || 0.01);
  }
}

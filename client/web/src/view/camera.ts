import { add, clamp, scale, sub, zero, type Vec } from "../vec";
import { Extent } from "./extent";

const maxZoom = 1000; // Either way from the fitted view.

/** Maps the world's metres to the screen's CSS pixels. */
export class Camera {
  size: Vec = { x: 1, y: 1 };
  pixelsPerMetre = 1;

  /** Where the world's origin is on the screen. */
  origin: Vec = zero;

  private region = new Extent().include(zero, 1);
  private fitted = true;

  constructor(private readonly margin: number) {}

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
    this.origin = add(this.origin, sub(scale(this.size, 0.5), this.toScreen(region.center)));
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

  private fittedScale(): number {
    const margin = Math.min(this.margin, Math.min(this.size.x, this.size.y) / 20);
    const { x, y } = this.region.size;
    return 1 / (Math.max(x / (this.size.x - 2 * margin), y / (this.size.y - 2 * margin)) || 0.01);
  }
}

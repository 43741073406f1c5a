import { clamp } from "tautline/vec";

const pixelsPerLine = 30;
const maxPixels = 300;
const zoomPerPixel = 0.0015;

/** The factor by which a turn of the wheel zooms in. */
export function zoomOf({ deltaY, deltaMode, ctrlKey }: WheelEvent): number {
  // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
  const pixels = deltaY * (deltaMode === 0 ? 1 : pixelsPerLine) * (ctrlKey ? 6 : 1);
  return Math.exp(-clamp(pixels, -maxPixels, maxPixels) * zoomPerPixel);
}

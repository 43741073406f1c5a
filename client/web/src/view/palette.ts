import type { Body } from "tautline/structure";

/** The canvas's colours. A scene's own take precedence. */
export interface Palette {
  ground: string;
  grid: string;
  axis: string;
  ink: string;
  quiet: string;
  wall: string;
  string: string;
  rod: string;
  spring: string;
  zone: string;
  rim: string;
  accent: string;
  velocity: string;
  momentum: string;
  instrument: string;
}

export const light: Palette = {
  ground: "#f8f7f4",
  grid: "#ebe9e3",
  axis: "#dcd9d0",
  ink: "#1f2733",
  quiet: "#626d7e",
  wall: "#566276",
  string: "#4c4a45",
  rod: "#9a6b3c",
  spring: "#2f7f93",
  zone: "#1f9e7d",
  rim: "#1f273377",
  accent: "#2563d9",
  velocity: "#11875a",
  momentum: "#8a3fd1",
  instrument: "#fbeab0",
};
export const dark: Palette = {
  ground: "#171c26",
  grid: "#1e2430",
  axis: "#2a3242",
  ink: "#e6eaf2",
  quiet: "#94a0b5",
  wall: "#8593ab",
  string: "#d8d2c0",
  rod: "#c9a273",
  spring: "#7cc4d6",
  zone: "#58c4a7",
  rim: "#ffffff55",
  accent: "#7db0ff",
  velocity: "#5fe0a5",
  momentum: "#c89bff",
  instrument: "#4a452c",
};

const bodyColors = [0xf2705f, 0xf5b84b, 0x5cc89c, 0x58a8f0, 0xa78bf0, 0xee85b9];
export const fixedColor = 0x7d8aa0;

export const css = (color: number): string => `#${color.toString(16).padStart(6, "0")}`;

export function colorOf(body: Body): number {
  return body.color ?? (body.fixed ? fixedColor : bodyColors[body.id % bodyColors.length]);
}

// Contrast ratios, as WCAG defines them.
const faintContrast = 1.6;
const clearContrast = 3.5;

const channelsOf = (color: number): number[] => [color >> 16, (color >> 8) & 255, color & 255];

function contrast(a: number[], b: number[]): number {
  const [first, second] = [a, b].map((channels) => {
    const [red, green, blue] = channels.map((channel) => (channel / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(first / second, second / first);
}

/** A scene's colour, mixed with the ink if it would be lost on this theme's ground. */
export function legible(color: number, palette: Palette): string {
  const [ground, ink] = [palette.ground, palette.ink].map((text) => channelsOf(parseInt(text.slice(1), 16)));
  let channels = channelsOf(color);
  if (contrast(channels, ground) >= faintContrast) return css(color);
  while (contrast(channels, ground) < clearContrast) channels = channels.map((own, i) => own + (ink[i] - own) / 10);
  return css(channels.reduce((sum, channel) => 256 * sum + Math.round(channel), 0));
}

/** A part's own colour if it has one. */
export const ownOr = (fallback: string, color: number | undefined, palette: Palette): string =>
  color === undefined ? fallback : legible(color, palette);

/** From blue at 0 through green and amber to red at 1. A push is negative, and goes from violet to magenta at -1. */
export const heat = (share: number): string =>
  `hsl(${Math.round(share < 0 ? 265 - 50 * share : 215 * (1 - share))} 85% ${share < 0 ? 60 : 50}%)`;

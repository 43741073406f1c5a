import type { Body } from "../net/structure";

/** The canvas's colours. A scene's own take precedence. */
export interface Palette {
  ground: string;
  grid: string;
  axis: string;
  ink: string;
  quiet: string;
  wall: string;
  string: string;
  zone: string;
  rim: string;
  accent: string;
  velocity: string;
  momentum: string;
}

export const light: Palette = {
  ground: "#f8f7f4",
  grid: "#ebe9e3",
  axis: "#dcd9d0",
  ink: "#1f2733",
  quiet: "#626d7e",
  wall: "#566276",
  string: "#4c4a45",
  zone: "#1f9e7d",
  rim: "#1f273377",
  accent: "#2563d9",
  velocity: "#11875a",
  momentum: "#8a3fd1",
};
export const dark: Palette = {
  ground: "#171c26",
  grid: "#1e2430",
  axis: "#2a3242",
  ink: "#e6eaf2",
  quiet: "#94a0b5",
  wall: "#8593ab",
  string: "#d8d2c0",
  zone: "#58c4a7",
  rim: "#ffffff55",
  accent: "#7db0ff",
  velocity: "#5fe0a5",
  momentum: "#c89bff",
};

const bodyColors = [0xf2705f, 0xf5b84b, 0x5cc89c, 0x58a8f0, 0xa78bf0, 0xee85b9];
const fixedColor = 0x7d8aa0;

export const css = (color: number): string => `#${color.toString(16).padStart(6, "0")}`;

export function colorOf(body: Body): number {
  return body.color ?? (body.fixed ? fixedColor : bodyColors[body.id % bodyColors.length]);
}

/** From blue at 0 through green and amber to red at 1. */
export const heat = (share: number): string => `hsl(${Math.round(215 * (1 - share))} 85% 50%)`;

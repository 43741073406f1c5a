const ring = (x: number, y: number, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** Outlines on a grid of 24. */
const outlines = {
  flick: `${ring(7, 17, 3.5)}M11.5 12.5 20 4M13.5 4H20v6.5`,
  grab: "M8 13V6.5a1.5 1.5 0 0 1 3 0V11V4.5a1.5 1.5 0 0 1 3 0V11V6a1.5 1.5 0 0 1 3 0v6V9a1.5 1.5 0 0 1 3 0v6a6 6 0 0 1-6 6h-1.5a6 6 0 0 1-5-2.7L4 13.5a1.5 1.5 0 0 1 2.4-1.8L8 13.5",
  select: "M6 3.5v15l4.2-3.6 2.6 5.6 2.6-1.2-2.6-5.5 5.7-.6z",
  ball: ring(12, 12, 8),
  peg: `${ring(12, 12, 5.5)}${ring(12, 12, 0.8)}`,
  wheel: `${ring(12, 9, 6)}${ring(12, 9, 1.2)}M6 9v12M18 9v8`,
  eye: `${ring(12, 9, 3.5)}M3 5l9 4v12`,
  drive: `${ring(12, 12, 3)}M2.5 12H6M18 12h3.5M5 9l-2.5 3L5 15M19 9l2.5 3L19 15`,
  arc: "M3.5 7a8.5 8.5 0 0 0 17 0M12 15.5v4M6 13l-2.8 2.8M18 13l2.8 2.8",
  winch: `${ring(10, 8, 4.5)}M10 8l8-4.5h3M5.5 8v9${ring(5.5, 19, 2)}`,
  rod: `${ring(5.5, 18.5, 2.5)}${ring(18.5, 5.5, 2.5)}M6.3 16 16 6.3M8 17.7 17.7 8`,
  spring: "M12 2v2.5l5 1.5-10 3 10 3-10 3 10 3-5 1.5V22",
  wall: "M3 15 21 8M7 14l-2 5M12 12l-2 5M17 10l-2 5",
  string: `${ring(5.5, 5, 1.5)}M6.5 6.3 14 14.5${ring(16.5, 17, 3.5)}`,
  rope: `${ring(4, 7, 1.6)}${ring(7.5, 13.5, 1.6)}${ring(13.5, 16, 1.6)}${ring(19.5, 12, 1.6)}M4.8 8.5l1.9 3.5M9 14.2l3 1.2M15 15l3.1-2`,
  cut: `${ring(6, 6.5, 2.7)}${ring(6, 17.5, 2.7)}M8.2 8.2 20 19M8.2 15.8 20 5`,
  erase: "M8.5 20 3.5 15 14 4.5l6.5 6.5-9 9zM8.5 10l6.5 6.5M8.5 20H20",
  undo: "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  zone: "M4 8V4h4M11 4h2M16 4h4v4M20 11v2M20 16v4h-4M13 20h-2M8 20H4v-4M4 13v-2",
  ruler: "M2.5 16.5l14-14 5 5-14 14zM6 13l2 2M9.5 9.5l3 3M13 6l2 2",
  protractor: "M2.5 17a9.5 9.5 0 0 1 19 0zM12 17l4.5-5.5M12 7.5v2M5.3 10.3l1.4 1.4",
  stopwatch: `${ring(12, 13.5, 7.5)}M12 13.5V9.5M9.5 2.5h5M12 2.5V6`,
  help: `${ring(12, 12, 9)}M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.8.5-1.3 1-1.3 2M12 17v.1`,
  inspect: `M4 7h8M17 7h3M4 17h3M12 17h8${ring(14.5, 7, 2.5)}${ring(9.5, 17, 2.5)}`,
  layers: `M2.5 12C5 7.5 8.2 5.5 12 5.5s7 2 9.5 6.5C19 16.5 15.8 18.5 12 18.5S5 16.5 2.5 12z${ring(12, 12, 2.8)}`,
  plots: "M4 4v16h16M7 14c2-9 4-9 6-3s4 4 7-3",
  people: `${ring(9, 8, 3.5)}M2.5 20a6.5 6.5 0 0 1 13 0M16 4.8a3.5 3.5 0 0 1 0 6.4M18.5 14.6a6.5 6.5 0 0 1 3 5.4`,
  rooms: "M3 20.5h18M6 20.5V4h12v16.5M14.5 12v1",
  scenes: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  play: "M7 4.5v15L19.5 12z",
  pause: "M8.5 5v14M15.5 5v14",
  step: "M5.5 5.5v13L15 12zM19 5.5v13",
  stepBack: "M18.5 5.5v13L9 12zM5 5.5v13",
  again: "M4.5 4v5h5M4.7 9A8 8 0 1 1 4.3 14M10.5 9v6l5-3z",
  flag: "M6 21V4M6 4.5h12l-3 4 3 4H6",
  reset: "M4.5 4v5h5M4.7 9A8 8 0 1 1 4.3 14",
  close: "M6 6l12 12M18 6 6 18",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
};

export type IconName = keyof typeof outlines;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outlines[name]);
  return picture;
}

// Generated from the .proto files by `./dev generate`. Do not edit.

/** A key of a scene file. The inspector shows those that have a row, in that order. */
export interface Key {
  key: string;
  property: string;
  label: string;
  unit: string;
  row: number;

  /** Of a number, or of each coordinate of a vector. */
  min?: number;
  max?: number;
  orZero?: boolean;

  /** Shown in place of a unit. */
  hint?: string;
  isVector?: boolean;

  /** It changes as the world runs, so structures leave it out. */
  isMotion?: boolean;
  isFlag?: boolean;

  /** A part may lack it, and setting it to null takes it off. */
  isOptional?: boolean;
}

// prettier-ignore
export const keys: Record<"body" | "string" | "wall" | "rod" | "spring" | "drive" | "reel" | "zone" | "settings", Key[]> = {
  body: [
    {"key": "position", "property": "position", "label": "Position", "unit": "m", "row": 7, "min": -1000000.0, "max": 1000000.0, "isVector": true, "isMotion": true},
    {"key": "velocity", "property": "velocity", "label": "Velocity", "unit": "m/s", "row": 8, "min": -100000.0, "max": 100000.0, "isVector": true, "isMotion": true},
    {"key": "radius", "property": "radius", "label": "Radius", "unit": "m", "row": 2, "min": 0.0001, "max": 10000.0, "orZero": true},
    {"key": "mass", "property": "mass", "label": "Mass", "unit": "kg", "row": 1, "min": 1e-09, "max": 1000000000000.0},
    {"key": "fixed", "property": "fixed", "label": "Fixed", "unit": "", "row": 0, "isFlag": true},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "", "row": 3, "min": 0.0, "max": 1.0, "hint": "0–1"},
    {"key": "friction", "property": "friction", "label": "Friction", "unit": "", "row": 4, "min": 0.0, "max": 100.0, "hint": "μ"},
    {"key": "drag", "property": "drag", "label": "Drag", "unit": "1/s", "row": 5, "min": 0.0, "max": 1000.0},
    {"key": "deceleration", "property": "deceleration", "label": "Deceleration", "unit": "m/s²", "row": 6, "min": 0.0, "max": 1000000.0},
    {"key": "force", "property": "force", "label": "Force", "unit": "N", "row": 9, "isVector": true},
  ],
  string: [
    {"key": "length", "property": "length", "label": "Length", "unit": "m", "row": 1, "min": 0.0001, "max": 1000000.0},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "", "row": 2, "min": 0.0, "max": 1.0, "hint": "0–1"},
    {"key": "offset_a", "property": "offsetA", "label": "Offset a", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "offset_b", "property": "offsetB", "label": "Offset b", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "wraps", "property": "wraps", "label": "Wraps", "unit": "", "row": 3, "isFlag": true},
  ],
  wall: [
    {"key": "a", "property": "a", "label": "From", "unit": "m", "row": 1, "min": -1000000.0, "max": 1000000.0, "isVector": true},
    {"key": "b", "property": "b", "label": "To", "unit": "m", "row": 2, "min": -1000000.0, "max": 1000000.0, "isVector": true},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "", "row": 3, "min": 0.0, "max": 1.0, "hint": "0–1"},
    {"key": "friction", "property": "friction", "label": "Friction", "unit": "", "row": 4, "min": 0.0, "max": 100.0, "hint": "μ"},
    {"key": "through", "property": "through", "label": "Through", "unit": "m", "row": 5, "min": -1000000.0, "max": 1000000.0, "isVector": true, "isOptional": true},
  ],
  rod: [
    {"key": "length", "property": "length", "label": "Length", "unit": "m", "row": 1, "min": 0.0001, "max": 1000000.0},
    {"key": "offset_a", "property": "offsetA", "label": "Offset a", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "offset_b", "property": "offsetB", "label": "Offset b", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
  ],
  spring: [
    {"key": "length", "property": "length", "label": "Length", "unit": "m", "row": 1, "min": 0.0001, "max": 1000000.0},
    {"key": "stiffness", "property": "stiffness", "label": "Stiffness", "unit": "N/m", "row": 2, "min": 0.0, "max": 1000000000000.0},
    {"key": "damping", "property": "damping", "label": "Damping", "unit": "N s/m", "row": 3, "min": 0.0, "max": 1000000000000.0},
    {"key": "offset_a", "property": "offsetA", "label": "Offset a", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "offset_b", "property": "offsetB", "label": "Offset b", "unit": "m", "row": 0, "min": -10000.0, "max": 10000.0, "isVector": true},
  ],
  drive: [
    {"key": "frequency", "property": "frequency", "label": "Frequency", "unit": "Hz", "row": 1, "min": 0.0001, "max": 1000.0},
    {"key": "sine", "property": "sine", "label": "Sine", "unit": "m", "row": 2, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "cosine", "property": "cosine", "label": "Cosine", "unit": "m", "row": 3, "min": -10000.0, "max": 10000.0, "isVector": true},
    {"key": "phase", "property": "phase", "label": "Phase", "unit": "rad", "row": 0, "min": 0.0, "max": 6.2832, "isMotion": true},
  ],
  reel: [
    {"key": "to", "property": "to", "label": "To", "unit": "m", "row": 1, "min": 0.0001, "max": 1000000.0},
    {"key": "speed", "property": "speed", "label": "Speed", "unit": "m/s", "row": 2, "min": 1e-06, "max": 1000.0},
  ],
  zone: [
    {"key": "center", "property": "center", "label": "Centre", "unit": "m", "row": 1, "min": -1000000.0, "max": 1000000.0, "isVector": true},
    {"key": "radius", "property": "radius", "label": "Radius", "unit": "m", "row": 2, "min": 0.0001, "max": 1000000.0},
    {"key": "min", "property": "min", "label": "Lower left", "unit": "m", "row": 3, "min": -1000000.0, "max": 1000000.0, "isVector": true},
    {"key": "max", "property": "max", "label": "Upper right", "unit": "m", "row": 4, "min": -1000000.0, "max": 1000000.0, "isVector": true},
  ],
  settings: [
    {"key": "gravity", "property": "gravity", "label": "Gravity", "unit": "m/s²", "row": 1, "min": -1000000.0, "max": 1000000.0, "isVector": true},
    {"key": "tick_rate", "property": "tickRate", "label": "Tick rate", "unit": "", "row": 0, "min": 1.0, "max": 1000.0},
  ],
};

// prettier-ignore
export const maxLengths = {"name": 100, "title": 200, "over": 256};

// prettier-ignore
export const longAnswered = new Set<string | undefined>(["getState", "exportScene", "listRooms", "step", "getStatus", "makeCopies", "stepCopies", "showCopy"]);

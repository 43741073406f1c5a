// Generated from the .proto files by `./dev generate`. Do not edit.

/** A key of a scene file. The inspector shows those that have a row, in that order. */
export interface Key {
  key: string;
  property: string;
  label: string;
  unit: string;
  row: number;
}

// prettier-ignore
export const keys = {
  body: [
    {"key": "position", "property": "position", "label": "Position", "unit": "m", "row": 7},
    {"key": "velocity", "property": "velocity", "label": "Velocity", "unit": "m/s", "row": 8},
    {"key": "radius", "property": "radius", "label": "Radius", "unit": "m", "row": 2},
    {"key": "mass", "property": "mass", "label": "Mass", "unit": "kg", "row": 1},
    {"key": "fixed", "property": "fixed", "label": "Fixed", "unit": "", "row": 0},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "0–1", "row": 3},
    {"key": "friction", "property": "friction", "label": "Friction", "unit": "μ", "row": 4},
    {"key": "drag", "property": "drag", "label": "Drag", "unit": "1/s", "row": 5},
    {"key": "deceleration", "property": "deceleration", "label": "Deceleration", "unit": "m/s²", "row": 6},
    {"key": "force", "property": "force", "label": "Force", "unit": "N", "row": 9},
  ],
  string: [
    {"key": "length", "property": "length", "label": "Length", "unit": "m", "row": 1},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "0–1", "row": 2},
    {"key": "offset_a", "property": "offsetA", "label": "Offset a", "unit": "m", "row": 0},
    {"key": "offset_b", "property": "offsetB", "label": "Offset b", "unit": "m", "row": 0},
  ],
  wall: [
    {"key": "a", "property": "a", "label": "From", "unit": "m", "row": 1},
    {"key": "b", "property": "b", "label": "To", "unit": "m", "row": 2},
    {"key": "restitution", "property": "restitution", "label": "Restitution", "unit": "0–1", "row": 3},
    {"key": "friction", "property": "friction", "label": "Friction", "unit": "μ", "row": 4},
  ],
  zone: [
    {"key": "center", "property": "center", "label": "Centre", "unit": "m", "row": 1},
    {"key": "radius", "property": "radius", "label": "Radius", "unit": "m", "row": 2},
    {"key": "min", "property": "min", "label": "Lower left", "unit": "m", "row": 3},
    {"key": "max", "property": "max", "label": "Upper right", "unit": "m", "row": 4},
  ],
  settings: [
    {"key": "gravity", "property": "gravity", "label": "Gravity", "unit": "m/s²", "row": 1},
    {"key": "tick_rate", "property": "tickRate", "label": "Tick rate", "unit": "", "row": 0},
  ],
} satisfies Record<string, Key[]>;

// prettier-ignore
export const longAnswered = new Set<string | undefined>(["getState", "exportScene", "listRooms", "step", "getStatus"]);

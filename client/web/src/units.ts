type Sizes = Record<string, number>;

/** Spellings of one unit, apart by spaces, and its size. Those with a star may end in an s. */
const named = (...units: [spellings: string, size: number][]): Sizes =>
  Object.fromEntries(
    units.flatMap(([spellings, size]) =>
      spellings
        .replace(/(\S+)\*/g, "$1 $1s")
        .split(" ")
        .map((spelling) => [spelling, size]),
    ),
  );

/** Each of `sizes`, followed by each of the endings. */
const per = (sizes: Sizes, endings: Sizes): Sizes =>
  Object.fromEntries(
    Object.entries(sizes).flatMap(([top, size]) =>
      Object.entries(endings).map(([ending, factor]) => [top + ending, size * factor]),
    ),
  );

const lengths = named(
  ["m metre* meter*", 1],
  ["km kilometre* kilometer*", 1e3],
  ["dm", 0.1],
  ["cm centimetre* centimeter*", 0.01],
  ["mm millimetre* millimeter*", 1e-3],
  ["μm um", 1e-6],
  ["in inch inches", 0.0254],
  ["ft foot feet", 0.3048],
);
const forces = named(["N newton*", 1], ["kN", 1e3], ["mN", 1e-3], ["MN", 1e6]);
const perLength = named(["/m /metre /meter m-1", 1], ["/cm", 100], ["/mm", 1e3]);
const perSecond = named(["/s /sec /second s-1", 1]);

/** In SI, apart from angles, which are in degrees. Spellings have no spaces, dots or carets. */
const kinds: Record<string, Sizes> = {
  "a length": lengths,
  "a mass": named(
    ["kg* kilo* kilogram*", 1],
    ["g gram* gramme*", 1e-3],
    ["mg milligram*", 1e-6],
    ["t Mg tonne*", 1e3],
    ["lb*", 0.45359237],
    ["oz", 0.028349523125],
  ),
  "a time": named(["s sec* second*", 1], ["ms", 1e-3], ["min* minute*", 60], ["h hour*", 3600]),
  "a speed": {
    ...per(lengths, { ...perSecond, ...named(["/h /hr /hour h-1", 1 / 3600]) }),
    ...named(["kmh kph", 1 / 3.6], ["mph", 0.44704]),
  },
  "an acceleration": { ...per(lengths, named(["/s2 /s/s /sec2 s-2", 1])), "N/kg": 1 },
  "a force": forces,
  "an impulse": named(["Ns kgm/s kgms-1", 1], ["kNs", 1e3]),
  "an energy": named(["J joule*", 1], ["kJ", 1e3]),
  "a rate": {
    ...perSecond,
    ...named(["1/s Hz hertz", 1], ["kHz", 1e3], ["/min rpm", 1 / 60], ["rad/s", 0.5 / Math.PI]),
  },
  "a stiffness": { ...per(forces, perLength), "kg/s2": 1 },
  "a damping": { ...per(per(forces, { s: 1 }), perLength), ...named(["kg/s N/(m/s)", 1], ["g/s", 1e-3]) },
  "an angle": named(["° deg degree*", 1], ["rad radian*", 180 / Math.PI]),
  "a share": { "": 1, "%": 0.01, "٪": 0.01 },
};

const units = Object.entries(kinds).flatMap(([kind, sizes]) =>
  Object.entries(sizes).map(([spelling, size]) => ({ kind, spelling, size })),
);

const bare = (unit: string): string =>
  unit
    .replace(/[º˚]/, "°")
    .normalize("NFKC")
    .replace(/\bper\b|∕/gi, "/")
    .replace(/[\s.·⋅*^]/g, "");

/** Capitals count only where they tell two units apart, as with mg and Mg. */
function find(unit: string): (typeof units)[number] | undefined {
  const wanted = bare(unit);
  const alike = units.filter(({ spelling }) => spelling.toLowerCase() === wanted.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find(({ spelling }) => spelling === wanted);
}

/** How many of `wanted` one `typed` is. Throws the reason, as a sentence, if it is no unit of that kind. */
export function conversion(typed: string, wanted: string): number {
  if (bare(typed) === bare(wanted)) return 1;
  const [from, to] = [find(typed), find(wanted)];
  if (from && from.kind === to?.kind) return from.size / to.size;
  const needed = wanted && to ? `${to.kind}, in ${wanted}` : "a plain number";
  throw new Error(`“${typed}” is ${from ? `for ${from.kind}` : "not a unit known here"}. This needs ${needed}.`);
}

// Numbers as people type them. This needs no browser.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const web = new URL("../../client/web/", import.meta.url);
const { outputFiles } = await createRequire(new URL("../js/", web))("esbuild").build({
  entryPoints: [fileURLToPath(new URL("src/numbers.ts", web))],
  bundle: true,
  format: "esm",
  write: false,
});
const { checkRange, readNumber, writeNumber } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
);

test("every way to write a number gives that number", () => {
  const ways = [
    [
      0.5,
      "0.5",
      "0,5",
      ".5",
      ",5",
      "0,500",
      "+0.5",
      " 0.5 ",
      "1/2",
      "1 / 2",
      "½",
      "1⁄2",
      "5e-1",
      "5E−1",
      "50%",
      "50 %",
    ],
    [0.5, "０．５", "０。５", "٠٫٥", "۰٫۵", "०.५", "\u200f0,5\u200e", "5×10⁻¹", "5 x 10^-1", "1,5/3"],
    [-9.81, "-9,81", "−9.81", "–9.81", "—9,81", "‐9.81", "－９．８１", "- 9.81", "-0,981e1"],
    [1.5, "1 1/2", "1½", "1 ½", "1,50", "1,5000", "1.500", "3/2"],
    [-1.5, "-1 1/2"],
    [1000, "1000", "1000.", "1 000", "1\u00a0000", "1\u202f000", "1'000", "1’000", "١٬٠٠٠", "1e3", "10³", "10^3"],
    [1000.5, "1,000.5", "1.000,5", "1 000,500", "1000,500"],
    [1234567, "1,234,567", "1.234.567", "1 234 567", "12,34,567"],
    [0.00025, "0.000 25", "2,5·10⁻⁴"],
  ];
  for (const [value, ...texts] of ways) for (const text of texts) assert.equal(readNumber(text), value, text);
  assert.ok(Object.is(readNumber("-0"), 0));
});

test("a unit of the field's kind is converted", () => {
  const ways = [
    ["kg", 0.5, "500 g", "500g", "0,5 kg", "0.5 KG", "1/2 kg", "500 grams", "500000 mg", "０.５㎏", "0.0005 t"],
    ["m", 0.35, "35 cm", "350mm", "0.35 metres", "0,00035 km"],
    ["m", 0.3048, "1 ft", "12 in"],
    ["m/s", 10, "36 km/h", "36 kph", "10 m s⁻¹", "10 ms^-1", "1000 cm/s", "10 metres per second"],
    ["m/s²", -9.81, "-9.81 m/s²", "−9,81 m/s^2", "-9.81 m/s2", "-981 cm/s²", "-9.81 N/kg", "-9.81 m·s⁻²"],
    ["1/s", 2, "2 1/s", "2/s", "2 s⁻¹", "120/min"],
    ["N", 1500, "1.5 kN", "1500 n"],
    ["N s", 3, "3 Ns", "3 N·s", "3 kg m/s"],
    ["°", 30, "30°", "30 deg", "30 degrees", "30º"],
    ["°", 180, `${Math.PI} rad`],
    ["s", 0.25, "250 ms"],
    ["%", 10, "10", "10%"],
    ["beads", 12, "12 beads"],
  ];
  for (const [unit, value, ...texts] of ways)
    for (const text of texts) assert.equal(readNumber(text, unit), value, text);
});

test("what is in doubt is refused, with the cause", () => {
  assert.throws(() => readNumber("1,000"), /“1,000” could mean 1 or 1000/);
  assert.throws(() => readNumber("-9,810 m", "m"), /could mean 9\.81 or 9810/);
  assert.throws(() => readNumber("5 cm", "kg"), /“cm” is for a length\. This needs a mass, in kg/);
  assert.throws(() => readNumber("5 m", "m/s"), /needs a speed/);
  assert.throws(() => readNumber("50%", "m"), /needs a length/);
  assert.throws(() => readNumber("5 kg"), /needs a plain number/);
  assert.throws(() => readNumber("5 MG", "kg"), /“MG” is not a unit/);
  assert.throws(() => readNumber(" "), /Type a number/);
  const unreadable = [
    "abc",
    "-",
    ".",
    "--1",
    "1-2",
    "1+2",
    "1 5",
    "1,2,3",
    "1.2.3",
    "1..2",
    "1/0",
    "0/0",
    "1/2/3",
    "1 3/2",
  ];
  for (const text of [
    ...unreadable,
    "1e",
    "1e999",
    "0x10",
    "Infinity",
    "2³",
    "1₂",
    "1m50",
    "5 000 0",
    "1,000,5",
    "3:4",
  ]) {
    assert.throws(() => readNumber(text, "m"), /cannot be read|not a unit/, text);
  }
});

test("a range is told with its unit", () => {
  const radius = { unit: "m", min: 1e-4, max: 1e4, orZero: true };
  for (const value of [0, 1e-4, 1e4]) checkRange(value, radius);
  assert.throws(() => checkRange(-1, radius), /The least is 0\.0001 m, or else 0/);
  assert.throws(() => checkRange(10001, radius), /The most is 10000 m/);
  assert.throws(() => checkRange(2.5, { whole: true }), /not a whole number/);
});

test("a number is shown with the digits that were typed, or else with six", () => {
  for (const text of ["0", "-9.80665", "1.234567891", "123456789", "1e-9", "1.2345678e12"])
    assert.equal(writeNumber(readNumber(text)), text);
  assert.equal(writeNumber(0.1 + 0.2), "0.3");
  assert.equal(writeNumber(Math.PI), "3.14159");
  assert.equal(writeNumber(1e5 * Math.PI), "314159.27");
});

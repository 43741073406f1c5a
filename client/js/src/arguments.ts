// The forms in which a program may give things to the verbs, and the protocol's forms of them. Plain JavaScript has no
// compiler to catch a slip, and the protocol would read most slips as 0, so each is checked here.
import { ScalarType, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { byId } from "./commands.js";
import type { Value } from "./labels.js";
import { RulesSchema, SubscriptionSchema } from "./protocol.js";
import type * as wire from "./protocol.js";
import { partKinds, type PartKind } from "./structure.js";
import type { Vec } from "./vec.js";

type Id = number | bigint;

/** A message's fields, each optional, with plain numbers allowed for the long ones. */
type Fields<Message> = {
  [Key in Exclude<keyof Message, `$${string}`>]?: NonNullable<Message[Key]> extends bigint
    ? Id
    : Message[Key] extends bigint[]
      ? Id[]
      : Message[Key];
};

export type Point = Vec | readonly [x: number, y: number];

/** A name, an id, or the body itself. */
export type BodyRef = string | Id | { readonly id: Id };
export type PersonRef = BodyRef;

/** The name of any part or rope, a body's id, or a kind with an id. */
export type PartRef = string | Id | { readonly kind: PartKind | "label"; readonly id: Id };

/** An object with the keys of a scene file, or its text. */
export type Json = object | string;

/** The name of a built-in scene, or the scene itself. */
export type Scene = Json;

export type RuleChanges = Fields<wire.Rules>;

/** A null removes a value. */
export type ValueChanges = Readonly<Record<string, Value | null>>;
export type Subscription = Fields<wire.Subscription>;

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

const shown = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) => (typeof each === "bigint" ? Number(each) : each)) ?? "nothing";

export function vectorOf(point: Point): Vec {
  const [x, y, ...more] = (Array.isArray(point) ? point : [(point as Vec)?.x, (point as Vec)?.y]) as unknown[];
  if (typeof x === "number" && typeof y === "number" && more.length === 0) return { x, y };
  throw new TypeError(`a vector is [x, y] or {x, y}, not ${shown(point)}`);
}

export function idOf(given: Id | { readonly id: Id }): bigint {
  const id = typeof given === "object" ? given?.id : given;
  if ((typeof id === "bigint" || Number.isInteger(id)) && id >= 0) return BigInt(id);
  throw new TypeError(`an id is a whole number, not ${shown(given)}`);
}

const byName = (value: string) => ({ by: { case: "name" as const, value } });

/** Of a body or a person. */
export const refOf = (given: BodyRef) => (typeof given === "string" ? byName(given) : byId(idOf(given)));

export function partOf(part: PartRef): MessageInitShape<typeof wire.PartRefSchema> {
  if (typeof part === "string") return byName(part);
  // Each kind has ids of its own, so an id alone from a structure might be a wall's and remove a body.
  const kind = typeof part === "object" ? part?.kind : "body";
  if (kind !== "label" && !partKinds.includes(kind))
    throw new TypeError(`a part is a name, a body's id or {kind, id}, not ${shown(part)}`);
  return { by: { case: `${kind}Id`, value: idOf(part) } };
}

export function jsonOf(json: Json): Uint8Array {
  if (typeof json === "string") return bytesOf(json);
  // JSON would make null of these, which means "leave it as it is".
  const finite = (key: string, value: unknown): unknown => {
    if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`"${key}" is ${value}`);
    return value;
  };
  return bytesOf(JSON.stringify(json, finite));
}

export const sceneOf = (scene: Scene): MessageInitShape<typeof wire.SceneSourceSchema> => ({
  from:
    typeof scene === "string" && !scene.includes("{")
      ? { case: "builtIn", value: scene }
      : { case: "text", value: jsonOf(scene) },
});

export function valueChangesOf(changes: ValueChanges): MessageInitShape<typeof wire.ValuesSchema> {
  if (Object.prototype.toString.call(changes) !== "[object Object]")
    throw new TypeError(`the values are an object such as {red: 3}, not ${shown(changes)}`);
  const values = Object.entries(changes).map(([name, value]): MessageInitShape<typeof wire.ValueSchema> => {
    if (value === null) return { name };
    if (typeof value === "number") return { name, kind: { case: "number", value } };
    if (typeof value === "string") return { name, kind: { case: "text", value } };
    if (typeof value === "boolean") return { name, kind: { case: "flag", value } };
    throw new TypeError(`the value "${name}" must be a number, a string, a boolean or null, not ${typeof value}`);
  });
  return { values };
}

export function checkKeys(given: object, known: readonly string[], what: string): void {
  const stranger = Object.keys(given).find((key) => !known.includes(key));
  if (stranger !== undefined) throw new TypeError(`no ${what} is named "${stranger}"; there are ${known.join(", ")}`);
}

/** Gives it back, if it is of that `typeof`. */
export function checkType<Given>(given: Given, type: string, what: string): Given {
  if (typeof given !== type)
    throw new TypeError(`${what} must be ${type === "object" ? "an" : "a"} ${type}, not ${shown(given)}`);
  return given;
}

/** The encoder takes plain numbers for long fields, but would also take "no" for true, and leave out a null. */
function fieldsOf<Schema extends DescMessage>(schema: Schema, given: object, what: string): MessageInitShape<Schema> {
  const known = schema.fields.map(({ localName }) => localName);
  checkKeys(given, [...known, ...("$typeName" in given ? ["$typeName", "$unknown"] : [])], what);
  for (const [key, value] of Object.entries(given)) {
    const isFlag = schema.field[key]?.scalar === ScalarType.BOOL;
    if (value === null) throw new TypeError(`the ${what} "${key}" cannot be null; to clear it, give "", 0 or false`);
    if (value !== undefined && isFlag !== (typeof value === "boolean")) {
      throw new TypeError(`the ${what} "${key}" cannot be ${shown(value)}`);
    }
    if (schema.field[key]?.fieldKind === "list" && Array.isArray(value)) value.forEach((id: Id) => idOf(id));
  }
  return given as MessageInitShape<Schema>;
}

export const rulesOf = (changes: RuleChanges) => fieldsOf(RulesSchema, changes, "rule");
export const subscriptionOf = (wanted: Subscription) => fieldsOf(SubscriptionSchema, wanted, "subscription");

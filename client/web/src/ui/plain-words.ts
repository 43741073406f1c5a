import { keys } from "tautline/generated";
import { sentence } from "../text";

const labelOf = (key: string): string | undefined =>
  Object.values(keys)
    .flat()
    .find((known) => known.key === key)?.label;

/** The server places a fault as it would in a file, as in "set: line 1: mass: must be…". Beside a field that is noise. */
export function inPlainWords(reason: string): string {
  const placed = reason.replace(/^edit \d+ of the batch: /, "").replace(/^\w+: line \d+: (\w+\[\d+\](\.|: ))?/, "");
  const [, key, fault] = /^(?:\w+\.)?(\w+): (.*)$/.exec(placed) ?? [];
  if (!key) return sentence(placed);
  const label = labelOf(key);
  if (/^(must|is|would) /.test(fault)) return sentence(`${label ?? key} ${fault.replace(/, not (\[|the text).*/, "")}`);
  // Quotes in the fault of a name hold that name, and in any other they hold keys.
  return sentence(
    label ? fault.replace(/"(\w+)"/g, (quoted, name: string) => labelOf(name)?.toLowerCase() ?? quoted) : fault,
  );
}

/** A world's title is its name, and after any spaced dash, a line that says what to try. */
export function splitTitle(title = ""): { name: string; advice: string } {
  const dash = " — ";
  const [name, ...rest] = title.split(dash);
  return { name, advice: rest.join(dash) };
}

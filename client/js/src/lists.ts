/** Adds the item to the key's list. */
export function fileUnder<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The indices of the items, by their keys. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, number[]> {
  const groups = new Map<Key, number[]>();
  items.forEach((item, index) => fileUnder(groups, keyOf(item), index));
  return groups;
}

/** The first of those with the least value. */
export function least<Item>(items: readonly Item[], valueOf: (item: Item) => number): Item | undefined {
  let best: { item: Item; value: number } | undefined;
  for (const item of items) {
    const value = valueOf(item);
    if (!best || value < best.value) best = { item, value };
  }
  return best?.item;
}

/** The index of the first item whose key is `least` or more, in a list whose keys rise. */
export function firstFrom<Item>(items: readonly Item[], keyOf: (item: Item) => number, least: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

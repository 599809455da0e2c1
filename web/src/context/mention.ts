/** The `@…` that is being typed at the caret, if any. The `@` of an email address is not one. */
export function mentionAt(text: string, caret: number) {
  const words = /(?:^|\s)@([^\s@][^\n@]{0,40})?$/.exec(text.slice(0, caret));
  if (!words) return undefined;
  const query = words[1] ?? "";
  return { start: caret - query.length - 1, end: caret, query };
}

/** The items whose label has the query in it, those that start with it first. */
export function matching<T extends { label: string }>(items: T[], query: string): T[] {
  const wanted = query.toLowerCase();
  const position = ({ label }: T) => label.toLowerCase().indexOf(wanted);
  return [...items.filter((it) => position(it) === 0), ...items.filter((it) => position(it) > 0)];
}

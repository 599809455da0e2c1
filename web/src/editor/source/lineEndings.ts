/** A textarea turns every line ending into LF. These keep a save from rewriting untouched lines. */

const BOM = "\uFEFF";
const LINE_ENDING = /(\r\n|\r|\n)/g;

const withoutBom = (source: string) => (source.startsWith(BOM) ? source.slice(1) : source);

export const toField = (source: string) => withoutBom(source).replace(LINE_ENDING, "\n");

/** Gives each line the ending that it had in `source`, and a new line the file's first. */
export function fromField(edited: string, source: string): string {
  const parts = withoutBom(source).split(LINE_ENDING);
  const endings = new Map<string, string[]>();
  for (let index = parts.length - 3; index >= 0; index -= 2) {
    const [line = "", ending = ""] = parts.slice(index, index + 2);
    const known = endings.get(line) ?? [];
    known.push(ending);
    endings.set(line, known);
  }
  const lines = edited.split("\n");
  const last = lines.pop() ?? "";
  const ended = lines.map((line) => line + (endings.get(line)?.pop() ?? parts[1] ?? "\n"));
  return (source.startsWith(BOM) ? BOM : "") + ended.join("") + last;
}

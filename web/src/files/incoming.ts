/** Files that arrive from the member's computer, by picker or by drop. */

export interface Incoming {
  /** Below the folder that receives it. */
  path: string;
  /** Fails if the browser may not read the file. */
  read: () => Promise<Blob>;
}

const CLUTTER = /(^|\/)(\.git|\.DS_Store)(\/|$)/;

type PickerOptions = Partial<Pick<HTMLInputElement, "multiple" | "webkitdirectory" | "accept">>;

/** Opens the browser's file picker. Cancelling it gives no files. */
export function pick(options: PickerOptions): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function pickFiles(options: PickerOptions): Promise<Incoming[]> {
  return (await pick(options))
    .map((file) => ({ path: file.webkitRelativePath || file.name, read: async () => file }))
    .filter(({ path }) => !CLUTTER.test(path));
}

/** Must be called while the drop event is being handled, since its items expire with it. */
export function droppedFiles({ items }: DataTransfer): Promise<Incoming[]> {
  return filesIn([...items].flatMap((item) => item.webkitGetAsEntry() ?? []));
}

async function filesIn(entries: FileSystemEntry[]): Promise<Incoming[]> {
  const found = entries.map(async (entry) => {
    const path = entry.fullPath.slice(1);
    if (CLUTTER.test(path)) return [];
    if (entry.isDirectory) return filesIn(await childrenOf(entry as FileSystemDirectoryEntry));
    const file = entry as FileSystemFileEntry;
    return [{ path, read: () => new Promise<File>((...settle) => file.file(...settle)) }];
  });
  return (await Promise.all(found)).flat();
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // A reader hands out a folder in batches, and ends with an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { openNew, saved, saveMark, typeAfter } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";

const SOURCE = resolve(import.meta.dirname, "../../tests/support/disk.c");

test.skip(process.platform !== "linux", "The test disk is a preloaded library");

for (const trouble of ["full", "stalled"]) {
  test(`the editor says so while the disk is ${trouble}`, async ({ page, server, ada }) => {
    const [library, state] = [join(server.dataDir, "disk.so"), join(server.dataDir, "state")];
    execFileSync("cc", ["-shared", "-fPIC", SOURCE, "-ldl", "-o", library]);
    server.environment = { LD_PRELOAD: library, DISK_STATE: state };
    await server.restart();
    const id = await openNew(page, ada, "Text\n");

    await writeFile(state, trouble);
    await typeAfter(page, "Text", " more");
    await expect(page.getByRole("alert")).toContainText("cannot save", { timeout: 20_000 });
    await expect(saveMark(page)).toHaveText("Not saved");

    await writeFile(state, "well");
    expect(await saved(page, ada, id)).toBe("Text more\n");
    await expect(page.getByRole("alert")).toBeHidden();
  });
}

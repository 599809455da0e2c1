import { useHotkeys, useWindowEvent } from "@mantine/hooks";
import { useState } from "react";
import { lazily } from "../ui";

const load = async () => (await import("./Palette")).Palette;
const Palette = lazily(load);

/** Ctrl or Cmd K opens the command palette from anywhere, the editor and text fields included. */
export function usePalette() {
  // Each opening has its own number, and so starts afresh even over a dialog that the last one led to.
  const [opening, setOpening] = useState(0);
  const open = () => setOpening(opening + 1);
  useHotkeys([["mod+K", open]], [], true);
  // Its script has a head start on the K, so that what is typed next goes into its field.
  useWindowEvent("keydown", ({ key }) => {
    if (key === "Control" || key === "Meta") load().catch(() => {});
  });
  return { open, palette: opening > 0 && <Palette key={opening} onClose={() => setOpening(0)} /> };
}

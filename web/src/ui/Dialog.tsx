import { Modal, type ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";

/** A dialog that is open while it is rendered, so each opening starts afresh. */
export function Dialog(props: Omit<ModalProps, "opened">) {
  useReturnFocus();
  return <Modal opened {...props} />;
}

/** A menu's item goes with its menu, so the menu's own button stands in for it. */
function findOpener(): HTMLElement | null {
  const menu = document.activeElement?.closest("[role=menu]");
  if (!menu) return document.activeElement as HTMLElement | null;
  return document.getElementById(menu.getAttribute("aria-labelledby") ?? "");
}

/** A dialog that is removed, and not just closed, leaves the keyboard nowhere unless this is done. */
export function useReturnFocus() {
  const [opener] = useState(findOpener);
  useEffect(
    () => () => {
      if (document.activeElement !== document.body) return;
      (opener?.isConnected ? opener : document.querySelector<HTMLElement>("main h1"))?.focus();
    },
    [opener],
  );
}

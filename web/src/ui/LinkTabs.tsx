import type { ReactNode } from "react";
import classes from "./LinkTabs.module.css";

/** A row of links to the parts of a page, with the current one underlined. */
export function LinkTabs({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className={classes.tabs}>
      {children}
    </nav>
  );
}

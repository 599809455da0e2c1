import type { ReactNode } from "react";
import classes from "./LinkTabs.module.css";

interface Props {
  label: string;
  /** It spans the page, right below the page's header. */
  underHeader?: boolean;
  children: ReactNode;
}

/** A row of links to the parts of a page, with the current one underlined. */
export function LinkTabs({ label, underHeader, children }: Props) {
  return (
    <nav aria-label={label} className={classes.tabs} data-under-header={underHeader}>
      {children}
    </nav>
  );
}

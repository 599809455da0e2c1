import type { ReactNode } from "react";
import classes from "./Split.module.css";

/** A tree of files beside the one that is open or, where there is little room, above it. */
export function Split({ tree, children }: { tree: ReactNode; children: ReactNode }) {
  return (
    <div className={classes.tab}>
      <div className={classes.split}>
        <div className={classes.tree}>{tree}</div>
        <div className={classes.file}>{children}</div>
      </div>
    </div>
  );
}

import type { ReactNode } from "react";
import { EmbeddedDocument } from "../../editor/DocumentPage";
import classes from "./Files.module.css";

interface Props {
  openId?: string;
  /** Shown while no file is open. */
  nothing: ReactNode;
  children: ReactNode;
}

/** A tree of files beside the one that is open. */
export function FileSplit({ openId, nothing, children }: Props) {
  return (
    <div className={classes.tab}>
      <div className={classes.split}>
        <div className={classes.tree}>{children}</div>
        <div className={classes.file}>
          {openId ? <EmbeddedDocument key={openId} documentId={openId} /> : nothing}
        </div>
      </div>
    </div>
  );
}

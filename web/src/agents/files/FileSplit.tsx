import type { ReactNode } from "react";
import { EmbeddedDocument } from "../../editor/lazy";
import { Split } from "../../ui/Split";

interface Props {
  openId?: string;
  /** Shown while no file is open. */
  nothing: ReactNode;
  children: ReactNode;
}

/** A tree of files beside the one that is open. */
export function FileSplit({ openId, nothing, children }: Props) {
  return (
    <Split tree={children}>
      {openId ? <EmbeddedDocument key={openId} documentId={openId} /> : nothing}
    </Split>
  );
}

import type { ReactNode } from "react";
import type { RunStatus } from "../../api";
import { RunLink } from "../../runs/RunLink";
import { RunStateLabel } from "../../runs/state";
import classes from "../Priorities.module.css";

/** What a link names, and at the right how it stands. */
export function LinkText({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <>
      <span className={classes.linkTitle}>{title}</span>
      <span className={classes.muted}>{children}</span>
    </>
  );
}

export function RunRow({ link }: { link: RunStatus }) {
  return (
    <LinkText title={<RunLink run={link} />}>
      <RunStateLabel run={link} />
    </LinkText>
  );
}

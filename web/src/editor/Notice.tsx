import { CloseButton } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./DocumentPage.module.css";

interface Props {
  title: string;
  children: ReactNode;
  actions?: ReactNode;
  onClose?: () => void;
}

/** A strip above the text, for something that the member must know before typing on. */
export function Notice({ title, children, actions, onClose }: Props) {
  return (
    <div role="alert" className={classes.notice}>
      <IconAlertTriangle size={16} />
      <div className={classes.noticeText}>
        <strong>{title}</strong> {children}
      </div>
      {actions}
      {onClose && <CloseButton size="sm" aria-label="Dismiss" onClick={onClose} />}
    </div>
  );
}

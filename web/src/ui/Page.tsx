import { Burger } from "@mantine/core";
import { createContext, use, type ReactNode } from "react";
import classes from "./Page.module.css";

/** Opens the navigation, which is a drawer on a narrow screen. */
export const OpenNavigation = createContext<(() => void) | undefined>(undefined);

interface HeaderProps {
  title: ReactNode;
  /** The page's actions, shown at the right. */
  children?: ReactNode;
}

export function PageHeader({ title, children }: HeaderProps) {
  const openNavigation = use(OpenNavigation);
  return (
    <header className={classes.header}>
      <Burger size={16} hiddenFrom="sm" aria-label="Open navigation" onClick={openNavigation} />
      <h1 className={classes.title}>{title}</h1>
      <div className={classes.actions}>{children}</div>
    </header>
  );
}

/** The part of a page that scrolls, with its content in a centred column. */
export function PageBody({ width = 760, children }: { width?: number; children: ReactNode }) {
  return (
    <div className={classes.body}>
      <div className={classes.column} style={{ maxWidth: width }}>
        {children}
      </div>
    </div>
  );
}

import { useMediaQuery } from "@mantine/hooks";
import { createContext, use, type ReactNode } from "react";
import classes from "./Page.module.css";

/** Controls that a surrounding layout adds to a page's header, before its title and at its end. */
export const HeaderStart = createContext<ReactNode>(null);
export const HeaderEnd = createContext<ReactNode>(null);

export const useIsPhone = () =>
  useMediaQuery("(width < 48em)", undefined, { getInitialValueInEffect: false });

interface HeaderProps {
  title: ReactNode;
  /** Shown right after the title, such as links to other views of the same thing. */
  beside?: ReactNode;
  /** The page's actions, shown at the right. */
  children?: ReactNode;
}

export function PageHeader({ title, beside, children }: HeaderProps) {
  return (
    <header className={classes.header}>
      {use(HeaderStart)}
      <h1 className={classes.title} tabIndex={-1}>
        {title}
      </h1>
      {beside}
      <div className={classes.actions}>
        {children}
        {use(HeaderEnd)}
      </div>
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

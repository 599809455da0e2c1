import { createContext, use, type ReactNode } from "react";
import { PageHeader } from "../ui";
import classes from "./DocumentPage.module.css";

/** Set where a document is a part of another page, which may give it a title of its own. */
export const Embedding = createContext<{ title?: string } | null>(null);

export function DocumentHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  const embedding = use(Embedding);
  if (!embedding) return <PageHeader title={title}>{children}</PageHeader>;
  return (
    <div className={classes.heading}>
      <h2>{embedding.title ?? title}</h2>
      {children}
    </div>
  );
}

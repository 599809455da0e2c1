import type { Hunk } from "../api";
import classes from "./Diff.module.css";

const TAGS = { same: "span", added: "ins", removed: "del" } as const;

/** A word-level change to a document's Markdown. */
export function Diff({ hunks }: { hunks: Hunk[] }) {
  return (
    <div className={classes.diff}>
      {hunks.length === 0 && <div className={classes.unchanged}>The text is unchanged.</div>}
      {hunks.map((hunk, position) => (
        <div key={position} className={classes.hunk}>
          <span className={classes.line} title={`Line ${hunk.line}`}>
            {hunk.line}
          </span>
          <div className={classes.text}>
            {hunk.spans.map(({ kind, text }, index) => {
              const Tag = TAGS[kind];
              return <Tag key={index}>{text}</Tag>;
            })}
          </div>
        </div>
      ))}
    </div>
  );
}

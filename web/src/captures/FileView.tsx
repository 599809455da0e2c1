import { SegmentedControl } from "@mantine/core";
import { IconDownload, IconFile, IconScissors } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import type { Capture, CapturedFile } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { saveFile } from "../files/download";
import { nameOf } from "../files/paths";
import { Callout, counted, EmptyState, Loaded } from "../ui";
import { Markdown } from "../ui/Markdown";
import classes from "./Captures.module.css";
import { useCapturedBytes } from "./queries";

type View = "Preview" | "Source";

/** Past these many characters, drawing a file would hang the tab. */
const LONGEST: Record<View, number> = { Preview: 200_000, Source: 1_000_000 };
const FRONTMATTER = /^---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;

interface Props {
  capture: Capture;
  file: CapturedFile;
  title: string;
}

/** A captured file, as text only: no part of it is ever parsed as HTML. */
export function FileView({ capture, file, title }: Props) {
  const query = useCapturedBytes(capture, file);
  const [view, setView] = useState<View>(file.format === "markdown" ? "Preview" : "Source");
  const download = (bytes: Uint8Array<ArrayBuffer>) =>
    saveFile(nameOf(file.path), new Blob([bytes], { type: "application/octet-stream" }));
  return (
    <section aria-label="Captured file" className={classes.file}>
      <header>
        <h2 title={title}>{title}</h2>
        <small>{counted(file.size, "byte")}</small>
        {file.format === "markdown" && (
          <SegmentedControl
            size="xs"
            aria-label="View"
            data={["Preview", "Source"]}
            value={view}
            onChange={setView}
          />
        )}
        <ToolButton
          label="Download"
          icon={IconDownload}
          disabled={!query.data}
          onClick={() => query.data && download(query.data)}
        />
      </header>
      <Loaded query={query}>
        {(bytes) =>
          file.format === "binary" ? (
            <EmptyState icon={IconFile} title="Binary file">
              Download it to open it.
            </EmptyState>
          ) : (
            <Text bytes={bytes} view={view} />
          )
        }
      </Loaded>
    </section>
  );
}

function Text({ bytes, view }: { bytes: Uint8Array; view: View }) {
  const whole = useMemo(() => new TextDecoder().decode(bytes), [bytes]);
  if (!whole) return <EmptyState icon={IconFile} title="Empty file" />;
  const text = whole.slice(0, LONGEST[view]);
  const [header = "", keys] = FRONTMATTER.exec(text) ?? [];
  return (
    <div className={classes.text} tabIndex={0}>
      {text.length < whole.length && (
        <Callout icon={<IconScissors size={16} />}>
          Only the start of this file is shown. Download it to read the rest.
        </Callout>
      )}
      {view === "Source" ? (
        <pre>{text}</pre>
      ) : (
        <article>
          {keys && <pre className={classes.frontmatter}>{keys}</pre>}
          <Markdown text={text.slice(header.length)} />
        </article>
      )}
    </div>
  );
}

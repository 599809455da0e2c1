import { Button, NativeSelect } from "@mantine/core";
import { IconArchive, IconGitBranch } from "@tabler/icons-react";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { hasCode, isRefusal, type Capture, type RunRef } from "../api";
import { speakerOf } from "../chat/speaker";
import { treeQuery } from "../runs/useRun";
import { counted, EmptyState, ErrorState, LoadingState } from "../ui";
import { CaptureFiles } from "./CaptureFiles";
import classes from "./Captures.module.css";
import { capturesQuery, manifestQuery } from "./queries";

/** A capture implies its thread. With neither, the root thread's newest is chosen. */
export interface Choice {
  thread?: string;
  capture?: string;
}

interface Props {
  run: RunRef;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

const timeOf = ({ savedAt }: Capture) =>
  new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

const labelOf = (capture: Capture) =>
  [timeOf(capture), capture.branch, counted(capture.fileCount, "file")].filter(Boolean).join(" · ");

/** A run's saved captures, by thread. */
export function CaptureBrowser({ run, choice, onChoose }: Props) {
  const tree = useQuery(treeQuery(run));
  const manifest = useQuery(manifestQuery(run, choice.capture));
  const threads = tree.data?.threads ?? [];
  const shown = isRefusal(manifest.error) ? undefined : manifest.data;
  const thread = shown?.sessionId ?? choice.thread ?? threads[0]?.id;
  const list = useInfiniteQuery({ ...capturesQuery(run, thread), enabled: thread !== undefined });
  const listed = list.data?.pages.flatMap((page) => page.items) ?? [];
  // A linked capture may lie beyond the pages read so far.
  const offered = shown && !listed.some(({ id }) => id === shown.id) ? [...listed, shown] : listed;

  // Choosing it, and not just showing it, keeps a newer one from replacing what is being read.
  const newest = choice.capture || list.isFetching ? undefined : listed[0]?.id;
  const choose = useEffectEvent((capture: string) => onChoose({ thread, capture }));
  useEffect(() => {
    if (newest) choose(newest);
  }, [newest]);

  function content() {
    const failed = [tree, list, manifest].find(({ error }) => error);
    if (hasCode(manifest.error, "not_found")) {
      return (
        <EmptyState icon={IconArchive} title="Not found">
          This capture was deleted with its chat, or is not one of this run’s.
        </EmptyState>
      );
    }
    if (failed?.error) {
      const retry = () => (list.isFetchNextPageError ? list.fetchNextPage() : failed.refetch());
      return <ErrorState error={failed.error} onRetry={() => void retry()} />;
    }
    if (shown) return <CaptureFiles key={shown.id} manifest={shown} />;
    const isEmpty = tree.data && (thread === undefined || (list.data && listed.length === 0));
    if (choice.capture || !isEmpty) return <LoadingState />;
    return (
      <EmptyState icon={IconArchive} title="No saved captures">
        A turn that writes documents saves them here, and an outside agent can upload files.
      </EmptyState>
    );
  }

  return (
    <div className={classes.browser}>
      <div className={classes.choices}>
        <NativeSelect
          label="Thread"
          size="xs"
          className={classes.thread}
          data={threads.map((it, index) => ({
            value: it.id,
            label: index === 0 ? speakerOf(it) : `${speakerOf(it)} (${index + 1})`,
          }))}
          value={thread ?? ""}
          onChange={({ target }) => onChoose({ thread: target.value })}
        />
        {offered.length > 0 && (
          <NativeSelect
            label="Saved capture"
            size="xs"
            className={classes.capture}
            value={choice.capture ?? ""}
            onChange={({ target }) => onChoose({ thread, capture: target.value })}
          >
            {!offered.some(({ id }) => id === choice.capture) && (
              <option value={choice.capture ?? ""} hidden />
            )}
            {offered.map((capture) => (
              <option key={capture.id} value={capture.id}>
                {labelOf(capture)}
              </option>
            ))}
          </NativeSelect>
        )}
        {list.hasNextPage && (
          <Button
            variant="default"
            loading={list.isFetchingNextPage}
            onClick={() => void list.fetchNextPage()}
          >
            Load more captures
          </Button>
        )}
      </div>
      {shown && (
        <p className={classes.facts}>
          {shown.branch && (
            <span className={classes.branch}>
              <IconGitBranch size={14} title="Branch" /> {shown.branch}
            </span>
          )}
          <span>
            {counted(shown.fileCount, "file")}, as saved on{" "}
            <time dateTime={shown.savedAt}>{timeOf(shown)}</time>
          </span>
        </p>
      )}
      {content()}
    </div>
  );
}

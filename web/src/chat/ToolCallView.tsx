import { Anchor, Loader } from "@mantine/core";
import {
  IconAlertCircle,
  IconCheck,
  IconChevronRight,
  IconClockPause,
  IconMinus,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, unwrap, type ToolCall } from "../api";
import { documentQuery } from "../files/queries";
import { Diff, InlineFailure, lazily } from "../ui";
import { describeCall, documentOf } from "./describeCall";
import classes from "./ToolCallView.module.css";
import { useWholeCall } from "./useWholeCall";

const Suggestion = lazily(async () => (await import("../priorities/Suggestion")).Suggestion);

const STATE_ICONS = {
  pending: <Loader size={12} color="gray" role="img" aria-label="Running" />,
  waiting: <IconClockPause size={14} color="var(--cr-attention)" title="Waiting" />,
  done: <IconCheck size={14} title="Done" />,
  failed: <IconAlertCircle size={14} color="var(--cr-danger)" title="Failed" />,
  cancelled: <IconMinus size={14} title="Cancelled" />,
};

/** One line for the call, which opens to its arguments and result, and below it what it wrote. */
export function ToolCallView({ call: shown, threadId }: { call: ToolCall; threadId: string }) {
  const { call, message, open } = useWholeCall(shown, threadId);
  const { revisionId } = call;
  const id = documentOf(call);
  const document = useQuery({ ...documentQuery(id ?? ""), enabled: id !== undefined });
  return (
    <div>
      <details className={classes.call} onToggle={open}>
        <summary>
          {STATE_ICONS[call.state]}
          <span className={classes.label}>{describeCall(call, document.data?.path)}</span>
          <IconChevronRight size={12} className={classes.chevron} />
        </summary>
        <pre>{JSON.stringify(call.arguments, null, 2)}</pre>
        {call.result && <pre>{call.result}</pre>}
        {id && document.data && (
          <Anchor
            renderRoot={(props) => (
              <Link to="/documents/$documentId" params={{ documentId: id }} {...props} />
            )}
          >
            Open the document
          </Anchor>
        )}
      </details>
      <InlineFailure of={message} />
      {id && revisionId && <Written id={id} revisionId={revisionId} />}
      {call.name === "priorities" && <Suggestion call={call} />}
    </div>
  );
}

function Written(path: { id: string; revisionId: string }) {
  const diff = useQuery({
    queryKey: ["revision-diff", path],
    queryFn: async () =>
      (await unwrap(api.GET("/documents/{id}/history/{revisionId}", { params: { path } }))).diff,
    staleTime: Infinity,
  });
  return (
    <div className={classes.written}>
      {diff.data ? <Diff hunks={diff.data} /> : <InlineFailure of={diff} />}
    </div>
  );
}

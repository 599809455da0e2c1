import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { membersQuery, reread, type Run, type RunThread } from "../api";
import { speakerOf } from "../chat/speaker";
import { useTopic } from "../live";
import { AgentAvatar, counted, Loaded, TimeAgo } from "../ui";
import classes from "./RunDetails.module.css";
import { treeQuery } from "./useRun";

/** Whose run it is, the tree of its threads, and the tokens that it has used. */
export function RunDetails({ run, threadId }: { run: Run; threadId: string }) {
  const { projectId, runId, taskId } = run;
  const path = { projectId, runId };
  const tree = useQuery(treeQuery(run));
  useTopic(`thread:${threadId}`, ({ type, data }) => {
    if (type === "message.added" && data.role === "assistant") void reread(treeQuery(run).queryKey);
  });
  const creator = useQuery(membersQuery).data?.find(({ id }) => id === run.createdBy);
  return (
    <div className={classes.details}>
      <Part title="Run">
        <dl>
          <Fact name="Agent">{speakerOf(run)}</Fact>
          {run.executor === "external" && <Fact name="Runs">Outside Crewroom</Fact>}
          <Fact name="Created by">{creator?.name}</Fact>
          <Fact name="Created">
            <TimeAgo time={run.createdAt} />
          </Fact>
          {taskId && (
            <Fact name="Task">
              <Link to="/projects/$projectId/board" params={path} search={{ task: taskId }}>
                On the Board
              </Link>
            </Fact>
          )}
        </dl>
      </Part>
      <Loaded query={tree}>
        {({ threads, usage }) => (
          <>
            <Part title="Threads">
              <Branch run={run} threads={threads} currentId={threadId} parentId={null} />
            </Part>
            <Part title="Usage">
              {run.executor === "external" ? (
                <small>An outside agent does not report its tokens.</small>
              ) : (
                <dl>
                  <Fact name="Input">{counted(usage.inputTokens, "token")}</Fact>
                  <Fact name="Output">{counted(usage.outputTokens, "token")}</Fact>
                </dl>
              )}
            </Part>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface BranchProps {
  run: Run;
  threads: RunThread[];
  currentId: string;
  parentId: string | null;
}

function Branch({ run, threads, currentId, parentId }: BranchProps) {
  const children = threads.filter((thread) => thread.parentId === parentId);
  if (children.length === 0) return null;
  return (
    <ul>
      {children.map((thread) => (
        <li key={thread.id}>
          <Link
            to="/projects/$projectId/runs/$runId"
            params={{ projectId: run.projectId, runId: run.runId }}
            search={{ thread: parentId ? thread.id : undefined }}
            activeOptions={{ explicitUndefined: true }}
            className={classes.thread}
            data-current={thread.id === currentId}
          >
            <AgentAvatar name={speakerOf(thread)} size={18} />
            <span>{speakerOf(thread)}</span>
            {run.executor === "builtin" && (
              <small>
                {counted(thread.usage.inputTokens + thread.usage.outputTokens, "token")}
              </small>
            )}
          </Link>
          <Branch run={run} threads={threads} currentId={currentId} parentId={thread.id} />
        </li>
      ))}
    </ul>
  );
}

import { ActionIcon, Drawer } from "@mantine/core";
import { useDisclosure, useMediaQuery } from "@mantine/hooks";
import { IconInfoCircle, IconLock } from "@tabler/icons-react";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { isRefusal, type Run } from "../api";
import { Chat } from "../chat/Chat";
import { ChatBeside, ChatHeader } from "../chat/ChatBeside";
import { speakerOf } from "../chat/speaker";
import { useFlow } from "../live";
import { PromptButton } from "../threads/PromptButton";
import { EmptyState, lazily, LinkTabs, Loaded, LoadingState, PageHeader } from "../ui";
import { LinkedMessage } from "./LinkedMessage";
import { LostAccess } from "./LostAccess";
import { RunDetails } from "./RunDetails";
import { RunHeader } from "./RunHeader";
import classes from "./RunPage.module.css";
import { useRun } from "./useRun";

const Decision = lazily(async () => (await import("./Decision")).Decision, <LoadingState />);

const CaptureBrowser = lazily(
  async () => (await import("../captures/CaptureBrowser")).CaptureBrowser,
  <LoadingState />,
);

const route = getRouteApi("/app/projects/$projectId/runs/$runId");

/** A run's chat. With `?gate=`, that gate's decision comes first and the chat moves beside it. */
export function RunPage() {
  const { projectId, runId } = route.useParams();
  const { gate, tab } = route.useSearch();
  const { denied } = useFlow(projectId);
  const query = useRun(projectId, runId);
  const run = query.data;

  if (denied || isRefusal(query.error)) {
    return (
      <>
        <PageHeader title="Run" />
        {run ? (
          <LostAccess />
        ) : (
          <EmptyState icon={IconLock} title="This run is not available">
            It is private to someone else, or you are not a member of its project.
          </EmptyState>
        )}
      </>
    );
  }
  if (!run) {
    return (
      <>
        <PageHeader title="Run" />
        <Loaded query={query}>{() => null}</Loaded>
      </>
    );
  }
  if (!gate) return tab === "changes" ? <RunChanges run={run} /> : <RunChat run={run} />;
  const chat = (
    <>
      <ChatHeader name={speakerOf(run)} />
      <Chat key={run.rootSessionId} threadId={run.rootSessionId} reviewing={gate} />
    </>
  );
  return (
    <ChatBeside chat={chat}>
      <RunHeader run={run} />
      <Decision key={gate} run={run} requestId={gate} />
    </ChatBeside>
  );
}

function RunTabs({ run: { projectId, runId } }: { run: Run }) {
  const { thread } = route.useSearch();
  const link = { to: "/projects/$projectId/runs/$runId", params: { projectId, runId } } as const;
  return (
    <LinkTabs label="Run" underHeader>
      <Link
        {...link}
        search={{ thread, tab: undefined }}
        activeOptions={{ explicitUndefined: true }}
      >
        Chat
      </Link>
      <Link {...link} search={{ thread, tab: "changes" }}>
        Changes
      </Link>
    </LinkTabs>
  );
}

function RunChanges({ run }: { run: Run }) {
  const { tab, thread, capture } = route.useSearch();
  const navigate = useNavigate();
  return (
    <>
      <RunHeader run={run} />
      <RunTabs run={run} />
      <CaptureBrowser
        run={run}
        choice={{ thread, capture }}
        onChoose={(choice) => void navigate({ to: ".", search: { tab, ...choice }, replace: true })}
      />
    </>
  );
}

function RunChat({ run }: { run: Run }) {
  const { thread, message } = route.useSearch();
  const navigate = useNavigate();
  const threadId = thread ?? run.rootSessionId;
  const fits = useMediaQuery("(width >= 68em)", undefined, { getInitialValueInEffect: false });
  const [opened, { open, close }] = useDisclosure();
  const details = <RunDetails run={run} threadId={threadId} />;
  return (
    <>
      <RunHeader run={run}>
        {run.executor === "builtin" && <PromptButton threadId={threadId} />}
        {!fits && (
          <ActionIcon aria-label="Threads and usage" onClick={open}>
            <IconInfoCircle size={18} />
          </ActionIcon>
        )}
      </RunHeader>
      <RunTabs run={run} />
      <div className={classes.split}>
        <div className={classes.chat}>
          {message && (
            <LinkedMessage
              threadId={threadId}
              messageId={message}
              agent={speakerOf(run)}
              onClose={() => void navigate({ to: ".", search: { thread } })}
            />
          )}
          <Chat key={threadId} threadId={threadId} />
        </div>
        {fits ? (
          <aside aria-label="Details" className={classes.details}>
            {details}
          </aside>
        ) : (
          <Drawer opened={opened} onClose={close} position="right" size={300} title="Details">
            {details}
          </Drawer>
        )}
      </div>
    </>
  );
}

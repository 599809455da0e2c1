import { Button, NativeSelect } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { canContribute, hasCode, projectsQuery, useMe, useProject, type Run } from "../api";
import { Composer } from "../chat/Composer";
import { NoModelNotice } from "../chat/NoModelNotice";
import { ProjectIcon } from "../projects/ProjectIcon";
import { VisibilitySelect } from "../projects/VisibilitySelect";
import { Callout, failureOf } from "../ui";
import { Start } from "./starting";

/** By member, the draft whose sending met the sign-in form, which takes the whole page's place. */
const unsent = new Map<string, Pick<Run, "projectId" | "visibility"> & { text: string }>();

/** Starts a run with the coordinator, and opens it. It first finishes a start that was interrupted. */
export function StartChat({ firstProjectId }: { firstProjectId?: string }) {
  const me = useMe();
  const [start] = useState(() => new Start(me.id));
  const [kept] = useState(() => unsent.get(me.id));
  const listed = useQuery(projectsQuery);
  const projects = listed.data?.filter(canContribute);
  const [wanted, setProjectId] = useState(kept?.projectId ?? firstProjectId);
  const offered = wanted && (projects?.some(({ id }) => id === wanted) ?? true);
  const projectId = offered ? wanted : me.personalProjectId;
  const [chosen, setChosen] = useState<Run["visibility"]>(kept?.visibility ?? "private");
  const project = useProject(projectId);
  const visibility = project?.personal ? "private" : chosen;
  const navigate = useNavigate();
  const finishing = useMutation({ mutationFn: () => start.finish(), meta: { inlineError: true } });
  const { mutate: finish, error } = finishing;

  useEffect(() => {
    unsent.delete(me.id);
    // A draft that is back in the composer keeps its key, or sending it would make a second run.
    if (start.interrupted && !kept) finish();
  }, [me.id, start, kept, finish]);

  function finishAndOpen() {
    finish(undefined, {
      onSuccess: (params) =>
        params && void navigate({ to: "/projects/$projectId/runs/$runId", params }),
    });
  }

  async function send(text: string) {
    await start.create(projectId, { firstMessage: text, visibility }).catch((cause: unknown) => {
      if (hasCode(cause, "unauthenticated")) unsent.set(me.id, { text, projectId, visibility });
      throw cause;
    });
    finishAndOpen();
  }

  return (
    <>
      <NoModelNotice />
      {error && (
        <Callout
          icon={<IconAlertCircle size={16} color="var(--cr-danger)" aria-hidden />}
          tone="danger"
          action={start.interrupted && <Button onClick={finishAndOpen}>Retry start</Button>}
        >
          Your chat has not started. {error.message}
        </Callout>
      )}
      <Composer
        placeholder="Ask the coordinator to find, write or change something…"
        minRows={2}
        firstDraft={kept?.text}
        onSend={send}
      >
        <NativeSelect
          aria-label="Project"
          error={failureOf(listed)}
          size="xs"
          variant="filled"
          maw={200}
          leftSection={project && <ProjectIcon project={project} />}
          data={projects?.map(({ id, name }) => ({ value: id, label: name }))}
          value={projectId}
          onChange={(event) => setProjectId(event.target.value)}
        />
        {project?.personal === false && (
          <VisibilitySelect
            aria-label="Who can see it"
            size="xs"
            variant="filled"
            value={visibility}
            onChange={setChosen}
          />
        )}
      </Composer>
    </>
  );
}

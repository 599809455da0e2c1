import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import {
  api,
  canContribute,
  projectsQuery,
  unwrap,
  useDraftKey,
  useProject,
  type Run,
} from "../api";
import { Composer } from "../chat/Composer";
import { NoModelNotice } from "../chat/NoModelNotice";
import { ProjectIcon } from "../projects/ProjectIcon";
import { VisibilitySelect } from "../projects/VisibilitySelect";

/** Starts a run with the coordinator, and opens it. */
export function StartChat({ firstProjectId }: { firstProjectId: string }) {
  const projects = useQuery(projectsQuery).data?.filter(canContribute) ?? [];
  const [projectId, setProjectId] = useState(firstProjectId);
  const [chosen, setChosen] = useState<Run["visibility"]>("private");
  const project = useProject(projectId);
  const visibility = project?.personal ? "private" : chosen;
  const draftKey = useDraftKey();
  const navigate = useNavigate();

  async function start(firstMessage: string) {
    const body = { firstMessage, visibility };
    const params = { path: { projectId }, header: draftKey.headerFor({ projectId, body }) };
    const { runId } = await unwrap(api.POST("/projects/{projectId}/runs", { params, body }));
    const run = { projectId, runId };
    await api.POST("/projects/{projectId}/runs/{runId}/start", { params: { path: run } });
    draftKey.sent();
    await navigate({ to: "/projects/$projectId/runs/$runId", params: run });
  }

  return (
    <>
      <NoModelNotice />
      <Composer
        placeholder="Ask the coordinator to find, write or change something…"
        minRows={2}
        onSend={start}
      >
        <NativeSelect
          aria-label="Project"
          size="xs"
          variant="filled"
          maw={200}
          leftSection={project && <ProjectIcon project={project} />}
          data={projects.map(({ id, name }) => ({ value: id, label: name }))}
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

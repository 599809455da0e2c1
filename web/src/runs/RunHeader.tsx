import { Anchor, Badge, Button, Text } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { canContribute, useProject, type Run } from "../api";
import { PageHeader } from "../ui";
import { RunMenu } from "./RunMenu";
import { canMarkDone, COLUMN_OF } from "./stages";
import { RunStateLabel } from "./state";
import { useRunAction } from "./useRun";

export function RunHeader({ run, children }: { run: Run; children?: ReactNode }) {
  const { projectId } = run;
  const project = useProject(projectId);
  const action = useRunAction(run);
  // While the agent works, ending the run is rarely meant, so it is only in the menu.
  const atRest = run.started && canMarkDone(run) && COLUMN_OF[run.state] !== "working";
  const title = (
    <>
      <Text span inherit c="dimmed" fw={450} visibleFrom="sm">
        <Anchor
          c="inherit"
          renderRoot={(props) => (
            <Link to="/projects/$projectId/flow" params={{ projectId }} {...props} />
          )}
        >
          {project?.name}
        </Anchor>
        <Text span inherit mx={8}>
          /
        </Text>
      </Text>
      {run.title}
    </>
  );
  return (
    <PageHeader title={title}>
      <RunStateLabel run={run} />
      <Badge variant="default" c="dimmed" mx={6} visibleFrom="sm">
        {run.visibility === "private" ? "Private" : "Shared"}
      </Badge>
      {atRest && canContribute(project) && (
        <Button
          variant="default"
          visibleFrom="sm"
          leftSection={<IconCheck size={14} />}
          loading={action.isPending}
          onClick={() => action.mutate("complete")}
        >
          Mark done
        </Button>
      )}
      {children}
      <RunMenu run={run} />
    </PageHeader>
  );
}

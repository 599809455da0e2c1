import { useParams } from "@tanstack/react-router";
import { useFlow } from "../live";
import { ProjectPage } from "../projects/ProjectPage";
import { PageBody } from "../ui";
import { RunCharts } from "./RunCharts";

export function TrendsPage() {
  const { projectId } = useParams({ from: "/app/projects/$projectId/trends" });
  return (
    <ProjectPage projectId={projectId} topic={useFlow(projectId)}>
      {() => (
        <PageBody width={880}>
          <RunCharts key={projectId} of={{ projectId }} height={160} />
        </PageBody>
      )}
    </ProjectPage>
  );
}

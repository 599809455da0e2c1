/** A project's deals by stage, live. Each playbook has stages of its own, so one shows at a time. */
import { Anchor, Button, Group, NativeSelect } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBriefcase, IconCalendar, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { canContribute, isRefusal, useProject, type Deal, type Pipeline } from "../api";
import { ProjectPage } from "../projects/ProjectPage";
import { EmptyState, Loaded } from "../ui";
import { CalendarsDialog } from "./Calendars";
import { columnsOf } from "./columns";
import { NewDeal, pipelineLabel, type Placing } from "./DealForms";
import { DealLanes } from "./DealLanes";
import { NewPlaybook } from "./NewPlaybook";
import { dealsQuery, useLiveDeals, usePipelines } from "./queries";

const route = getRouteApi("/app/projects/$projectId/deals");
const NONE = "none";

export function DealsPage() {
  const { projectId } = route.useParams();
  return <Deals key={projectId} projectId={projectId} />;
}

/** The playbook that the address names, or else that of the oldest deal. */
function shownPipeline(pipelines: Pipeline[], deals: Deal[], asked?: string) {
  const latest = deals.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)).at(0);
  const id = asked ?? (latest && (latest.playbookId ?? NONE));
  if (id) return pipelines.find(({ playbookId }) => playbookId === id);
  return pipelines.find(({ stages }) => stages.length > 0) ?? pipelines[0];
}

function Deals({ projectId }: { projectId: string }) {
  const { playbook } = route.useSearch();
  const deals = useQuery(dealsQuery(projectId));
  const pipelines = usePipelines(projectId);
  const [adding, add] = useState<Placing>();
  useLiveDeals(projectId);
  const pipeline = shownPipeline(pipelines.data ?? [], deals.data ?? [], playbook);
  const playbookId = pipeline?.canChoose ? pipeline.playbookId : "";

  const newDeal = (
    <Button
      variant="default"
      leftSection={<IconPlus size={14} />}
      disabled={!pipelines.data}
      onClick={() => add({ playbookId, stage: "" })}
    >
      New deal
    </Button>
  );
  const topic = { state: deals, denied: isRefusal(deals.error) };
  return (
    <ProjectPage projectId={projectId} topic={topic} action={newDeal}>
      {(query) => (
        <Loaded query={query}>
          {(deals) => (
            <Loaded query={pipelines}>
              {(pipelines) => (
                <>
                  <PipelineView
                    {...{ projectId, deals, pipelines, pipeline }}
                    onAdd={(stage) => add({ playbookId, stage: stage ?? "" })}
                  />
                  {adding && (
                    <NewDeal
                      projectId={projectId}
                      placing={adding}
                      onClose={() => add(undefined)}
                    />
                  )}
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      )}
    </ProjectPage>
  );
}

interface ViewProps {
  projectId: string;
  deals: Deal[];
  pipelines: Pipeline[];
  /** Without one, the view has the deals that follow no playbook. */
  pipeline?: Pipeline;
  onAdd: (stage: string | null) => void;
}

function PipelineView({ projectId, deals, pipelines, pipeline, onAdd }: ViewProps) {
  const navigate = useNavigate();
  const canWrite = canContribute(useProject(projectId));
  const [showsCalendars, calendars] = useDisclosure();
  const [creating, creation] = useDisclosure();
  const show = (playbook: string) => void navigate({ to: ".", search: { playbook } });
  const viewOf = (deal: Deal) =>
    pipelines.find(({ playbookId }) => playbookId === deal.playbookId)?.playbookId ?? NONE;
  const dealsIn = (view: string) => deals.filter((deal) => viewOf(deal) === view);
  const shown = pipeline?.playbookId ?? NONE;
  const views = [
    ...pipelines.map((it) => ({ value: it.playbookId, label: pipelineLabel(it) })),
    { value: NONE, label: "No playbook" },
  ].map(({ value, label }) => ({ value, label: `${label} · ${dealsIn(value).length}` }));
  const columns = columnsOf(pipeline?.stages ?? [], dealsIn(shown));
  const start = (
    <Button variant="default" onClick={creation.open}>
      Start a playbook with stages
    </Button>
  );

  return (
    <>
      <Group gap="sm" px={12} pt={12} wrap="nowrap">
        <NativeSelect
          size="xs"
          aria-label="Playbook"
          miw={0}
          data={views}
          value={shown}
          onChange={({ target }) => show(target.value)}
        />
        {pipeline?.canChoose && (
          <Anchor
            fz="xs"
            flex="none"
            renderRoot={(props) => (
              <Link
                to="/documents/$documentId"
                params={{ documentId: pipeline.playbookId }}
                {...props}
              />
            )}
          >
            {pipeline.stages.length > 0 ? "Edit stages" : "Add stages"}
          </Anchor>
        )}
        {canWrite && (
          <Anchor component="button" fz="xs" flex="none" visibleFrom="xs" onClick={creation.open}>
            New playbook
          </Anchor>
        )}
        <Button
          variant="subtle"
          color="gray"
          ml="auto"
          px={8}
          flex="none"
          leftSection={<IconCalendar size={14} />}
          onClick={calendars.open}
        >
          Calendars
        </Button>
      </Group>
      {columns.length > 0 ? (
        <DealLanes
          projectId={projectId}
          columns={columns}
          canWrite={canWrite}
          onAdd={canWrite && pipeline?.canChoose !== false ? onAdd : undefined}
        />
      ) : (
        <EmptyState icon={IconBriefcase} title="No deals here yet" action={canWrite && start}>
          A deal gathers the emails, meetings and files of one customer. The stages of its playbook
          are the columns here, and the playbook’s triggers put agents to work on it.
        </EmptyState>
      )}
      {creating && <NewPlaybook projectId={projectId} onCreated={show} onClose={creation.close} />}
      {showsCalendars && <CalendarsDialog projectId={projectId} onClose={calendars.close} />}
    </>
  );
}

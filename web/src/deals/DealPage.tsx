/** A deal as one thing: its fields, meetings and timeline, its agents' files, and a chat about it. */
import { Button, NativeSelect } from "@mantine/core";
import { IconBriefcase } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { canContribute, dealQuery, isRefusal, useProject, type Deal } from "../api";
import { ChatBeside } from "../chat/ChatBeside";
import { EmptyState, lazily, LinkTabs, Loaded, LoadingState, PageBody, PageHeader } from "../ui";
import { DealChat } from "./DealChat";
import { DealMenu } from "./DealMenu";
import classes from "./Deals.module.css";
import { Fields } from "./Fields";
import { Meetings } from "./Meetings";
import { useChangeDeal, useLiveDeals, usePipelines } from "./queries";
import { Timeline } from "./Timeline";

const DealFilesTab = lazily(
  async () => (await import("./DealFilesTab")).DealFilesTab,
  <LoadingState />,
);

const route = getRouteApi("/app/deals/$dealId");

export function DealPage() {
  const { dealId } = route.useParams();
  const query = useQuery(dealQuery(dealId));
  const refused = isRefusal(query.error);

  if (refused || !query.data) {
    const back = (
      <Button variant="default" component={Link} to="/overview">
        Go to Overview
      </Button>
    );
    return (
      <>
        <PageHeader title="Deal" />
        {refused ? (
          <EmptyState icon={IconBriefcase} title="This deal is not here" action={back}>
            It was deleted, or you are not a member of its project.
          </EmptyState>
        ) : (
          <Loaded query={query}>{() => null}</Loaded>
        )}
      </>
    );
  }
  return (
    <ChatBeside key={dealId} chat={<DealChat dealId={dealId} />}>
      <DealView deal={query.data} />
    </ChatBeside>
  );
}

function DealView({ deal }: { deal: Deal }) {
  const { projectId, playbookId } = deal;
  const showsFiles = route.useSearch().tab === "files";
  const project = useProject(projectId);
  const canWrite = canContribute(project);
  useLiveDeals(projectId);
  const title = (
    <>
      <Link
        to="/projects/$projectId/deals"
        params={{ projectId }}
        search={{ playbook: playbookId ?? "none" }}
        title={project?.name}
        className={classes.crumb}
      >
        Deals
      </Link>
      {deal.name}
    </>
  );
  const tab = { to: "/deals/$dealId", params: { dealId: deal.id } } as const;
  return (
    <>
      <PageHeader title={title}>
        <Stage deal={deal} canWrite={canWrite} />
        {canWrite && <DealMenu deal={deal} />}
      </PageHeader>
      <LinkTabs label="Deal" underHeader>
        <Link {...tab} activeOptions={{ exact: true }}>
          Overview
        </Link>
        <Link {...tab} search={{ tab: "files" }}>
          Files
        </Link>
      </LinkTabs>
      {showsFiles ? (
        <DealFilesTab deal={deal} canWrite={canWrite} />
      ) : (
        <PageBody>
          <Fields deal={deal} canWrite={canWrite} />
          <Meetings deal={deal} />
          <Timeline dealId={deal.id} canWrite={canWrite} />
        </PageBody>
      )}
    </>
  );
}

function Stage({
  deal: { id, projectId, playbookId, stage },
  canWrite,
}: {
  deal: Deal;
  canWrite: boolean;
}) {
  const stages = usePipelines(projectId).data?.find((it) => it.playbookId === playbookId)?.stages;
  const change = useChangeDeal();
  const choices = [...new Set([...(stages ?? []), stage ?? ""])];
  if (!stage && choices.length === 1) return null;
  return (
    <NativeSelect
      size="xs"
      maw={140}
      aria-label="Stage"
      disabled={!canWrite}
      data={choices.map((value) => ({ value, label: value || "No stage" }))}
      value={(change.isPending ? change.variables.stage : stage) ?? ""}
      onChange={({ target }) => change.mutate({ id, stage: target.value || null })}
    />
  );
}

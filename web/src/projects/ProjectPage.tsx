import { IconBriefcase, IconLayoutKanban, IconLock, IconRoute } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { canContribute, useProject } from "../api";
import { EmptyState, LoadingState, PageHeader } from "../ui";
import classes from "./ProjectPage.module.css";

interface Props<State> {
  projectId: string;
  topic: { state?: State; denied: boolean };
  /** Shown in the header, to those who may write in the project. */
  action: ReactNode;
  children: (state: State) => ReactNode;
}

/** One of a project's live views, under a header that leads to the others. */
export function ProjectPage<State>({ projectId, topic, action, children }: Props<State>) {
  const project = useProject(projectId);
  if (topic.denied) {
    return (
      <>
        <PageHeader title="Project" />
        <EmptyState icon={IconLock} title="This project is not available">
          You are not one of its members. Ask an owner to add you.
        </EmptyState>
      </>
    );
  }
  const views = (
    <nav aria-label="Project views" className={classes.views}>
      <Link to="/projects/$projectId/flow" params={{ projectId }}>
        <IconRoute size={14} /> Flow
      </Link>
      <Link to="/projects/$projectId/board" params={{ projectId }}>
        <IconLayoutKanban size={14} /> Board
      </Link>
      <Link to="/projects/$projectId/deals" params={{ projectId }}>
        <IconBriefcase size={14} /> Deals
      </Link>
    </nav>
  );
  return (
    <>
      <PageHeader title={project?.name} beside={views}>
        {canContribute(project) && <div className={classes.action}>{action}</div>}
      </PageHeader>
      {topic.state ? children(topic.state) : <LoadingState />}
    </>
  );
}

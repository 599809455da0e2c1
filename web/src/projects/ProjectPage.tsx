import { IconLock } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { canContribute, useProject } from "../api";
import { EmptyState, LinkTabs, LoadingState, PageHeader, useIsPhone } from "../ui";
import { MembersButton } from "./MembersButton";
import classes from "./ProjectPage.module.css";
import { PROJECT_VIEWS } from "./views";

interface Props<State> {
  projectId: string;
  topic: { state?: State; denied: boolean };
  /** Shown in the header, to those who may write in the project. */
  action?: ReactNode;
  children: (state: State) => ReactNode;
}

/** One of a project's live views, under a header that leads to the others. */
export function ProjectPage<State>({ projectId, topic, action, children }: Props<State>) {
  const project = useProject(projectId);
  const narrow = useIsPhone();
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
  const views = PROJECT_VIEWS.map(({ label, Icon, to }) => (
    <Link key={to} to={to} params={{ projectId }}>
      {!narrow && <Icon size={14} />} {label}
    </Link>
  ));
  const beside = !narrow && (
    <nav aria-label="Project views" className={classes.views}>
      {views}
    </nav>
  );
  return (
    <>
      <PageHeader title={project?.name} beside={beside}>
        {project?.role === "owner" && !project.personal && <MembersButton project={project} />}
        {canContribute(project) && action}
      </PageHeader>
      {narrow && (
        <LinkTabs label="Project views" underHeader>
          {views}
        </LinkTabs>
      )}
      {topic.state ? children(topic.state) : <LoadingState />}
    </>
  );
}

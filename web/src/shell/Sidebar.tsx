import { ActionIcon, Text, Tooltip, UnstyledButton } from "@mantine/core";
import { useDisclosure, useOs } from "@mantine/hooks";
import {
  IconCommand,
  IconHome,
  IconMessage,
  IconMessages,
  IconPlus,
  IconSearch,
  IconSettings,
  IconSparkles,
  IconTrash,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { AccountMenu } from "../account/AccountMenu";
import { projectsQuery } from "../api";
import { FileTree } from "../files/FileTree";
import { Unlisted } from "../files/Unlisted";
import { ProjectIcon } from "../projects/ProjectIcon";
import { lazily } from "../ui";
import classes from "./Sidebar.module.css";

const NewProject = lazily(async () => (await import("../projects/NewProject")).NewProject);

export function Sidebar({ action, onJump }: { action: ReactNode; onJump: () => void }) {
  const path = useLocation({ select: ({ pathname }) => pathname });
  const modifier = useOs() === "macos" ? "⌘" : "Ctrl";
  return (
    <nav aria-label="Main" className={classes.sidebar}>
      <div className={classes.brand}>
        <img src="/logo.svg" alt="" width={20} height={20} />
        <span>Crewroom</span>
        {action}
      </div>
      <div className={classes.scroller}>
        <UnstyledButton className={classes.link} onClick={onJump}>
          <IconCommand size={16} /> Jump to… <kbd>{modifier} K</kbd>
        </UnstyledButton>
        <Link to="/overview" className={classes.link}>
          <IconHome size={16} /> Overview
        </Link>
        <Link to="/sessions" className={classes.link} data-within={path === "/assistant"}>
          <IconMessage size={16} /> Sessions
        </Link>
        <Link to="/agents" className={classes.link}>
          <IconSparkles size={16} /> Agents
        </Link>
        <Link to="/chats" className={classes.link}>
          <IconMessages size={16} /> Chats
        </Link>
        <Link to="/search" className={classes.link}>
          <IconSearch size={16} /> Search
        </Link>
        <Projects path={path} />
        <FileTree />
      </div>
      <div className={classes.footer}>
        <Link to="/trash" className={classes.link}>
          <IconTrash size={16} /> Trash
        </Link>
        <Link
          to="/settings/$section"
          params={{ section: "models" }}
          className={classes.link}
          data-within={path.startsWith("/settings/")}
        >
          <IconSettings size={16} /> Settings
        </Link>
        <AccountMenu className={classes.link} />
      </div>
    </nav>
  );
}

function Projects({ path }: { path: string }) {
  const projects = useQuery(projectsQuery);
  const [creating, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  return (
    <div role="group" aria-label="Projects" className={classes.group}>
      <div className={classes.label}>
        Projects
        <Tooltip label="New project">
          <ActionIcon size={22} aria-label="New project" onClick={open}>
            <IconPlus size={14} />
          </ActionIcon>
        </Tooltip>
      </div>
      {!projects.data && <Unlisted query={projects} />}
      {projects.data?.map((project) => (
        <Link
          key={project.id}
          to="/projects/$projectId/flow"
          params={{ projectId: project.id }}
          className={classes.link}
          data-within={
            path.startsWith(`/projects/${project.id}/`) || path.startsWith(`/deals/${project.id}`)
          }
        >
          <ProjectIcon project={project} />
          <Text component="span" inherit truncate>
            {project.name}
          </Text>
        </Link>
      ))}
      {creating && (
        <NewProject
          onClose={close}
          onCreated={(projectId) =>
            void navigate({ to: "/projects/$projectId/flow", params: { projectId } })
          }
        />
      )}
    </div>
  );
}

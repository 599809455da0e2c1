/** What the palette offers besides documents, agents and runs: things to do, and places to go. */
import { useMantineColorScheme } from "@mantine/core";
import {
  IconArrowRight,
  IconFilePlus,
  IconFolderPlus,
  IconLogout,
  IconMessagePlus,
  IconPlugConnected,
  IconSettings,
  IconSparkles,
  IconSunMoon,
  IconUserPlus,
  type Icon,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, type NavigateOptions } from "@tanstack/react-router";
import type { ComponentType, ReactNode } from "react";
import { SignOut } from "../account/SignOut";
import { NewAgent } from "../agents/NewAgent";
import { projectsQuery, useMe } from "../api";
import { FileDialog } from "../files/FileDialog";
import { NewProject } from "../projects/NewProject";
import { ProjectIcon } from "../projects/ProjectIcon";
import { PROJECT_VIEWS } from "../projects/views";
import { SECTIONS } from "../settings/sections";
import { SCHEMES } from "../ui/theme";

export type Dialog = ComponentType<{ onClose: () => void }>;

export interface Choice {
  id: string;
  label: string;
  icon: ReactNode;
  /** Small print, such as where a document is. */
  place?: string;
  /** Choosing it does one of these three. */
  link?: NavigateOptions;
  dialog?: Dialog;
  run?: () => void;
}

const PAGES = [
  { label: "Overview", to: "/overview" },
  { label: "Sessions", to: "/sessions" },
  { label: "Agents", to: "/agents" },
  { label: "Chats", to: "/chats" },
  { label: "Search", to: "/search" },
  { label: "Trash", to: "/trash" },
  { label: "API reference", to: "/reference" },
] as const;

function command(label: string, Icon: Icon, effect: Partial<Choice>): Choice {
  return { id: label, label, icon: <Icon size={16} />, ...effect };
}

const settings = (section: string): NavigateOptions => ({
  to: "/settings/$section",
  params: { section },
});

const NewDocument: Dialog = ({ onClose }) => (
  <FileDialog request={{ kind: "newDocument", entry: { path: "user" } }} onClose={onClose} />
);

const NewProjectOnFlow: Dialog = ({ onClose }) => {
  const navigate = useNavigate();
  return (
    <NewProject
      onClose={onClose}
      onCreated={(projectId) =>
        void navigate({ to: "/projects/$projectId/flow", params: { projectId } })
      }
    />
  );
};

export function useActions(): Choice[] {
  const { admin } = useMe();
  const { setColorScheme } = useMantineColorScheme();
  const forAdmins = [
    command("Invite someone", IconUserPlus, { link: settings("members") }),
    command("Connect a model", IconPlugConnected, { link: settings("models") }),
  ];
  return [
    command("New chat", IconMessagePlus, { link: { to: "/assistant" } }),
    command("New document", IconFilePlus, { dialog: NewDocument }),
    command("New agent", IconSparkles, { dialog: NewAgent }),
    command("New project", IconFolderPlus, { dialog: NewProjectOnFlow }),
    ...(admin ? forAdmins : []),
    ...SCHEMES.map(({ value, label }) =>
      command(`${label} theme`, IconSunMoon, { run: () => setColorScheme(value) }),
    ),
    command("Sign out", IconLogout, { dialog: SignOut }),
  ];
}

export function usePlaces(): Choice[] {
  const projects = useQuery(projectsQuery).data ?? [];
  return [
    ...PAGES.map(({ label, to }) => command(label, IconArrowRight, { link: { to } })),
    ...PROJECT_VIEWS.flatMap(({ label, to }) =>
      projects.map((project) => ({
        id: `${project.id} ${label}`,
        label: `${project.name} · ${label}`,
        icon: <ProjectIcon project={project} />,
        link: { to, params: { projectId: project.id } },
      })),
    ),
    ...SECTIONS.map(({ section, label }) =>
      command(`Settings · ${label}`, IconSettings, { link: settings(section) }),
    ),
  ];
}

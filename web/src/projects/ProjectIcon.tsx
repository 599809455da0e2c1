import { IconLayoutKanban, IconLock } from "@tabler/icons-react";
import type { Project } from "../api";

export function ProjectIcon({ project }: { project: Project }) {
  const Icon = project.personal ? IconLock : IconLayoutKanban;
  return <Icon size={16} color="var(--cr-muted)" />;
}

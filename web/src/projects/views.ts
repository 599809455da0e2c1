import { IconBriefcase, IconChartBar, IconLayoutKanban, IconRoute } from "@tabler/icons-react";

export const PROJECT_VIEWS = [
  { label: "Flow", Icon: IconRoute, to: "/projects/$projectId/flow" },
  { label: "Board", Icon: IconLayoutKanban, to: "/projects/$projectId/board" },
  { label: "Deals", Icon: IconBriefcase, to: "/projects/$projectId/deals" },
  { label: "Trends", Icon: IconChartBar, to: "/projects/$projectId/trends" },
] as const;

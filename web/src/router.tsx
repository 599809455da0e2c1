/** Every address in the app. Each page's script is loaded when it is first opened. */
import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  redirect,
} from "@tanstack/react-router";
import { SignedIn } from "./account/SignedIn";
import { CrashPage, NotFoundPage } from "./shell/fallbacks";
import { Shell } from "./shell/Shell";
import { LoadingState } from "./ui";

const root = createRootRoute();

const app = createRoute({
  getParentRoute: () => root,
  id: "app",
  component: () => (
    <SignedIn>
      <Shell />
    </SignedIn>
  ),
});

const getParentRoute = () => app;

const pages = [
  createRoute({
    getParentRoute,
    path: "/",
    beforeLoad: () => redirect({ to: "/overview", replace: true }),
  }),
  createRoute({
    getParentRoute,
    path: "/overview",
    component: lazyRouteComponent(() => import("./overview/OverviewPage"), "OverviewPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/sessions",
    component: lazyRouteComponent(() => import("./conversations/SessionsPage"), "SessionsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/assistant",
    validateSearch: (search): { project?: string } => search,
    component: lazyRouteComponent(() => import("./conversations/SessionsPage"), "AssistantPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/agents",
    component: lazyRouteComponent(() => import("./agents/AgentsPage"), "AgentsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/agents/$agentId",
    validateSearch: (search): { tab?: string; file?: string } => search,
    component: lazyRouteComponent(() => import("./agents/AgentPage"), "AgentPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/chats",
    validateSearch: (search): { chat?: string } => search,
    component: lazyRouteComponent(() => import("./threads/ChatsPage"), "ChatsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/documents/$documentId",
    component: lazyRouteComponent(() => import("./shell/DocumentRoute"), "DocumentRoute"),
  }),
  createRoute({
    getParentRoute,
    path: "/search",
    validateSearch: ({ q }): { q?: string } => ({ q: q as string | undefined }),
    component: lazyRouteComponent(() => import("./files/SearchPage"), "SearchPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/trash",
    component: lazyRouteComponent(() => import("./files/TrashPage"), "TrashPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/projects/$projectId/flow",
    component: lazyRouteComponent(() => import("./flow/FlowPage"), "FlowPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/projects/$projectId/board",
    validateSearch: ({ task }): { task?: string } => ({ task: task as string | undefined }),
    component: lazyRouteComponent(() => import("./board/BoardPage"), "BoardPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/projects/$projectId/deals",
    validateSearch: (search): { playbook?: string } => search,
    component: lazyRouteComponent(() => import("./deals/DealsPage"), "DealsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/projects/$projectId/trends",
    component: lazyRouteComponent(() => import("./charts/TrendsPage"), "TrendsPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/deals/$dealId",
    validateSearch: (search): { tab?: string; file?: string } => search,
    component: lazyRouteComponent(() => import("./deals/DealPage"), "DealPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/projects/$projectId/runs/$runId",
    validateSearch: (
      search,
    ): Partial<Record<"gate" | "thread" | "message" | "tab" | "capture", string>> => search,
    component: lazyRouteComponent(() => import("./runs/RunPage"), "RunPage"),
  }),
  createRoute({
    getParentRoute,
    path: "/settings/$section",
    component: lazyRouteComponent(() => import("./settings/SettingsPage"), "SettingsPage"),
  }),
  createRoute({ getParentRoute, path: "$", component: NotFoundPage }),
];

export const router = createRouter({
  routeTree: root.addChildren([
    createRoute({
      getParentRoute: () => root,
      path: "/join",
      component: lazyRouteComponent(() => import("./account/JoinPage"), "JoinPage"),
    }),
    createRoute({
      getParentRoute: () => root,
      path: "/sso/callback",
      component: lazyRouteComponent(() => import("./account/CallbackPage"), "CallbackPage"),
    }),
    createRoute({
      getParentRoute: () => root,
      path: "/reference",
      component: lazyRouteComponent(() => import("./reference/ReferencePage"), "ReferencePage"),
    }),
    app.addChildren(pages),
  ]),
  // Search values stay text. The router's own default would read `?q=2027` as a number.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch(values: Record<string, string | undefined>) {
    const given = Object.entries(values).filter((entry): entry is [string, string] => !!entry[1]);
    return given.length > 0 ? `?${new URLSearchParams(given).toString()}` : "";
  },
  defaultPreload: "intent",
  defaultPendingComponent: LoadingState,
  defaultErrorComponent: CrashPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}

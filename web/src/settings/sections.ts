export const SECTIONS = [
  { section: "models", label: "Models" },
  { section: "mcp", label: "MCP" },
  { section: "members", label: "Members" },
  { section: "sign-in", label: "Sign-in" },
  { section: "projects", label: "Projects" },
  { section: "notifications", label: "Notifications" },
  { section: "tokens", label: "API tokens" },
  { section: "appearance", label: "Appearance" },
] as const;

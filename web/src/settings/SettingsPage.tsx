import { Link, Navigate, useParams } from "@tanstack/react-router";
import { McpSettings } from "../mcp/McpSettings";
import { LinkTabs, PageBody, PageHeader } from "../ui";
import { Appearance } from "./Appearance";
import { Members } from "./members/Members";
import { SignInSettings } from "./members/SignInSettings";
import { Models } from "./Models";
import { Notifications } from "./Notifications";
import { Projects } from "./Projects";
import { Tokens } from "./Tokens";

const SECTIONS = [
  { section: "models", label: "Models", Content: Models },
  { section: "mcp", label: "MCP", Content: McpSettings },
  { section: "members", label: "Members", Content: Members },
  { section: "sign-in", label: "Sign-in", Content: SignInSettings },
  { section: "projects", label: "Projects", Content: Projects },
  { section: "notifications", label: "Notifications", Content: Notifications },
  { section: "tokens", label: "API tokens", Content: Tokens },
  { section: "appearance", label: "Appearance", Content: Appearance },
];

export function SettingsPage() {
  const params = useParams({ from: "/app/settings/$section" });
  const current = SECTIONS.find(({ section }) => section === params.section);
  if (!current) return <Navigate to="/settings/$section" params={{ section: "models" }} replace />;
  return (
    <>
      <PageHeader title="Settings" />
      <PageBody>
        <LinkTabs label="Settings">
          {SECTIONS.map(({ section, label }) => (
            <Link key={section} to="/settings/$section" params={{ section }}>
              {label}
            </Link>
          ))}
        </LinkTabs>
        <current.Content />
      </PageBody>
    </>
  );
}

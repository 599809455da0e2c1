import { Link, Navigate, useParams } from "@tanstack/react-router";
import { McpSettings } from "../mcp/McpSettings";
import { LinkTabs, PageBody, PageHeader } from "../ui";
import { Appearance } from "./Appearance";
import { Members } from "./members/Members";
import { SignInSettings } from "./members/SignInSettings";
import { Models } from "./Models";
import { Notifications } from "./Notifications";
import { Projects } from "./Projects";
import { SECTIONS } from "./sections";
import { Tokens } from "./Tokens";

const CONTENTS = {
  models: Models,
  mcp: McpSettings,
  members: Members,
  "sign-in": SignInSettings,
  projects: Projects,
  notifications: Notifications,
  tokens: Tokens,
  appearance: Appearance,
};

export function SettingsPage() {
  const params = useParams({ from: "/app/settings/$section" });
  const current = SECTIONS.find(({ section }) => section === params.section);
  if (!current) return <Navigate to="/settings/$section" params={{ section: "models" }} replace />;
  const Content = CONTENTS[current.section];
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
        <Content />
      </PageBody>
    </>
  );
}

import { Link, Navigate, useParams } from "@tanstack/react-router";
import { PageBody, PageHeader } from "../ui";
import { Appearance } from "./Appearance";
import { Members } from "./Members";
import { Models } from "./Models";
import { Projects } from "./Projects";
import classes from "./SettingsPage.module.css";
import { Tokens } from "./Tokens";

const SECTIONS = [
  { section: "models", label: "Models", Content: Models },
  { section: "members", label: "Members", Content: Members },
  { section: "projects", label: "Projects", Content: Projects },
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
        <nav aria-label="Settings" className={classes.tabs}>
          {SECTIONS.map(({ section, label }) => (
            <Link key={section} to="/settings/$section" params={{ section }}>
              {label}
            </Link>
          ))}
        </nav>
        <current.Content />
      </PageBody>
    </>
  );
}

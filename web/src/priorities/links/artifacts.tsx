/** Links to whole captures. */
import { Anchor } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { Linked, Run } from "../../api";
import type { Choice } from "../../captures/CaptureBrowser";
import classes from "../../captures/Captures.module.css";
import { lazily, LoadingState } from "../../ui";
import { InProject, RunSelect, type PickerProps } from "./pickers";
import { LinkText } from "./rows";

// It brings the Markdown renderer, which Overview can start without.
const CaptureBrowser = lazily(
  async () => (await import("../../captures/CaptureBrowser")).CaptureBrowser,
  <LoadingState />,
);

export function ArtifactPicker({ onPick }: PickerProps) {
  return (
    <InProject onChange={onPick}>
      {(projectId) => <InRun projectId={projectId} onPick={onPick} />}
    </InProject>
  );
}

function InRun({ projectId, onPick }: PickerProps & { projectId: string }) {
  const [{ run, ...choice }, setChosen] = useState<Choice & { run?: Run }>({});
  function choose(run?: Run, { thread, capture }: Choice = {}) {
    setChosen({ run, thread, capture });
    onPick(
      run && capture
        ? { kind: "artifact", projectId, runId: run.runId, artifactId: capture }
        : undefined,
    );
  }
  return (
    <>
      <RunSelect projectId={projectId} onChange={choose} />
      {run && (
        <div className={classes.framed}>
          <CaptureBrowser
            key={run.runId}
            run={run}
            choice={choice}
            onChoose={(it) => choose(run, it)}
          />
        </div>
      )}
    </>
  );
}

export function ArtifactRow({ link }: { link: Extract<Linked, { kind: "artifact" }> }) {
  const { projectId, runId, artifactId, runTitle } = link;
  return (
    <LinkText title={runTitle}>
      <Anchor
        renderRoot={(props) => (
          <Link
            to="/projects/$projectId/runs/$runId"
            params={{ projectId, runId }}
            search={{ tab: "changes", capture: artifactId }}
            {...props}
          />
        )}
      >
        Open artifact
      </Anchor>
    </LinkText>
  );
}

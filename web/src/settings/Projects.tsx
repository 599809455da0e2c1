import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { projectsQuery, useProject } from "../api";
import { NewProject } from "../projects/NewProject";
import { ProjectIcon } from "../projects/ProjectIcon";
import { RepositoriesDialog } from "../repositories/Repositories";
import { ProjectMembers, ROLE_LABELS } from "./ProjectMembers";
import { Dialog, Loaded, Row, Rows, Section } from "../ui";

export function Projects() {
  const projects = useQuery(projectsQuery);
  const [creating, { open, close }] = useDisclosure();
  const [shownId, setShownId] = useState("");
  const shown = useProject(shownId);
  const [connectingId, setConnectingId] = useState("");
  const connecting = useProject(connectingId);
  return (
    <Section
      title="Projects"
      description="Owners choose the members. Contributors write and answer. Viewers read."
      action={<Button onClick={open}>New project</Button>}
    >
      <Loaded query={projects}>
        {(items) => (
          <Rows>
            {items.map((project) => (
              <Row
                key={project.id}
                icon={<ProjectIcon project={project} />}
                title={project.name}
                detail={project.personal ? "Only you can read it" : ROLE_LABELS[project.role]}
              >
                <Button
                  variant="default"
                  aria-label={`Repositories of ${project.name}`}
                  onClick={() => setConnectingId(project.id)}
                >
                  Repositories
                </Button>
                {!project.personal && (
                  <Button
                    variant="default"
                    aria-label={`Members of ${project.name}`}
                    onClick={() => setShownId(project.id)}
                  >
                    Members
                  </Button>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {creating && <NewProject onCreated={setShownId} onClose={close} />}
      {connecting && (
        <RepositoriesDialog project={connecting} onClose={() => setConnectingId("")} />
      )}
      {shown && (
        <Dialog title={`Members of ${shown.name}`} size={520} onClose={() => setShownId("")}>
          <ProjectMembers project={shown} />
        </Dialog>
      )}
    </Section>
  );
}

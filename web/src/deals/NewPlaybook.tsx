import { NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, reread, unwrap, useProject } from "../api";
import { NameDialog } from "../files/NameDialog";
import { joinPath } from "../files/paths";
import { PLAYBOOKS } from "../playbooks/queries";

const STAGES = ["Discovery", "Proposal", "Negotiation", "Won", "Lost"];

const TEXT = [
  "Rules written here apply to every run of this playbook.",
  ...STAGES.map((stage) => `# Stage: ${stage}`),
].join("\n\n");

const SCOPES = [
  { value: "organisation", label: "Everyone in the organisation" },
  { value: "user", label: "Only me" },
];

interface Props {
  projectId: string;
  onCreated: (playbookId: string) => void;
  onClose: () => void;
}

export function NewPlaybook({ projectId, onCreated, onClose }: Props) {
  const isShared = useProject(projectId)?.personal === false;
  const [scope, setScope] = useInputState<string>(isShared ? "organisation" : "user");
  async function create(name: string) {
    const path = joinPath(scope, "playbooks", name, "PLAYBOOK.md");
    const { id } = await unwrap(api.POST("/documents", { body: { path, markdown: `${TEXT}\n` } }));
    await reread(PLAYBOOKS);
    onCreated(id);
  }
  return (
    <NameDialog
      title="New playbook"
      action="Create"
      initial="Sales"
      hint={`Its stages, which you can change, are ${STAGES.join(", ")}.`}
      submit={create}
      onClose={onClose}
    >
      <NativeSelect
        label="Who can read and use it"
        data={SCOPES}
        value={scope}
        onChange={setScope}
      />
    </NameDialog>
  );
}

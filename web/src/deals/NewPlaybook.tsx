import { api, reread, unwrap } from "../api";
import { NameDialog } from "../files/NameDialog";
import { joinPath } from "../files/paths";
import { PLAYBOOKS } from "../playbooks/queries";

const STAGES = ["Discovery", "Proposal", "Negotiation", "Won", "Lost"];

const TEXT = [
  "Rules written here apply to every run of this playbook.",
  ...STAGES.map((stage) => `# Stage: ${stage}`),
].join("\n\n");

interface Props {
  onCreated: (playbookId: string) => void;
  onClose: () => void;
}

export function NewPlaybook({ onCreated, onClose }: Props) {
  async function create(name: string) {
    const body = { path: joinPath("user/playbooks", name, "PLAYBOOK.md"), markdown: `${TEXT}\n` };
    const { id } = await unwrap(api.POST("/documents", { body }));
    await reread(PLAYBOOKS);
    onCreated(id);
  }
  return (
    <NameDialog
      title="New playbook"
      action="Create"
      initial="Sales"
      hint={`It goes in your files. Its stages, which you can change, are ${STAGES.join(", ")}.`}
      submit={create}
      onClose={onClose}
    />
  );
}

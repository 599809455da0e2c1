import { IconFileStar, IconFileX } from "@tabler/icons-react";
import type { AgentDetail, AgentOutputFile } from "../../api";
import type { FileRequest } from "../../files/FileDialog";
import { DocumentMenuItems, Item } from "../../files/menus";
import { NOTHING } from "../defaultFile";
import { useSetDefaultFile } from "../queries";

interface Props {
  agent: AgentDetail;
  file: AgentOutputFile;
  isDefault: boolean;
  ask: (request: FileRequest) => void;
}

/** The menu of one of an agent's files. */
export function FileItems({ agent, file, isDefault, ask }: Props) {
  const { documentId: id, path, namespace, relativePath } = file;
  const { mutate: setDefault } = useSetDefaultFile(agent.agentId);
  return (
    <>
      {agent.canEdit && relativePath && namespace !== "memory" && (
        <Item
          icon={isDefault ? IconFileX : IconFileStar}
          onClick={() => setDefault(isDefault ? NOTHING : relativePath)}
        >
          {isDefault ? "Stop opening by default" : "Open by default"}
        </Item>
      )}
      <DocumentMenuItems
        document={{ id, path }}
        canWrite={namespace !== "config" || agent.canEdit}
        ask={ask}
      />
    </>
  );
}

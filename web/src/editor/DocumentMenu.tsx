import { ActionIcon, Menu } from "@mantine/core";
import { IconCheck, IconDots, IconHandStop } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, queryClient, unwrap, type Document } from "../api";
import { FileDialog, type FileRequest } from "../files/FileDialog";
import { DocumentMenuItems } from "../files/menus";
import { documentQuery } from "../files/queries";

export function DocumentMenu({ document }: { document: Document }) {
  const { id, canEdit, agentsMustAsk } = document;
  const [request, ask] = useState<FileRequest>();
  const toggleAsking = useMutation({
    mutationFn: () => {
      const body = { agentsMustAsk: !agentsMustAsk };
      return unwrap(api.PATCH("/documents/{id}", { params: { path: { id } }, body }));
    },
    onSuccess: (changed) => queryClient.setQueryData(documentQuery(id).queryKey, changed),
  });

  return (
    <>
      <Menu position="bottom-end" width={220}>
        <Menu.Target>
          <ActionIcon aria-label="Document menu">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <DocumentMenuItems document={document} canWrite={canEdit} ask={ask}>
            <Menu.Item
              renderRoot={(props) => (
                <button {...props} role="menuitemcheckbox" aria-checked={agentsMustAsk} />
              )}
              leftSection={<IconHandStop size={16} />}
              rightSection={agentsMustAsk && <IconCheck size={16} />}
              closeMenuOnClick={false}
              onClick={() => toggleAsking.mutate()}
            >
              Agents must ask
            </Menu.Item>
          </DocumentMenuItems>
        </Menu.Dropdown>
      </Menu>
      {request && <FileDialog request={request} onClose={() => ask(undefined)} />}
    </>
  );
}

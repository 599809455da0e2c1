import { Menu, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { IconLogout, IconSelector } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, useMe } from "../api";
import { clearOfflineDocuments } from "../editor/offline";
import { MemberAvatar } from "../ui";

async function signOut() {
  await api.DELETE("/logins/current");
  await clearOfflineDocuments();
  // A fresh page leaves nothing of this member in memory.
  location.assign("/");
}

export function AccountMenu({ className }: { className?: string }) {
  const { name, admin } = useMe();
  const { mutate } = useMutation({ mutationFn: signOut });
  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <UnstyledButton className={className}>
          <VisuallyHidden>Account:</VisuallyHidden>
          <MemberAvatar name={name} size={18} />
          <Text component="span" inherit truncate flex={1}>
            {name}
          </Text>
          <IconSelector size={14} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Signed in as {admin ? "an admin" : "a member"}</Menu.Label>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

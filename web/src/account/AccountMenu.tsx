import { Menu, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconLogout, IconSelector } from "@tabler/icons-react";
import { useMe } from "../api";
import { MemberAvatar } from "../ui";
import { SignOut } from "./SignOut";

export function AccountMenu({ className }: { className?: string }) {
  const { name, admin } = useMe();
  const [leaving, { open, close }] = useDisclosure();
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
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={open}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
      {leaving && <SignOut onClose={close} />}
    </Menu>
  );
}

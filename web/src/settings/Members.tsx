import { Button, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, membersQuery, unwrap, useMe } from "../api";
import { Loaded, MemberAvatar, Row, Rows, Section } from "../ui";
import { ShownOnce } from "./ShownOnce";

export function Members() {
  const me = useMe();
  const members = useQuery({ ...membersQuery, staleTime: 0 });
  const invite = useMutation({
    mutationFn: (admin: boolean) => unwrap(api.POST("/invitations", { body: { admin } })),
  });
  const inviteMenu = (
    <Menu position="bottom-end" returnFocus={false}>
      <Menu.Target>
        <Button rightSection={<IconChevronDown size={14} />} loading={invite.isPending}>
          Invite
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => invite.mutate(false)}>Invite a member</Menu.Item>
        <Menu.Item onClick={() => invite.mutate(true)}>Invite an admin</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <Section
      title="Members"
      description="Everyone in this organisation. Admins connect models and invite people."
      action={me.admin && inviteMenu}
    >
      {invite.data && (
        <ShownOnce
          label="Invitation link"
          description={`Send it to the new ${invite.variables ? "admin" : "member"}. It works once, until ${new Date(invite.data.expiresAt).toLocaleDateString(undefined, { dateStyle: "long" })}.`}
          value={invite.data.url}
        />
      )}
      <Loaded query={members}>
        {(items) => (
          <Rows>
            {items.map(({ id, name, admin }) => (
              <Row
                key={id}
                icon={<MemberAvatar name={name} />}
                title={id === me.id ? `${name} (you)` : name}
              >
                {admin ? "Admin" : "Member"}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

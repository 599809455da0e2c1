import { ActionIcon, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import {
  api,
  membersQuery,
  meQuery,
  reread,
  unwrap,
  useMe,
  type Invitation,
  type Member,
  type MemberChange,
} from "../../api";
import { Confirm } from "../../ui";
import { invitationsKey } from "./Invitations";

interface Props {
  member: Member;
  onReset: (link: Invitation) => void;
}

export function MemberMenu({ member: { id, name, admin, active, linked }, onReset }: Props) {
  const isMe = useMe().id === id;
  const params = { path: { userId: id } };
  const [asking, ask] = useState<"deactivate" | "step down" | "unlink">();
  const close = () => ask(undefined);
  const onSuccess = async () => {
    if (isMe) await reread(meQuery.queryKey);
    await Promise.all([reread(membersQuery.queryKey), reread(invitationsKey)]);
  };
  const change = useMutation({
    mutationFn: (body: MemberChange) => api.PATCH("/members/{userId}", { params, body }),
    onSuccess,
  });
  const unlink = useMutation({
    mutationFn: () => api.DELETE("/members/{userId}/identity", { params }),
    onSuccess,
  });
  const reset = useMutation({
    mutationFn: () => unwrap(api.POST("/members/{userId}/password-link", { params })),
    onSuccess: onReset,
  });

  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon aria-label={`Manage ${name}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => (isMe ? ask("step down") : change.mutate({ admin: !admin }))}>
            {admin ? "Make a member" : "Make an admin"}
          </Menu.Item>
          {active && <Menu.Item onClick={() => reset.mutate()}>Reset password</Menu.Item>}
          {linked && <Menu.Item onClick={() => ask("unlink")}>Unlink single sign-on</Menu.Item>}
          <Menu.Divider />
          {active ? (
            <Menu.Item c="var(--cr-danger)" onClick={() => ask("deactivate")}>
              Deactivate
            </Menu.Item>
          ) : (
            <Menu.Item onClick={() => change.mutate({ active: true })}>Reactivate</Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Confirm
        opened={asking === "deactivate"}
        title={`Deactivate ${name}?`}
        action="Deactivate"
        onConfirm={() => change.mutate({ active: false })}
        onClose={close}
      >
        They are signed out at once, their tokens and webhooks end, and their playbooks pause. Their
        work stays, and they can be reactivated.
      </Confirm>
      <Confirm
        opened={asking === "step down"}
        title="Stop being an admin?"
        action="Step down"
        onConfirm={() => change.mutate({ admin: false })}
        onClose={close}
      >
        Only another admin can make you one again.
      </Confirm>
      <Confirm
        opened={asking === "unlink"}
        title={`Unlink ${name}?`}
        action="Unlink"
        onConfirm={unlink.mutate}
        onClose={close}
      >
        Their account at the provider will no longer lead here. They will need a password to sign
        in, and can then link again.
      </Confirm>
    </>
  );
}

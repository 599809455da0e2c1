import { Button, Checkbox, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconMail } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, listAll, membersQuery, reread, unwrap, type Invitation } from "../../api";
import { EmptyState, FormDialog, Loaded, Row, Rows, Section } from "../../ui";
import { RemoveButton } from "../RemoveButton";
import { ShownOnce } from "../ShownOnce";

export const invitationsKey = ["invitations"];

const day = (time: string) => new Date(time).toLocaleDateString(undefined, { dateStyle: "long" });

export function OneTimeLink({ label, link }: { label: string; link: Invitation }) {
  const description = `Copy it now, and send it to them. It works once, until ${day(link.expiresAt)}.`;
  return <ShownOnce label={label} description={description} value={link.url} />;
}

export function Invitations() {
  const invitations = useQuery({
    queryKey: invitationsKey,
    queryFn: () => listAll((query) => api.GET("/invitations", { params: { query } })),
  });
  const members = useQuery(membersQuery).data;
  const [inviting, { open, close }] = useDisclosure();
  const [made, setMade] = useState<Invitation>();
  const revoke = (invitationId: string) =>
    api.DELETE("/invitations/{invitationId}", { params: { path: { invitationId } } });
  const isOpen = invitations.data?.some(({ expiresAt }) => expiresAt === made?.expiresAt);
  const empty = (
    <EmptyState icon={IconMail} title="No open invitations">
      An invitation is a link with which one person can join.
    </EmptyState>
  );
  return (
    <Section
      title="Invitations"
      description="Links that nobody has used yet."
      action={<Button onClick={open}>Invite</Button>}
    >
      {made && isOpen && <OneTimeLink label="Invitation link" link={made} />}
      <Loaded query={invitations}>
        {(items) => (
          <Rows empty={empty}>
            {items.map(({ id, note, admin, createdBy, expiresAt }) => (
              <Row
                key={id}
                icon={<IconMail size={16} color="var(--cr-muted)" />}
                title={note ?? "Anyone with the link"}
                detail={`From ${members?.find((it) => it.id === createdBy)?.name ?? "an admin"}, until ${day(expiresAt)}`}
              >
                {admin ? "Admin" : "Member"}
                <RemoveButton
                  action="Revoke"
                  name={note ? `the invitation for ${note}` : "this invitation"}
                  from={invitationsKey}
                  remove={() => revoke(id)}
                >
                  Its link stops working at once.
                </RemoveButton>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {inviting && <InviteDialog onMade={setMade} onClose={close} />}
    </Section>
  );
}

interface DialogProps {
  onMade: (link: Invitation) => void;
  onClose: () => void;
}

function InviteDialog({ onMade, onClose }: DialogProps) {
  const [note, setNote] = useInputState("");
  const [admin, setAdmin] = useInputState(false);
  const invite = useMutation({
    mutationFn: () => unwrap(api.POST("/invitations", { body: { admin, note } })),
    meta: { inlineError: true },
    async onSuccess(link) {
      await reread(invitationsKey);
      onMade(link);
      onClose();
    },
  });
  return (
    <FormDialog
      title="Invite someone"
      action="Create link"
      status={invite}
      onSubmit={invite.mutate}
      onClose={onClose}
    >
      <TextInput
        label="For"
        description="Only to tell invitations apart. Nothing is sent."
        placeholder="A name or an address"
        data-autofocus
        value={note}
        onChange={setNote}
      />
      <Checkbox label="Make them an admin" checked={admin} onChange={setAdmin} />
    </FormDialog>
  );
}

import { Button, PasswordInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { api } from "../../api";
import { FormDialog } from "../../ui";

export function ChangePassword() {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        Change password
      </Button>
      {isOpen && <PasswordDialog onClose={close} />}
    </>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [currentPassword, setCurrent] = useInputState("");
  const [newPassword, setNew] = useInputState("");
  const change = useMutation({
    mutationFn: () => api.PUT("/me/password", { body: { currentPassword, newPassword } }),
    meta: { inlineError: true },
    onSuccess() {
      notifications.show({ message: "Your password is changed." });
      onClose();
    },
  });
  return (
    <FormDialog
      title="Change your password"
      action="Change"
      status={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      <PasswordInput
        label="Current password"
        autoComplete="current-password"
        required
        data-autofocus
        value={currentPassword}
        onChange={setCurrent}
      />
      <PasswordInput
        label="New password"
        description="At least 8 characters. Your other browsers are signed out."
        autoComplete="new-password"
        minLength={8}
        required
        value={newPassword}
        onChange={setNew}
      />
    </FormDialog>
  );
}

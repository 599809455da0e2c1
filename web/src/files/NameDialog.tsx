import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { FormDialog } from "../ui";

interface Props {
  title: string;
  action: string;
  initial?: string;
  hint?: string;
  submit: (name: string) => Promise<unknown>;
  onClose: () => void;
  /** Further fields. */
  children?: ReactNode;
}

export function NameDialog({ initial = "", hint, submit, children, ...dialog }: Props) {
  const [name, setName] = useState(initial);
  const request = useMutation({
    mutationFn: submit,
    onSuccess: dialog.onClose,
    meta: { inlineError: true },
  });
  return (
    <FormDialog {...dialog} status={request} onSubmit={() => request.mutate(name.trim())}>
      <TextInput
        label="Name"
        description={hint}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
        onFocus={({ currentTarget: input }) =>
          input.setSelectionRange(0, input.value.replace(/\.\w+$/, "").length)
        }
        required
        withAsterisk={false}
        pattern=".*[^\s\/].*"
        autoComplete="off"
        data-autofocus
      />
      {children}
    </FormDialog>
  );
}

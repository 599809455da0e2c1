import { Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { meQuery, queryClient } from "../api";
import { KeepText } from "./KeepText";

export const isSignedOut = () => !queryClient.getQueryData(meQuery.queryKey);

/** The page is giving way to the sign-in screen, so the offer is a notification that outlives it. */
export function offerAfterSignOut(text: string, onClose?: () => void) {
  notifications.show({
    color: "yellow",
    autoClose: false,
    title: "You were signed out with unsent edits",
    message: (
      <Stack gap="xs">
        Keep the text before you close this.
        <KeepText name="Unsent text.txt" text={text} />
      </Stack>
    ),
    onClose,
  });
}

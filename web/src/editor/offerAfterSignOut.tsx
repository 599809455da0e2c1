import { Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { meQuery, queryClient } from "../api";
import { KeepText } from "./KeepText";

export const isSignedOut = () => !queryClient.getQueryData(meQuery.queryKey);

const restoreOffers: string[] = [];

export function withdrawRestoreOffers() {
  for (const id of restoreOffers.splice(0)) notifications.hide(id);
}

export function offerAfterSignOut(text: string, onClose?: () => void) {
  const advice = "Keep the text before you close this.";
  offer("You were signed out with unsent edits", advice, text, onClose);
}

/** It is for someone who cannot sign in again. Anyone else is offered all their texts after that. */
export function offerAfterRestore(text: string) {
  const advice = "This tab's text may be newer. It is set aside, and will not be uploaded.";
  restoreOffers.push(offer("The server was restored from a backup", advice, text));
}

/** The page is giving way to the sign-in screen, so the offer is a notification that outlives it. */
function offer(title: string, advice: string, text: string, onClose?: () => void) {
  return notifications.show({
    color: "yellow",
    autoClose: false,
    title,
    message: (
      <Stack gap="xs">
        {advice}
        <KeepText name="Unsent text.txt" text={text} />
      </Stack>
    ),
    onClose,
  });
}

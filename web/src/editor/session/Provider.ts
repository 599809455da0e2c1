import { HocuspocusProvider, MessageType, type onMessageParameters } from "@hocuspocus/provider";
import { messageYjsSyncStep1 } from "y-protocols/sync";

/**
 * The stock provider, with a count of unconfirmed changes that stays true across a reconnect.
 *
 * On each connection the stock one resets its count to 1, for the sync step 2 that it will send,
 * and then also flushes the updates that it queued while offline. Their acknowledgements bring
 * the count to 0 too early. Step 2 carries those edits anyway, so this one sends nothing before it.
 */
export class Provider extends HocuspocusProvider {
  /** True once this connection has carried everything that the document held before it. */
  private caughtUp = false;

  constructor(...configuration: ConstructorParameters<typeof HocuspocusProvider>) {
    super(...configuration);
    // The answer to step 1 is sent right after this event, in the same task.
    this.on("message", ({ message }: onMessageParameters) => {
      message.readVarString();
      this.caughtUp ||=
        message.readVarUint() === MessageType.Sync && message.readVarUint() === messageYjsSyncStep1;
    });
  }

  /** True when the server has committed every edit made here. */
  get confirmed(): boolean {
    return this.caughtUp && !this.hasUnsyncedChanges;
  }

  override documentUpdateHandler(update: Uint8Array, origin: unknown) {
    if (this.caughtUp) super.documentUpdateHandler(update, origin);
  }

  override onClose() {
    this.caughtUp = false;
    super.onClose();
  }
}

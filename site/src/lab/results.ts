// Pinning a result, and copying it as a script.
import { onAction, one } from "../dom";
import { offerText } from "../share";
import type { Lab } from "./lab";

export function addResults(lab: Lab): void {
  const pin = one(lab.root, '[data-action="pin"]');

  lab.addEventListener("render", () => {
    const label = lab.work.pinned ? "Unpin" : "Pin this result";
    if (pin.textContent !== label) pin.textContent = label;
  });
  onAction(lab.root, "pin", () =>
    lab.attempt(async () => {
      if (lab.work.pinned) return lab.edit({ label: "Unpin", work: { pinned: null } });
      const pinned = (await lab.current()).scene.extras.pin;
      if (!pinned) throw new Error("There is no result to pin yet.");
      await lab.edit({ label: "Pin", work: { pinned } });
    }),
  );
  onAction(lab.root, "script", () =>
    lab.attempt(async () => {
      const request = { do: "script", ...(await lab.request()) };
      offerText("This lab as Python", (await lab.scheduler.ask<{ text: string }>(request)).text);
    }),
  );
}

// Copying a result as a script.
import { onAction } from "../dom";
import { offerText } from "../share";
import type { Lab } from "./lab";

export function addScript(lab: Lab): void {
  onAction(lab.root, "script", () =>
    lab.attempt(async () => {
      const request = { do: "script", ...(await lab.request()) };
      offerText("This lab as Python", (await lab.scheduler.ask<{ text: string }>(request)).text);
    }),
  );
}

// Files that the build ships beside the page, such as a teacher's tables.
import type { Bytes } from "./archive";

const lent = new Map<string, Bytes>();

export const readAsset = async (name: string): Promise<Bytes> =>
  lent.get(name) ?? runtime.readAsset(name);

export const readText = async (name: string): Promise<string> =>
  new TextDecoder().decode(await readAsset(name));

/** Let a file that the reader brought be read like those that the build ships. */
export function lendAsset(name: string, bytes: Bytes): void {
  lent.set(name, bytes);
}

// Links look like #lab?v=1&trees=100&hide=seed,depth&mode=present. See docs/formats.md.
import type { Picks, Settings } from "./scene";

export interface Link {
  id: string;
  settings: Settings;
  /** What was chosen for a table that is built into the site. */
  picks?: Picks;
  hide?: string[];
  mode?: string;
}

const VERSION = document.documentElement.dataset.linkVersion ?? "";
const PICKS = document.documentElement.dataset.linkPicks?.split(" ") ?? [];

export function parseLink(hash: string): Required<Link> {
  const [id, ...rest] = hash.replace(/^#/, "").split("?");
  const query = new URLSearchParams(rest.join("?"));
  const picks: Picks = {};
  const isLab = id === "lab" || query.has("source"); // A lesson's labs have addresses of their own.
  for (const name of PICKS.filter((name) => isLab && query.has(name))) {
    // A column's name may hold any character, so a list repeats its key and has no separator.
    const values = query.getAll(name).filter(Boolean);
    picks[name] = name === "columns" ? values : values[0];
    query.delete(name);
  }
  const { hide = "", mode = "", ...settings } = Object.fromEntries(query);
  return { id, settings, picks, hide: hide.split(",").filter(Boolean), mode };
}

export function formatLink({ id, settings, picks = {}, hide = [], mode }: Link): string {
  const query = new URLSearchParams(Object.keys(settings).length ? { v: VERSION } : {});
  for (const [name, value] of Object.entries(settings)) query.set(name, String(value));
  for (const [name, value] of Object.entries(picks)) {
    if (value === undefined || value === null) continue;
    for (const each of value.length ? [value].flat() : [""]) query.append(name, each);
  }
  if (hide.length) query.set("hide", hide.join(","));
  if (mode) query.set("mode", mode);
  const text = String(query).replaceAll("%2C", ",");
  return `#${id}${text && "?"}${text}`;
}

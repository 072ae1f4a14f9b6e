// "Save as one file": the whole site with this lesson in it, as cart/publish/forms.py would make it.
import { save, toBase64 } from "../dom";
import type { Bytes } from "../runtime/archive";
import { readText } from "../runtime/assets";
import type { Desk } from "./desk";
import type { LessonPage } from "./page";

async function gzip(contents: BlobPart): Promise<Bytes> {
  const stream = new Blob([contents]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function saveCopy(desk: Desk): Promise<void> {
  const { files, text, ...open } = await desk.settled();
  const progress = (share: number) => desk.say("Putting it all in one file…", share);
  progress(0);
  let { page } = open;
  if (desk.place !== "lesson") {
    // Its slides have other addresses in the copy.
    await desk.python.supply(text, files);
    page = await desk.python.run<LessonPage>("page", text, progress);
  }

  const packed = new Map<string, Promise<Bytes>>();
  for (const name of runtime.assets) {
    if (!name.startsWith("lesson-file-")) packed.set(name, runtime.download(name));
  }
  const held = Object.keys(files).map((name, i) => [name, `lesson-file-${i}`]);
  for (const [name, asset] of held) packed.set(asset, gzip(files[name]));
  packed.set("lesson", gzip(JSON.stringify({ ...page, files: Object.fromEntries(held) })));
  const listed = [...packed].map(async ([name, coming]) => {
    const bytes = await coming;
    return [name, { url: `data:;base64,${await toBase64(bytes)}`, size: bytes.length }];
  });
  const manifest = JSON.stringify({ assets: Object.fromEntries(await Promise.all(listed)) });

  const blank = (await readText("page.html")).replace("<html ", '<html data-opens="lesson" ');
  const name = `${page.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "lesson"}.html`;
  save(
    name,
    blank.replace("<!--manifest-->", () => manifest),
    "text/html",
  );
  const keyless = " It leaves out the tasks’ answers, so keep your own text for marking.";
  desk.say(
    `Saved ${name}. It opens on this lesson, with no network.${text === page.source ? "" : keyless}`,
  );
}
